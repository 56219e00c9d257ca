#include "scenarios/engine/explore/trial.h"

#include "broker/controller/controller_events.h"
#include "broker/coordinators/coordinator_events.h"
#include "broker/replication/partition_events.h"
#include "client/producer/producer_events.h"
#include "common/base/format.h"
#include "common/base/text.h"
#include "scenarios/engine/apps/application_events.h"

namespace minikafka::searching {

std::string Finding::script() const {
  std::string title = is_bug ? "A bug in minikafka: " + breach.what : breach.what;
  if (!known.empty()) title += " (" + known + ")";
  std::string text = "title \"" + title + "\"\n";
  if (draft.seed != Draft().seed) text += fmt::format("seed {}\n", draft.seed);
  for (const std::string& line : draft.lines) text += line + "\n";
  for (const std::string& line : recovery) text += line + "\n";
  for (const std::string& condition : breach.evidence) text += "expect " + condition + "\n";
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

Trial::Trial(const Workload& workload, std::uint64_t seed)
    : workload_(workload), draft_{seed}, stage_(make_simulated_stage(seed, this)) {}

void Trial::record(Event event) {
  if (!stage_) return;
  invariants_.hear(event);
  known_faults_.hear(event, stage_->faults());
  if (const auto* elected = event.as<LeaderElected>()) {
    if (elected->leader.known()) coverage_.elections = 1;
  } else if (event.as<Truncated>() != nullptr) {
    coverage_.truncations = 1;
  } else if (event.as<DuplicateSkipped>() != nullptr) {
    coverage_.skipped_duplicates = 1;
  } else if (const auto* change = event.as<TransactionChanged>()) {
    if (change->to == TransactionState::prepare_abort) coverage_.aborts = 1;
  } else if (const auto* failure = event.as<TransactionFailed>()) {
    if (failure->fatal) given_up_.insert(event.node);
  } else if (event.as<ApplicationStopped>() != nullptr) {
    given_up_.insert(event.node);
  }
}

Stage::State Trial::state(const NodeName& node) const {
  using ClientState = Cast::Client::State;
  const auto client = checker_.cast().clients.find(node);
  if (client == checker_.cast().clients.end()) return stage_->state(node);
  if (client->second.state == ClientState::down) return Stage::State::down;
  return client->second.state == ClientState::paused ? Stage::State::paused : Stage::State::running;
}

void Trial::play(const std::string& text) {
  if (over()) return;
  const Line line = *checker_.check(text);
  const Time before = stage_->clock().now();
  const bool finished = runner_.run(line);
  const Duration taken = stage_->clock().now() - before;
  coverage_.cluster_time += taken;
  unrest_.clear();
  for (const Entry& entry : story_.take()) {
    const auto* remark = entry.as<Remark>();
    if (remark != nullptr && remark->text.starts_with("The cluster is not at rest")) {
      unrest_ = remark->text;
    }
  }

  if (finished) {
    draft_.lines.push_back(text);
    account_for(line);
  } else if (line.as<action::WaitUntil>() != nullptr) {
    draft_.lines.push_back("wait " + duration_text(taken));
  } else if (line.is_setup()) {
    draft_.lines.push_back(text);
    return report({"progress", '`' + text + "` never finishes"}, true);
  } else {
    cut_short_ = true;
  }
  if (taken == 0us) return;
  if (std::optional<Breach> breach = invariants_.check(observer_)) report(*breach, true);
}

void Trial::account_for(const Line& line) {
  using Kind = action::NodeFault::Kind;
  if (const auto* launch = line.as<action::Launch>()) {
    nodes_.push_back(controller_name);
    for (int id = 1; id <= launch->brokers; ++id) nodes_.push_back(std::to_string(id));
  } else if (const auto* client = line.as<action::AddClient>()) {
    nodes_.push_back(client->name);
  } else if (const auto* application = line.as<action::AddApplication>()) {
    nodes_.push_back(application->name);
  } else if (const auto* fault = line.as<action::NodeFault>()) {
    if (fault->kind == Kind::power_off) invariants_.note_power_loss();
    if (!contains(std::array{Kind::start, Kind::resume, Kind::sync}, fault->kind)) {
      ++coverage_.faults;
    }
  } else if (line.as<action::Cut>() != nullptr || line.as<action::Delay>() != nullptr ||
             line.as<action::Arm>() != nullptr || line.as<action::StrikeAt>() != nullptr) {
    ++coverage_.faults;
  }
  std::erase_if(given_up_, [&](const NodeName& node) { return state(node) == Stage::State::down; });
}

void Trial::revive() {
  if (!given_up_.empty()) play("crash " + join({given_up_.begin(), given_up_.end()}, " "));
  std::vector<NodeName> down = nodes_;
  std::erase_if(down, [&](const NodeName& node) { return state(node) != Stage::State::down; });
  if (!down.empty()) play("start " + join(down, " "));
}

void Trial::conclude() {
  if (draft_.lines.empty() || draft_.lines.back() != "settle") play("settle");
  if (over()) return;
  const Verdict verdict = runner_.verdict();
  coverage_.acked_records = std::ranges::count_if(
      verdict.records, [](const RecordVerdict& record) { return record.was_told(Told::acked); });
  for (const std::string& name : workload_.claims) {
    const Claim& claim = claim_named(name);
    for (const RecordVerdict& record : verdict.records) {
      const ConditionTexts evidence = claim.breach(record);
      if (evidence.empty()) continue;
      report({name, claim.question, evidence}, false,
             known_faults_.explain(claim, record, observer_));
    }
  }
}

// The first finding stands, unless it is a known one and the next is not.
void Trial::report(Breach breach, bool is_bug, std::string known) {
  if (over() || (finding_ && !known.empty())) return;
  std::erase_if(breach.evidence, [&](const std::string& condition) { return !holds(condition); });
  finding_ = Finding{std::move(breach), is_bug, std::move(known), draft_};
}

bool Trial::holds(const std::string& condition) {
  runner_.run(*checker_.check("expect " + condition));
  return story_.take().back().as<Check>()->held;
}

}  // namespace minikafka::searching
