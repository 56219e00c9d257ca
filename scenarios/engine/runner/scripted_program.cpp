#include "scenarios/engine/runner/scripted_program.h"

namespace minikafka {

ScriptedProgram::ScriptedProgram(const action::AddProgram& declared, RunContext& run)
    : ScriptedClient({Role::program, program_name, declared.input,
                      declared.role == Role::consumer ? program_name : declared.output},
                     run.stage, run.ledger),
      role_(declared.role),
      run_(run),
      program_(*run.program),
      events_(program_name, &run.story),
      wire_(run.ledger, run.story, program_.seen, declared.input) {
  wire_.tap.before_frame = [this] { read_output(); };
}

void ScriptedProgram::add_instance() {
  wire_.note_new_instance();
  instances_.push_back({program_.start(bootstrap_text(stage_))});
}

void ScriptedProgram::destroy() {
  for (Instance& instance : instances_) instance.process->signal(Signal::kill);
  read_output();
  instances_.clear();
  on_closed_ = nullptr;
}

void ScriptedProgram::signal_all(Signal signal, bool held) {
  for (Instance& instance : instances_) {
    instance.process->signal(signal);
    instance.held = held;
  }
}

void ScriptedProgram::pause() {
  ScriptedClient::pause();
  signal_all(Signal::pause, true);
}

void ScriptedProgram::resume() {
  ScriptedClient::resume();
  signal_all(Signal::resume, false);
}

void ScriptedProgram::close(Task on_closed) {
  for (Instance& instance : instances_) instance.process->signal(Signal::terminate);
  on_closed_ = std::move(on_closed);
}

// The signal goes out before the frame does. The runner then tells of the fault, and repeats it.
bool ScriptedProgram::run_to(const action::FaultAtPoint& fault) {
  wire_.point = fault;
  wire_.on_point = [this, crashes = fault.kind == action::NodeFault::Kind::crash] {
    signal_all(crashes ? Signal::kill : Signal::pause, true);
    read_output();
  };
  const bool reached = run_.wait_for([this] { return !wire_.point; }, fault.within);
  wire_.point.reset();
  return reached;
}

void ScriptedProgram::read_output() {
  constexpr std::size_t most_kept = 12;
  const auto keep = [this](const std::string& line) {
    program_.last_output.push_back(line.substr(0, 400));
    if (program_.last_output.size() > most_kept) program_.last_output.pop_front();
  };
  for (Instance& instance : instances_) {
    for (const std::string& line : instance.process->take_output()) {
      keep(line);
      on_line(line);
    }
    for (const std::string& line : instance.process->take_errors()) keep(line);
  }
}

void ScriptedProgram::look() {
  if (now() < next_look_ || !program_.failure.empty()) return;
  next_look_ = now() + 40ms;
  read_output();
  for (std::size_t i = instances_.size(); i-- > 0;) {
    const std::optional<int> status = instances_[i].process->exit_status();
    if (!status || instances_[i].held) continue;
    read_output();
    const bool was_newest = i + 1 == instances_.size();
    instances_.erase(instances_.begin() + static_cast<std::ptrdiff_t>(i));
    on_exit(*status, was_newest);
  }
  if (on_closed_ && instances_.empty()) on_closed_();
  note_coordinator();
  advance();

  const bool can_run = instances_.empty() ? state() != NodeState::down : !instances_.back().held;
  const bool is_new_line = std::exchange(line_, run_.line) != run_.line;
  if (is_new_line || !can_run || line_->as<action::Wait>() != nullptr || unfinished().empty()) {
    last_progress_ = now();
  }
  if (now() - last_progress_ > program_.timeout) {
    give_up(fmt::format("after {}, the program {}", duration_text(program_.timeout), unfinished()));
  }
}

void ScriptedProgram::give_up(const std::string& why) {
  program_.failure = why;
  throw GiveUp{why};
}

void ScriptedProgram::note_coordinator() {
  const bool transactional = !wire_.transactional_id.empty();
  const std::string& id = transactional ? wire_.transactional_id : wire_.group;
  if (id.empty()) return;
  const std::string& topic = transactional ? transactions_topic_name : offsets_topic_name;
  const std::size_t partitions = run_.observer.partitions(topic).size();
  run_.observer.coordinated[name_] = {topic, coordinator_partition(id, partitions)};
}

Activity ScriptedProgram::activity() const {
  return {.busy = program_.failure.empty() && is_busy()};
}

}  // namespace minikafka
