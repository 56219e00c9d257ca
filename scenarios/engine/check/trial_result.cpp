#include "scenarios/engine/check/trial_result.h"

#include "scenarios/engine/verdict/claims.h"

namespace minikafka {
namespace {

// Where the work for each record was first done: in which list, and at which place in it.
using Places = std::map<std::string, std::pair<TopicPartition, std::size_t>>;

Places places_of_work(const Run& run, const Program& program) {
  const action::AddProgram& declared = *program_in(run.script);
  Places places;
  for (const std::string& label : program.work) {
    places.try_emplace(label, TopicPartition(), places.size());
  }
  for (const auto& [partition, log] : run.verdict.logs) {
    const bool is_work = declared.role == Role::producer || partition.topic == declared.output;
    if (!is_work || !log) continue;
    for (const ListedRecord& record : *log) {
      if (record.status == TransactionStatus::aborted) continue;
      places.try_emplace(record.label, partition, places.size());
    }
  }
  return places;
}

// Records in two partitions have no order.
void judge_order(const std::vector<RecordVerdict>& inputs, const Places& places,
                 TrialResult& result) {
  std::map<std::pair<std::string, std::string>, std::string> latest;  // By topic and key.
  for (const RecordVerdict& record : inputs) {
    if (!record.key || !places.contains(record.label)) continue;
    const std::string before = std::exchange(latest[{record.topic, *record.key}], record.label);
    if (before.empty()) continue;
    result.has_order = true;
    const auto& [list, place] = places.at(record.label);
    if (list == places.at(before).first && place > places.at(before).second) continue;
    result.out_of_order = fmt::format(
        "the work for {} {} that for {}", record.label,
        list == places.at(before).first ? "comes before" : "is in another partition than", before);
    return;
  }
}

}  // namespace

TrialResult judge_trial(const ProgramTrial& trial, const Run& run, const Program& program) {
  TrialResult result{.seen = program.seen,
                     .last_output = {program.last_output.begin(), program.last_output.end()}};
  const action::AddProgram& declared = *program_in(run.script);
  const bool produces = declared.role == Role::producer;
  const LabelFinder find = label_finder(run.script);
  const Claim& nothing_missing = claim_named("at-least-once");
  const Claim& nothing_twice = claim_named("at-most-once");
  std::map<std::string, Labels> breached;
  const auto inputs = filtered(run.verdict.records, [&](const RecordVerdict& record) {
    return contains(declared.topics, record.topic) && !find(record.label).empty();
  });
  judge_order(inputs, places_of_work(run, program), result);
  for (const RecordVerdict& record : inputs) {
    for (const Anomaly& anomaly : record.anomalies) {
      // What happens to a reader's input in the log is not its doing.
      const bool is_own = produces || anomaly.where != Anomaly::Where::log;
      const bool counts =
          nothing_missing.is_broken_by(anomaly) || nothing_twice.is_broken_by(anomaly);
      if (is_own && counts) breached[anomaly.type().word].push_back(record.label);
    }
    if (produces && (record.fate == Fate::stored || record.fate == Fate::duplicated)) {
      result.did_work = true;
    } else if (produces && record.fate == Fate::uncommitted && record.promised()) {
      breached["lost"].push_back(record.label);  // The program has ended, and will not commit it.
    } else if (produces && record.fate != Fate::lost) {
      result.given_up.push_back(record.label);
    }
    for (const Arrivals& work : record.outputs) result.did_work |= work.times > 0;
  }
  for (auto& [kind, labels] : breached) {
    result.repeats_all |= kind == "repeated" && labels.size() == inputs.size();
    result.breaches.push_back({kind, labels, advice_for(kind, trial, program.seen)});
  }

  result.stalled = run.passed() ? run.not_at_rest : run.failures().front().found;
  if (!run.verdict.left_out.empty()) result.stalled = *run.verdict.left_out.begin();
  const auto unfired = std::ranges::find(run.faults, false, &FaultOutcome::fired);
  if (program.refuses_to_share) {
    result.stalled.clear();
    result.not_applicable = "a second instance does not start";
  } else if (unfired != run.faults.end() && result.stalled.empty()) {
    result.not_applicable = '"' + unfired->text + "\" never fired";
  }
  return result;
}

bool breaks(const std::string& anomaly, const std::string& claim) {
  return contains(claim_named(claim).kinds, anomaly_named(anomaly)->kind);
}

std::string_view TrialResult::outcome() const {
  if (!breaches.empty()) return "breached";
  if (!stalled.empty()) return "stalled";
  return not_applicable.empty() ? "passed" : "not-applicable";
}

std::string_view Guarantee::word() const {
  if (at_least_once) return at_most_once ? "exactly-once" : "at-least-once";
  return at_most_once ? "at-most-once" : "none";
}

// A program's work is its effect, and a record that it skips is lost to that work.
Guarantee guarantee_named(const std::string& word) {
  const std::string& name = claim_named(word).name;
  if (name == "at-least-once" || name == "no-loss") return {true, false};
  if (name == "at-most-once" || name == "no-duplicates") return {false, true};
  if (name == "exactly-once" || name == "effects-once") return {true, true};
  throw InputError("no trial tests " + name +
                   "; check takes exactly-once, at-least-once or at-most-once");
}

}  // namespace minikafka
