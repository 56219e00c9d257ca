#include "scenarios/engine/search/lab.h"

#include "scenarios/engine/script/course.h"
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

// `Send` is `send`, as it is to the parser. But the label b is not B.
Texts plain_words(const Line& line) {
  return transformed(line.words, [](const Word& word) {
    return word.noun == Word::Noun::other ? lower_case(word.text) : word.text;
  });
}

// The last `settle` and the expectations behind it.
std::span<const Line> ending_of(const std::vector<Line>& lines) {
  const auto last = std::ranges::find(lines | std::views::reverse, "settle", &Line::word).base();
  return {last == lines.begin() ? lines.end() : last - 1, lines.end()};
}

// The ending stays at the end: a record that is on its way is not lost.
std::string rule_for_faults(const LabExercise& exercise, const std::vector<Line>& lines) {
  auto next = exercise.lines.begin();
  int faults = 0;
  for (const Line& line : lines) {
    if (next != exercise.lines.end() && plain_words(line) == plain_words(*next)) {
      ++next;
    } else if (line.reach == Reach::simulator || line.word() == "wipe") {
      return fmt::format("line {}: in this exercise, every machine has power, and keeps its disk",
                         line.number);
    } else if (const auto* arm = line.as<action::Arm>();
               arm != nullptr && arm->fault.error == ErrorCode::duplicate_sequence_number) {
      return fmt::format("line {}: that error means success, and the network does not lie",
                         line.number);
    } else if (line.is_fault() && line.word() != "alter") {
      ++faults;
    } else if (line.purpose != Purpose::repair && line.purpose != Purpose::waiting) {
      return fmt::format(
          "line {} is new or changed, and only faults, repairs and waits may be added: {}",
          line.number, line.text);
    }
  }
  if (next != exercise.lines.end()) {
    return "this line of the starting file is missing: " + next->text;
  }
  if (!std::ranges::equal(ending_of(lines), ending_of(exercise.lines), {}, plain_words,
                          plain_words)) {
    return "new lines must come before the last \"settle\"";
  }
  if (faults <= exercise.most_faults) return "";
  return fmt::format("the answer has {}, and may have {}", count_of(faults, "fault"),
                     exercise.most_faults);
}

std::string rule_for_settings(const LabExercise& exercise, const std::vector<Line>& lines) {
  const std::vector<Line>& start = exercise.lines;
  for (std::size_t i = 0; i < start.size(); ++i) {
    if (i == lines.size()) return "this line of the starting file is missing: " + start[i].text;
    const bool takes_settings = lines[i].is_setup() && lines[i].as<action::Launch>() == nullptr;
    const Texts given = plain_words(start[i]);
    Texts words = plain_words(lines[i]);
    for (const std::string& word : plain_words(lines[i])) {
      if (!takes_settings || !contains(word, '=') || contains(given, word)) continue;
      const std::string key = word.substr(0, word.find('='));
      if (contains(exercise.kept_settings, key)) return "this exercise does not let you set " + key;
      std::erase(words, word);
    }
    if (words == given) continue;
    return fmt::format(
        "line {} must be \"{}\"; only settings may be added, and none to the brokers",
        lines[i].number, start[i].text);
  }
  if (lines.size() == start.size()) return "";
  return fmt::format("line {} is new, and only settings may be added", lines[start.size()].number);
}

// The words after "#" or "//". Empty for any other line.
std::string_view comment_in(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('#') && !line.starts_with("//")) return "";
  return trim(line.substr(std::min(line.find_first_not_of("#/"), line.size())));
}

// "faults", of the comment "Faults: 2"; and "hint", of "hint 1: ...". Empty if it is no rule.
std::string rule_in(std::string_view comment) {
  const Texts keys{"faults", "claims", "keep", "replaces", "must pass", "hint"};
  if (!contains(comment, ':')) return "";
  const std::string key = lower_case(trim(comment.substr(0, comment.find_first_of(":123456789"))));
  if (did_you_mean(key, keys).starts_with("; did")) require_name(keys, key, "rule");
  return contains(keys, key) || key == "runs" ? key : "";
}

