// `minikafka lessons`, `compare`, `explain` and `tour`.
#include "scenarios/commands/cli/commands.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/words/commands.h"
#include "scenarios/views/explain/explanation.h"

namespace minikafka {
namespace {

int hand_out(const Course& course, const std::string& folder, TextPage& page) {
  const std::set<std::string> failed = write_course(course, folder, false);
  page.line("Wrote the course. Open " + folder + "/index.html");
  for (const std::string& name : failed) page.line("An expectation FAILED in " + name, Style::bad);
  return failed.empty() ? 0 : 1;
}

void print_course(const Course& course, TextPage& page) {
  std::size_t indent = 0;
  for (const Lesson& lesson : course.lessons) {
    indent = std::max(indent, display_width(lesson.name) + 7);
  }
  std::string part;
  int number = 0;
  for (const Lesson& lesson : course.lessons) {
    if (std::exchange(part, lesson.part) != lesson.part) {
      page.gap();
      page.line(part, Style::strong);
    }
    const Script script = parse_script(lesson.text, lesson.name);
    // Scripts, and the shell's completion, take a line's first word for the name.
    page.paragraph(pad("  " + lesson.name, indent - 4) + fmt::format("{:>2}. ", ++number),
                   script.title.empty() ? "(no title)" : script.title);
    const std::string variants = join(names_of(script.variants), ", ");
    if (!variants.empty()) page.paragraph(pad("", indent), "variants: " + variants, Style::faint);
  }
  page.gap();
  for (const auto& [name, lessons] : course.routes) {
    page.paragraph(name + ": ", join(lessons, ", "));
  }
  page.gap();
}

int list_lessons(const Arguments& arguments) {
  const std::string word = arguments.words().empty() ? "" : script_name(arguments);
  const Lesson* lesson = find_lesson(word);
  const bool is_folder = std::filesystem::is_directory(word) &&
                         (lesson == nullptr || std::filesystem::exists(word + "/course.txt"));
  if (!word.empty() && !is_folder) {
    if (lesson == nullptr) lesson = &entry_named(all_lessons(), word, "lesson or folder");
    fmt::print("{}", lesson->text);
    return 0;
  }
  const Course course = is_folder ? course_in(word) : built_in_course();
  const auto file_of = [&](const Lesson& own) {
    return (std::filesystem::path(word) / own.name).string() + ".scenario";
  };
  const std::vector<Lesson> own = filtered(course.lessons, &Lesson::is_own);
  // So that a mistake names its file.
  for (const Lesson& each : own) (void)parse_script(each.text, file_of(each));
  TextPage page = standard_output_page();
  if (const auto folder = arguments.text("html")) return hand_out(course, *folder, page);
  print_course(course, page);
  if (!is_folder) page.line("Start with: minikafka run 1");
  page.line("Replay any with: minikafka run LESSON [--variant NAME]");
  if (!own.empty()) {
    page.line("For one of the folder's own, give its file: minikafka run " +
              shell_word(file_of(own[0])));
  }
  return 0;
}

int define_term(const Arguments& arguments) {
  const std::string asked = join(arguments.words(), " ");
  const ScriptCommand* word = command_named(asked);
  TextPage page = standard_output_page();
  if (word == nullptr || is_in_glossary(asked)) page.paragraph("", glossary_entry(asked).meaning);
  if (word == nullptr) return 0;
  page.gap();
  page.paragraph("In a script: ", word->word + " " + word->usage, Style::strong);
  page.paragraph("    ", word->help);
  return 0;
}

int compare_runs(const Arguments& arguments) {
  const Script script = seeded_script(script_name(arguments), arguments);
  const std::optional<std::string> path = page_path(arguments);
  const auto variations = transformed(arguments.all("vary"), parse_variation);
  const RunComparison comparison = compare(
      script, variations, arguments.text("variant").value_or(""), chosen_overrides(arguments));

  if (path) write_file(*path, page::document(page::comparison_data(script, comparison)));
  if (arguments.has("json")) {
    print_json(comparison_json(comparison));
  } else {
    TextPage page = standard_output_page();
    page.paragraph("", script.title, Style::strong);
    print_comparison(comparison, page);
  }
  return comparison.passed() ? 0 : 1;
}

int explain_record(const Arguments& arguments) {
  refuse_if(arguments.words().size() != 2,
            "name a lesson or file, and then a record, as in: explain leader-crash B");
  const std::string& label = arguments.words()[1];
  const Run run =
      simulate(chosen_script(arguments.words()[0], arguments), Story::Detail::everything);
  Experiments experiments(run, {label}, [reruns = 0]() mutable {
    show_progress(fmt::format("Playing the script again: run {}", ++reruns));
  });
  TextPage page = standard_output_page();
  for (const RecordVerdict* record : records_labelled(run, label)) {
    const Explanation explanation = explain(experiments, *record);
    show_progress("");
    if (!arguments.has("json")) print_explanation(run, *record, explanation, page);
    const Repairs repairs = find_repairs(experiments, *record);
    show_progress("");
    if (arguments.has("json")) {
      print_json(explanation_json(*record, explanation, repairs));
    } else {
      print_repairs(run, *record, explanation, repairs, page);
    }
  }
  return 0;
}

const Chapter& chapter_named(const std::string& name) {
  for (const Chapter& chapter : tour_chapters()) {
    if (name == chapter.id || name == std::to_string(chapter.number)) return chapter;
  }
  const Texts ids = transformed(tour_chapters(), &Chapter::id);
  throw InputError("the tour has no chapter " + in_quotes(name) + did_you_mean(name, ids));
}

int give_tour(const Arguments& arguments) {
  if (const std::optional<std::string> path = page_path(arguments)) {
    refuse_if(!arguments.words().empty(), "--html writes the whole tour; name no chapter");
    write_file(*path, tour_html());
    return 0;
  }
  std::string text;
  TextPage page(text, use_colour());
  for (const std::string& name : arguments.words()) print_chapter(chapter_named(name), page);
  if (arguments.words().empty()) {
    print_contents(page);
    for (const Chapter& chapter : tour_chapters()) print_chapter(chapter, page);
  }
  print_through_pager(text);
  return 0;
}

}  // namespace

Command lessons_command() {
  return {.name = "lessons",
          .words = "[LESSON|DIR]",
          .summary = "List our lessons or those of a folder, or print the script of one.",
          .flags = {{"html", "OUT", "Write the whole course there as pages, ready to hand out."}},
          .run = list_lessons};
}

Command help_command() {
  return {.name = "help",
          .words = "TERM|COMMAND",
          .summary = "Say what a term such as ISR means, or how to use a command.",
          .run = define_term};
}

Texts with_help_resolved(const std::vector<Command>& commands, Texts arguments) {
  const bool of_command = arguments.size() == 2 && arguments[0] == "help" &&
                          any_has(commands, &Command::name, arguments[1]);
  if (of_command && !is_in_glossary(arguments[1])) return {arguments[1], "--help"};
  return arguments;
}

Command compare_command() {
  const Flag vary{"vary", "[WHO:]KEY=V1,V2",
                  "Run under each of these values, in every combination. Without it, the script's "
                  "variants are compared.",
                  true};
  const Flag html{"html", "FILE",
                  "Also write a page with the runs side by side, each to step through."};
  const Flag json{"json", "", "Print the comparison as one JSON object."};
  return {.name = "compare",
          .words = "LESSON|FILE",
          .summary = "Replay a script under several settings, side by side.",
          .flags = flags_of({{vary}, script_flags(), {html, json}}),
          .run = compare_runs};
}

Command explain_command() {
  const Flag json{"json", "", "Print the causes, repairs and steps as one JSON object."};
  return {.name = "explain",
          .words = "LESSON|FILE LABEL",
          .summary = "Find by experiment why one record has its fate, and what would save it.",
          .flags = flags_of({script_flags(), {json}}),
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
