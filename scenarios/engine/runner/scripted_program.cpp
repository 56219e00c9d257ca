#include "scenarios/engine/runner/scripted_program.h"

#include <cctype>

namespace minikafka {
namespace {

const std::string held_write = "the write that was held up";

action::AddClient as_client(const action::AddProgram& program) {
  if (program.role == Role::producer) return {Role::program, program_name};
  return {Role::program, program_name, program.topics[0],
          program.output.empty() ? program_name : program.output};
}

void note_coordinator(Observer& observer, const ProgramWire& wire) {
  const bool transactional = !wire.transactional_id.empty();
  const std::string& id = transactional ? wire.transactional_id : wire.group;
  if (id.empty()) return;
  const std::string& topic = transactional ? transactions_topic_name : offsets_topic_name;
  observer.coordinated[program_name] = observer.home_of(id, topic);
}

bool is_whole(std::string_view text, std::size_t at, std::string_view label) {
  const auto goes_on = [&](unsigned char edge, unsigned char beside) {
    return label.size() <= 4 ? std::isalnum(beside) != 0
                             : std::isdigit(edge) != 0 && std::isdigit(beside) != 0;
  };
  const std::size_t end = at + label.size();
  return (at == 0 || !goes_on(label.front(), text[at - 1])) &&
         (end == text.size() || !goes_on(label.back(), text[end]));
}

}  // namespace

LabelFinder label_finder(const Script& script) {
  return [sent = labels_sent(script)](BytesView text) {
    if (sent.contains(text)) return Labels{std::string(text)};
    Labels found;
    for (std::size_t at = 0; at < text.size(); ++at) {
      // It grows for as long as some label begins with it.
      for (std::size_t size = 1; at + size <= text.size(); ++size) {
        const std::string_view part = text.substr(at, size);
        const auto next = sent.lower_bound(part);
        if (next == sent.end() || !next->starts_with(part)) break;
        if (*next == part && is_whole(text, at, part)) add_once(found, *next);
      }
    }
    return found;
  };
}

ScriptedProgram::ScriptedProgram(const action::AddProgram& declared, RunContext& run)
    : ScriptedClient(as_client(declared), run.stage, run.ledger), added_(declared), run_(run) {
  wire_.tap.before_frame = [this] { read_output(); };
  wire_.only_instance = [this] { return only_instance(); };
}

std::unique_ptr<Process> ScriptedProgram::start_process(const Program::Start& command,
                                                        const std::string& label) {
  KeyValues placeholders = program_.placeholders;
  placeholders["{bootstrap}"] = bootstrap_text(stage_);
  if (!label.empty()) placeholders["{label}"] = label;
  return command(placeholders);
}

int ScriptedProgram::only_instance() const {
  const bool is_alone = std::ranges::count(instances_, false, &Instance::held) == 1;
  return is_alone ? std::ranges::find(instances_, false, &Instance::held)->number : 0;
}

// As a supervisor does: SIGTERM, and after a while SIGKILL.
void ScriptedProgram::ask_to_stop(Instance& instance) {
  instance.process->signal(Signal::terminate);
  instance.kill_at = now() + 10s;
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
  for (Instance& instance : instances_) ask_to_stop(instance);
  on_closed_ = std::move(on_closed);
}

void ScriptedProgram::hold_work(bool held, bool is_dead) {
  if (added_.role == Role::consumer) return;
  Faults& faults = stage_.faults();
  MessageFault fault{
      .api_key = ProduceRequest::api.key, .from = name_, .count = INT64_MAX, .text = held_write};
  faults.cancel(held_write);
  if (held) fault.action = MessageFault::Action::hold;
  if (held || is_dead) faults.arm(fault);
  if (held) return;
  faults.release(fault.api_key);
  faults.cancel(held_write);
}

// The signal goes out before the frame does. The runner then tells of the fault, and repeats it.
bool ScriptedProgram::run_to(const action::FaultAtPoint& fault) {
  const bool crashes = fault.kind == NodeAction::crash;
  const Task strike = [=, this] {
    signal_all(crashes ? Signal::kill : Signal::pause, true);
    read_output();
  };
  wire_.await(fault, strike);
  if (fault.point == Point::ahead) hold_work(true, false);
  const bool reached = run_.wait_for([this] { return !wire_.point; }, fault.within);
  wire_.point.reset();
  if (fault.point != Point::ahead) return reached;
  strike();
  hold_work(false, crashes);
  return reached;
}

void ScriptedProgram::read_output() {
  constexpr std::size_t most_kept = 12;
  for (Instance& instance : instances_) {
    Texts lines = instance.process->take_output();
    on_lines(lines, instance.number);
    for (const std::string& line : instance.process->take_errors()) {
      program_.seen.labels_in_errors |= !run_.observer.find_labels(line).empty();
      lines.push_back(line);
    }
    for (const std::string& line : lines) {
      program_.keep_output(instance.number, line);
      program_.last_output.push_back(line.substr(0, 400));
      if (program_.last_output.size() > most_kept) program_.last_output.pop_front();
    }
  }
}

void ScriptedProgram::look() {
  if (now() < next_look_ || !program_.failure.empty()) return;
  next_look_ = now() + 40ms;
  read_output();
  for (std::size_t i = instances_.size(); i-- > 0;) {
    Process& process = *instances_[i].process;
    if (now() > instances_[i].kill_at.value_or(Time::max())) process.signal(Signal::kill);
    const std::optional<int> status = process.exit_status();
    if (!status || instances_[i].held) continue;
    read_output();
    const Instance ended = std::move(instances_[i]);
    instances_.erase(instances_.begin() + static_cast<std::ptrdiff_t>(i));
    on_exit(*status, ended);
  }
  if (on_closed_ && instances_.empty()) on_closed_();
  note_coordinator(run_.observer, wire_);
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

void ScriptedProgram::tell_exit(int status, const Instance& ended, bool restarts) {
  const char* then = restarts ? ", and is started again" : "";
  events_of(ended.number).emit(Noted<>{fmt::format("exits with status {}{}", status, then)});
}

void ScriptedProgram::give_up(const std::string& why) {
  program_.failure = why;
  throw GiveUp{why};
}

}  // namespace minikafka
