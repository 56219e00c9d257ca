#include "scenarios/engine/runner/scripted_program.h"

#include "scenarios/engine/runner/program_events.h"

namespace minikafka {

ScriptedProgram::ScriptedProgram(const action::AddProgram& declared, RunContext& run)
    : ScriptedClient(program_name, run.stage, run.ledger),
      declared_(declared),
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
  for (Instance& instance : instances_) instance.process->signal(Process::Signal::kill);
  read_output();
  instances_.clear();
  on_closed_ = nullptr;
}

void ScriptedProgram::pause() {
  ScriptedClient::pause();
  for (Instance& instance : instances_) {
    instance.process->signal(Process::Signal::pause);
    instance.held = true;
  }
}

void ScriptedProgram::resume() {
  ScriptedClient::resume();
  for (Instance& instance : instances_) {
    instance.process->signal(Process::Signal::resume);
    instance.held = false;
  }
}

void ScriptedProgram::close(Task on_closed) {
  for (Instance& instance : instances_) instance.process->signal(Process::Signal::terminate);
  on_closed_ = std::move(on_closed);
}

// The signal goes out before the frame does. The runner then tells of the fault, and repeats it.
bool ScriptedProgram::run_to(const action::FaultAtPoint& fault) {
  wire_.point = fault;
  wire_.on_point = [this, crashes = fault.kind == action::NodeFault::Kind::crash] {
    for (Instance& instance : instances_) {
      instance.process->signal(crashes ? Process::Signal::kill : Process::Signal::pause);
      instance.held = true;
    }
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

// The rest is the producer.

void ProducingProgram::advance() {
  if (state() != NodeState::running) return;
  // One that is done and does not exit is a service, which would wait for ever.
  if (!instances_.empty() && !waiting_.empty() && unfinished().empty() &&
      now() - wire_.last_busy > 3s) {
    ScriptedProgram::destroy();
    end_run(false);
  }
  if (instances_.empty() && !waiting_.empty()) {
    running_ = std::move(waiting_.front());
    waiting_.pop_front();
    events_.emit(ProgramFed{running_.labels});
    add_instance();
  }
  if (instances_.empty()) return;

  for (; given_ < running_.labels.size() && now() >= next_line_; ++given_) {
    input_ += ledger_.value_for(running_.labels[given_]) + "\n";
    next_line_ = now() + running_.every;
    last_progress_ = now();
  }
  Process& process = *instances_.back().process;
  process.write(input_);
  if (input_.empty() && given_ == running_.labels.size()) process.end_input();

  for (; promised_ < given_; ++promised_, last_progress_ = now()) {
    const SentRecord* record = ledger_.find(declared_.output, running_.labels[promised_]);
    if (record == nullptr || !record->promised()) break;
  }
}

void ProducingProgram::on_exit(int status, bool /*was_newest*/) {
  events_.emit(ProgramExited{status});
  last_progress_ = now();
  end_run(status == 0);
}

// An exit status of 0 promises all the input, even that which never came to the wire.
void ProducingProgram::end_run(bool succeeded) {
  for (const std::string& label : std::exchange(running_, {}).labels) {
    if (ledger_.find(declared_.output, label) == nullptr) {
      (void)ledger_.add_send(declared_.output, {.value = label},
                             {name_, succeeded ? Told::acked : Told::failed});
    }
    ledger_.find(declared_.output, label)->vouched_for |= succeeded;
  }
  given_ = promised_ = 0;
  input_.clear();
}

void ProducingProgram::destroy() {
  ScriptedProgram::destroy();
  end_run(false);
  waiting_.clear();
}

bool ProducingProgram::is_busy() const {
  if (instances_.empty() || !waiting_.empty()) return !waiting_.empty();
  return !unfinished().empty() || now() - wire_.last_busy < 3s;
}

std::string ProducingProgram::unfinished() const {
  if (promised_ == running_.labels.size()) return "";
  if (!program_.seen.connects) return "has not connected";
  return "has neither had a success for " + running_.labels[promised_] + " nor exited";
}

}  // namespace minikafka
