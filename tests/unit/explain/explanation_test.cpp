#include "scenarios/views/explain/explanation.h"

#include <doctest/doctest.h>

#include "scenarios/commands/cli/commands.h"
#include "tests/unit/lessons/replay.h"

namespace minikafka {
namespace {

struct Explained {
  std::string causes;
  std::string repairs;
  std::vector<std::string> steps;
  Replay printed;

  // Each step must begin with the words given for it.
  void has_only(const std::vector<std::string>& beginnings) const {
    std::vector<std::string> found;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      found.push_back(steps[i].substr(0, i < beginnings.size() ? beginnings[i].size() : 80));
    }
    CHECK(join(found, "\n") == join(beginnings, "\n"));
  }
  void has_in_order(const std::vector<std::string>& phrases) const {
    const std::string all = join(steps, "\n");
    std::size_t at = 0;
    for (const std::string& phrase : phrases) at = all.find(phrase, at);
    CHECK_MESSAGE(at != std::string::npos, all);
  }
};

Explained explained(const std::string& lesson_or_text, const std::string& label) {
  const Script script = contains(lesson_or_text, '\n') ? parse_script(lesson_or_text, "test")
                                                       : load_script(lesson_or_text);
  const Run run = simulate(configure(script), Story::Detail::everything);
  const auto record = std::ranges::find(run.verdict.records, label, &RecordVerdict::label);
  Experiments experiments(run, {label});
  const Explanation explanation = explain(experiments, *record);
  const Repairs repairs = find_repairs(experiments, *record);

  Explained told;
  std::vector<std::string> texts;
  for (const Line& line : explanation.causes) texts.push_back(line.text);
  told.causes = join(std::exchange(texts, {}), "; ");
  for (const Repair& repair : repairs.found) texts.push_back(overrides_text(repair.settings));
  told.repairs = join(texts, "; ");
  for (const Step& step : explanation.steps) told.steps.push_back(step.who + " " + step.text);
  TextPage page(told.printed.lines, false);
  print_explanation(run, *record, explanation, page);
  print_repairs(run, *record, explanation, repairs, page);
  for (const std::string& line : told.printed.lines) CHECK(display_width(line) <= TextPage::width);
  return told;
}

}  // namespace

TEST_CASE("an explanation keeps the causes and drops the routine") {
  const Explained lost = explained("leader-crash", "B");
  CHECK(lost.causes == "cut 1 from 2 3; crash 1");
  CHECK(lost.repairs == "acks=all");
  lost.has_only({"network cuts broker 1 off", "broker 1 appends B", "p reports success for B",
                 "broker 1 crashes", "controller elects broker 2"});
  CHECK(lost.printed.says("explore --claim no-loss --set acks=all \\ --set min.insync.replicas=2"));
  explained("lost-ack", "A")
      .has_only({"broker 1 appends A at offset 0", "network loses the produce response",
                 "p will retry A", "broker 1 appends A at offset 1", "p reports success"});
  explained("batching", "F").has_only({"p puts F", "p crashes"});
  explained("zombie-leader", "B")
      .has_in_order({"cuts", "elects broker 2", "appends B", "deletes B"});
  explained("reordering", "C").has_in_order({"rejects", "appends C", "appends B"});
}

TEST_CASE("an explanation follows a record into transactions and applications") {
  explained("open-transaction", "B").has_in_order({"appends B", "open for over"});
  explained("open-transaction", "C").has_in_order({"an open transaction", "c reads C"});
  explained("zombie-producer", "A")
      .has_in_order({"has taken its transactional.id", "sent it again"});
  explained("commit-order", "B")
      .has_in_order({"reads B", "commits offset 2", "shop crashes", "starts reading"});
  explained("double-charge", "A")
      .has_in_order({"bank charges", "shop crashes", "a second time", "bank charges"});
  explained("checkpoint-timeout", "A")
      .has_in_order({"stores checkpoint", "j crashes", "open for over", "cannot commit"});
}

