// The commands that replay lessons, search for new ones, and run a cluster.
#pragma once

#include "common/native/command.h"
#include "scenarios/commands/files/files.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/search/search.h"
#include "scenarios/views/reports/json.h"
#include "scenarios/views/reports/text_page.h"

namespace minikafka {

[[nodiscard]] Command lessons_command();
[[nodiscard]] Command help_command();
[[nodiscard]] Command run_command();
[[nodiscard]] Command check_command();
[[nodiscard]] Command compare_command();
[[nodiscard]] Command explain_command();
[[nodiscard]] Command tour_command();
[[nodiscard]] Command explore_command();
[[nodiscard]] Command lab_command();
[[nodiscard]] Command cluster_command();
[[nodiscard]] Command ctl_command();

// A command's flags, from several lists.
[[nodiscard]] inline std::vector<Flag> flags_of(const std::vector<std::vector<Flag>>& lists) {
  return flattened(lists, std::identity());
}

// Turns `help run` into `run --help`. A word of the glossary, such as "broker", is left to `help`.
[[nodiscard]] Texts with_help_resolved(const std::vector<Command>& commands, Texts arguments);

// By its name or its number. Null if there is none.
[[nodiscard]] const Lesson* find_lesson(const std::string& name);
// A lesson, or else a file by its path. Throws InputError.
[[nodiscard]] Script load_script(const std::string& lesson_or_file);

// For any command that takes LESSON|FILE: --variant, --set and --seed, and the script under them.
[[nodiscard]] std::vector<Flag> script_flags();
[[nodiscard]] Script chosen_script(const std::string& name, const Arguments& arguments);
// Its parts: the one word, the script under --seed alone, and --set.
[[nodiscard]] const std::string& script_name(const Arguments& arguments);
[[nodiscard]] Script seeded_script(const std::string& name, const Arguments& arguments);
[[nodiscard]] inline Overrides chosen_overrides(const Arguments& arguments) {
  return transformed(arguments.all("set"), parse_override);
}

// The file that --html names, if it is given. Throws InputError if a script would be lost.
[[nodiscard]] std::optional<std::string> page_path(const Arguments& arguments);

// Where the commands put what they have to say.
//
// Standard output, a line at a time, so that a slow stage's story can be watched.
[[nodiscard]] TextPage standard_output_page();
inline void print_json(const json::object& object) {
  fmt::print("{}\n", printable_json(json::serialize(object)));
}

// The word, in quotes if a shell would read any of it.
[[nodiscard]] std::string shell_word(const std::string& word);
[[nodiscard]] inline std::string shell_line(const Texts& words) {
  return join(transformed(words, shell_word), " ");
}

// If standard error is a terminal, this replaces its last line, and an empty text erases that.
// Anywhere else it adds a line every five seconds, which ends in the mark.
void show_progress(std::string_view text);
constexpr std::string_view progress_mark = " ...";

namespace searching {

constexpr std::int64_t default_runs = 2000;

// Prints the plan and the result too.
[[nodiscard]] SearchResult search_on_all_cores(const Search& search, TextPage& page);

}  // namespace searching

}  // namespace minikafka
