// producing_program.cpp: a producer that is the user's own program.
//
//   1. It is started once for each `send` line, when the one before has ended.
//   2. It gets the values on its standard input, one to a line, and then the end of that input.
//   3. A value is promised by an acknowledgement on the wire, or by an exit status of 0.
#include "scenarios/engine/runner/program_events.h"
#include "scenarios/engine/runner/scripted_program.h"

namespace minikafka {

void ProducingProgram::advance() {
  if (state() != NodeState::running) return;
  // One that is done and does not exit is a service, which would wait for ever.
  if (!instances_.empty() && !waiting_.empty() && unfinished().empty() &&
      now() - wire_.last_busy > 3s) {
    ScriptedProgram::destroy();
    end_run(false);
  }
  if (instances_.empty() && !waiting_.empty()) {  // (1)
    running_ = std::move(waiting_.front());
    waiting_.pop_front();
    events_.emit(ProgramFed{running_.labels});
    add_instance();
  }
  if (instances_.empty()) return;

  for (; given_ < running_.labels.size() && now() >= next_line_; ++given_) {  // (2)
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

// (3) An exit status of 0 promises all the input, even that which never came to the wire.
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
