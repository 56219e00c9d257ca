// `explain` on scripts that nobody shaped: the unshrunk breaches of a search, for every claim.
// tests/full/explain.sh runs the same with many more.
#include <doctest/doctest.h>

#include <boost/json.hpp>

#include "broker/coordinators/coordinator_events.h"
#include "common/base/text.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/search/search.h"
#include "scenarios/views/explain/explanation.h"
#include "scenarios/views/reports/report.h"

namespace minikafka::searching {
namespace {

// A claim, and settings under which it breaks.
const std::vector<std::pair<std::string, std::string>> weak_settings{
    {"no-loss", "acks=1"},
    {"no-duplicates", "enable.idempotence=false"},
    {"in-order", "enable.idempotence=false"},
    {"atomic", "isolation.level=read_uncommitted"},
    {"exactly-once", "commit=after"},
    {"effects-once", "idempotency.key=none"},
    {"no-loss", "unclean.leader.election.enable=true"},
    {"exactly-once", "commit=before"}};

Run run_text(const std::vector<std::string>& lines, const std::vector<Override>& settings = {},
             Story::Detail detail = Story::Detail::outcome) {
  return simulate(configure(parse_script(join(lines, "\n"), "breach"), "", settings), detail);
}

// What the verdict says of the record. This shares no code with the experiments.
std::string verdict_words(const Run& run, const std::string& label) {
  const auto record = std::ranges::find(run.verdict.records, label, &RecordVerdict::label);
  if (record == run.verdict.records.end()) return "never sent";
  std::string words(enum_word(record->fate));
  if (record->has(Anomaly::duplicated)) words += " duplicated";
  if (record->has(Anomaly::reordered)) words += " reordered";
  if (record->has(Anomaly::torn)) words += " torn";
  for (const std::string& place : record->places_of(Anomaly::skipped)) words += " skipped:" + place;
  for (const std::string& place : record->places_of(Anomaly::repeated)) {
    words += " repeated:" + place;
  }
  if (record->fate == Fate::aborted && record->reads.front().second > 0) words += " read";
  return words;
}

// Edits the text as a person would: the other faults go, and a `wait until` that then gives up
// becomes a plain wait.
Run play_with_only(std::vector<std::string>& lines, const Run& run, const LineNumbers& faults,
                   Story::Detail detail) {
  for (const FaultOutcome& fault : run.faults) {
    if (!contains(faults, fault.line)) lines[fault.line - 1] = "";
  }
  while (true) {
    Run again = run_text(lines, {}, detail);
    if (!run.waits.contains(again.stopped_at)) return again;
    lines[again.stopped_at - 1] = "wait " + duration_text(run.waits.at(again.stopped_at));
  }
}

std::string with_only(std::vector<std::string> lines, const Run& run, const LineNumbers& faults,
                      const std::string& label) {
  return verdict_words(play_with_only(lines, run, faults, Story::Detail::outcome), label);
}

// What is done with the record, or to it, in the order of a run: by whom, what, and with what
// error. This shares no code with the choice of steps.
struct Deed {
  std::string who;
  std::string what;
  std::size_t entry = 0;
  Duration time{};