TEST_CASE("the lessons on keys, consumers, cleaning and databases have their causes and repairs") {
  struct Case {
    std::string lesson, label, causes, a_repair;
    std::vector<std::string> steps;
  };
  const std::string held = "hold fetch response from 1 to c";
  const std::vector<Case> cases{
      {"buffer-full", "D", "cut p from 1", "max.block.ms=60000", {"makes D wait", "never reached"}},
      {"failed-callback",
       "D",
       "drop produce response to p",
       "retries=",
       {"failure", "sent it again"}},
      {"auto-commit",
       "B",
       "cut shop from bank; crash shop",
       "commit=transaction",
       {"reads B", "enable.auto.commit", "crashes"}},
      {"offset-reset",
       "C",
       "stop old; stop c",
       "auto.offset.reset=earliest",
       {"forgets", "auto.offset.reset=latest"}},
      {"poison-pill",
       "C",
       "poison shop B",
       "errors.tolerance=all",
       {"cannot handle B", "stops working"}},
      {"dual-write", "A", "crash shop at saved A", "outbox=true", {"INSERT A", "crashes"}},
      {"keys-and-order", "B", held, "", {"appends A", "appends B", "reads B", "reads A"}},
      {"more-partitions", "C", held, "", {"appends A", "adds partitions", "reads C", "reads A"}},
      {"retention", "B", "stop c", "retention.ms=", {"B is gone", "finds no offset 1"}},
      {"compaction", "ham:null", "stop c", "delete.retention.ms=", {"removes ham:null"}},
  };
  for (const Case& each : cases) {
    INFO(each.lesson);
    const Explained told = explained(each.lesson, each.label);
    CHECK(told.causes == each.causes);
    CHECK(told.repairs.empty() == each.a_repair.empty());
    CHECK(told.repairs.find(each.a_repair) != std::string::npos);
    told.has_in_order(each.steps);
  }
  CHECK(
      explained("offset-reset", "C").printed.says("offsets.retention.minutes=10080 would save C"));
}

TEST_CASE("the steps are those on which the record depends") {
  const Explained sites = explained(
      "brokers 4\ntopic t replicas=1,2,3,4 min.insync.replicas=2 "
      "unclean.leader.election.enable=true\n"
      "producer p\nsend p t A\nsettle\ncut 1 2 from 3 4\nsend p t B\nwait 1m\ncrash 1 2",
      "B");
  sites.has_only({"network cuts", "broker 1 appends B", "p will retry B", "broker 1 does not",
                  "controller removes brokers 3,4 from the ISR", "p reports success",
                  "brokers 1,2 crash", "controller elects broker 3 leader: it may lack"});

  const Explained fenced = explained(
      "brokers 1\ntopic in\ntopic out\nproducer p\n"
      "processor shop in to out commit=transaction transaction.timeout.ms=10000\n"
      "send p in A\npause shop at sent A\nwait 25s\nresume shop\nsend p in B",
      "B");
  fenced.has_in_order({"shop is paused", "transaction.timeout.ms", "PRODUCER_FENCED"});
  CHECK(fenced.repairs == "transaction.timeout.ms=60000; commit=after");
  CHECK(fenced.printed.says("gives up a guarantee: a crash can then repeat a record"));

  explained(
      "brokers 1\ntopic t\nproducer p metadata.max.age.ms=1000\nconsumer c t group.id=g\n"
      "partitions t 2\nwait 3s\nsend p t B partition=1\nwait 6m",
      "B")
      .has_in_order({"adds partitions", "appends B", "c learns of the new partition t/1",
                     "metadata.max.age.ms", "auto.offset.reset=latest"});

  const Script outbox = configure(load_script("dual-write"), "outbox");
  const Run run = simulate(outbox, Story::Detail::everything);
  Experiments experiments(run, {"B"});
  const Explanation twice = explain(experiments, *records_labelled(run, "B").front());
  CHECK(twice.steps.front().records == Labels{"B"});
}

