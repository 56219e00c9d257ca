// A setting is honoured or refused. The simulator repeats itself exactly, so "honoured" can be
// measured: some run goes otherwise with the setting than without. The runs are in probes/, where
// each line "# try [WHO:]KEY=VALUE" is one such claim. A new setting fails here until it has one.
#include <fmt/format.h>

#include <set>

#include "common/base/text.h"
#include "common/native/real_disk.h"
#include "common/protocol/group_offsets.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/words/script_reader.h"
#include "tests/unit/client/world.h"
#include "tests/unit/lessons/replay.h"

namespace minikafka::client_tests {
namespace {

struct Probe {
  std::string file;
  Script script;
  std::vector<Override> tries;
};

std::vector<Probe> probes() {
  constexpr std::string_view mark = "# try ";
  RealDisk disk(SOURCE_DIR "/tests/unit/settings");
  std::vector<Probe> all;
  for (const std::string& file : disk.list("probes")) {
    const std::string text = read_file(disk, "probes/" + file).value_or("");
    Probe& probe = all.emplace_back(Probe{file, parse_script(text, file)});
    for (const std::string& line : split(text, '\n')) {
      if (line.starts_with(mark)) probe.tries.push_back(parse_override(line.substr(mark.size())));
    }
  }
  return all;
}

// What was done, and when. Frames are no part of it: to carry a value is not to obey it.
std::string deeds(const Script& script) {
  std::string text;
  for (const Entry& entry : simulate(script, Story::Detail::everything, nullptr).story) {
    if (const auto* event = entry.as<Event>()) {
      text += fmt::format("{} {}\n", event->time.time_since_epoch().count(), sentence(*event));
    }
  }
  return text;
}

// A try names its client, if it is for one.
Scope scope_given(const Script& script, const Override& tried) {
  for (const Line& line : script.lines) {
    const auto* client = line.as<action::AddClient>();
    if (client != nullptr && client->name == tried.who) return client->scope();
  }
  return find_setting(Scope::topic, tried.key) != nullptr ? Scope::topic : Scope::broker;
}

// A topic's setting, given to the brokers as the default for all topics.
Script with_default(const Script& script, const Override& tried) {
  Script changed = configure(script);
  const std::string name(find_setting(Scope::topic, tried.key)->broker_name);
  for (Line& line : changed.lines) {
    if (auto* launch = std::any_cast<action::Launch>(&line.action.facts)) {
      launch->settings[name] = tried.value;
    }
  }
  return changed;
}

bool is_refused(const std::string& script) {
  try {
    (void)configure(parse_script(script, "test"));
    return false;
  } catch (const InputError&) {
    return true;
  }
}

std::string valid_value(const Setting& setting) {
  if (setting.name == "enable.auto.commit") return "false";  // Its default needs a group.
  if (!setting.default_value.empty()) return std::string(setting.default_value);
  return setting.values.choices.empty() ? "x" : split(setting.values.choices, '|').front();
}

// A script cannot write a megabyte, a timestamp or a note with an offset, nor use a topic that it
// has not declared. These have tests below.
const std::set<std::string> beyond_scripts{"segment.bytes",
                                           "log.segment.bytes",
                                           "offsets.topic.segment.bytes",
                                           "transaction.state.log.segment.bytes",
                                           "message.timestamp.after.max.ms",
                                           "log.message.timestamp.after.max.ms",
                                           "offset.metadata.max.bytes",
                                           "auto.create.topics.enable",
                                           "allow.auto.create.topics"};

}  // namespace

TEST_CASE("each setting that a probe tries changes what happens") {
  for (const Probe& probe : probes()) {
    const std::string plain = deeds(configure(probe.script));
    for (const Override& tried : probe.tries) {
      INFO(probe.file, ": ", overrides_text({tried}));
      CHECK((deeds(configure(probe.script, "", {tried})) != plain));
      if (scope_given(probe.script, tried) != Scope::topic) continue;
      INFO("as the brokers' default");
      CHECK((deeds(with_default(probe.script, tried)) != plain));
    }
  }
}

TEST_CASE("a setting with nothing to act on changes nothing, so the probes can fail") {
  const Script script = parse_script(
      "brokers 2\ntopic t replicas=1,2\nproducer p\nconsumer c t\nsend p t A\nwait 2s", "test");
  const std::string plain = deeds(configure(script));
  for (const char* idle : {"retention.ms=99999999", "fetch.max.bytes=99999", "retries=7",
                           "offsets.commit.timeout.ms=1", "session.timeout.ms=9000"}) {
    INFO(idle);
    CHECK((deeds(configure(script, "", {parse_override(idle)})) == plain));
  }
}

TEST_CASE("every setting, on every line of a script, is refused or has a probe") {
  std::set<std::pair<Scope, std::string>> probed;
  for (const Probe& probe : probes()) {
    for (const Override& tried : probe.tries) {
      const Scope scope = scope_given(probe.script, tried);
      probed.emplace(scope, tried.key);
      if (scope != Scope::topic) continue;
      probed.emplace(Scope::broker, find_setting(scope, tried.key)->broker_name);
    }
  }
  const std::map<Scope, std::string> lines{{Scope::broker, "brokers 3 "},
                                           {Scope::topic, "brokers 3\ntopic t "},
                                           {Scope::producer, "brokers 3\nproducer p "},
                                           {Scope::consumer, "brokers 3\ntopic t\nconsumer c t "}};
  for (const Setting& setting : all_settings()) {
    for (const std::string_view either : {setting.name, setting.broker_name}) {
      const std::string name(either);
      if (name.empty()) continue;
      for (const auto& [scope, line] : lines) {
        // Topics and producers each have a compression.type, with values of its own.
        const Setting* own = find_setting(scope, name);
        const std::string script = line + name + "=" + valid_value(own != nullptr ? *own : setting);
        INFO(script);
        const bool tested = probed.contains({scope, name}) ||
                            (beyond_scripts.contains(name) && setting.name_in(scope) == name);
        CHECK(is_refused(script) != tested);
      }
    }
  }
}

TEST_CASE("every setting on an application's line is refused or reaches one of its clients") {
  for (const std::string line : {"processor a in to out commit=transaction ", "job a in to out "}) {
    for (const Setting& setting : all_settings()) {
      const std::string name(setting.name);
      const std::string text =
          "brokers 3\ntopic in\ntopic out\n" + line + name + "=" + valid_value(setting);
      if (is_refused(text)) continue;
      INFO(text);
      const Script script = configure(parse_script(text, "test"));
      const auto& application = *script.lines.back().as<action::AddClient>();
      bool reached = false;
      for (const Scope scope : {Scope::producer, Scope::consumer}) {
        const KeyValues given = client_settings_of(application, scope);
        reached |= given.contains(name) && given.at(name) == valid_value(setting);
      }
      CHECK(reached);
    }
  }
}

TEST_CASE("a script gives up on more replicas than it has brokers") {
  CHECK(
      replay("brokers 1 offsets.topic.replication.factor=3\ntopic t\nconsumer c t group.id=g")
          .says("__consumer_offsets has a replication factor of 3, and the cluster has 1 broker"));
  CHECK(replay("brokers 2 transaction.state.log.replication.factor=3\n"
               "producer p transactional.id=x")
            .says("__transaction_state has a replication factor of 3"));
  CHECK(replay("brokers 2 default.replication.factor=3\ntopic t")
            .says("t has a replication factor of 3"));
}

TEST_CASE("a script's topic has num.partitions partitions") {
  const Replay told = replay(
      "brokers 1 num.partitions=3\ntopic t\nproducer p\nsend p t A partition=2\nflush p\n"
      "expect log t/2 is A");
  CHECK(told.run.passed());
  CHECK(told.says("3 partitions"));
}

TEST_CASE("segment sizes and the limit on timestamps are honoured, for a topic and by default") {
  const bool by_default = [] {
    bool chosen = false;
    SUBCASE("for a topic") {}
    SUBCASE("by default") { chosen = true; }
    return chosen;
  }();
  World world(1, by_default ? KeyValues{{"log.segment.bytes", "1048576"},
                                        {"log.message.timestamp.after.max.ms", "1000"}}
                            : KeyValues{});
  KeyValues configs{{"max.message.bytes", "2000000"}};
  if (!by_default) {
    configs.insert({{"segment.bytes", "1048576"}, {"message.timestamp.after.max.ms", "1000"}});
  }
  world.create("t", 1, configs);
  TestProducer producer(world, {{"max.request.size", "2000000"}, {"enable.idempotence", "false"}});
  producer.send({.topic = "t", .value = std::string(1'100'000, 'A')});
  producer.flush();
  const Timestamp soon = world.stage->clock().wall_time() + 60'000;
  producer.send({.topic = "t", .value = "B", .timestamp = soon});
  producer.flush();
  CHECK(producer.told == "A:RECORD_LIST_TOO_LARGE B:INVALID_TIMESTAMP");
}

TEST_CASE("the internal topics get their segment sizes, and a note with an offset its limit") {
  World world(1, {{"offsets.topic.segment.bytes", "2000000"},
                  {"transaction.state.log.segment.bytes", "3000000"},
                  {"offset.metadata.max.bytes", "3"}});
  world.create("t");
  TestProducer(world, {{"transactional.id", "x"}}).open();
  const ClientConfig config(world.settings(Scope::admin, "admin", {}));
  Brokers brokers(world.admin_host->runtime(), config, [](const Channel&) {});
  CoordinatorLink link(world.admin_host->runtime(), config, brokers, CoordinatorKind::group, "g");
  OffsetCommitRequest commit{"g"};
  add_partition(commit.topics, "t", {0, Offset(0), {}, "four"});
  CHECK(world.await<ErrorCode>([&](auto done) {
    link.call_with_retries(commit, 1min, [done](ErrorCode error, const auto&) { done(error); });
  }) == ErrorCode::offset_metadata_too_large);

  const ClusterMetadata& cluster = world.stage->decisions();
  CHECK(cluster.topic(offsets_topic)->configs.at("segment.bytes") == "2000000");
  CHECK(cluster.topic(transactions_topic)->configs.at("segment.bytes") == "3000000");
}

TEST_CASE("reading an unknown topic creates it only if broker and consumer both allow that") {
  const auto creates = [](const KeyValues& of_brokers, const KeyValues& of_consumer) {
    World world(1, of_brokers);
    TestConsumer consumer(world, of_consumer);
    consumer.core->assign_topic("t");
    world.pass(1s);
    return world.stage->decisions().topic("t") != nullptr;
  };
  CHECK(creates({}, {}));
  CHECK(!creates({{"auto.create.topics.enable", "false"}}, {}));
  CHECK(!creates({}, {{"allow.auto.create.topics", "false"}}));
}

TEST_CASE("compression.type goes to producers, and to a topic only if it is named") {
  const Script script = parse_script("brokers 1\ntopic t\nproducer p", "test");
  for (const std::string who : {"", "p:", "t:"}) {
    const Script changed = configure(script, "", {parse_override(who + "compression.type=lz4")});
    CHECK(changed.lines[0].as<action::Launch>()->settings.empty());
    CHECK(changed.lines[1].as<action::CreateTopic>()->settings.empty() == (who != "t:"));
    CHECK(changed.lines[2].as<action::AddClient>()->settings.empty() == (who == "t:"));
  }
}

}  // namespace minikafka::client_tests