void add_rule(const std::string& key, const std::string& value, LabExercise& exercise) {
  const Texts list = split(lower_case(replace_all(value, ",", " ")), ' ');
  std::int64_t& number = key == "faults" ? exercise.most_faults : exercise.runs;
  if (key == "faults" || key == "runs") {
    refuse_if(number > 0, in_quotes(key) + " is stated twice");
    number = to_number(key, value, 1, 1'000'000);
  }
  if (key == "claims") add_all(exercise.claims, list);
  if (key == "keep") add_all(exercise.kept_settings, list);
  if (key == "replaces") exercise.replaces = value;
  if (key == "must pass" && !value.empty()) exercise.commands.push_back(value);
  if (key == "hint") exercise.hints.push_back(value);
}

// An exercise that no answer could fail is refused.
void require_one_kind(const LabExercise& exercise) {
  const bool searches = !exercise.claims.empty();
  const std::array kinds{exercise.most_faults > 0, searches, !exercise.commands.empty()};
  refuse_if(std::ranges::count(kinds, true) != 1 || searches != (exercise.runs > 0),
            R"(an exercise states "faults:", or "claims:" and "runs:", or "must pass:")");
  refuse_if(kinds[2] && exercise.replaces.empty() &&
                join(exercise.commands, " ").find("{answer}") == std::string::npos,
            R"(no "must pass:" has {answer} in it, and it "replaces:" no file)");
}

}  // namespace

LabExercise read_exercise(const std::string& name, std::string_view text) {
  LabExercise exercise{name};
  std::string rule;
  for (const std::string& line : typed_lines(text)) {
    const std::string comment(comment_in(line));
    if (rule == "hint" && !comment.empty() && rule_in(comment).empty()) {
      exercise.hints.back() += " " + comment;
    } else if (rule = rule_in(comment); !rule.empty()) {
      add_rule(rule, std::string(trim(comment.substr(comment.find(':') + 1))), exercise);
    } else {
      exercise.start += line + "\n";
    }
  }
  require_one_kind(exercise);
  if (!exercise.commands.empty()) {
    const std::string first = split(exercise.start + "\n-", '\n').front();
    exercise.task = first.substr(std::min(first.find_first_not_of("#/\" "), first.size()));
    return exercise;
  }
  const Script script = configure(parse_script(text, name));
  exercise.task = script.title;
  exercise.lines = acting_lines(script);
  if (!exercise.claims.empty()) {
    Texts settings = setting_names(Scope::topic);
    for (const action::AddClient* client : actions_in<action::AddClient>(script.lines)) {
      add_all(settings, setting_names(*client));
    }
    for (const std::string& kept : exercise.kept_settings) require_name(settings, kept, "setting");
    (void)workload_of_script(script, exercise.claims, default_fault_kinds());
  } else if (!any_has(ending_of(exercise.lines), &Line::purpose, Purpose::expectation)) {
    throw InputError(R"(it must end with "settle", and then "expect" what the faults are to do)");
  }
  return exercise;
}

// A file's name begins with its place in the order.
std::vector<LabExercise> built_in_exercises() {
  std::vector<LabExercise> exercises;
  for (const auto& [path, text] : lab_files()) {
    if (!path.starts_with("scenarios/lab/")) continue;
    const std::size_t start = path.find('-') + 1;
    exercises.push_back(read_exercise(std::string(path, start, path.rfind('.') - start), text));
  }
  return exercises;
}

std::string objection_to(const Script& answer, const LabExercise& exercise,
                         const std::function<SearchResult(const Search&)>& play) {
  const auto rule = exercise.claims.empty() ? rule_for_faults : rule_for_settings;
  if (std::string why = rule(exercise, acting_lines(answer)); !why.empty()) return why;
  if (exercise.claims.empty()) {
    const std::vector<Expectation> failures = simulate(answer).failures();
    return failures.empty() ? ""
                            : fmt::format("line {}: {}", failures[0].line, failures[0].failure());
  }
  const SearchResult result =
      play({.workloads = {workload_of_script(answer, exercise.claims, default_fault_kinds())},
            .runs = exercise.runs});
  if (result.finding) return "the search broke " + result.finding->violation.name;
  // Settings under which the work never ends have not survived.
  return result.cut_short * 10 > result.runs ? "more than a tenth of the runs had no verdict" : "";
}

}  // namespace minikafka::searching
