// Turns text into checked lines: a whole file before anything runs, or one line at a time for a
// cluster that is running already. Mistakes throw InputError.
#pragma once

#include "scenarios/engine/script/parser.h"

namespace minikafka {

class Checker {
 public:
  Checker() = default;
  // For a live cluster, whose other clients and topics a line may name.
  explicit Checker(int live_brokers) : declared_{.brokers = live_brokers, .live = true} {}

  // Nothing for a blank line or a comment. A line that is refused changes nothing.
  std::optional<Line> check(std::string_view text, int number = 0);

  [[nodiscard]] const Declarations& declared() const { return declared_; }
  // The keywords and names that may follow a command's word, for completion.
  [[nodiscard]] std::vector<std::string> vocabulary() const;

 private:
  // What counts against the limits.
  struct Size {
    std::int64_t partitions = 0;
    std::int64_t clients = 0;
    std::int64_t variants = 0;
    std::int64_t records = 0;
    std::int64_t labels = 0;
    Duration time{};
  };

  void count(const Line& line);
  void remember(const Line& line);

  Declarations declared_;
  Size size_;
};

// Its message starts with the script's name and the number of the line.
struct ScriptMistake : InputError {
  ScriptMistake(const std::string& name, int number, const std::string& why)
      : InputError(name + ":" + std::to_string(number) + ": " + why), line(number), reason(why) {}

  int line;
  std::string reason;
};

// Every variant is checked too.
[[nodiscard]] Script parse_script(std::string_view text, const std::string& name);

// The first line that only the simulator can run, or null.
[[nodiscard]] const Line* first_simulator_line(const Script& script);

}  // namespace minikafka
