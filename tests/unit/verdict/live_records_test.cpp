// The ledger of a live cluster, in the simulator. What it counts is held against what the clients'
// callbacks heard and what the whole logs hold.
#include "scenarios/engine/ledger/live_records.h"

#include <doctest/doctest.h>

#include "client/admin/admin_core.h"
#include "common/protocol/delete_records.h"
#include "scenarios/engine/ledger/wire_sends.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/words/script_reader.h"

namespace minikafka {
namespace {

using FateCounts = std::map<std::string, std::int64_t>;

// A cluster with the topic t, and with producers that the script knows nothing of.
struct LiveWorld : StoryListener {
  explicit LiveWorld(const std::string& topic = "replicas=1,2,3", std::uint64_t seed = 1)
      : stage(make_simulated_stage(seed, nullptr)) {
    run("brokers 3 log.retention.check.interval.ms=1000 log.cleaner.backoff.ms=1000");
    run("topic t " + topic);
  }
  void hear(const Entry& /*entry*/) override {}
  void time_passes(Duration /*now*/) override {
    if (looks) live.keep_up();
  }

  void run(const std::string& text) { REQUIRE(runner.run(reader.read(text).value())); }
  bool holds(const std::string& condition) {
    const Line line = reader.read("expect " + condition).value();
    runner.run(line);
    return story.take().back().as<Expectation>()->held;
  }
  ProducerCore& producer(const NodeName& name, const KeyValues& settings) {
    hosts.push_back(stage->make_host(name));
    return producers.emplace_back(hosts.back()->runtime(),
                                  client_settings(Scope::producer, name, settings, *stage));
  }
  void send(ProducerCore& client, const std::string& value, std::optional<std::string> key = {}) {
    ++sent;
    client.send({.topic = "t", .key = std::move(key), .value = value},
                [this, value](const Delivery& delivery) {
                  if (delivery.error == ErrorCode::none) acked.insert(value);
                });
  }
  void send_numbers(ProducerCore& client, int count) {
    for (int i = 0; i < count; ++i) send(client, fmt::format("m{}", sent));
  }
  void delete_records(std::int64_t before) {
    hosts.push_back(stage->make_host("tool"));
    Channel leader(hosts.back()->runtime(), stage->bootstrap_servers()[0], {"tool"});
    leader.call(DeleteRecordsRequest{{{"t", {{0, Offset(before)}}}}, 1000}, 5s, [](const auto&) {});
    run("wait 500ms");
  }

  FateCounts fates() {
    FateCounts counts;
    for (const RecordVerdict& record : Judge(ledger).verdict_on_records().records) {
      counts[enum_word(record.fate)] += record.count;
    }
    return counts;
  }
  std::set<std::string> names_of(Anomaly::Kind kind) {
    std::set<std::string> names;
    for (const RecordVerdict& record : Judge(ledger).verdict_on_records().records) {
      for (const Trace::Name& name : record.trace->names) {
        if (record.has(kind)) names.insert(name.label);
      }
    }
    return names;
  }
  // Of those that were acked, by the whole logs.
  std::set<std::string> with_copies(const std::function<bool(std::int64_t)>& test) {
    Observer fresh(*stage);
    const RecordList& log = fresh.log({"t", 0}, fresh.leader({"t", 0})).data();
    std::set<std::string> found = acked;
    std::erase_if(found, [&](const std::string& value) { return !test(log.count(value)); });
    return found;
  }

