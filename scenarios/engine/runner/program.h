// The user's own program, as the runner knows it. The command line makes one; no script can.
#pragma once

#include "scenarios/engine/ledger/observer.h"
#include "scenarios/engine/script/script.h"

namespace minikafka {

// One run of a command, with all the processes that it starts. They end when this object goes.
class Process {
 public:
  virtual ~Process() = default;

  virtual void signal(Signal signal) = 0;
  // Nothing while it runs or is paused.
  [[nodiscard]] virtual std::optional<int> exit_status() = 0;
  // The lines that it has written since the last call. They never wait.
  [[nodiscard]] virtual Texts take_output() = 0;
  [[nodiscard]] virtual Texts take_errors() = 0;
  // Takes off `input` as much as its standard input has room for.
  virtual void write(std::string& input) = 0;
  virtual void end_input() = 0;
  // While its output is held, each attempt to print waits.
  virtual void hold_output(bool held) = 0;
};

// What the program has been seen to do.
struct SeenSettings {
  bool connects = false;
  std::optional<Acks> acks;  // The weakest, if it writes.
  bool idempotent = false;
  bool transactions = false;
  bool aborts = false;
  bool commits_offsets = false;  // Outside any transaction.
  bool offsets_in_transactions = false;
  bool names_generation = false;  // With those offsets.
  bool joins_group = false;
  bool starts_at_earliest = false;
  std::optional<bool> read_committed;  // If it reads.
  bool calls_service = false;
  bool idempotency_keys = false;
  bool labels_in_errors = false;  // On its standard error.
};

// One HTTP request to the payment service.
struct ServiceCall {
  std::string text;  // Its path and its body.
  std::string idempotency_key;
  std::function<void(int status)> answer;  // To drop the call unanswered hangs up.
};

struct Program {
  // Each key, such as "{bootstrap}", is replaced in the command by its value.
  using Start = std::function<std::unique_ptr<Process>(const KeyValues& placeholders)>;

  Start start;
  Start list_effects;  // If set, its output is a consumer's work, in place of the consumer's own.
  Start feed;          // If set, it hands one record to a producer, which is kept running.
  std::function<bool(const std::string& line)> is_work = [](auto&) { return true; };
  std::function<void(int instance, const std::string& line)> keep_output = [](int, auto&) {};
  bool has_service = false;        // Then each charge is work, and what it prints is not.
  KeyValues placeholders;          // Beside {bootstrap} and {label}.
  std::string record = "{label}";  // The value of each input.
  Duration timeout = 75s;          // How long it may keep a line waiting without any progress.

  // A run fills in the rest.
  std::uint64_t seed = 1;
  std::function<void(ServiceCall)> on_call;  // While a consumer or a processor runs.
  SeenSettings seen;
  Labels work;                    // What it has printed or been charged for, in order.
  std::string failure;            // Why the run gave up on it.
  bool refuses_to_share = false;  // That was only a second instance, which would not start.
  std::deque<std::string> last_output;
};

// "program #2", as a story calls the second instance that was started. With 0, any instance.
[[nodiscard]] inline NodeName instance_name(int number) {
  return number > 0 ? program_name + " #" + std::to_string(number) : program_name;
}
[[nodiscard]] inline NodeName without_instance(const NodeName& node) {
  return node.substr(0, node.find(" #"));
}

// Finds the labels that a script sends, in any text. A number must be whole, and so must a label of
// up to four bytes: "m1" is not in "m12", and "A" is not in "Added".
[[nodiscard]] LabelFinder label_finder(const Script& script);

}  // namespace minikafka
