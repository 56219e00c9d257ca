#include "scenarios/engine/check/trial_result.h"

#include "scenarios/engine/verdict/claims.h"

namespace minikafka {
namespace {

// The usual repair, and the lesson that shows it.
std::pair<std::string, std::string> repair_for(const std::string& kind, const std::string& trial,
                                               const SeenSettings& seen) {
  const bool missing = breaks(kind, "at-least-once");
  if (missing && seen.acks.value_or(Acks::all) != Acks::all &&
      (kind == "lost" || trial == "cut-off-leader")) {
    return {"Set acks=all.", seen.acks == Acks::none ? "fire-and-forget" : "leader-crash"};
  }
  if (kind == "lost") {
    return {
        "Wait for the outcome of each send and commit. After a failure, send the records again, "
        "or exit with a status other than 0.",
        "atomic-write"};
  }
  if (missing && trial == "forced-abort") {
    return {"After an abort, seek back to the committed offsets.", "abort-without-rewind"};
  }
  if (missing) {
    return {
        "Commit an offset only after its work is done, and after any output is acknowledged. "
        "Where there is no commit yet, start with auto.offset.reset=earliest.",
        "commit-order"};
  }
  if (seen.acks && !seen.idempotent && (kind == "duplicated" || trial == "lost-ack")) {
    return {"Set enable.idempotence=true.", "lost-ack"};
  }
  if (kind == "duplicated") {
    return {
        "Leave retries to the client. After a commit without an answer, repeat the commit and "
        "not the records.",
        "idempotence-limits"};
  }
  if (trial == "no-fault") {
    return {
        "Each line or output record with an input's label counts as its work. Let just one "
        "have the label.",
        "commit-order"};
  }
  if (seen.acks) {
    return {
        "Write the output and commit the offsets in one transaction. Give that call the "
        "consumer's group metadata, so that an old instance is refused.",
        trial == "frozen-instance" ? "zombie-producer" : "consume-transform-produce"};
  }
  return {
      "Make the work safe to repeat, as with a unique key. Or store each offset with its work in "
      "one database transaction, which fails if that offset is stored already.",
      "double-charge"};
}

}  // namespace

TrialResult judge_trial(const Run& run, const Program& program) {
  TrialResult result{.seen = program.seen,
                     .last_output = {program.last_output.begin(), program.last_output.end()}};
  const action::AddProgram& declared = *program_in(run.script);
  const bool produces = declared.role == Role::producer;
  const LabelFinder find = label_finder(run.script);
  const Claim& nothing_missing = claim_named("at-least-once");
  const Claim& nothing_twice = claim_named("at-most-once");
  std::map<std::string, Labels> breached;
  for (const RecordVerdict& record : run.verdict.records) {
    if (record.topic != (produces ? declared.output : declared.input)) continue;
    if (find(record.label).empty()) continue;  // It is the program's own, and no input.
    for (const Anomaly& anomaly : record.anomalies) {
      // What happens to a reader's input in the log is not its doing.
      const bool is_own = produces || anomaly.where != Anomaly::Where::log;
      if (is_own &&
          (nothing_missing.is_broken_by(anomaly) || nothing_twice.is_broken_by(anomaly))) {
        breached[anomaly.type().word].push_back(record.label);
      }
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
    const auto [repair, lesson] = repair_for(kind, run.script.name, program.seen);
    result.breaches.push_back({.kind = kind, .labels = labels, .repair = repair, .lesson = lesson});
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
  return contains(anomaly_named(anomaly)->breaks, claim);
}

std::string_view TrialResult::outcome() const {
  if (!stalled.empty()) return "stalled";
  if (!breaches.empty()) return "breached";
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
