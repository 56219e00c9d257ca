// reading_program.cpp: a consumer or a processor that is the user's own program.
//
//   1. It is started, and is ready when it fetches.
//   2. If it exits, it is started again. `start` while it is paused adds an instance, as `scale`
//   does.
//   3. An instance that is replaced is taken out of its group, so no session must run out.
//
// program_work.cpp looks for its work.
#include <cmath>

#include "scenarios/engine/runner/scripted_program.h"

namespace minikafka {

struct ReadingProgram::Eviction {
  Eviction(Stage& cluster, std::string name) : stage(cluster), group(std::move(name)) {}

  Stage& stage;
  std::string group;
  std::unique_ptr<Host> host = stage.make_host(runner_name);
  ClientConfig config{client_settings(Scope::admin, runner_name, {}, stage)};
  Brokers brokers{host->runtime(), config, [](const Channel&) {}};
  CoordinatorLink coordinator{host->runtime(), config, brokers, CoordinatorKind::group, group};
};

ReadingProgram::ReadingProgram(const action::AddProgram& declared, RunContext& run)
    : ScriptedProgram(declared, run) {
  ledger_.read[name_].topics = declared.topics;
  ledger_.disks.try_emplace(name_);
  if (declared.role == Role::consumer) {
    ledger_.printed.try_emplace(name_);
  } else if (program_.has_service) {
    ledger_.printed.try_emplace(flow_.service = service_name);
  }
  program_.on_call = [this](const ServiceCall& call) { on_call(call); };
}

// (1)
void ReadingProgram::create() {
  restart_at_.reset();
  caught_up_ = false;
  if (!any_has(instances_, &Instance::held, false)) {
    evict_members({});
    wire_.note_new_instance();
    fresh_work_.clear();
    passed_.clear();
  }
  add_instance();
}

// It may look up where to start in one partition after another, or may read only some.
bool ReadingProgram::ready() const {
  const std::size_t partitions = run_.observer.partitions(added_.topics).size();
  if (caught_up_ || wire_.fetching.size() == partitions) return true;
  return !wire_.fetching.empty() && now() - wire_.first_fetch > 3s;
}

void ReadingProgram::resume() {
  if (instances_.size() > 1) joins_at_wake_ = wire_.joins;
  last_change_ = now();
  ScriptedProgram::resume();
}

// (2) An instance that has a successor stays down, or the two would fence each other for ever.
void ReadingProgram::on_exit(int status, const Instance& ended) {
  const bool is_second = !instances_.empty() && instances_.back().number < ended.number;
  const bool restarts = ended.number == started_ && !ended.kill_at;
  tell_exit(status, ended, restarts && status != 0);
  if (is_second && !instances_.back().held) evict_members(ended.earlier_members);
  if (!restarts && (!instances_.empty() || on_closed_)) return;
  restart_at_ = now() + 500ms;
  const bool has_fetched = !wire_.fetching.empty();
  // With no input to do, it may see that before it fetches.
  const bool is_done =
      status == 0 && (has_fetched || (program_.seen.connects && flow_.undecided.empty()));
  caught_up_ = is_done && instances_.empty();
  // Once it has worked, its failures may be the fault's doing, and may pass.
  const bool failed = worked_.empty() ? !is_done : is_second && !has_fetched;
  if (!failed || ++failed_starts_ < 3) return;
  program_.refuses_to_share = is_second;
  give_up(fmt::format("the program has exited 3 times without doing any work, last with status {}",
                      status));
}

// (3)
void ReadingProgram::evict_members(const ProgramWire::Members& kept) {
  for (const auto& [group, id] : std::exchange(wire_.members, kept)) {
    if (kept.contains({group, id})) continue;
    events_of(0).emit(Noted<Importance::background>{"has its earlier instance taken out of group " +
                                                    group +
                                                    ", as a session timeout would do later"});
    evictions_.push_back(std::make_shared<Eviction>(stage_, group));
    evictions_.back()->coordinator.call_with_retries(LeaveGroupRequest{group, id, {{id}}}, 1min,
                                                     [](ErrorCode, const LeaveGroupResponse&) {});
  }
}

void ReadingProgram::advance() {
  if (state() == NodeState::down) restart_at_.reset();
  const bool is_held = state() == NodeState::paused && instances_.empty();
  const bool is_needed = !caught_up_ || !flow_.undecided.empty();
  if (restart_at_ && now() >= *restart_at_ && !is_held && is_needed) create();
  if (program_.list_effects) poll_effects();
  look_at_work();

  // After a coordinator has restarted, librdkafka can wait until any connection changes its state.
  // Kafka would close an idle one after ten minutes (connections.max.idle.ms).
  const Time quiet_since = std::max(last_progress_, wire_.last_busy);
  if (!ready() || flow_.undecided.empty() || wire_.point || now() - quiet_since < 5s) return;
  if (now() - last_disconnected_ < 1s) return;  // It needs the others, to ask again.
  if (std::exchange(last_disconnected_, now()) < quiet_since) {
    events_of(0).emit(
        Noted<Importance::background>{"gets nowhere, and has its idle connections closed one by "
                                      "one, as a broker would do later"});
  }
  stage_.proxy().close_idle(name_);
}

// Only time can show that it will not commit, or that it is not about to do a record.
bool ReadingProgram::is_busy() const {
  constexpr Duration first_commit_within = 8s;  // Clients commit automatically every 5s.
  const bool awaits_commit =
      !wire_.has_committed && !worked_.empty() && now() - first_work_ < first_commit_within;
  // An instance that wakes has done its harm when it exits, or joins the group again.
  const bool is_waking = instances_.size() > 1 && joins_at_wake_ == wire_.joins && quiet() < 8s;
  return !ready() || (restart_at_ && !caught_up_) || awaits_commit || is_waking ||
         quiet() < (lacks_work_ ? 3s : 500ms);
}

std::string ReadingProgram::unfinished() const {
  if (!program_.seen.connects) return "has not connected";
  if (!ready()) return "has not fetched from " + join(added_.topics, " or ");
  if (flow_.undecided.empty()) return "";
  return "has shown no work for " + name_values({flow_.undecided.begin(), flow_.undecided.end()}) +
         (query_error_.empty() ? "" : ", and the --effects command says: " + query_error_);
}

void ReadingProgram::drain(Duration limit) {
  const auto is_sending = [this](const auto& client) {
    return client.first != name_ && client.second->state() == NodeState::running &&
           client.second->activity().busy;
  };
  run_.wait_for([&] { return std::ranges::none_of(run_.clients, is_sending); }, line_timeout);
  look_at_work();
  run_.wait_for([this] { return flow_.undecided.empty(); }, limit);
}

void ReadingProgram::come_to_rest() {
  if (state() != NodeState::running || !program_.failure.empty()) return look_at_work();
  drain(line_timeout);
  run_.wait_for([this] { return !is_busy(); }, line_timeout);
}

bool ReadingProgram::scale(std::size_t count) {
  restart_at_.reset();
  const std::size_t members = wire_.members.size();
  if (count <= instances_.size()) {
    for (Instance& instance : std::span(instances_).subspan(count)) ask_to_stop(instance);
    return run_.wait_for([&] { return instances_.size() <= count; }, 1min);
  }
  while (instances_.size() < count) create();
  return run_.wait_for([&] { return wire_.members.size() > members; }, 30s);
}

// No frame shows the gap between two steps of its work. But a backlog is mostly work, and each kill
// comes 3 to 150 ms after a fetch has brought one. The kills are counted, so a slow machine has as
// many.
bool ReadingProgram::crash_loop(std::int64_t most_kills) {
  std::int64_t kills = 0;
  for (; kills < most_kills; ++kills) {
    const auto delay =
        std::llround(3000 * std::pow(50.0, static_cast<double>(random_.below(1000)) / 1000)) * 1us;
    // The line may give up while the point is still awaited.
    const auto timer = std::make_shared<Timer>(stage_.clock());
    const Task kill = [this] { signal_all(Signal::kill, true); };
    wire_.await({.point = Point::read}, [timer, delay, kill] { timer->start(delay, kill); });
    last_progress_ = now();
    const auto is_idle = [this, began = now()] {
      return wire_.point && ready() && now() - std::max(began, wire_.first_fetch) > 2s;
    };
    const auto has_fired = [&] { return !wire_.point && !timer->waiting(); };
    run_.wait_for([&] { return has_fired() || is_idle(); }, line_timeout);
    const bool killed = has_fired();
    wire_.point.reset();
    timer->cancel();
    if (!killed) break;
    perform(run_, action::NodeFault{NodeAction::crash, {{name_}}});
    perform(run_, action::NodeFault{NodeAction::start, {{name_}}});
  }
  return kills > 0;
}

void ReadingProgram::finish() {
  finished_ = true;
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
