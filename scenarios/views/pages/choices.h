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
  int line = 0;  // Of its `ask`.
  std::vector<Choice> choices;
  std::map<std::size_t, std::size_t> right;  // By run, if it came to the question: its answer.
};

// What the runs of a script have shown.
struct Outcomes {
  // Takes each run in turn, with its number.
  void add(std::size_t run, const Recording& recording);

  const Script& script;
  std::map<int, std::map<std::size_t, Prediction>> answers;  // By line, and then by run.
  std::string settings;  // Each KEY=VALUE that a set-up line has in any run.
  std::map<TopicPartition, BrokerIds> replicas;
  bool leave_server_down = false;
};

// For each `ask` that some run has come to.
[[nodiscard]] std::vector<MultipleChoice> questions_of(const Outcomes& outcomes);

}  // namespace minikafka::page
