// `minikafka lab`: hands out exercises, and marks one answer or those of a whole class.
#include "common/native/child_process.h"
#include "scenarios/commands/cli/marking.h"

namespace minikafka {
namespace searching {
namespace {

const std::string not_passed = "Not passed: ";

// One of ours by its name, or else a teacher's file.
ChosenExercise exercise_named(const std::string& typed) {
  const std::vector<LabExercise> ours = built_in_exercises();
  const fs::path path(typed);
  if (any_has(ours, &LabExercise::name, typed) || !(exists(path) || path.has_extension())) {
    return {entry_named(ours, typed, "exercise"), typed};
  }
  const std::string text = read_text(typed);
  try {
    return {read_exercise(path.filename(), text), typed, absolute(path).parent_path()};
  } catch (const InputError& mistake) {
    throw InputError(fmt::format("in the exercise {}: {}", typed, mistake.what()));
  }
}

void prepare_for_rule(ChosenExercise& exercise) {
  if (exercise.folder.empty()) exercise.folder = checkout() / "scenarios/lab";
  if (any_has(source_files(), &EmbeddedFile::path, exercise.replaces)) return;
  throw InputError(in_quotes(exercise.replaces) + " is no file of the broker or the client");
}

int list_exercises(TextPage& page) {
  for (const LabExercise& each : built_in_exercises()) {
    page.paragraph(pad("  " + each.name, 22), each.task);
  }
  page.gap();
  page.line("Get one with: minikafka lab EXERCISE > FILE");
  page.line("Each file says how to mark it.");
  return 0;
}

void give_hint(const LabExercise& exercise, const Arguments& arguments, TextPage& page) {
  refuse_if(exercise.hints.empty(), exercise.name + " has no hints");
  const std::int64_t number = arguments.integer("hint", 1, std::ssize(exercise.hints)).value_or(1);
  page.paragraph(fmt::format("Hint {} of {}: ", number, exercise.hints.size()),
                 exercise.hints[number - 1]);
}

// In a process of its own, so that no answer can stop the others. The last thing that it says is
// the reason.
Texts row_for(const ChosenExercise& exercise, const fs::path& file) {
  Ended ended{2, "", "minikafka: it is not a file"};
  if (is_regular_file(file)) {
    ended = run_within_limits({own_executable(), "lab", exercise.typed, file},
                              exercise.commands.empty() ? seconds_for_search(exercise.runs) : 600);
  }
  std::string reason = ended.trouble.empty() ? "" : "its marking " + ended.trouble;
  for (const std::string& line : split(ended.status > 2 ? "" : ended.output, '\n')) {
    if (line.starts_with(not_passed) || line.starts_with("minikafka: ")) {
      reason = line.substr(line.find(": ") + 2);
    }
  }
  const char* mark = ended.status == 0 ? "passed" : ended.status == 2 ? "refused" : "failed";
  return {file.filename(), mark, reason, exercise.command_for(file)};
}

// A spreadsheet would take "=1+1" for a formula, and "007" for a number.
std::string csv_cell(const std::string& text) {
  const bool is_no_text =
      text.find_first_of("=+-@ ") == 0 ||
      (!text.empty() && text.find_first_not_of("0123456789.,-eE%") == text.npos);
  return (is_no_text ? "\"'" : "\"") + replace_all(printable(text), "\"", "\"\"") + '"';
}

int mark_class(const ChosenExercise& exercise, const Arguments& arguments, TextPage& page) {
  const fs::path given(arguments.words()[1]);
  std::set<fs::path> files;
  if (is_regular_file(given)) files.insert(given);
  std::error_code no_folder;
  for (const auto& entry : fs::directory_iterator(given, no_folder)) {
    if (!entry.path().filename().string().starts_with('.')) files.insert(entry.path());
  }
  refuse_if(files.empty(), "there are no answers in " + given.string());

  if (arguments.has("csv")) page.line("name,mark,reason,command");
  json::array rows;
  for (const fs::path& file : files) {
    show_progress(fmt::format("Marking {} of {}", rows.size() + 1, files.size()));
    const Texts row = row_for(exercise, file);
    show_progress("");
    rows.push_back(
        JsonObject{{"name", row[0]}, {"mark", row[1]}, {"reason", row[2]}, {"command", row[3]}});
    if (arguments.has("csv")) {
      page.line(join(transformed(row, csv_cell), ","));
    } else if (!arguments.has("json")) {
      page.paragraph(pad(row[1], 9), row[0] + (row[2].empty() ? "" : ": " + row[2]));
    }
  }
  if (arguments.has("json")) print_json(JsonObject{{"exercise", exercise.name}, {"answers", rows}});
  return 0;
}

int run_lab(const Arguments& arguments) {
  const Texts& words = arguments.words();
  const bool as_table = arguments.has("csv") || arguments.has("json");
  refuse_if(words.size() > 2 || (words.size() < 2 && (as_table || !arguments.program().empty())),
            "name an exercise, and then one file with your answer, or a folder of them");
  refuse_if(arguments.has("csv") && arguments.has("json"), "choose --csv or --json");
  TextPage page = standard_output_page();
  if (words.empty()) return list_exercises(page);
  ChosenExercise exercise = exercise_named(words[0]);
  if (words.size() == 1 || arguments.has("hint")) {
    arguments.has("hint") ? give_hint(exercise, arguments, page) : fmt::print("{}", exercise.start);
    return 0;
  }
  if (!exercise.replaces.empty()) prepare_for_rule(exercise);
  if (!arguments.program().empty()) {
    refuse_if(exercise.replaces.empty(), "only a rule takes a command after --");
    return run_with_rule(exercise, words[1], arguments.program());
  }
  if (as_table || fs::is_directory(words[1])) return mark_class(exercise, arguments, page);
  const std::string objection = mark(exercise, words[1], page);
  page.gap();
  page.line(objection.empty() ? "Passed: " + exercise.name : not_passed + objection,
            objection.empty() ? Style::good : Style::bad);
  return objection.empty() ? 0 : 1;
}

}  // namespace
}  // namespace searching

Command lab_command() {
  return {.name = "lab",
          .words = "[EXERCISE [FILE|DIR] [-- COMMAND...]]",
          .summary = "List the lab's exercises, print one's starting file, or mark answers.",
          .flags = {{"hint", "N", "Show the exercise's hint with this number. Begin with 1."},
                    {"csv", "", "Print a heading, and a row for each answer."},
                    {"json", "", "Print the same as one JSON object."}},
          .run = searching::run_lab,
          .takes_program = true};
}

}  // namespace minikafka
