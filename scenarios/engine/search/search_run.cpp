#include "scenarios/engine/search/search_run.h"

#include "broker/controller/controller_events.h"
#include "broker/coordinators/coordinator_events.h"

namespace minikafka::searching {

std::string Finding::script() const {
  std::string title = violation.what;
  if (!recovery.empty()) title = "No progress after the faults: " + title;
  if (!known.empty()) title += " (" + known + ")";
  std::string text = "title \"" + title + "\"\n";
  if (draft.seed != Draft().seed) text += fmt::format("seed {}\n", draft.seed);
  for (const std::string& line : draft.lines) text += line + "\n";
  for (const std::string& line : recovery) text += line + "\n";
  for (const std::string& condition : violation.evidence) text += "expect " + condition + "\n";
  return text;
}

void Coverage::add(const Coverage& more) {
  runs += more.runs;
  faults += more.faults;
  acked_records += more.acked_records;
  cluster_time += more.cluster_time;
  elections += more.elections;
  truncations += more.truncations;
  skipped_duplicates += more.skipped_duplicates;
  aborts += more.aborts;
}

void SearchRun::record(Event event) {
  if (!stage_) return;
  invariants_.hear(event);
  history_.hear(event, stage_->faults());

  const auto* elected = event.as<LeaderElected>();
  if (elected != nullptr && elected->leader.known()) coverage_.elections = 1;
  if (event.is<Truncated>()) coverage_.truncations = 1;
  if (event.is<DuplicateSkipped>()) coverage_.skipped_duplicates = 1;
  const auto* change = event.as<TransactionChanged>();
  if (change != nullptr && change->to == TransactionState::prepare_abort) coverage_.aborts = 1;

  const auto* failure = event.as<TransactionFailed>();
  if (failure != nullptr && failure->fatal) given_up_.insert(event.node);
  if (event.is<ApplicationStopped>()) given_up_.insert(event.node);
}

bool SearchRun::has_unsettled_client() {
  for (const auto& [name, client] : runner_.clients) {
    const auto is_cut_from = [&](const NodeName& node) {
      return stage_->faults().is_cut(name, node);
    };
    if (client->state() != NodeState::down && client->activity().busy) return true;
    if (!observer_.coordinated.contains(name)) continue;
    if (client->state() != NodeState::running) return true;
    if (std::ranges::any_of(nodes(), is_cut_from)) return true;
  }
  return false;
}

void SearchRun::play(const std::string& text) {
  if (over()) return;
  const Line line = *reader_.read(text);
  const Time before = stage_->clock().now();
  const bool finished = runner_.run(line);
  const Duration taken = stage_->clock().now() - before;
  if (finished) {
    draft_.lines.push_back(text);
    if (line.is_fault()) ++coverage_.faults;
    if (line.loses_power()) invariants_.may_have_forgotten = true;
    std::erase_if(given_up_, [&](const NodeName& node) { return state(node) == NodeState::down; });
  } else if (line.purpose == Purpose::waiting) {
    draft_.lines.push_back("wait " + duration_text(taken));
  } else if (line.is_setup()) {
    draft_.lines.push_back(text);
    return report({"progress", '`' + text + "` never finishes"}, true);
  } else {
    why_cut_short_ = '`' + text + "` does not finish.";
  }
  note_time(taken);
}

// To wait in several steps is the same as to wait once, so the draft gets one line.
void SearchRun::wait(Duration limit, const std::function<bool()>& is_idle) {
  if (over()) return;
  observer_.look_for_cleaning();  // As before any line.
  Duration taken{};
  do {
    const Duration step = std::min<Duration>(limit - taken, 1s);
    runner_.wait_for([] { return false; }, step);
    taken += step;
  } while (taken < limit && !is_idle());
  draft_.lines.push_back("wait " + duration_text(taken));
  note_time(taken);
}

// The invariants are checked after every line in which time has passed, so a finding ends its draft
// at the first line that shows it.
void SearchRun::note_time(Duration taken) {
  if (taken == 0us) return;
  coverage_.cluster_time += taken;
  if (workload_.only_claims) return;
  if (std::optional<Violation> violation = invariants_.check(observer_)) report(*violation, true);
}

void SearchRun::restart_nodes() {
  if (!given_up_.empty()) play("crash " + join({given_up_.begin(), given_up_.end()}, " "));
  const auto down = filtered(nodes(), [&](auto& node) { return state(node) == NodeState::down; });
  if (!down.empty()) play("start " + join(down, " "));
}

void SearchRun::finish_checkpoints() {
  for (const Workload::Target& job : workload_.applications) {
    if (!job.is_job) continue;
    play("settle");
    play("checkpoint " + job.name);
  }
}

void SearchRun::conclude() {
  if (draft_.lines.empty() || draft_.lines.back() != "settle") play("settle");
  if (over()) return;
  const Verdict verdict = runner_.verdict();
  coverage_.acked_records = std::ranges::count_if(
      verdict.records, [](const RecordVerdict& record) { return record.was_told(Told::acked); });
  for (const std::string& name : workload_.claims) {
    const Claim& claim = claim_named(name);
    for (const RecordVerdict& record : verdict.records) {
      for (const Anomaly& anomaly : record.anomalies) {
        if (over() || !claim.is_broken_by(anomaly)) continue;
        report({name, claim.question, {anomaly.condition(record.label)}}, false,
               known_fault_behind(anomaly, record, history_, observer_));
      }
    }
  }
}

// The first finding stands, unless it is a known one and the next is not.
void SearchRun::report(Violation violation, bool is_bug, std::string known) {
  if (over() || (finding_ && !known.empty())) return;
  // The evidence becomes `expect` lines, so only what is true now may stay.
  std::erase_if(violation.evidence,
                [&](const std::string& condition) { return !holds(condition); });
  finding_ = Finding{std::move(violation), is_bug, std::move(known), draft_};
}

bool SearchRun::holds(const std::string& condition) {
  const Line line = *reader_.read("expect " + condition);
  return runner_.evaluator.holds(line.as<action::Expect>()->condition);
}

// The last invariant: once everything is healed and restarted, new records get all the way through.
// A cluster that does nothing at all would keep every other promise.
void SearchRun::demand_progress() {
  // Long enough for any open transaction to time out.
  constexpr Duration longest_recovery = 16min;

  const std::size_t faults_end = draft_.lines.size();
  restart_nodes();
  if (draft_.lines.size() > faults_end) play("settle");
  // A user's settings may well stop all progress, and that is no bug. But work that is still to
  // come could break a claim, so the run has then shown nothing.
  if (!workload_.built_in) {
    conclude();
    if (!cut_short() && !finding_) why_cut_short_ = runner_.not_at_rest;
    if (!cut_short() && !finding_) why_cut_short_ = who_writes_no_more();
    return;
  }
  // A new producer with the default settings, since p may be allowed to give up.
  play("producer probe");
  Labels probes;
  for (const auto& [topic, index] : observer_.partitions(workload_.senders[0].topic)) {
    probes.push_back(fmt::format("probe{}", index));
    play(fmt::format("send probe {} {} partition={}", topic, probes.back(), index));
  }
  play("settle");

  const Time deadline = stage_->clock().now() + longest_recovery;
  for (Duration pause = 20s; !over(); pause *= 4) {
    const std::optional<Violation> violation = missing_progress(probes);
    if (!violation) return conclude();
    if (stage_->clock().now() > deadline) report(*violation, true);
    play("wait " + duration_text(pause));
    restart_nodes();
    play("settle");
  }
  // The lines since the faults are kept apart. The shrinker must not cut them: without its repairs,
  // any broken cluster would make no progress.
  if (!finding_ || finding_->violation.name != "progress") return;
  Texts& lines = finding_->draft.lines;
  const auto recovery = lines.begin() + std::min(faults_end, lines.size());
  finding_->recovery.assign(recovery, lines.end());
  lines.erase(recovery, lines.end());
}

// A producer that gives up for good at the first fault has lost nothing, and has shown nothing. It
// gets two tries, since the first may go to an old leader.
std::string SearchRun::who_writes_no_more() {
  int probes = 0;
  for (const auto& [producer, topic, transactional, options, placed] : workload_.senders) {
    for (int tries = 0; !transactional && !over(); ++tries) {
      if (tries == 2) return "With all faults repaired, " + producer + " cannot write.";
      play(fmt::format("send {} {} probe{} {}", producer, topic, ++probes, options));
      play("settle");
      if (holds(fmt::format("acked probe{}", probes))) break;
    }
  }
  return "";
}

std::optional<Violation> SearchRun::missing_progress(const Labels& probes) {
  // What forgets records may forget a transaction's marker, or a group's position. Kafka leaves
  // the repair of those to an operator.
  const bool readers_excused =
      (invariants_.may_have_forgotten || invariants_.records_expired) &&
      (workload_.senders[0].transactional || !workload_.applications.empty());
  Ledger& ledger = runner_.ledger;
  for (const std::string& probe : probes) {
    if (ledger.records().at(ledger.find(probe).front()).promised()) continue;
    return Violation{
        "progress", "a new record is not acknowledged", {"failed " + probe, "pending " + probe}};
  }
  if (readers_excused) return {};

  for (const TopicPartition& partition : observer_.partitions()) {
    const std::optional<BrokerBelief> leader = observer_.ask_leader(partition);
    if (!leader || leader->last_stable_offset == leader->high_watermark) continue;
    return Violation{
        "progress",
        "a transaction never ends",
        {fmt::format("last-stable-offset {} is {}", partition, leader->last_stable_offset),
         fmt::format("high-watermark {} is {}", partition, leader->high_watermark)}};
  }
  Judge judge(ledger);
  for (const std::string& probe : probes) {
    const RecordVerdict record = judge.judge(ledger.find(probe).front());
    // That a processor has skipped a record is for a claim to object to.
    const auto is_done = [](const Arrivals& output) { return output.times > 0 || output.passed; };
    const bool arrived = std::ranges::all_of(record.outputs, is_done) &&
                         std::ranges::count(record.readings, 0, &Reading::times) == 0;
    if (!arrived) return Violation{"progress", "a new record is never read", {"acked " + probe}};
  }
  if (runner_.not_at_rest.empty()) return {};
  return Violation{"progress", runner_.not_at_rest, {"acked " + join(probes, " ")}};
}

}  // namespace minikafka::searching
