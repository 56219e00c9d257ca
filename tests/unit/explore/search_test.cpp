// tests/cluster/explore_test.sh has the searches themselves, and tests/full/safeguards.sh shows
// that they can see bugs.
#include "scenarios/engine/explore/search.h"

#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "broker/replication/partition_events.h"
#include "client/consumer/consumer_events.h"
#include "common/base/text.h"
#include "scenarios/engine/explore/shrink.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka::searching {
namespace {

Workload workload_with(const std::string& claim, const std::string& settings = "") {
  std::vector<Override> overrides;
  for (const std::string& text : split(settings, ' ')) overrides.push_back(parse_override(text));
  return workloads_for({claim}, overrides).front();
}

void play_all(Trial& trial, const Workload& workload, const std::string& lines) {
  for (const std::string& line : workload.setup) trial.play(line);
  for (const std::string& line : split(lines, ';')) trial.play(line);
}

bool replays(const std::string& text) {
  const Run run = simulate(configure(parse_script(text, "found")));
  for (const Check& check : run.checks) CHECK_MESSAGE(check.held, check.text, ": ", check.found);
  return !run.checks.empty() && run.passed();
}

template <class What>
Event event_at(const NodeName& node, What what) {
  return {.node = node, .body = std::make_shared<EventBodyOf<What>>(what)};
}

}  // namespace

TEST_CASE("a search's outcome does not depend on the number of threads") {
  const auto outcome = [](const std::string& settings, unsigned threads) {
    const SearchResult result = explore(
        {.workloads = {workload_with("no-loss", settings)}, .runs = 40, .threads = threads});
    return std::tuple(result.runs, result.survived.faults, result.survived.cluster_time.count(),
                      result.finding ? result.finding->script() : "");
  };
  CHECK(std::get<3>(outcome("acks=0", 1)) != "");
  CHECK(outcome("acks=0", 1) == outcome("acks=0", 5));
  CHECK(std::get<0>(outcome("acks=all", 1)) == 40);
  CHECK(outcome("acks=all", 1) == outcome("acks=all", 3));
}

TEST_CASE("a trial's script, run from a file, does what the trial did") {
  for (const std::string claim : {"no-loss", "atomic", "effects-once"}) {
    const Workload workload = workload_with(claim);
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
      Trial trial(workload, seed);
      Schedule(trial, workload, Random(seed)).play(default_fault_kinds(), 6);
      trial.conclude();
      Finding ending{{.what = "Is the log the same?"}, false, "", trial.draft()};
      for (const TopicPartition& partition : trial.observer().partitions()) {
        const std::string log =
            join(trial.observer().log(partition, BrokerId(1)).data().labels(), " ");
        ending.breach.evidence.push_back("log " + partition.topic + "/" +
                                         std::to_string(partition.index) + " on 1 is " +
                                         (log.empty() ? "none" : log));
      }
      INFO(ending.script());
      CHECK(replays(ending.script()));
    }
  }
}

TEST_CASE("a schedule uses only the kinds of fault that it is given") {
  const Workload workload = workload_with("no-loss");
  std::set<std::string> verbs;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    Trial trial(workload, seed);
    Schedule(trial, workload, Random(seed)).play(fault_kinds_in("drop,PAUSE"), 5);
    for (const std::string& line : trial.draft().lines) verbs.insert(split(line, ' ').front());
  }
  CHECK(join({verbs.begin(), verbs.end()}, " ") ==
        "brokers consumer drop flush pause producer resume send topic wait");
}

TEST_CASE("shrinking leaves only what the breach needs, and every setting") {
  const Workload workload = workload_with("no-duplicates", "enable.idempotence=false linger.ms=1");
  Trial trial(workload, 77);
  play_all(trial, workload,
           "send p orders m1 m2; flush p; crash 3; wait 12s; delay c to 1 2s; start 3; wait 35s;"
           "drop produce response to p; send p orders m3 m4 every=2s; pause controller; wait 3s");
  trial.conclude();
  REQUIRE(trial.finding());
  CHECK(shrink(*trial.finding(), workload).script() ==
        "title \"Can one send leave two copies?\"\n"
        "brokers 3\n"
        "topic orders replication.factor=3\n"
        "producer p enable.idempotence=false linger.ms=1\n"
        "drop produce response\n"
        "send p orders A\n"
        "settle\n"
        "expect duplicated A\n");
}

