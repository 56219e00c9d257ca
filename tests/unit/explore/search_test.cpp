// tests/cluster/explore_test.sh has the searches themselves, and tests/full/safeguards.sh shows
// that they can see bugs.
#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "broker/coordinators/coordinator_events.h"
#include "broker/partition/partition_events.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"
#include "common/base/text.h"
#include "common/records/record.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/embedded.h"
#include "scenarios/engine/search/search.h"

namespace minikafka::searching {
namespace {

Workload workload_with(const std::string& claim, const std::string& settings = "") {
  std::vector<Override> overrides;
  for (const std::string& text : split(settings, ' ')) overrides.push_back(parse_override(text));
  return workloads_for({claim}, overrides).front();
}

void play_all(SearchRun& run, const Workload& workload, const std::string& lines) {
  for (const Line& line : workload.setup) run.play(line.text);
  for (const std::string& line : split(lines, ';')) run.play(line);
}

bool replays(const std::string& text) {
  const Run run = simulate(configure(parse_script(text, "found")));
  for (const Expectation& each : run.expectations) CHECK_MESSAGE(each.held, each.failure());
  return !run.expectations.empty() && run.passed();
}

template <class What>
Event event_at(const NodeName& node, What what) {
  return {.node = node, .body = std::make_shared<EventBodyOf<What>>(what)};
}

}  // namespace

TEST_CASE("a search's outcome does not depend on how many runs are played at once") {
  const auto outcome = [](const std::string& settings, std::size_t at_once) {
    Searcher searcher({.workloads = {workload_with("no-loss", settings)}, .runs = 40});
    // The runs that were handed out together finish in the opposite order.
    for (std::vector<std::int64_t> playing;; playing.clear()) {
      while (playing.size() < at_once) {
        const std::optional<std::int64_t> number = searcher.next_run();
        if (!number) break;
        playing.insert(playing.begin(), *number);
      }
      if (playing.empty()) break;
      for (const std::int64_t number : playing) searcher.report(number, searcher.play(number));
    }
    const SearchResult result = searcher.shrunk_result();
    return std::tuple(result.runs, result.survived.faults, result.survived.cluster_time.count(),
                      result.finding ? result.finding->script() : "");
  };
  CHECK(std::get<3>(outcome("acks=0", 1)) != "");
  CHECK(outcome("acks=0", 1) == outcome("acks=0", 5));
  CHECK(std::get<0>(outcome("acks=all", 1)) == 40);
  CHECK(outcome("acks=all", 1) == outcome("acks=all", 3));
}

TEST_CASE("the script of a search's run does the same when it is run from a file") {
  for (const std::string claim : {"no-loss", "atomic", "effects-once"}) {
    const Workload workload = workload_with(claim);
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
      SearchRun run(workload, seed);
      Schedule(run, workload, Random(seed)).play(default_fault_kinds(), 6);
      run.conclude();
      Finding ending{{.what = "Is the log the same?"}, false, "", run.draft()};
      for (const TopicPartition& partition : run.observer().partitions()) {
        const std::string log =
            join(run.observer().log(partition, BrokerId(1)).data().labels(), " ");
        ending.violation.evidence.push_back("log " + partition.topic + "/" +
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
    SearchRun run(workload, seed);
    Schedule(run, workload, Random(seed)).play(fault_kinds_in("drop,PAUSE"), 5);
    for (const std::string& line : run.draft().lines) verbs.insert(split(line, ' ').front());
  }
  CHECK(join({verbs.begin(), verbs.end()}, " ") ==
        "brokers consumer drop flush pause producer resume send topic wait");
}

TEST_CASE("shrinking leaves only what the violation needs, and every setting") {
  const Workload workload = workload_with("no-duplicates", "enable.idempotence=false linger.ms=1");
  SearchRun run(workload, 77);
  play_all(run, workload,
           "send p orders m1 m2; flush p; crash 3; wait 12s; delay c to 1 2s; start 3; wait 35s;"
           "drop produce response to p; send p orders m3 m4 every=2s; pause controller; wait 3s");
  run.conclude();
  REQUIRE(run.finding());
  CHECK(shrink(*run.finding(), workload).script() ==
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
    SearchRun run(workload, 1);
    play_all(run, workload, overtaking);
    run.conclude();
    REQUIRE(run.finding());
    return *run.finding();
  };
  CHECK(finding_with("batch.size=0").known == "first-batch");
  CHECK(finding_with("batch.size=0 enable.idempotence=false").known == "");
}

TEST_CASE("after a crash, a forgotten batch is one from before the newest segment") {
  const auto known_with = [](const std::string& settings) {
    const Workload workload = workload_with("no-duplicates", settings);
    SearchRun run(workload, 1);
    play_all(run, workload,
             "hold produce response; send p orders m1 m2 m3 every=2s; wait 5s; crash 1 2 3;"
             "start 1 2 3");
    run.conclude();
    return run.finding() ? run.finding()->known : "no breach";
  };
  CHECK(known_with("segment.ms=3000") == "forgotten-batch");
  CHECK(known_with("segment.ms=3000 enable.idempotence=false") == "");
  CHECK(known_with("") == "no breach");
}

TEST_CASE("a leader forgets a producer only if its log started again behind retention") {
  const auto known_with = [](const std::string& away, const std::string& settings) {
    const Workload workload = workload_with(
        "in-order",
        "batch.size=0 retention.ms=60000 log.retention.check.interval.ms=1000" + settings);
    SearchRun run(workload, 1);
    play_all(run, workload,
             "stop 2 3; send p orders m1; flush p; wait " + away +
                 "; start 2; wait 5s; stop 1; wait 5s; delay 2 to p 1s;"
                 "reject produce request with NOT_ENOUGH_REPLICAS; drop produce response;"
                 "send p orders m2 m3; wait 10s");
    run.conclude();
    return run.finding() ? run.finding()->known : "no breach";
  };
  CHECK(known_with("70s", "") == "forgotten-producer");
  CHECK(known_with("70s", " enable.idempotence=false") == "");
  CHECK(known_with("1s", "") == "no breach");
}

TEST_CASE("a retry is refused for a gap only by a replaced leader that lacks an earlier batch") {
  const auto known_with = [](const std::string& earlier, const std::string& settings) {
    const Workload workload = workload_with("no-duplicates", "min.insync.replicas=2" + settings);
    SearchRun run(workload, 1);
    play_all(run, workload,
             "send p orders m1; flush p; crash 1; start 1; wait 15s; cut 2 from controller;"
             "wait 15s;" +
                 earlier + "drop produce response; send p orders m3; cut p from 3; wait 1s");
    run.conclude();
    return run.finding() ? run.finding()->known : "no breach";
  };
  const std::string missed = "send p orders m2; flush p;";
  CHECK(known_with(missed, "") == "stale-refusal");
  CHECK(known_with(missed, " enable.idempotence=false") == "");
  CHECK(known_with("", "") == "no breach");
}

TEST_CASE("a new leader knows five batches that the old one never answered, but not a sixth") {
  const auto known_with = [](const std::string& labels) {
    const Workload workload =
        workload_with("no-duplicates", "batch.size=0 metadata.max.age.ms=1000");
    SearchRun run(workload, 1);
    play_all(run, workload,
             "hold produce response; send p orders " + labels +
                 "; wait 1s; drop produce response from 2;"
                 "cut 1 from controller; wait 35s");
    run.conclude();
    return run.finding() ? run.finding()->known : "no breach";
  };
  CHECK(known_with("m1 m2 m3 m4 m5 m6") == "sixth-batch");
  CHECK(known_with("m1 m2 m3 m4 m5") == "no breach");
}

TEST_CASE("a late commit excuses its own transaction's records, and only under transactions v1") {
  const std::string late =
      "begin p; send p orders m1; flush p; hold end-txn request from p; commit p;"
      "begin p; send p orders m2; flush p; release; wait 1s; send p orders m3; flush p; abort p;"
      "begin p; send p orders m4; commit p; settle";
  for (const std::string version : {"1", "2"}) {
    const Workload workload = workload_with("atomic", "transaction.version=" + version);
    SearchRun run(workload, 1);
    play_all(run, workload, late);
    run.conclude();
    CHECK((run.finding() ? run.finding()->known : "no breach") ==
          (version == "1" ? "late-commit" : "no breach"));
  }

  const std::unique_ptr<Stage> stage = make_simulated_stage(1, nullptr);
  Observer observer(*stage);
  FaultHistory history;
  const auto hear = [&](auto what) { history.hear(event_at("p", what), stage->faults()); };
  for (const std::string label : {"before", "during", "after"}) {
    hear(TransactionBegun{"t"});
    hear(RecordQueued{{"orders", 0}, label});
    if (label != "during") continue;
    hear(TransactionChanged{.to = TransactionState::prepare_commit,
                            .cause = TransactionCause::ended});
  }
  for (const std::string label : {"before", "during", "after"}) {
    RecordVerdict record;
    record.label = label;
    CHECK(known_fault_behind({.kind = Anomaly::torn}, record, history, observer) ==
          (label == "during" ? "late-commit" : ""));
  }
}

TEST_CASE("a late commit is known also if a send is refused, or the coordinator changes") {
  for (const std::string ending : {"wait 1s; send p orders m3; wait 1s; send p orders m4; settle",
                                   "stop 3; send p orders m3; settle"}) {
    CAPTURE(ending);
    const Workload workload = workload_with("atomic", "transaction.version=1");
    SearchRun run(workload, 1);
    play_all(run, workload,
             "begin p; send p orders m1; flush p; hold end-txn request from p; commit p;"
             "begin p; send p orders m2; wait 1s; release;" +
                 ending);
    run.conclude();
    REQUIRE(run.finding());
    CHECK(run.finding()->known == "late-commit");
  }
}

TEST_CASE("a marker that contradicts a decision excuses only that transaction's records") {
  const std::unique_ptr<Stage> stage = make_simulated_stage(1, nullptr);
  Observer observer(*stage);
  FaultHistory history;
  const auto hear = [&](auto what) { history.hear(event_at("p", what), stage->faults()); };
  const auto cause = [&](const std::string& label) {
    RecordVerdict record;
    record.label = label;
    return known_fault_behind({.kind = Anomaly::torn}, record, history, observer);
  };
  hear(TransactionBegun{"t"});
  hear(RecordQueued{{"orders", 0}, "decided"});
  hear(TransactionChanged{.to = TransactionState::prepare_abort, .cause = TransactionCause::ended});
  hear(TransactionBegun{"t"});
  hear(RecordQueued{{"orders", 0}, "next"});
  hear(MarkerWritten{.commit = false});
  CHECK(cause("decided") != "late-marker");
  hear(MarkerWritten{.commit = true});
  CHECK(cause("decided") == "late-marker");
  CHECK(cause("next") == "");
}

TEST_CASE("a duplicate is put down to a late batch only if the producer is idempotent") {
  const auto known_with = [](const std::string& settings) {
    const Workload workload = workload_with(
        "no-duplicates", "request.timeout.ms=6000 delivery.timeout.ms=11000 " + settings);
    SearchRun run(workload, 1);
    play_all(
        run, workload,
        "send p orders m1; flush p; hold produce request; hold produce request;"
        "hold produce response; send p orders m2; wait 5s; send p orders m3; wait 8s; release");
    run.conclude();
    REQUIRE(run.finding());
    return run.finding()->known;
  };
  CHECK(known_with("enable.idempotence=true") == "late-batch");
  CHECK(known_with("enable.idempotence=false") == "");
}

TEST_CASE("the invariants object to what a sound cluster never does") {
  const std::unique_ptr<Stage> stage = make_simulated_stage(1, nullptr);
  Observer observer(*stage);
  const TopicPartition orders{"orders", 0};
  Invariants invariants;
  const auto violation = [&] { return invariants.check(observer).value_or(Violation{}).name; };
  invariants.hear(event_at("1", BecameLeader{orders, LeaderEpoch(4)}));
  invariants.hear(event_at("2", BecameLeader{orders, LeaderEpoch(5)}));
  invariants.hear(event_at("2", WatermarkMoved{orders, Offset(0), Offset(1)}));
  invariants.hear(event_at("c", RecordsConsumed{orders, Offset(0), Offset(1), {"A"}}));
  CHECK(violation() == "");

  SUBCASE("two leaders in one epoch") {
    invariants.hear(event_at("3", BecameLeader{orders, LeaderEpoch(5)}));
    CHECK(violation() == "one-leader");
  }
  SUBCASE("a watermark that goes back") {
    invariants.hear(event_at("2", WatermarkMoved{orders, Offset(1), Offset(0)}));
    CHECK(violation() == "rising-watermark");
  }
  SUBCASE("an acknowledgement with another record's offset") {
    BatchBuilder builder;
    builder.add({.value = "A"});
    const Bytes batch = builder.finish();
    invariants.hear(event_at("2", Appended{orders, batch}));
    invariants.hear(event_at("p", BatchAcked{orders, batch, Offset(0)}));
    CHECK(violation() == "");
    invariants.hear(event_at("p", BatchAcked{orders, batch, Offset(1)}));
    CHECK(violation() == "true-offsets");
  }
  SUBCASE("a read above the watermark") {
    invariants.hear(event_at("c", RecordsConsumed{orders, Offset(1), Offset(2), {"B"}}));
    CHECK(violation() == "committed-reads");
  }
}

TEST_CASE("a committed record that vanishes is a bug, unless the power failed") {
  const Workload workload = workload_with("in-order");
  SearchRun run(workload, 1);
  play_all(run, workload, "send p orders m1; flush p");

  SUBCASE("behind the script's back") {
    run.observer().stage().crash("2");
    run.observer().stage().lose_power("2");
    run.play("wait 1ms");
    REQUIRE(run.finding());
    CHECK(run.finding()->is_bug);
    CHECK(run.finding()->violation.name == "agreement");
    CHECK(contains(run.finding()->violation.evidence, "log orders/0 on 2 is none"));
  }
  SUBCASE("as a fault") {
    run.play("power-off 1 2 3");
    run.demand_progress();
    CHECK(!run.finding());
  }
}

TEST_CASE("a workload has alternatives with the features that the user's settings leave open") {
  const auto features = [](const std::string& claim, const std::string& settings = "") {
    std::vector<std::string> all;
    for (const Workload& other : workload_with(claim, settings).alternatives) {
      CHECK(other.claims == std::vector{claim});
      all.push_back(join(other.features, " + "));
    }
    return join(all, "; ");
  };
  CHECK(features("no-loss") == "retention");
  CHECK(features("no-loss", "retention.bytes=100000") == "");
  CHECK(features("exactly-once") ==
        "static members; a group of two; a group of two + static members");
  CHECK(features("exactly-once", "transaction.version=1") == "static members");
  CHECK(features("exactly-once", "group.id=g") == "");
}

TEST_CASE("each built-in workload is a script that runs, and that a user could have searched") {
  int workloads = 0;
  for (const auto& [path, text] : lab_files()) {
    if (!path.starts_with("scenarios/workloads/")) continue;
    CAPTURE(path);
    const Script script = configure(parse_script(text, "mine"));
    CHECK(simulate(script).verdict.records.at(0).fate == Fate::stored);
    CHECK(contains(workload_of_script(script, {}, default_fault_kinds()).claims, "no-loss"));
    ++workloads;
  }
  CHECK(workloads == 6);
}

TEST_CASE("at-least-once and at-most-once are put to each workload that can take the settings") {
  const auto names = [](const std::string& setting) {
    return join(names_of(workloads_for({"at-most-once"}, {parse_override(setting)})), "; ");
  };
  CHECK(names("acks=1") == "a producer");
  CHECK(names("commit=after") == "a processor; a processor that charges");
  CHECK(names("linger.ms=1") ==
        "a producer; a transactional producer; a processor; a processor that charges");
  for (const Workload& workload : workloads_for({}, {})) {
    CHECK(std::ranges::none_of(workload.claims, is_joint));
  }
}

TEST_CASE(
    "under at-most-once, a known fault excuses a duplicate, and not that its work is repeated") {
  const auto finding_after = [](const std::string& lines) {
    const Workload workload = workload_with("at-most-once", "commit=after segment.ms=3000");
    SearchRun run(workload, 1);
    play_all(run, workload,
             "hold produce response to p; send p orders m1 m2 m3 every=2s; wait 5s; crash 1 2 3;"
             "start 1 2 3; settle;" +
                 lines);
    run.conclude();
    REQUIRE(run.finding());
    return *run.finding();
  };
  CHECK(finding_after("").known == "forgotten-batch");
  const Finding repeated = finding_after("send p orders m4; crash app at halfway; start app");
  CHECK(repeated.known == "");
  CHECK(repeated.violation.evidence == Texts{"repeated m4 in out"});
}

TEST_CASE("a wait ends once the cluster is idle, and its line says how long it took") {
  const Workload workload = workload_with("no-loss");
  SearchRun run(workload, 1);
  play_all(run, workload, "crash 1");
  run.wait(50s, [&] { return run.observer().leader({"orders", 0}) == BrokerId(2); });
  CHECK(contains(split("wait 9s;wait 10s", ';'), run.draft().lines.back()));
  run.wait(3500ms, [] { return false; });
  CHECK(run.draft().lines.back() == "wait 3500ms");
}

TEST_CASE("in a group of two, each member does part of the work") {
  Workload workload = workload_with("exactly-once").alternatives.back();
  workload.setup[1].text += " partitions=2";
  SearchRun run(workload, 1);
  play_all(run, workload,
           "settle; send p orders m1 partition=0; send p orders m2 partition=1; settle");
  using Reads = decltype(RecordVerdict::reads);
  CHECK(run.verdict().records.at(0).reads == Reads{{"app", 1}, {"app2", 0}});
  CHECK(run.verdict().records.at(1).reads == Reads{{"app", 0}, {"app2", 1}});
}

TEST_CASE("retention does not hide a committed record that vanishes") {
  const Workload workload = workload_with("in-order").alternatives.front();
  SearchRun run(workload, 1);
  play_all(run, workload, "send p orders m1; wait 20s; send p orders m2; flush p");
  REQUIRE(run.verdict().records.front().fate == Fate::expired);
  REQUIRE(!run.finding());
  run.observer().stage().crash("2");
  run.observer().stage().lose_power("2");
  run.play("wait 1ms");
  REQUIRE(run.finding());
  CHECK(run.finding()->violation.what.starts_with("m2 was committed at offset 1"));
}

TEST_CASE("a producer whose first batch has expired is not taken for an unknown one") {
  const Workload workload = workload_with("no-duplicates").alternatives.front();
  SearchRun run(workload, 1);
  play_all(run, workload,
           "send p orders m1; wait 20s; send p orders m2; flush p; send p orders m3; flush p");
  REQUIRE(run.observer().log({"orders", 0}, BrokerId(1)).start() == Offset(1));
  CHECK(known_fault_behind({.kind = Anomaly::duplicated}, run.verdict().records.back(),
                           run.history(), run.observer()) == "");
}

TEST_CASE("shrinking drops the settings of an alternative that the violation does not need") {
  const Workload workload =
      workload_with("no-duplicates", "enable.idempotence=false").alternatives.front();
  SearchRun run(workload, 1);
  play_all(run, workload, "drop produce response; send p orders m1");
  run.conclude();
  REQUIRE(run.finding());
  CHECK(run.finding()->script().find("retention") != std::string::npos);
  CHECK(shrink(*run.finding(), workload).script().find("retention") == std::string::npos);
}

TEST_CASE("a run whose line cannot finish says so, and a search plays it again to a verdict") {
  const Workload workload = workload_with("exactly-once");
  SearchRun run(workload, 1);
  play_all(run, workload, "stop 1 2; send p orders m1; wait until read app has m1; stop app");
  CHECK(run.why_cut_short() == "`stop app` does not finish.");

  const Searcher searcher({.workloads = {workload}, .faults = {"stop"}});
  Searcher::Outcome outcome;
  for (std::int64_t number = 200; outcome.lines_changed == 0; ++number) {
    REQUIRE(number < 400);
    outcome = searcher.play(number);
  }
  CHECK(outcome.why_cut_short.empty());
  CHECK(outcome.coverage.acked_records > 0);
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
