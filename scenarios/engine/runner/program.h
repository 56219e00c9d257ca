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
  [[nodiscard]] virtual std::vector<std::string> take_output() = 0;
  [[nodiscard]] virtual std::vector<std::string> take_errors() = 0;
  // Takes off `input` as much as its standard input has room for.
  virtual void write(std::string& input) = 0;
  virtual void end_input() = 0;
};

// What the wire has shown of a program's settings.
struct SeenSettings {
  bool connects = false;
  std::optional<Acks> acks;  // The weakest, if it writes.
  bool idempotent = false;
  bool transactions = false;
  bool commits_offsets = false;  // Outside any transaction.
  bool offsets_in_transactions = false;
  bool joins_group = false;
  std::optional<bool> read_committed;  // If it reads.
};

struct Program {
  using Start = std::function<std::unique_ptr<Process>(const std::string& bootstrap_servers)>;

  Start start;
  Start list_effects;  // If set, its output is a consumer's work, in place of the consumer's own.
  std::string record = "{label}";  // The value of each input.
  Duration timeout = 75s;          // How long it may keep a line waiting without any progress.

  // A run fills in the rest.
  SeenSettings seen;
  std::string failure;            // Why the run gave up on it.
  bool refuses_to_share = false;  // That was only a second instance, which would not start.
  std::deque<std::string> last_output;
};

// Finds the labels that a script sends, in any text. A number must be whole, and so must a label of
// up to four bytes: "m1" is not in "m12", and "A" is not in "Added".
[[nodiscard]] LabelFinder label_finder(const Script& script);

}  // namespace minikafka
