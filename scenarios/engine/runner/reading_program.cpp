// reading_program.cpp: a consumer or a processor that is the user's own program.
//
//   1. It is started, and is ready at its first fetch.
//   2. If it exits, it is started again. `start` while it is paused adds a second instance.
//   3. Each new instance has the old ones taken out of their group, so no session must run out.
//   4. Its work is looked for: in what it prints, in what a query prints, or in its output topic.
//
// A record that is missing from the work has been skipped once a later one is there, or once the
// group's offset is past it.
#include "scenarios/engine/runner/program_events.h"
#include "scenarios/engine/runner/scripted_program.h"

namespace minikafka {

struct ReadingProgram::Eviction {
  Eviction(Stage& stage, const std::string& group)
      : host(stage.make_host(runner_name)),
        config(client_settings(Scope::admin, runner_name, {}, stage)),
        brokers(host->runtime(), config, [](const Channel&) {}),
        coordinator(host->runtime(), config, brokers, CoordinatorKind::group, group) {}

  std::unique_ptr<Host> host;
  ClientConfig config;
  Brokers brokers;
  CoordinatorLink coordinator;
};

ReadingProgram::ReadingProgram(const action::AddProgram& declared, RunContext& run)
    : ScriptedProgram(declared, run) {
  ledger_.disks.try_emplace(name_);
  if (role_ == Role::consumer) ledger_.printed.try_emplace(name_);
}

void ReadingProgram::start() { state() == NodeState::paused ? create() : ScriptedProgram::start(); }

// (1)
void ReadingProgram::create() {
  restart_at_.reset();
  evict_members();
  add_instance();
}

void ReadingProgram::resume() {
  if (instances_.size() > 1) joins_at_wake_ = wire_.joins;
  last_change_ = now();
  ScriptedProgram::resume();
}

// (2) An instance that has a successor stays down, or the two would fence each other for ever.
void ReadingProgram::on_exit(int status, bool was_newest) {
  const bool restarts = was_newest && !on_closed_;
  events_.emit(ProgramExited{status, restarts});
  if (!restarts) return;
  restart_at_ = now() + 500ms;
  // Once it has worked, its failures may be the fault's doing, and may pass.
  const bool is_second = !instances_.empty() && instances_.back().held;
  const bool failed =
      worked_.empty() ? status != 0 || !wire_.is_fetching : is_second && !wire_.is_fetching;
  if (!failed || ++failed_starts_ < 3) return;
  program_.refuses_to_share = is_second;
  give_up(fmt::format("the program has exited 3 times without doing any work, last with status {}",
                      status));
}

// (3)
void ReadingProgram::evict_members() {
  for (const auto& [group, ids] : std::exchange(wire_.members, {})) {
    events_.emit(ProgramEvicted{group});
    evictions_.push_back(std::make_shared<Eviction>(stage_, group));
    for (const std::string& id : ids) {
      evictions_.back()->coordinator.call_with_retries(LeaveGroupRequest{group, id, {{id}}}, 1min,
                                                       [](ErrorCode, const LeaveGroupResponse&) {});
    }
  }
}

void ReadingProgram::advance() {
  if (state() == NodeState::down) restart_at_.reset();
  const bool is_held = state() == NodeState::paused && instances_.empty();
  if (restart_at_ && now() >= *restart_at_ && !is_held) create();
  if (program_.list_effects) poll_effects();
  look_at_work();

  // After a coordinator has restarted, librdkafka can wait until any connection changes its state.
  // Kafka would close an idle one after ten minutes (connections.max.idle.ms).
  const Time quiet_since = std::max(last_progress_, wire_.last_busy);
  if (!ready() || missing_.empty() || now() - quiet_since < 5s) return;
  if (now() - last_disconnected_ < 1s) return;  // It needs the others, to ask again.
  if (std::exchange(last_disconnected_, now()) < quiet_since) events_.emit(ProgramDisconnected{});
  stage_.close_idle_connection(name_);
}

// (4)
void ReadingProgram::on_line(const std::string& printed) {
  if (program_.list_effects || role_ == Role::processor) return;
  const Labels labels = run_.observer.find_labels(printed);
  for (const std::string& label : labels) ledger_.printed[name_].add({.label = label});
  if (!labels.empty()) note_work(ledger_.printed[name_], "");
}

// Returns the exit status of a query that has just ended. One may fail while the program runs, as
// when its table is not there yet.
std::optional<int> ReadingProgram::poll_effects() {
  if (!query_ && now() >= next_query_ && program_.seen.connects) {
    query_ = program_.list_effects(bootstrap_text(stage_));
    query_->end_input();
    query_started_ = now();
    queried_ = {};
    query_error_.clear();
  }
  if (!query_) return std::nullopt;
  const std::optional<int> status = query_->exit_status();
  for (const std::string& line : query_->take_output()) {
    for (const std::string& label : run_.observer.find_labels(line)) queried_.add({.label = label});
  }
  for (const std::string& line : query_->take_errors()) query_error_ = line;
  if (!status) return status;
  query_.reset();
  next_query_ = now() + std::clamp<Duration>(2 * (now() - query_started_), 300ms, 2s);
  if (status == 0) note_work(ledger_.printed[name_] = std::move(queried_), "its effects");
  return status;
}

void ReadingProgram::note_work(const RecordList& work, const std::string& place) {
  std::array<Labels, 2> first_and_again;
  std::map<std::string, std::int64_t> counts;
  const bool had_none = worked_.empty();
  for (const ListedRecord& record : work.records()) {
    const std::int64_t times = ++counts[record.label];
    if (ledger_.find(declared_.input, record.label) == nullptr) continue;
    if (times <= worked_[record.label]) continue;
    worked_[record.label] = times;
    first_and_again.at(times > 1 ? 1 : 0).push_back(record.label);
    last_change_ = now();
    if (times == 1) last_progress_ = now();
    if (had_none) first_work_ = now();
    failed_starts_ = 0;
  }
  for (const bool again : {true, false}) {
    const Labels& labels = first_and_again.at(again ? 1 : 0);
    if (!labels.empty()) events_.emit(ProgramWorked{labels, place, again});
  }
}

void ReadingProgram::look_at_work() {
  if (role_ == Role::processor) {
    Judge judge(ledger_);
    note_work(judge.output(declared_.output).committed,
              "the committed records of " + declared_.output);
  }
  ledger_.read[name_].group = wire_.group;
  missing_.clear();
  for (const TopicPartition& partition : run_.observer.partitions(declared_.input)) {
    const BrokerId leader = run_.observer.leader(partition);
    if (!leader.known()) continue;
    std::int64_t& done = ledger_.flows[name_].done[partition];
    done = std::max(done, run_.observer.committed(wire_.group, partition).value_or(Offset()).value);
    for (const ListedRecord& input : run_.observer.log(partition, leader).data().records()) {
      if (worked_.contains(input.label)) {
        done = std::max(done, input.offset.value + 1);
      } else if (input.status != TransactionStatus::aborted) {
        missing_.push_back(input.label);
      }
    }
  }
}

// Only time can show that it will not commit, or will not come to a record. A script that must be
// sure sends a last record, and waits for that one's work.
bool ReadingProgram::is_busy() const {
  constexpr Duration first_commit_within = 8s;  // Clients commit automatically every 5s.
  const Duration quiet = now() - std::max(last_change_, wire_.last_busy);
  const bool awaits_commit =
      !wire_.has_committed && !worked_.empty() && now() - first_work_ < first_commit_within;
  // An instance that wakes has done its harm when it exits, or joins the group again.
  const bool is_waking = instances_.size() > 1 && joins_at_wake_ == wire_.joins && quiet < 8s;
  return !ready() || restart_at_ || awaits_commit || is_waking ||
         quiet < (missing_.empty() ? 500ms : 3s);
}

std::string ReadingProgram::unfinished() const {
  if (!program_.seen.connects) return "has not connected";
  if (!ready()) return "has not fetched from " + declared_.input;
  if (missing_.empty()) return "";
  return "has shown no work for " + name_values(missing_) +
         (query_error_.empty() ? "" : ", and the --effects command says: " + query_error_);
}

void ReadingProgram::finish() {
  crash();
  if (!program_.list_effects || !program_.failure.empty()) return look_at_work();
  query_.reset();
  next_query_ = now();
  std::optional<int> status;
  const auto has_ended = [&] {
    run_.story.time_passes();
    return (status = poll_effects()).has_value();
  };
  stage_.run_until(has_ended, program_.timeout);
  if (status != 0) {
    program_.failure = status ? fmt::format("the --effects command exited with status {}: {}",
                                            *status, query_error_)
                              : "the --effects command did not end";
    run_.story.add(Expectation{0, "--effects", false, program_.failure});
  }
  look_at_work();
}

}  // namespace minikafka