  bool operator==(const Deed& other) const { return who == other.who && what == other.what; }
};
std::vector<Deed> course_of(const Run& run, const std::string& label) {
  std::vector<Deed> course;
  std::map<TopicPartition, Offset> places;
  std::set<ProducerId> open;
  std::set<NodeName> has_passed;
  for (std::size_t i = 0; i < run.story.size(); ++i) {
    const Event* event = run.story[i].as<Event>();
    if (event == nullptr) continue;
    const Labels named = event->body->records();
    const auto own = std::ranges::find(named, label);
    bool counts = own != named.end() &&
                  event->is<Appended, DuplicateSkipped, Truncated, BatchAcked, BatchFailed,
                            RecordsConsumed, AbortedBatchSkipped, Charged, ChargeDeduplicated>();
    if (const auto* appended = event->as<Appended>(); appended != nullptr && counts) {
      places[appended->partition] = Batch(appended->batch).base_offset() + (own - named.begin());
      open.insert(Batch(appended->batch).producer_id());
    } else if (const auto* changed = event->as<TransactionChanged>()) {
      counts = changed->is_news() && !changed->opens() && open.erase(changed->producer_id) > 0;
    } else if (const auto* commit = event->as<CommitAnswered>()) {
      for (const auto& [partition, offset] : commit->positions) {
        counts |= places.contains(partition) && places.at(partition) < offset &&
                  has_passed.insert(event->node).second;
      }
    }
    const std::string who = is_server(event->node) ? "a broker" : event->node;
    if (counts) {
      course.push_back({who, event->body->type().name() + error_name(event->body->error()), i,
                        run.story[i].time});
    }
  }
  return course;
}

// Which of two nodes is first is chance, if both runs have both deeds within less than a retry
// takes. So it is when an ack and a read follow the same commit.
std::optional<std::size_t> first_difference(const std::vector<Deed>& ours,
                                            std::vector<Deed> theirs) {
  const auto soon = [](auto from, auto end, const Deed& wanted) {
    const auto found = std::find(from, end, wanted);
    return found != end && found->time - from->time < 50ms ? found : end;
  };
  auto other = theirs.begin();
  for (auto own = ours.begin(); own != ours.end(); ++own, ++other) {
    if (other == theirs.end()) return own->entry;
    if (*own == *other) continue;
    const auto later = soon(other, theirs.end(), *own);
    const bool swapped = own->who != other->who && later != theirs.end() &&
                         soon(own, ours.end(), *other) != ours.end();
    if (!swapped) return own->entry;
    std::rotate(other, later, later + 1);
  }
  return std::nullopt;
}

struct Tally {
  std::size_t faults = 0;
  std::size_t causes = 0;
  std::size_t steps = 0;
  std::size_t repaired = 0;
  std::size_t compared = 0;
};

// Harmless faults would make two runs differ by chance, so they are left out first.
void check_first_difference(std::vector<std::string> lines, const Run& whole,
                            const LineNumbers& causes, const std::string& label, Tally& tally) {
  const Run run = play_with_only(lines, whole, causes, Story::Detail::everything);
  const RecordVerdict& record = *records_labelled(run, label).front();
  Experiments experiments(run, {label});
  const Explanation explanation = explain(experiments, record);
  const Repairs repairs = find_repairs(experiments, record);
  if (repairs.found.empty()) return;
  const std::optional<std::size_t> first = first_difference(
      course_of(run, label),
      course_of(run_text(lines, repairs.found[0].settings, Story::Detail::everything), label));
  if (!first) return;  // The repaired run only does more.
  ++tally.compared;
  INFO(join(lines, "\n"), "\n", overrides_text(repairs.found[0].settings));
  CHECK_MESSAGE(any_has(explanation.steps, &Step::entry, *first),
                sentence(*run.story[*first].as<Event>()));
}

void check_breach(const Finding& finding, const Claim& claim, Tally& tally) {
  const std::vector<std::string> lines = split(finding.script(), '\n');
  const Run run = run_text(lines, {}, Story::Detail::everything);
  const auto record = std::ranges::find_if(
      run.verdict.records, [&](const RecordVerdict& each) { return claim.is_broken_for(each); });
  INFO(finding.script());
  REQUIRE(record != run.verdict.records.end());
  const std::string& label = record->label;
  INFO(label);
  Experiments experiments(run, {label});
  const Explanation explanation = explain(experiments, *record);

  LineNumbers causes;
  for (const Line& line : explanation.causes) causes.push_back(line.number);
  CHECK(with_only(lines, run, causes, label) == verdict_words(run, label));
  for (const int cause : causes) {
    LineNumbers others = causes;
    std::erase(others, cause);
    CHECK_MESSAGE(with_only(lines, run, others, label) != verdict_words(run, label), cause);
  }

  const Repairs repairs = find_repairs(experiments, *record);
  const boost::json::value told = explanation_json(*record, explanation, repairs);
  std::set<int> faults_told;
  for (const boost::json::value& step : told.at("steps").as_array()) {
    if (step.at("fault").as_bool()) faults_told.insert(step.at("line").to_number<int>());
  }
  CHECK(LineNumbers(faults_told.begin(), faults_told.end()) == causes);
  for (const Repair& repair : repairs.found) {
    const Run repaired = run_text(lines, repair.settings);
    const auto saved = std::ranges::find(repaired.verdict.records, label, &RecordVerdict::label);
    REQUIRE(saved != repaired.verdict.records.end());
    CHECK_MESSAGE(!claim.is_broken_for(*saved), overrides_text(repair.settings));
    CHECK(record_json(*saved) == record_json(repair.record));
  }
  if (!repairs.found.empty()) check_first_difference(lines, run, causes, label, tally);
  tally.faults += run.faults.size();
  tally.causes += causes.size();
  tally.steps += explanation.steps.size();
  tally.repaired += repairs.found.empty() ? 0 : 1;
}

}  // namespace

TEST_CASE("causes that hang on less than a millisecond hold too") {
  Tally tally;
  check_breach({.draft = {216448, split(R"(brokers 3
topic orders replication.factor=3
producer p acks=1
consumer c orders
wait 10s
hold fetch response to c
wait 3s
send p orders m1
wait 3s
delay 1 to controller 40s
wait 35s
delay 1 to 3 2s
wait 100ms
heal
wait until isr orders/0 is 2,3,1 within 15s
hold fetch response to 1
send p orders m2
wait until held fetch within 1s
send p orders m3 m4 m5 m6 m7 every=10ms
release
stop 2
send p orders m8
send p orders m9
send p orders m10
wait until acked m10 within 500ms
stop 1
send p orders m11 m12 every=10ms
wait 100ms
start 1
start 2
wait 12s
stop 3 controller
send p orders m13 m14 m15 m16 every=2s
start 3
wait 15s
delay 2 to 3 40s
send p orders m17 m18 m19 every=10ms
start controller
heal
stop 1 3
send p orders m20
start 3
send p orders m21
start 1
send p orders m22
settle)",
                                        '\n')}},
               claim_named("no-loss"), tally);
  CHECK(tally.causes > 0);
}

