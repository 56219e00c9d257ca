// script_reader.h: turns text into lines that can run.
//
// It reads a whole file before anything runs, or one line at a time for a cluster that is running
// already. For each line:
//
//   (1) The first word picks a row of the table of commands.
//   (2) That row's function reads the rest, and notes what the line declares.
//   (3) The script so far must be within its limits.
//
// At the end of a file, each label and variant that a line has mentioned must exist.
// Mistakes throw InputError.
#pragma once

#include "scenarios/engine/script/parser.h"

namespace minikafka {

class ScriptReader {
 public:
  ScriptReader() = default;
  // For a live cluster, whose other clients and topics a line may name.
  explicit ScriptReader(int live_brokers) : declared_{.brokers = live_brokers, .live = true} {}

  // Nothing for a blank line or a comment. On a live cluster, a refused line changes nothing.
  std::optional<Line> read(std::string_view text, int number = 0);

  [[nodiscard]] const Declarations& declared() const { return declared_; }
  // The keywords and names that may follow a command's word, for completion.
  [[nodiscard]] Texts vocabulary() const;

  std::map<int, std::vector<Mention>> mentions;  // By the number of the line.

 private:
  Declarations declared_;
};

// Its message starts with the script's name and the number of the line.
struct ScriptMistake : InputError {
  ScriptMistake(const std::string& name, int number, const std::string& why)
      : InputError(name + ":" + std::to_string(number) + ": " + why), line(number), reason(why) {}

  int line;
  std::string reason;
};

void require_script_size(const std::string& name, std::string_view text);
// A mistake that shows only under one of its variants is refused too.
[[nodiscard]] Script parse_script(std::string_view text, const std::string& name);

}  // namespace minikafka
