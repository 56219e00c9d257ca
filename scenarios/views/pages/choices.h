// choices.h: what a class can vote for when a script asks a question.
//
// The choices are the right answer of every run, and wrong ones that a student might believe. They
// are the same in every run and in a fixed order, so they do not show which is right.
#pragma once

#include "scenarios/views/story/recording.h"

namespace minikafka::page {

// Either words, or records.
struct Choice {
  std::string text;
  Labels labels;
  std::string meaning;  // Only for a fate.

  bool operator==(const Choice& other) const {
    return text == other.text && labels == other.labels;
  }
};

struct MultipleChoice {
  std::vector<Choice> choices;
  std::map<std::size_t, std::size_t> right;  // By run, if it came to the question: its answer.
};

class ChoiceMaker {
 public:
  explicit ChoiceMaker(const Script& script) : script_(script) {}

  // Takes each run of the script.
  void add(const Recording& recording);

  // For the `ask` on this line, which some run must have come to.
  [[nodiscard]] MultipleChoice at(int line) const;

 private:
  [[nodiscard]] std::vector<Choice> fates() const;
  [[nodiscard]] std::vector<Choice> errors(const Question& question) const;
  [[nodiscard]] std::vector<Choice> brokers(const Question& question) const;
  [[nodiscard]] std::vector<Choice> shares(const std::string& topic) const;
  [[nodiscard]] Labels records_for(const Question& question,
                                   const std::vector<Choice>& answers) const;
  [[nodiscard]] bool sets(std::string_view words) const;

  const Script& script_;
  std::vector<std::vector<Prediction>> runs_;
  std::set<std::string> settings_;  // Each KEY=VALUE that a set-up line has in any run.
  std::map<TopicPartition, BrokerIds> replicas_;
  bool leaves_server_down_ = false;
};

}  // namespace minikafka::page