TEST_CASE("the words for incidents have their causes and repairs") {
  const Explained slow = explained("rebalance-storm", "A");
  CHECK(slow.repairs == "max.poll.interval.ms=300000; max.poll.records=1; commit=before");
  CHECK(slow.printed.says("gives up a guarantee: a crash can then skip a record"));
  slow.has_in_order({"reads A", "max.poll.interval.ms", "UNKNOWN_MEMBER_ID"});

  const Explained old = explained("old-timestamps", "A");
  old.has_in_order({"the year 1970", "appends A", "A is gone"});
  CHECK(old.repairs == "message.timestamp.type=LogAppendTime");

  CHECK(explained("offline-partition", "D").causes.ends_with("elect clicks unclean"));
  CHECK(
      explained("brokers 1\ntopic t\nproducer p\nsend p t A\nalter t retention.ms=1\nwait 6m", "A")
          .causes == "alter t retention.ms=1");

  const Explained shared = explained(
      "brokers 1\ntopic in\ntopic bills\ntopic mails\nproducer p\n"
      "processor a in to bills group.id=shop\nprocessor b in to mails group.id=shop\nsend p in A",
      "A");
  CHECK(shared.printed.says("Its partition was given to a, which has the same group.id"));
  CHECK(shared.repairs == "a:group.id=a-alone");
}

TEST_CASE("a repair that switches idempotence as well says so") {
  const auto lost_request = [](const std::string& settings) {
    return explained("brokers 1\ntopic t\nproducer p " + settings +
                         "\nsend p t A\nsettle\ndrop produce request\nsend p t B\nsettle",
                     "B");
  };
  const Explained implied = lost_request("retries=0");
  CHECK(implied.repairs == "retries=2147483647");
  CHECK(implied.printed.says("This also turns idempotence on for p."));

  const Explained ruled_out = lost_request("retries=0 enable.idempotence=false");
  CHECK(ruled_out.repairs == "retries=2147483647");
  CHECK_FALSE(ruled_out.printed.says("turns idempotence"));

  CHECK_FALSE(explained("lost-ack", "A").printed.says("turns idempotence"));
}

TEST_CASE("a repair that harms another record says so") {
  const Explained told = explained(
      "brokers 1\ntopic in\ntopic out\ndatabase db\nproducer p\n"
      "processor shop in to db and out outbox=true commit=before session.timeout.ms=6000\n"
      "send p in A\ncrash shop at saved\nstart shop\nsettle\n"
      "send p in B\ncrash shop at sent\nstart shop",
      "B");
  CHECK(told.repairs == "outbox=false");
  CHECK(told.printed.says("But this harms A instead."));
}

TEST_CASE("an explanation names no fault that did not matter") {
  const Explained told = explained(
      "brokers 4\ntopic orders replicas=3,2\ntopic other replicas=1\nproducer p acks=1\n"
      "send p orders W\nsettle\npause 2\nresume 2\ncut 1 from 4\ncut 3 from 2\ndelay 3 to p 5ms\n"
      "send p orders X\nflush p\ncrash 4\nisolate 3\nwait until leader orders is 2",
      "X");
  CHECK(told.causes == "cut 3 from 2; isolate 3");
  told.has_only({"network cuts broker 3 off from broker 2", "broker 3 appends X",
                 "p reports success for X", "broker 3 is cut off", "controller elects broker 2",
                 "broker 3 deletes X"});
}

TEST_CASE("a fault is no cause only because the script waits for its effect") {
  const Explained told = explained(
      "brokers 3\ntopic orders replicas=1,2,3\nproducer p enable.idempotence=false\ncrash 1\n"
      "wait until leader orders is 2\nstart 1\nsettle\ndrop produce response\nsend p orders A",
      "A");
  CHECK(told.causes == "drop produce response");
  CHECK(join(told.steps, "\n").find("elects") == std::string::npos);
}

