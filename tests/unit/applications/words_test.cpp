#include "common/base/result.h"
#include "scenarios/engine/script/configure.h"
#include "tests/unit/applications/scripts.h"

namespace minikafka {
namespace {

const std::string cast_lines = small_cluster +
                               "producer t transactional.id=t\nservice bank\n"
                               "processor shop in to out charging bank\njob j in to out\n";

std::string refusal_of(const std::string& lines) {
  try {
    (void)parse_script(cast_lines + lines, "test");
  } catch (const InputError& mistake) {
    return mistake.what();
  }
  return "it was accepted";
}

}  // namespace

TEST_CASE("a mistake in a line about transactions or applications is named") {
  const std::pair<const char*, const char*> mistakes[] = {
      {"begin p", "p has no transactions; give it a transactional.id"},
      {"commit shop", "no earlier line declares a producer \"shop\""},
      {"commit t now", "\"now\" does not belong here"},
      {"crash t\nabort t", "t is down at this point"},
      {"pause t\ncommit t &", "t is paused at this point"},
      {"crash coordinator of p", "p has no coordinator"},
      {"crash coordinator t", "expected \"of\""},
      {"consumer c in enable.auto.commit=true", "needs a group.id"},
      {"processor x in", "the line ends where \"to\" should follow"},
      {"processor x in to in", "would come back to in, and go round for ever"},
      {"processor x out to in", "would come back to out"},
      {"processor x in to ot", "did you mean \"out\""},
      {"processor x in to out chargin bank", "did you mean \"charging\""},
      {"processor x in to out charging shop", "no earlier line declares a service"},
      {"processor x in to out commit=never", "commit must be one of after, before, transaction"},
      {"processor x in to out comit=after", "did you mean \"commit\""},
      {"processor x in to out sink=file", "a processor has no setting \"sink\""},
      {"processor x in to out enable.auto.commit=true", "a processor has no setting"},
      {"processor x in to out transactional.id=x", "only with commit=transaction"},
      {"processor x in to out commit=transaction acks=1", "idempotence"},
      {"processor x in to out idempotency.key=stable", "add \"charging SERVICE\""},
      {"processor x in to out client.id=y", "a script cannot set client.id"},
      {"processor shop in to out", "an earlier line declares the client shop"},
      {"processor at in to out", "would be read as something else"},
      {"job x in to out group.id=g", "a job has no setting \"group.id\""},
      {"job x in to out checkpoint.interval.ms=soon", "must be a whole number"},
      {"service x acks=1", "a service has no setting \"acks\""},
      {"service out", "out is a topic's name"},
      {"topic bank", "bank is a service's name"},
      {"checkpoint shop", "no earlier line declares a job"},
      {"crash j at checkpointed\ncheckpoint j", "j is down at this point"},
      {"crash 1 at read", "one processor, job or service"},
      {"crash p at read", "one processor, job or service"},
      {"crash shop j at read", "one processor, job or service"},
      {"crash shop at checkpointed", "a processor's point (read, halfway, saved, sent)"},
      {"crash shop at read A", "no line sends \"A\""},
      {"send p in A\ncrash j at checkpointed A", "\"A\" does not belong here"},
      {"pause shop\ncrash shop at read", "shop is not running at this point"},
      {"stop shop at read", "\"at\" does not belong here"},
      {"expect output nowhere is none", "no earlier line creates a topic \"nowhere\""},
      {"expect skipped none in in", "no application writes to in"},
      {"expect read bank is none", "no earlier line declares a consumer"},
      {"reject fetch request with INVALID_RECORD", "cannot be rejected"},
      {"variant v bank:commit=before", "is not a setting of bank"},
      {"partitions in 2", "the new number of partitions must be a whole number from 3"},
      {"send p in none", "a tombstone, which needs a key"},
      {"send p in none A key=k", "is not a setting"},
      {"consumer c in\nexpect lag c in is 0", "c is in no group, and commits no offsets"},
      {"expect committed j in is 0", "no earlier line declares a consumer"},
      {"poison shop A", "no line sends \"A\""},
      {"database d\ncrash d", "d is a database"},
      {"database d\ntopic d", "d is a database's name"},
      {"database d acks=1", "a database has no setting"},
      {"database d\njob x in to d and out", "\"and\" does not belong here"},
      {"database d\njob x in to d sink=file", "has no other sink"},
      {"database d\nprocessor x in to d outbox=true", "an outbox needs"},
      {"database d\nprocessor x in to d and out outbox=true commit=transaction", "leave out"},
      {"processor x in to bank", "bank is a service"},
      {"processor x in to out errors.deadletterqueue.topic.name=out", "errors.tolerance=all"},
      {"processor x in to out errors.deadletterqueue.topic.name=in", "would come back to in"},
      {"variant v prepare=false", "is not a setting of anything"},
      {"variant v sink=tape", "sink must be one of kafka, file"},
  };
  for (const auto& [lines, cause] : mistakes) {
    const std::string refusal = refusal_of(lines);
    CHECK_MESSAGE(refusal.find(cause) != std::string::npos, std::string(lines), ": ", refusal);
  }
  CHECK_THROWS_AS((void)parse_script(small_cluster + "expect skipped none", "test"), InputError);
}

TEST_CASE("an application's settings go to whichever of its parts has them") {
  const Script script = configure(
      parse_script(small_cluster + "processor shop in to out LINGER.MS=007 group.id=g", "test"), "",
      {parse_override("commit=Transaction"), parse_override("shop:retry.backoff.ms=9")});
  const auto& shop = *script.lines.back().as<action::AddClient>();
  CHECK(option_of(shop, "commit") == "transaction");
  CHECK(option_of(shop, "rewind") == "true");
  CHECK(client_settings_of(shop, Scope::producer) ==
        KeyValues{{"linger.ms", "7"}, {"retry.backoff.ms", "9"}, {"transactional.id", "shop"}});
  const KeyValues consumer = client_settings_of(shop, Scope::consumer);
  CHECK(consumer.at("group.id") == "g");
  CHECK(consumer.at("retry.backoff.ms") == "9");
  CHECK(consumer.at("isolation.level") == "read_committed");
}

}  // namespace minikafka
