#include "scenarios/engine/check/trials.h"

#include "common/protocol/group_offsets.h"
#include "common/protocol/transactions.h"
#include "scenarios/engine/script/embedded.h"
#include "scenarios/engine/words/script_reader.h"

namespace minikafka {
namespace {

// By the name of the file, which begins with its place in the order.
void add_trial_files(std::map<std::string, std::string>& files, Role role) {
  const std::string folder = fmt::format("scenarios/trials/{}/", role_word(role));
  for (const auto& [path, content] : lesson_files()) {
    if (path.starts_with(folder)) files[std::string(path.substr(folder.size()))] = content;
  }
}

std::string topic_word(const std::string& topic) { return text_of({{topic, true}}); }

// A processor in a consumer's trial needs a topic to write to.
std::string own_program(const action::AddProgram& own, const action::AddProgram& written) {
  const std::string line = fmt::format("program {} ", role_word(own.role));
  if (own.role != Role::processor) return line + topic_word(own.input + own.output);
  return (written.output.empty() ? "topic " + topic_word(own.output) + "\n" : "") + line +
         topic_word(own.input) + " to " + topic_word(own.output);
}

// The reader says which words are topics and which are labels.
std::string in_own_words(std::string_view text, const action::AddProgram& own,
                         const std::string& stem) {
  const std::map<std::string, std::string> topics{
      {"orders", own.role == Role::producer ? own.output : own.input},
      {"receipts", own.output},
      {program_name, own.role == Role::processor ? own.output : program_name}};
  ScriptReader reader;
  std::string result;
  while (!text.empty()) {
    const std::string written(take_line(text));
    std::optional<Line> line = reader.read(written);
    if (!line || line->as<action::AddProgram>() != nullptr) {
      result += (line ? own_program(own, *line->as<action::AddProgram>()) : written) + "\n";
      continue;
    }
    for (Word& word : line->words) {
      if (word.noun == Word::Noun::topic) word = {topics.at(word.text), true};
      if (word.noun == Word::Noun::label) word.text = replace_all(word.text, "m", stem);
    }
    result += text_of(line->words) + "\n";
  }
  return result;
}

}  // namespace

std::vector<ProgramTrial> trials_for(const action::AddProgram& program, std::uint64_t seed) {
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
    trial.text = in_own_words(text, program, fmt::format("K{}-", 100'000 + number++));
    trial.script = parse_script(trial.text, trial.name);
  }
  return trials;
}

std::string why_not_applicable(const Script& trial, const SeenSettings& seen) {
  for (const Line& line : trial.lines) {
    const auto* arm = line.as<action::Arm>();
    const auto needs = [&](const Api& api) {
      return arm != nullptr && arm->fault.api_key == api.key;
    };
    if (needs(EndTxnRequest::api) && !seen.transactions) return "it uses no transactions";
    if (needs(ProduceRequest::api) && arm->fault.direction == Direction::response &&
        seen.acks == Acks::none) {
      return "acks=0 gets no answer";
    }
    const auto* at_point = line.as<action::FaultAtPoint>();
    const bool needs_commit = at_point != nullptr && at_point->point != Point::read;
    if ((needs_commit && !seen.transactions) || needs(OffsetCommitRequest::api)) {
      if (seen.commits_offsets) continue;
      return seen.transactions ? "it commits only in transactions" : "no commit was seen";
    }
  }
  return "";
}

}  // namespace minikafka