TEST_CASE("a known fault excuses only what it causes") {
  const std::string overtaking =
      "delay 1 to p 1s; reject produce request with NOT_ENOUGH_REPLICAS; drop produce response;"
      "send p orders m1 m2; wait 5s";
  const auto finding_with = [&](const std::string& settings) {
    const Workload workload = workload_with("in-order", settings);
    Trial trial(workload, 1);
    play_all(trial, workload, overtaking);
    trial.conclude();
    REQUIRE(trial.finding());
    return *trial.finding();
  };
  CHECK(finding_with("batch.size=0").known == "first-batch");
  CHECK(finding_with("batch.size=0 enable.idempotence=false").known == "");
}

TEST_CASE("a duplicate is put down to a late batch only if the producer is idempotent") {
  const auto known_with = [](const std::string& settings) {
    const Workload workload = workload_with(
        "no-duplicates", "request.timeout.ms=6000 delivery.timeout.ms=11000 " + settings);
    Trial trial(workload, 1);
    play_all(
        trial, workload,
        "send p orders m1; flush p; hold produce request; hold produce request;"
        "hold produce response; send p orders m2; wait 5s; send p orders m3; wait 8s; release");
    trial.conclude();
    REQUIRE(trial.finding());
    return trial.finding()->known;
  };
  CHECK(known_with("enable.idempotence=true") == "late-batch");
  CHECK(known_with("enable.idempotence=false") == "");
}

TEST_CASE("the invariants object to what a sound cluster never does") {
  const std::unique_ptr<Stage> stage = make_simulated_stage(1, nullptr);
  Observer observer(*stage);
  const TopicPartition orders{"orders", 0};
  Invariants invariants;
  const auto breach = [&] { return invariants.check(observer).value_or(Breach{}).name; };
  invariants.hear(event_at("1", BecameLeader{orders, LeaderEpoch(4)}));
  invariants.hear(event_at("2", BecameLeader{orders, LeaderEpoch(5)}));
  invariants.hear(event_at("2", WatermarkMoved{orders, Offset(0), Offset(1)}));
  invariants.hear(event_at("c", RecordsConsumed{orders, Offset(0), Offset(1), {"A"}}));
  CHECK(breach() == "");

  SUBCASE("two leaders in one epoch") {
    invariants.hear(event_at("3", BecameLeader{orders, LeaderEpoch(5)}));
    CHECK(breach() == "one-leader");
  }
  SUBCASE("a read above the watermark") {
    invariants.hear(event_at("c", RecordsConsumed{orders, Offset(1), Offset(2), {"B"}}));
    CHECK(breach() == "committed-reads");
  }
}

TEST_CASE("a committed record that vanishes is a bug, unless the power failed") {
  const Workload workload = workload_with("in-order");
  Trial trial(workload, 1);
  play_all(trial, workload, "send p orders m1; flush p");

  SUBCASE("behind the script's back") {
    trial.observer().stage().crash("2");
    trial.observer().stage().lose_power("2");
    trial.play("wait 1ms");
    REQUIRE(trial.finding());
    CHECK(trial.finding()->is_bug);
    CHECK(trial.finding()->breach.name == "agreement");
    CHECK(contains(trial.finding()->breach.evidence, "log orders/0 on 2 is none"));
  }
  SUBCASE("as a fault") {
    trial.play("power-off 1 2 3");
    trial.demand_progress();
    CHECK(!trial.finding());
  }
}

TEST_CASE("each script that a search once found still has the right outcome") {
  int scripts = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(SOURCE_DIR "/tests/unit/explore/found")) {
    std::ostringstream text;
    text << std::ifstream(file.path()).rdbuf();
    INFO(file.path().filename().string());
    CHECK(replays(text.str()));
    ++scripts;
  }
  CHECK(scripts > 0);
}

}  // namespace minikafka::searching
