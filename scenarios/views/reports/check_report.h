// What `minikafka check` has found, as text, as JSON and as JUnit's XML.
#pragma once

#include "scenarios/engine/check/trial_result.h"
#include "scenarios/views/reports/json.h"
#include "scenarios/views/reports/report_writer.h"

namespace minikafka {

struct CheckReport {
  struct Row {
    ProgramTrial trial;
    TrialResult result;
    int runs = 0;

    // Of several runs the worst is kept, with every kind of breach that any has had.
    void add(ProgramTrial played, TrialResult found);
  };

  Role role = Role::producer;
  SeenSettings seen;  // As the trial without a fault has shown them.
  std::vector<Row> rows;
  std::optional<Guarantee> claim;
  std::uint64_t seed = 0;
  bool is_partial = false;  // Only one trial was asked for.

  // The strongest that no trial has refuted.
  [[nodiscard]] Guarantee unrefuted() const;
  // That one's word, or "inconclusive" if a trial that might have refuted it has not told.
  [[nodiscard]] std::string_view guarantee() const;
  // Why the claim fails. Empty if it holds, or if there is none.
  [[nodiscard]] std::string objection() const;

  void print(ReportWriter& out) const;
  [[nodiscard]] JsonObject json() const;
  [[nodiscard]] std::string junit() const;
};

}  // namespace minikafka
