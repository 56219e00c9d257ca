#include "scenarios/views/check/trial_result.h"

#include "scenarios/engine/verdict/claims.h"
#include "scenarios/views/story/step_maker.h"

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

// What the program did or was told, what a leader did with the record, and what the script broke.
bool belongs_in_story(const Step& step, const Run& run, bool names_record) {
  if (!step.event)
    return step.fault && run.story[step.entry].as<Line>()->as<action::Arm>() == nullptr;
  if (!step.is_news || step.about() == Subject::replication) return false;
  const bool of_program = step.event->node == program_name;
  if (names_record && (of_program || broker_named(step.event->node).known())) return true;
  if (step.fault || step.about() == Subject::election) return true;
  return (of_program || step.about() == Subject::offsets) && step.records.empty() &&
         step.event->body->importance() >= Importance::notable;
}

// The steps about the record, with the faults, commits and exits among them. A record that is
// missing needs some of those that follow too.
std::vector<Breach::Step> story_of(const Run& run, const std::string& label, bool is_missing) {
  constexpr std::size_t most_steps = 14;
  const LabelFinder find = label_finder(run.script);
  const auto has_it = [&](const Bytes& value) { return contains(find(value), label); };
  std::vector<Breach::Step> steps;
  std::size_t end = 0;
  for (const Step& step : all_steps(run, Focus{})) {
    const bool names_record = !step.fault && std::ranges::any_of(step.records, has_it);
    if (!belongs_in_story(step, run, names_record)) continue;
    if (steps.empty() && step.event && !names_record) continue;
    steps.push_back({step.time, step.who, step.text, step.fault});
    if (names_record) end = steps.size();
  }
  steps.resize(std::min(steps.size(), is_missing ? end + 6 : end));
  if (steps.size() > most_steps) {
    steps.erase(steps.begin() + most_steps / 2 + 1, steps.end() - most_steps / 2);
    steps[most_steps / 2].who = steps[most_steps / 2].text = "...";
  }
  return steps;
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
    result.breaches.push_back({kind, labels,
                               story_of(run, labels.front(), breaks(kind, "at-least-once")), repair,
                               lesson});
  }

  for (const Entry& entry : run.story) {
    const auto* check = entry.as<Expectation>();
    const auto* remark = entry.as<Remark>();
    if (!result.stalled.empty()) break;
    if (check != nullptr && !check->held) result.stalled = check->found;
    if (remark != nullptr && remark->not_at_rest) result.stalled = remark->text;
  }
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
