#include "scenarios/engine/check/trials.h"

#include "scenarios/engine/script/embedded.h"
#include "scenarios/engine/words/script_reader.h"

namespace minikafka {
namespace {

// By the name of the file, which begins with its place in the order.
void add_trial_files(std::map<std::string, std::string>& files, Role role) {
  const std::string folder = fmt::format("scenarios/trials/{}/", enum_word(role));
  for (const auto& [path, content] : lesson_files()) {
    if (path.starts_with(folder)) files[std::string(path.substr(folder.size()))] = content;
  }
}

std::string topic_word(const std::string& topic) { return text_of({{topic, true}}); }

// A processor in a consumer's trial needs a topic to write to.
std::string own_program(const action::AddProgram& own, const action::AddProgram& written) {
  const std::string line = fmt::format("program {} {}", enum_word(own.role),
                                       join(transformed(own.topics, topic_word), " "));
  if (own.role != Role::processor) return line;
  return (written.output.empty() ? "topic " + topic_word(own.output) + "\n" : "") + line + " to " +
         topic_word(own.output);
}

// The reader says which words are topics and which are labels.
std::string own_line(const Line& line, const action::AddProgram& own, const std::string& stem) {
  const auto* send = line.as<action::Send>();
  const auto* topic = line.as<action::CreateTopic>();
  const bool is_for_each = send != nullptr ? send->producer != program_name
                                           : topic != nullptr && topic->name == "orders";
  Texts lines;
  for (std::size_t i = 0; i < (is_for_each ? own.topics.size() : 1); ++i) {
    const std::string own_stem = (i == 0 ? stem : fmt::format("{}t{}", stem, i + 1)) + "-";
    std::vector<Word> words = line.words;
    for (Word& word : words) {
      if (word.noun == Word::Noun::topic) {
        word = {word.text == "orders" ? own.topics[i] : own.output, true};
      }
      if (word.noun == Word::Noun::label) word.text = replace_all(word.text, "m", own_stem);
    }
    lines.push_back(text_of(words));
  }
  return join(lines, "\n");
}

std::string in_own_words(std::string_view text, const action::AddProgram& own, TrialTopics topics,
                         std::uint64_t number) {
  ScriptReader reader;
  std::string result = fmt::format("seed {}\n", number);
  for (const std::string& written : lines_in(text)) {
    std::optional<Line> line = reader.read(written);
    if (!line) {
      result += written;
    } else if (const auto* program = line->as<action::AddProgram>()) {
      result += own_program(own, *program);
    } else {
      const auto is_key = [](const Word& word) { return word.text.starts_with("key"); };
      if (!topics.have_keys) std::erase_if(line->words, is_key);
      result += own_line(*line, own, fmt::format("K{}", number));
      if (line->as<action::Launch>() != nullptr) {
        result += fmt::format(" num.partitions={}", topics.partitions);
      }
    }
    result += "\n";
  }
  return result;
}

}  // namespace

std::vector<ProgramTrial> trials_for(const action::AddProgram& program, TrialTopics topics,
                                     std::uint64_t seed) {
  std::map<std::string, std::string> files;
  if (program.role == Role::processor) add_trial_files(files, Role::consumer);
  add_trial_files(files, program.role);

  // A program may keep its work in a database that outlives the run.
  std::uint64_t number = Random(seed).next() % 900'000;
  std::vector<ProgramTrial> trials;
  for (const auto& [file, text] : files) {
    const std::size_t start = file.find('-') + 1;
    ProgramTrial& trial = trials.emplace_back();
    trial.name = file.substr(start, file.rfind('.') - start);
    trial.text = in_own_words(text, program, topics, 100'000 + number++);
    trial.script = parse_script(trial.text, trial.name);
  }
  return trials;
}

std::string why_not_applicable(const ProgramTrial& trial, const SeenSettings& seen,
                               bool has_effects) {
  const auto needs = [&](const char* word) { return trial.says("needs", word); };
  if (needs("transactions") && !seen.transactions) return "it uses no transactions";
  if (needs("commits") && !seen.transactions && !seen.commits_offsets) return "no commit was seen";
  if (needs("group") && !seen.joins_group) return "it joins no group";
  if (needs("service") && !seen.calls_service) return "it does not call {service}";
  if (needs("acks") && seen.acks == Acks::none) return "acks=0 gets no answer";
  if (needs("seen-work") && has_effects) return "work that --effects shows cannot be held up";
  return "";
}

}  // namespace minikafka
