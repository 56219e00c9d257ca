// What the commands share: how they find a script and the settings to run it under, and where they
// put what they have to say.
#include "scenarios/commands/cli/commands.h"

#include <unistd.h>

namespace minikafka {

const Lesson* find_lesson(const std::string& name) {
  const std::int64_t number = parse_integer(name).value_or(0);
  if (number >= 1 && number <= std::ssize(all_lessons()) && !std::filesystem::exists(name)) {
    return &all_lessons()[number - 1];
  }
  return find_by(all_lessons(), &Lesson::name, name);
}

Script load_script(const std::string& lesson_or_file) {
  if (const Lesson* lesson = find_lesson(lesson_or_file)) {
    return parse_script(lesson->text, lesson->name);
  }
  if (std::filesystem::exists(lesson_or_file) ||
      lesson_or_file.find_first_of("/.") != std::string::npos) {
    return parse_script(read_text(lesson_or_file), lesson_or_file);
  }
  throw InputError(fmt::format(
      "there is no lesson or file {}{}\n`minikafka lessons` lists the lessons.",
      in_quotes(lesson_or_file), did_you_mean(lesson_or_file, names_of(all_lessons()))));
}

std::vector<Flag> script_flags() {
  return {
      {"variant", "NAME", "Use the settings of one of the script's variants."},
      {"set", "[WHO:]KEY=VALUE",
       "Change a setting wherever it applies, or for one client or topic. The script's "
       "expectations are then skipped.",
       true},
      {"seed", "N", "The simulator's seed. The same seed gives the same run."},
  };
}

const std::string& script_name(const Arguments& arguments) {
  const Texts& words = arguments.words();
  if (words.size() == 1) return words[0];
  if (words.size() > 1) {
    refuse_if(contains(words[1], '='), "a setting needs its flag: --set " + words[1]);
    refuse_if(contains(names_of(load_script(words[0]).variants), words[1]),
              "a variant needs its flag: --variant " + words[1]);
  }
  throw InputError("name one lesson or file; `minikafka lessons` lists the lessons");
}

Script seeded_script(const std::string& name, const Arguments& arguments) {
  Script script = load_script(name);
  script.seed = arguments.integer("seed", 0, INT64_MAX).value_or(script.seed);
  return script;
}

std::optional<std::string> page_path(const Arguments& arguments) {
  namespace fs = std::filesystem;
  std::optional<std::string> path = arguments.text("html");
  if (!path) return path;
  std::error_code missing;
  // The shell turns `--html *.scenario` into a line that would write one script over another.
  bool is_script = path->ends_with(".scenario") && fs::exists(*path, missing);
  for (const std::string& input : arguments.words()) {
    const bool built_in = any_has(all_lessons(), &Lesson::name, input);
    is_script |= !built_in && fs::equivalent(input, *path, missing);
  }
  if (!is_script) return path;
  throw InputError("--html would replace the script " + *path + "; give the page another name");
}

Script chosen_script(const std::string& name, const Arguments& arguments) {
  return configure(seeded_script(name, arguments), arguments.text("variant").value_or(""),
                   chosen_overrides(arguments));
}

TextPage standard_output_page() {
  const auto write = [](const std::string& line) {
    fmt::print("{}\n", line);
    flush_output();
  };
  return {write, use_colour()};
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char each) {
    return std::isalnum(each) != 0 || contains(std::string_view("-_./=:,"), each);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  return "'" + replace_all(word, "'", R"('\'')") + "'";
}

void show_progress(std::string_view text) {
  if (::isatty(STDERR_FILENO) != 0) return fmt::print(stderr, "\r{:<79}\r", text);
  const auto now = std::chrono::steady_clock::now();
  static auto last = now;
  if (text.empty() || now < last + 5s) return;
  last = now;
  fmt::print(stderr, "{}{}\n", text, progress_mark);
}

}  // namespace minikafka
