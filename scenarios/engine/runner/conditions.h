// conditions.h: answers a script's questions, and tests its conditions.
//
// A question about the cluster goes to the observer, and one about records to a judge of the
// ledger. `wait until` asks again after each thing that happens, so nothing here may change a run.
//
// Invariant: a condition that nobody can answer is false, and so is its opposite.
#pragma once

#include "scenarios/engine/ledger/judge.h"
#include "scenarios/engine/script/script.h"

namespace minikafka {

// Empty if nobody has that role now.
[[nodiscard]] NodeName resolve(const NodeRef& node, Observer& observer);

class Evaluator {
 public:
  explicit Evaluator(Ledger& ledger) : observer_(ledger.observer), ledger_(ledger) {}

  // Cheap enough to call after every event.
  [[nodiscard]] bool holds(const Condition& condition) {
    return std::visit([&](const auto& statement) { return holds(statement); }, condition);
  }

  // In words: what holds instead of a false condition, and the answer to a question.
  [[nodiscard]] std::string describe(const Condition& condition);
  [[nodiscard]] std::string describe(const Question& question);
  // The answer alone: "lost", "2", or "A" and "A". Nothing if nobody can tell.
  using Answer = std::optional<Texts>;
  [[nodiscard]] Answer answer(const Question& question);

 private:
  [[nodiscard]] const RecordList* list(const Question& question);
  [[nodiscard]] bool is_too_long(const Question& question);
  [[nodiscard]] bool holds(const AnswerIs& statement);
  [[nodiscard]] bool holds(const RecordsAre& statement);
  [[nodiscard]] std::optional<bool> is_so(const RecordsAre& statement, RecordId id, Judge& judge);
  [[nodiscard]] bool is_so(const RecordsAre& statement, const std::string& label, Judge& judge);
  [[nodiscard]] bool is_not_so(const RecordsAre& statement, RecordId id, Judge& judge);
  [[nodiscard]] std::string blind_spot(const RecordsAre& statement);
  [[nodiscard]] std::string describe(const RecordsAre& statement);

  // Whether `test` passes for 0 to count - 1. It starts at the one that failed last time, which is
  // likely to fail again, so waiting for many records costs one pass over them in all.
  bool all_pass(std::size_t count, const auto& test) {
    for (std::size_t tried = 0; tried < count; ++tried, ++last_failed_) {
      if (!test(last_failed_ %= count)) return false;
    }
    return true;
  }

  Observer& observer_;
  Ledger& ledger_;
  Judge::Output output_;  // The last that list() returned.
  std::size_t last_failed_ = 0;
  RecordId last_against_;
};

}  // namespace minikafka
