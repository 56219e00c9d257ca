// What every command shares: its arguments, its flags, and how it ends.
//
// A command returns its exit status: 0 if all is well, 1 if an expectation or an operation failed.
// It throws InputError for wrong input (status 2), and anything else for a failure (status 1).
// Whatever it returns, it has failed if anything that it printed could not be written.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "common/settings/settings.h"

namespace minikafka {

struct Flag {
  std::string name;   // Without the dashes.
  std::string value;  // How --help names its value. Empty for a flag that takes none.
  std::string help;
  bool repeats = false;
};

class Arguments {
 public:
  using Given = std::map<std::string, std::vector<std::string>, std::less<>>;

  Arguments(Given flags, std::vector<std::string> words, std::vector<std::string> program = {})
      : flags_(std::move(flags)), words_(std::move(words)), program_(std::move(program)) {}

  // The arguments that are not flags.
  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }
  // All that follows `--`, for a command that takes a program.
  [[nodiscard]] const std::vector<std::string>& program() const { return program_; }

  [[nodiscard]] bool has(std::string_view flag) const { return flags_.contains(flag); }
  [[nodiscard]] std::vector<std::string> all(std::string_view flag) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view flag) const;
  // These throw InputError.
  [[nodiscard]] std::string required(std::string_view flag) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view flag, std::int64_t least,
                                                    std::int64_t most) const;
  [[nodiscard]] KeyValues key_values(std::string_view flag) const;

 private:
  Given flags_;
  std::vector<std::string> words_;
  std::vector<std::string> program_;
};

struct Command {
  std::string name;
  std::string words;  // As usage shows them, such as "LESSON|FILE". Empty if it takes none.
  std::string summary;
  std::vector<Flag> flags;
  std::vector<Scope> settings;  // Those that --help lists.
  int (*run)(const Arguments&) = nullptr;
  bool takes_program = false;
};

// Picks the command, parses its flags, runs it, and turns an exception into a line and a status.
[[nodiscard]] int run_command_line(const std::vector<Command>& commands,
                                   const std::vector<std::string>& arguments);

// The script that --completion prints.
[[nodiscard]] std::string bash_completion(const std::vector<Command>& commands);

// Sends on what was printed, and returns whether all output so far has been written.
bool flush_output();

// Whether standard output is a terminal and NO_COLOR is not set.
[[nodiscard]] bool use_colour();
// On a terminal it goes through $PAGER, or less. Anywhere else it is simply printed.
void print_through_pager(std::string_view text);

}  // namespace minikafka