TEST_CASE("the causes and repairs of unshrunk breaches hold when the script is run again") {
  const char* asked = std::getenv("BREACHES");
  const std::size_t wanted = asked != nullptr ? std::stoul(asked) : 2 * weak_settings.size();
  for (std::size_t i = 0; i < weak_settings.size(); ++i) {
    const char* part = std::getenv("BREACHES_PART");
    if (part != nullptr && std::stoul(part) != i) continue;
    const auto& [claim, setting] = weak_settings[i];
    const Searcher searcher({.workloads = workloads_for({claim}, {parse_override(setting)})});
    const std::size_t share = (wanted + weak_settings.size() - 1 - i) / weak_settings.size();
    Tally tally;
    std::int64_t number = 200;  // From here on, a search's runs have the most faults.
    for (std::size_t found = 0; found < share; ++number) {
      REQUIRE(number < 1000 * std::int64_t(share + 1));
      const std::optional<Finding> finding = searcher.play(number).finding;
      if (!finding || finding->violation.name != claim) continue;
      check_breach(*finding, claim_named(claim), tally);
      ++found;
    }
    if (asked == nullptr) continue;
    fmt::print(
        "{} with {}: {} breaches, {} faults, {} causes, {} steps, {} with a repair, {} compared "
        "with it\n",
        claim, setting, share, tally.faults, tally.causes, tally.steps, tally.repaired,
        tally.compared);
  }
}

}  // namespace minikafka::searching
