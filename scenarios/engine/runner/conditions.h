// Answers a script's questions and tests its conditions. One that nobody can answer is false.
#pragma once

#include "scenarios/engine/script/script.h"
#include "scenarios/engine/verdict/verdict.h"

namespace minikafka {

// Empty if nobody has that role now.
[[nodiscard]] NodeName resolve(const NodeRef& node, Observer& observer);

class Examiner {
 public:
  Examiner(Observer& observer, const Ledger& ledger) : observer_(observer), ledger_(ledger) {}

  // Cheap enough to call after every event.
  [[nodiscard]] bool holds(const Condition& condition);

  // In words: what holds instead of a false condition, and the answer to a question.
  [[nodiscard]] std::string describe(const Condition& condition);
  [[nodiscard]] std::string describe(const Question& question);
  // The answer alone: "lost", "2", "A A" or "none".
  [[nodiscard]] std::string value(const Question& question);

 private:
  // Nothing if nobody can tell.
  using Answer = std::optional<std::vector<std::string>>;

  [[nodiscard]] Answer answer(const Question& question);
  [[nodiscard]] const RecordList* list(const Question& question);
  [[nodiscard]] const SendOutcome* last_send(const std::string& label) const;
  [[nodiscard]] bool holds(const Comparison& claim);
  [[nodiscard]] bool holds(const RecordsAre& claim);
  [[nodiscard]] bool concerns(const RecordsAre& claim, const SentRecord& record) const;
  [[nodiscard]] std::optional<bool> is_so(const RecordsAre& claim, std::size_t place, Judge& judge);
  [[nodiscard]] bool is_so(const RecordsAre& claim, const std::string& label, Judge& judge);
  [[nodiscard]] bool is_not_so(const RecordsAre& claim, std::size_t place, Judge& judge);
  [[nodiscard]] std::string describe(const RecordsAre& claim);

  // Whether `test` passes for 0 to count - 1. It starts at the one that failed last time, which is
  // likely to fail again, so waiting for many records costs one pass over them in all.
  bool all_pass(std::size_t count, const auto& test) {
    for (std::size_t tried = 0; tried < count; ++tried, ++witness_) {
      if (!test(witness_ %= count)) return false;
    }
    return true;
  }

  Observer& observer_;
  const Ledger& ledger_;
  RecordList output_;  // The last that list() returned.
  std::size_t witness_ = 0;
};

}  // namespace minikafka
