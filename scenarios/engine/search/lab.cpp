#include "scenarios/engine/search/lab.h"

#include "scenarios/engine/script/embedded.h"

namespace minikafka::searching {
namespace {

// Captions change nothing, so they are the student's own.
std::vector<Line> acting_lines(const Script& script) {
  return filtered(script.lines, [](const Line& line) {
    return line.word() == "seed" ||
           (line.purpose != Purpose::caption && line.purpose != Purpose::heading);
  });
}

// The last `settle` and the expectations stay at the end: a record that is on its way is not lost.
std::string rule_for_faults(const std::vector<Line>& start, const Script& answer, int most_faults) {
  const std::vector<Line> lines = acting_lines(answer);
  auto next = start.begin();
  int faults = 0;
  for (const Line& line : lines) {
    if (next != start.end() && line.text == next->text) {
      ++next;
    } else if (line.is_fault()) {
      ++faults;
    } else if (line.purpose != Purpose::repair && line.purpose != Purpose::waiting) {
      return fmt::format(
          "line {} is new or changed, and only faults, repairs and waits may be added: {}",
          line.number, line.text);
    }
  }
  if (next != start.end()) return "this line of the starting file is missing: " + next->text;
  const auto ending = std::ranges::count_if(start, &Line::as<action::Expect>) + 1;
  if (!std::ranges::equal(std::span(lines).last(ending), std::span(start).last(ending), {},
                          &Line::text, &Line::text)) {
    return "new lines must come before the last \"settle\"";
  }
  if (const Line* line = find_by(lines, &Line::reach, Reach::simulator)) {
    return fmt::format("line {}: in this exercise, every machine has power", line->number);
  }
  if (faults <= most_faults) return "";
  return fmt::format("the answer has {}, and may have {}", count_of(faults, "fault"), most_faults);
}

std::string rule_for_settings(const std::vector<Line>& start, const Script& answer) {
  const std::vector<Line> lines = acting_lines(answer);
  for (std::size_t i = 0; i < std::min(start.size(), lines.size()); ++i) {
    const std::vector<std::string> given = split(start[i].text, ' ');
    std::vector<std::string> words = split(lines[i].text, ' ');
    if (lines[i].is_setup() && lines[i].as<action::Launch>() == nullptr) {
      std::erase_if(words, [&](const std::string& word) {
        return contains(word, '=') && !contains(given, word);
      });
    }
    if (words == given) continue;
    return fmt::format(
        "line {} must be \"{}\"; only settings may be added, and none to the brokers",
        lines[i].number, start[i].text);
  }
  if (lines.size() < start.size()) {
    return "this line of the starting file is missing: " + start[lines.size()].text;
  }
  if (lines.size() == start.size()) return "";
  return fmt::format("line {} is new, and only settings may be added", lines[start.size()].number);
}

}  // namespace

std::string_view LabExercise::text() const {
  return content_of(lab_files(), name + (is_program ? ".py" : ".scenario"));
}

// A script's title, or the first line of a program's docstring.
std::string LabExercise::task() const {
  if (!is_program) return parse_script(text(), name).title;
  return split(text(), '\n').front().substr(std::string_view(R"(""")").size());
}

const std::vector<LabExercise>& lab_exercises() {
  static const std::vector<LabExercise> exercises{
      {.name = "lose-a-record", .most_faults = 1},
      {.name = "lose-with-acks-all", .most_faults = 2},
      {.name = "keep-every-record", .claims = {"no-loss"}, .runs = 1000},
      {.name = "charge-once", .claims = {"exactly-once", "effects-once"}, .runs = 300},
      {.name = "bill-every-order", .is_program = true},
      {.name = "one-receipt", .is_program = true},
  };
  return exercises;
}

const LabExercise& lab_exercise_named(const std::string& name) {
  return entry_named(lab_exercises(), name, "exercise");
}

std::string broken_rule(const LabExercise& exercise, const Script& answer) {
  const std::vector<Line> start = acting_lines(parse_script(exercise.text(), exercise.name));
  return exercise.claims.empty() ? rule_for_faults(start, answer, exercise.most_faults)
                                 : rule_for_settings(start, answer);
}

std::string unmet_expectation(const Script& answer) {
  for (const Expectation& check : simulate(answer).expectations) {
    if (!check.held) return fmt::format("line {}: {}", check.line, check.failure());
  }
  return "";
}

Search search_for(const LabExercise& exercise, const Script& answer) {
  return {.workloads = {workload_of_script(answer, exercise.claims, default_fault_kinds())},
          .runs = exercise.runs};
}

// Settings under which the work never ends have not survived.
std::string objection_to(const SearchResult& result) {
  if (result.finding) return "the search broke " + result.finding->violation.name;
  return result.cut_short * 10 > result.runs ? "more than a tenth of the runs had no verdict" : "";
}

}  // namespace minikafka::searching