TEST_CASE("a repair may take two settings, and there may be none") {
  const Explained two = explained(
      "brokers 3\ntopic orders replicas=1,2,3\nproducer p acks=1 enable.idempotence=false\n"
      "drop produce response\nsend p orders A",
      "A");
  CHECK(two.repairs == "acks=all enable.idempotence=true");
  const Explained none =
      explained("brokers 1\ntopic orders\nproducer p\nsend p orders A\nsend p orders A", "A");
  CHECK(none.repairs == "");
  CHECK(none.printed.says("No repair"));
  CHECK(explained("atomic-write", "C")
            .printed.says(
                "isolation.level=read_committed would save C, but the script then gives up"));
}

TEST_CASE("with no fault, an explanation names the event and the setting") {
  const Explained expired = explained(
      "brokers 1 log.retention.check.interval.ms=1000\ntopic orders retention.ms=2000\n"
      "producer p\nsend p orders A\nwait 10s",
      "A");
  CHECK(expired.steps.back().ends_with("and A is gone"));
  CHECK(expired.repairs == "retention.ms=604800000");
  CHECK(expired.printed.says("No fault is needed"));
  CHECK(expired.printed.says("The setting retention.ms decides, when broker 1 deletes"));

  explained(
      "brokers 1 log.cleaner.backoff.ms=500\n"
      "topic prices cleanup.policy=compact segment.ms=1000 min.cleanable.dirty.ratio=0.01\n"
      "producer p\nsend p prices old key=tea\nwait 2s\nsend p prices other key=milk\nwait 2s\n"
      "send p prices new key=tea\nwait 2s\nsend p prices last key=milk\nwait 2s",
      "old")
      .has_in_order({"appends old", "below offset 3 (cleanup.policy), removes old"});
  explained(
      "brokers 1 transactional.id.expiration.ms=20000 "
      "transaction.remove.expired.transaction.cleanup.interval.ms=5000\ntopic orders\n"
      "producer p transactional.id=t\nwait 30s\nbegin p\nsend p orders A\ncommit p",
      "A")
      .has_in_order({"transactional.id.expiration.ms", "INVALID_PRODUCER_ID_MAPPING"});
}

TEST_CASE("the steps have what expired, the reset and the full buffer") {
  const std::string shop =
      "topic receipts\nproducer p\nprocessor shop orders to receipts "
      "session.timeout.ms=6000\nsend p orders A\nsettle\ncrash shop\n";
  const Explained repeated = explained(
      "brokers 1 offsets.retention.minutes=1 offsets.retention.check.interval.ms=5000\n"
      "topic orders\n" +
          shop + "wait 2m\nstart shop",
      "A");
  repeated.has_in_order({"commits offset 1", "shop crashes", "offsets.retention.minutes",
                         "auto.offset.reset=earliest", "a second time"});
  CHECK(repeated.repairs == "offsets.retention.minutes=10080");

  explained("brokers 1 log.retention.check.interval.ms=1000\ntopic orders retention.ms=10000\n" +
                shop + "send p orders B\nwait 30s\nstart shop",
            "B")
      .has_in_order(
          {"shop crashes", "retention.ms", "finds no offset 1 in orders/0, and goes to offset 2"});
  explained(
      "brokers 1\ntopic orders\nproducer p\nsend p orders A\nflush p\n"
      "consumer c orders auto.offset.reset=latest",
      "A")
      .has_in_order({"appends A", "starts at offset 1 (auto.offset.reset=latest)"});
  explained(
      "brokers 1 producer.id.expiration.ms=5000 log.retention.check.interval.ms=1000\n"
      "topic orders\nproducer p\nhold produce response\nsend p orders A\nwait 40s",
      "A")
      .has_in_order(
          {"appends A at offset 0", "producer.id.expiration.ms", "appends A at offset 1"});
  explained(
      "brokers 1\ntopic orders\nproducer p buffer.memory=200 batch.size=100 max.block.ms=1000\n"
      "send p orders A\nflush p\npause 1\nsend p orders m1..m12\nwait 15s",
      "m12")
      .has_only({"broker 1 is paused", "p makes m12 wait", "p reports failure for m12"});
}

}  // namespace minikafka