  bool looks = true;
  std::unique_ptr<Stage> stage;
  Story story{Story::Detail::outcome, this};
  ScriptReader reader;
  Runner runner{*stage, story};
  Ledger& ledger = runner.ledger;
  LiveRecords live{ledger};
  Tap tap{stage->faults(), [](const NodeName& name) { return !is_server(name); }};
  WireSends sends{tap, ledger, nullptr};
  std::vector<std::unique_ptr<Host>> hosts;
  std::deque<ProducerCore> producers;
  std::int64_t sent = 0;
  std::set<std::string> acked;
};

const KeyValues leader_only{{"acks", "1"}, {"enable.idempotence", "false"}};
const KeyValues not_idempotent{{"enable.idempotence", "false"}};

TEST_CASE("live: equal values are separate records, and the second can be lost") {
  LiveWorld world;
  ProducerCore& shop = world.producer("shop", leader_only);
  for (const char* key : {"order1", "order2", "order2"}) world.send(shop, "paid", key);
  world.run("settle");
  CHECK(world.fates() == FateCounts{{"stored", 3}});
  world.run("cut 1 from 2 3");
  world.send(shop, "paid", "order1");
  for (const char* line : {"wait 1s", "crash 1", "settle"}) world.run(line);
  CHECK(world.fates() == FateCounts{{"stored", 3}, {"lost", 1}});
}

TEST_CASE("live: a retry is a duplicate only without idempotence, also in a batch under load") {
  for (const int count : {1, 20'000}) {
    for (const bool idempotent : {true, false}) {
      LiveWorld world;
      ProducerCore& shop = world.producer("shop", idempotent ? KeyValues{} : not_idempotent);
      world.send_numbers(shop, count);
      world.run("settle");
      world.run("drop produce response");
      world.send_numbers(shop, count);
      world.run("settle");
      const auto twice = world.with_copies([](auto copies) { return copies > 1; });
      CHECK(twice.empty() == idempotent);
      CHECK(world.names_of(Anomaly::duplicated) == twice);
      CHECK(world.fates()["stored"] == 2 * count - std::ssize(twice));
    }
  }
}

TEST_CASE("live: a request that arrives after its own retry is a duplicate") {
  LiveWorld world;
  KeyValues impatient = not_idempotent;
  impatient["request.timeout.ms"] = "1000";
  world.run("hold produce request");
  world.send(world.producer("shop", impatient), "A");
  world.run("wait 3s");
  CHECK(world.fates() == FateCounts{{"stored", 1}});
  world.run("settle");
  CHECK(world.fates() == FateCounts{{"duplicated", 1}});
}

TEST_CASE("live: elections lose records that were folded, and can bring them back") {
  LiveWorld world("replicas=1,2 unclean.leader.election.enable=true");
  ProducerCore& shop = world.producer("shop", {{"batch.size", "300"}});
  world.send_numbers(shop, 30'000);
  for (const char* line : {"wait 5s", "stop 2"}) world.run(line);
  world.send_numbers(shop, 100'000);
  world.run("wait 30s");
  CHECK(world.fates() == FateCounts{{"stored", 130'000}});
  CHECK(world.ledger.records().size() < 1600);

  for (const char* line : {"stop 1", "start 2", "settle"}) world.run(line);
  CHECK(world.fates() == FateCounts{{"stored", 30'000}, {"lost", 100'000}});
  const std::set<std::string> names = world.names_of(Anomaly::lost);
  CHECK((names.contains("m30000") && names.contains("m129999")));
  CHECK(std::ranges::includes(world.with_copies([](auto copies) { return copies == 0; }), names));

  for (const char* line : {"stop 2", "start 1", "settle"}) world.run(line);
  CHECK(world.fates() == FateCounts{{"stored", 130'000}});
}

TEST_CASE("live: a record that is cleaned is not lost, and one that is lost stays so") {
  SUBCASE("DeleteRecords") {
    LiveWorld world;
    world.send_numbers(world.producer("shop", {}), 20'000);
    world.run("settle");
    world.delete_records(12'345);
    CHECK(world.fates() == FateCounts{{"expired", 12'345}, {"stored", 7655}});
  }
  SUBCASE("retention") {
    LiveWorld world("replicas=1,2 retention.ms=60000");
    ProducerCore& shop = world.producer("shop", leader_only);
    world.run("cut 1 from 2");
    world.send(shop, "A");
    for (const char* line : {"wait 1s", "crash 1", "settle"}) world.run(line);
    world.send(shop, "B");
    world.run("wait 2m");
    CHECK(world.fates() == FateCounts{{"expired", 1}, {"lost", 1}});
  }
  SUBCASE("compaction") {
    LiveWorld world("replicas=1 cleanup.policy=compact segment.ms=1000");
    ProducerCore& shop = world.producer("shop", {});
    for (int round = 0; round < 4; ++round) {
      for (int i = 0; i < 7000; ++i) world.send(shop, "v", std::to_string(i % (900 - 200 * round)));
      world.run("wait 5s");
    }
    const std::int64_t left = Observer(*world.stage).log({"t", 0}, BrokerId(1)).data().count("v");
    CHECK(left < 10'000);
    CHECK(world.fates() == FateCounts{{"compacted", 28'000 - left}, {"stored", left}});
  }
}

TEST_CASE("live: an unclean election does not lose what was cleaned before it") {
  LiveWorld world("replicas=1,2 unclean.leader.election.enable=true");
  ProducerCore& shop = world.producer("shop", {});
  world.send(shop, "first");
  for (const char* line : {"settle", "stop 2"}) world.run(line);
  world.send_numbers(shop, 6);
  world.run("settle");
  world.delete_records(4);
  for (const char* line : {"crash 1", "start 2", "settle"}) world.run(line);
  CHECK(world.fates() == FateCounts{{"stored", 1}, {"expired", 3}, {"lost", 3}});
  CHECK(world.names_of(Anomaly::lost) == std::set<std::string>{"m4", "m5", "m6"});
}

TEST_CASE("live: a record comes back although no look has seen the epoch in which it was written") {
  LiveWorld world("replicas=1,2 unclean.leader.election.enable=true");
  ProducerCore& shop = world.producer("shop", {});
  world.send(shop, "first");
  world.run("settle");
  world.looks = false;
  for (const char* line : {"stop 2", "stop 1", "start 1", "settle"}) world.run(line);
  world.send(shop, "A");
  for (const char* line : {"settle", "crash 1", "start 2", "settle"}) world.run(line);
  CHECK(world.fates() == FateCounts{{"stored", 1}, {"lost", 1}});
  for (const char* line : {"crash 2", "start 1", "settle"}) world.run(line);
  CHECK(world.fates() == FateCounts{{"stored", 2}});
}

TEST_CASE("live: a send that only reads like one that has failed is no retry") {
  LiveWorld world;
  ProducerCore& shop = world.producer("shop", {{"enable.idempotence", "false"}, {"retries", "0"}});
  for (const std::optional<std::string>& key : {std::optional<std::string>(), {"k"}}) {
    world.run("drop produce response");
    shop.send({.topic = "t", .key = key}, [](const Delivery&) {});
    world.run("settle");
    world.send(shop, key ? "k:null" : "null", key);
    world.run("settle");
  }
  CHECK(world.fates() == FateCounts{{"stored", 4}});
}

TEST_CASE("live: the prompt's readers and the coordinators' logs keep only what can be asked for") {
  LiveWorld world("replicas=1");
  for (const char* line :
       {"topic out replicas=1", "consumer c t", "processor shop t to out linger.ms=0",
        "consumer early t group.id=g auto.offset.reset=earliest", "producer p", "send p t A B",
        "settle", "stop early", "crash shop", "start shop"}) {
    world.run(line);
  }
  world.send_numbers(world.producer("other", {}), 20'000);
  world.run("settle");
  for (const char* condition : {"read c has A B", "output out has A B", "committed early t is 2",
                                "committed shop t is 20002"}) {
    CHECK_MESSAGE(world.holds(condition), condition);
  }
  CHECK_FALSE(world.holds("skipped A"));
  for (const RecordVerdict& record : Judge(world.ledger).verdict_on_records().records) {
    CHECK_FALSE(record.went_wrong());
  }
  Observer& observer = world.ledger.observer;
  for (const char* reader : {"c", "shop"})
    CHECK(world.ledger.read.at(reader).records.records().size() < 5000);
  for (const char* topic : {"t", "out", "__consumer_offsets"}) {
    for (const TopicPartition& name : observer.partitions(topic)) {
      CHECK(observer.log(name, observer.leader(name)).data().records().size() < 10'000);
    }
  }
}

TEST_CASE("live: a batch is found although its leader has changed its checksum") {
  LiveWorld world("replicas=1 message.timestamp.type=LogAppendTime compression.type=gzip");
  world.send_numbers(world.producer("shop", {{"acks", "0"}, {"enable.idempotence", "false"}}),
                     9000);
  world.run("settle");
  CHECK(world.fates() == FateCounts{{"stored", 9000}});
}

TEST_CASE("live: transactions keep their outcomes when they are folded") {
  LiveWorld world;
  ProducerCore& till = world.producer("till", {{"transactional.id", "till"}});
  till.init_transactions([](TransactionResult) {});
  world.run("wait 5s");
  for (int i = 0; i < 300; ++i) {
    REQUIRE(till.begin_transaction().error == ErrorCode::none);
    world.send_numbers(till, 50);
    world.run("wait 300ms");
    const auto ignore = [](TransactionResult) {};
    i % 3 == 0 ? till.abort_transaction(ignore) : till.commit_transaction(ignore);
    world.run("wait 300ms");
  }
  CHECK(world.fates() == FateCounts{{"aborted", 5000}, {"stored", 10'000}});
  CHECK(world.holds("torn none"));
  CHECK(world.ledger.records().size() < 2000);
}

TEST_CASE("live: an overtaking is remembered when its records are folded") {
  LiveWorld world;
  ProducerCore& shop =
      world.producer("shop", {{"enable.idempotence", "false"}, {"batch.size", "1"}});
  world.send(shop, "first");
  world.run("settle");
  world.run("reject produce request with NOT_ENOUGH_REPLICAS");
  for (const char* value : {"A", "B"}) world.send(shop, value);
  world.run("settle");
  world.send_numbers(shop, 4000);
  world.run("settle");
  CHECK(world.names_of(Anomaly::reordered) == std::set<std::string>{"B"});
}

TEST_CASE("live: the prompt's own records keep their labels") {
  LiveWorld world;
  for (const char* line : {"producer p", "send p t A A B", "settle"}) world.run(line);
  world.send_numbers(world.producer("shop", {}), 4000);
  world.run("settle");
  CHECK(world.holds("duplicated A"));
  CHECK(world.fates() == FateCounts{{"duplicated", 1}, {"stored", 4001}});
}

TEST_CASE("live: of a flood of lost records, the first and the last keep their names") {
  LiveWorld world;
  ProducerCore& shop = world.producer("shop", leader_only);
  world.send(shop, "safe");
  for (const char* line : {"settle", "cut 1 from 2 3 controller", "wait 15s"}) world.run(line);
  const std::string padding(900, '.');
  for (int i = 0; i < 60'000; ++i) {
    world.send(shop, std::to_string(i) + padding);
    if (i % 6000 == 0) world.run("wait 300ms");
  }
  for (const char* line : {"wait 3s", "settle"}) world.run(line);
  CHECK(world.fates() == FateCounts{{"lost", 60'000}, {"stored", 1}});
  const std::set<std::string> names = world.names_of(Anomaly::lost);
  CHECK((names.contains("0" + padding) && names.contains("59999" + padding)));
  CHECK(names.size() < 45'000);
}

TEST_CASE("live: under random faults, it names just the records that are lost or duplicated") {
  std::size_t lost = 0;
  std::size_t duplicated = 0;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    CAPTURE(seed);
    LiveWorld world("replicas=1,2,3 unclean.leader.election.enable=true", seed);
    const std::array clients{&world.producer("a", leader_only), &world.producer("b", {}),
                             &world.producer("c", not_idempotent)};
    const std::vector<std::string> faults{
        "cut 1 from 2 3 controller", "cut 2 from 1 3 controller", "cut 3 from 1 2",
        "drop produce response",     "drop produce request",      "heal"};
    Random random(seed);
    for (int step = 0; step < 150; ++step) {
      if (random.below(8) == 0) world.run(faults[random.below(faults.size())]);
      world.send_numbers(*clients[random.below(3)], static_cast<int>(random.below(60)));
      world.run("wait 700ms");
    }
    for (const char* line : {"heal", "wait 3m", "settle"}) world.run(line);
    const auto gone = world.with_copies([](auto copies) { return copies == 0; });
    const auto twice = world.with_copies([](auto copies) { return copies > 1; });
    CHECK(world.names_of(Anomaly::lost) == gone);
    CHECK(std::ranges::includes(world.names_of(Anomaly::duplicated), twice));
    Observer fresh(*world.stage);
    const RecordList& log = fresh.log({"t", 0}, fresh.leader({"t", 0})).data();
    CHECK(world.fates()["duplicated"] == std::ranges::count_if(log.by_label(), [](auto& label) {
            return label.second.size() > 1;
          }));
    lost += gone.size();
    duplicated += twice.size();
  }
  CHECK(lost > 1000);
  CHECK(duplicated > 50);
}

}  // namespace
}  // namespace minikafka
