#include "scenarios/views/check/trials.h"

#include "common/protocol/group_offsets.h"
#include "common/protocol/transactions.h"
#include "common/runtime/random.h"
#include "scenarios/engine/script/checker.h"
#include "scenarios/engine/script/embedded.h"

namespace minikafka {
namespace {

// By the name of the file, which begins with its place in the order.
void add_trial_files(std::map<std::string, std::string>& files, Role role) {
  const std::string folder = fmt::format("scenarios/trials/{}/", role_word(role));
  for (const auto& [path, content] : lesson_files()) {
    if (path.starts_with(folder)) files[std::string(path.substr(folder.size()))] = content;
  }
}

std::string in_own_words(std::string_view text, const action::AddProgram& program,
                         const std::string& stem) {
  const auto name = [](const std::string& topic) { return '"' + topic + '"'; };
  std::string result;
  while (!text.empty()) {
    std::vector<std::string> words = split(take_line(text), ' ');
    for (std::string& word : words) {
      if (words[0] == "title" || words[0] == "say" || words[0] == "#") break;
      if (word == "orders") {
        word = name(program.role == Role::producer ? program.output : program.input);
      } else if (word == "receipts") {
        word = name(program.output);
      } else if (word.size() > 1 && word[0] == 'm' && parse_integer(word.substr(1, 1))) {
        word = replace_all(word, "m", stem);
      }
    }
    result += join(words, " ") + "\n";
  }
  return result;
}

}  // namespace

std::vector<ProgramTrial> trials_for(const action::AddProgram& program, std::uint64_t seed) {
  std::map<std::string, std::string> files;
  if (program.role == Role::processor) add_trial_files(files, Role::consumer);
  for (auto& [file, text] : files) {
    text = replace_all(text, "program consumer orders",
                       "topic receipts\nprogram processor orders to receipts");
    text = replace_all(text, "output program", "output receipts");
  }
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
