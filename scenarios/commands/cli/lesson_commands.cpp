// `minikafka lessons`, `compare`, `explain` and `tour`, and how a command finds its script.
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>

#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/commands/cli/commands.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/lessons.h"
#include "scenarios/engine/script/script_reader.h"
#include "scenarios/engine/script/words.h"
#include "scenarios/views/explain/comparison.h"
#include "scenarios/views/explain/explanation.h"
#include "scenarios/views/pages/pages.h"
#include "scenarios/views/reports/text_page.h"
#include "scenarios/views/tour/course.h"
#include "scenarios/views/tour/tour.h"

namespace minikafka {
namespace {

void write_course(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError("cannot make the folder " + folder + ": " + error.message());
  for (const auto& [name, html] : course_pages(false)) write_file(folder + "/" + name, html);
}

int list_lessons(const Arguments& arguments) {
  TextPage page = standard_output_page();
  if (const std::optional<std::string> folder = arguments.text("html")) {
    write_course(*folder);
    page.line("Wrote the course. Open " + *folder + "/index.html");
    return 0;
  }
  std::size_t indent = 0;
  for (const Lesson& lesson : all_lessons()) indent = std::max(indent, lesson.name.size() + 7);
  std::string part;
  int number = 0;
  for (const Lesson& lesson : all_lessons()) {
    if (lesson.part != part) {
      part = lesson.part;
      page.gap();
      page.line(part, TextPage::Style::strong);
    }
    const Script script = parse_script(lesson.text, lesson.name);
    // Scripts, and the shell's completion, take a line's first word for the name.
    page.paragraph(pad("  " + lesson.name, indent - 4) + fmt::format("{:>2}. ", ++number),
                   script.title);
    std::vector<std::string> variants;
    for (const action::Variant& variant : script.variants) variants.push_back(variant.name);
    if (variants.empty()) continue;
    page.paragraph(pad("", indent), "variants: " + join(variants, ", "), TextPage::Style::faint);
  }
  page.gap();
  page.line("Start with: minikafka run " + all_lessons().front().name);
  page.line("Replay any with: minikafka run LESSON [--variant NAME]");
  return 0;
}

int compare_runs(const Arguments& arguments) {
  const Script script = seeded_script(script_name(arguments), arguments);
  const std::optional<std::string> path = page_path(arguments);
  std::vector<Variation> variations;
  for (const std::string& text : arguments.all("vary")) variations.push_back(parse_variation(text));
  const RunComparison comparison = compare(
      script, variations, arguments.text("variant").value_or(""), chosen_overrides(arguments));

  if (path) {
    write_file(*path, page::document(page::comparison_data(script, comparison)));
  }
  if (arguments.has("json")) {
    fmt::print("{}\n", printable_json(comparison_json(comparison)));
  } else {
    TextPage page = standard_output_page();
    page.paragraph("", script.title, TextPage::Style::strong);
    print_comparison(comparison, page);
  }
  return comparison.passed() ? 0 : 1;
}

// Counts the trials on a terminal, once they have taken a second.
class TrialCounter {
 public:
  void count() {
    ++trials_;
    if (::isatty(STDERR_FILENO) == 0 || std::chrono::steady_clock::now() - start_ < 1s) return;
    fmt::print(stderr, "\rPlaying the script again: run {}", trials_);
    shown_ = true;
  }
  void erase() {
    if (std::exchange(shown_, false)) fmt::print(stderr, "\r{:<79}\r", "");
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::int64_t trials_ = 0;
  bool shown_ = false;
};

int explain_record(const Arguments& arguments) {
  if (arguments.words().size() != 2) {
    throw InputError("name a lesson or file, and then a record, as in: explain leader-crash B");
  }
  const std::string& label = arguments.words()[1];
  TrialCounter counter;
  const Run run =
      simulate(chosen_script(arguments.words()[0], arguments), Story::Detail::everything);
  Experiments experiments(run, {label}, [&] { counter.count(); });
  Labels sent;
  TextPage page = standard_output_page();
  for (const RecordVerdict& record : run.verdict.records) {
    sent.push_back(record.label);
    if (record.label != label) continue;
    const Explanation explanation = explain(experiments, record);
    counter.erase();
    if (!arguments.has("json")) print_explanation(run, record, explanation, page);
    const Repairs repairs = find_repairs(experiments, record);
    counter.erase();
    if (arguments.has("json")) {
      fmt::print("{}\n", printable_json(explanation_json(run, record, explanation, repairs)));
    } else {
      print_repairs(run, record, explanation, repairs, page);
    }
  }
  if (contains(sent, label)) return 0;
  throw InputError("this run sends no record " + in_quotes(label) + did_you_mean(label, sent));
}

const Chapter& chapter_named(const std::string& name) {
  std::vector<std::string> ids;
  for (const Chapter& chapter : tour_chapters()) {
    ids.push_back(chapter.id);
    if (name == chapter.id || name == std::to_string(ids.size())) return chapter;
  }
  throw InputError("the tour has no chapter " + in_quotes(name) + did_you_mean(name, ids));
}

int give_tour(const Arguments& arguments) {
  if (const std::optional<std::string> path = page_path(arguments)) {
    if (!arguments.words().empty()) {
      throw InputError("--html writes the whole tour; name no chapter");
    }
    write_file(*path, tour_html(false));
    return 0;
  }
  std::vector<const Chapter*> chosen;
  for (const std::string& name : arguments.words()) chosen.push_back(&chapter_named(name));
  std::string text;
  TextPage page([&text](const std::string& line) { text += line + "\n"; }, use_colour());
  if (chosen.empty()) {
    print_contents(page);
    for (const Chapter& chapter : tour_chapters()) chosen.push_back(&chapter);
  }
  for (const Chapter* chapter : chosen) print_chapter(*chapter, page);
  print_through_pager(text);
  return 0;
}

// Stops just past the limit, which is enough for the parser to refuse it.
std::string read_script(std::ifstream& file, const std::string& path) {
  std::string text;
  std::array<char, 65536> block;
  while (file && std::ssize(text) <= script_limits::file_bytes) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
  }
  if (file.bad()) throw InputError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  return text;
}

}  // namespace

Script load_script(const std::string& lesson_or_file) {
  std::vector<std::string> names;
  for (const Lesson& lesson : all_lessons()) {
    if (lesson.name == lesson_or_file) return parse_script(lesson.text, lesson.name);
    names.push_back(lesson.name);
  }
  std::ifstream file(lesson_or_file, std::ios::binary);
  if (file) return parse_script(read_script(file, lesson_or_file), lesson_or_file);
  if (lesson_or_file.find_first_of("/.") != std::string::npos) {
    throw InputError(fmt::format("cannot read {}: {}", lesson_or_file, std::strerror(errno)));
  }
  throw InputError(fmt::format("there is no lesson or file {}{}", in_quotes(lesson_or_file),
                               did_you_mean(lesson_or_file, names)));
}

TextPage standard_output_page() {
  const auto write = [](const std::string& line) {
    fmt::print("{}\n", line);
    flush_output();
  };
  return {write, use_colour()};
}

void write_file(const std::string& path, const std::string& content) {
  std::ofstream file(path, std::ios::binary);
  file << content << std::flush;
  if (!file) throw InputError(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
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
  if (arguments.words().size() == 1) return arguments.words()[0];
  throw InputError("name one lesson or file; `minikafka lessons` lists the lessons");
}

Script seeded_script(const std::string& name, const Arguments& arguments) {
  Script script = load_script(name);
  script.seed = arguments.integer("seed", 0, INT64_MAX).value_or(script.seed);
  return script;
}

std::vector<Override> chosen_overrides(const Arguments& arguments) {
  std::vector<Override> overrides;
  for (const std::string& text : arguments.all("set")) overrides.push_back(parse_override(text));
  return overrides;
}

std::optional<std::string> page_path(const Arguments& arguments) {
  namespace fs = std::filesystem;
  std::optional<std::string> path = arguments.text("html");
  if (!path) return path;
  std::error_code missing;
  // The shell turns `--html *.scenario` into a line that would write one script over another.
  bool is_script = path->ends_with(".scenario") && fs::exists(*path, missing);
  for (const std::string& input : arguments.words()) {
    const bool built_in = std::ranges::count(all_lessons(), input, &Lesson::name) > 0;
    is_script |= !built_in && fs::equivalent(input, *path, missing);
  }
  if (!is_script) return path;
  throw InputError("--html would replace the script " + *path + "; give the page another name");
}

Script chosen_script(const std::string& name, const Arguments& arguments) {
  return configure(seeded_script(name, arguments), arguments.text("variant").value_or(""),
                   chosen_overrides(arguments));
}

Script chosen_script(const Arguments& arguments) {
  return chosen_script(script_name(arguments), arguments);
}

Command lessons_command() {
  return {.name = "lessons",
          .summary = "List the lessons.",
          .flags = {{"html", "DIR", "Write the whole course there as pages, ready to hand out."}},
          .run = list_lessons};
}

Command compare_command() {
  std::vector<Flag> flags = script_flags();
  flags.insert(flags.begin(),
               {"vary", "[WHO:]KEY=V1,V2",
                "Run under each of these values, in every combination. Without it, the script's "
                "variants are compared.",
                true});
  flags.push_back(
      {"html", "FILE", "Also write a page with the runs side by side, each to step through."});
  flags.push_back({"json", "", "Print the comparison as one JSON object."});
  return {.name = "compare",
          .words = "LESSON|FILE",
          .summary = "Replay a script under several settings, side by side.",
          .flags = flags,
          .run = compare_runs};
}

Command explain_command() {
  std::vector<Flag> flags = script_flags();
  flags.push_back({"json", "", "Print the causes, repairs and steps as one JSON object."});
  return {.name = "explain",
          .words = "LESSON|FILE LABEL",
          .summary = "Find by experiment why one record has its fate, and what would save it.",
          .flags = flags,
          .run = explain_record};
}

Command tour_command() {
  return {.name = "tour",
          .words = "[CHAPTER]...",
          .summary = "Read the source as a short book.",
          .flags = {{"html", "FILE", "Write it as one page, with the comments beside the code."}},
          .run = give_tour};
}

}  // namespace minikafka
