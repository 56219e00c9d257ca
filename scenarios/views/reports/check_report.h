// What `minikafka check` has found, as text and as JSON.
#pragma once

#include "scenarios/engine/check/trial_result.h"
#include "scenarios/views/reports/json.h"
#include "scenarios/views/reports/report_writer.h"

namespace minikafka {

struct CheckReport {
  struct Row {
    ProgramTrial trial;
    TrialResult result;
  };

  Role role = Role::producer;
  SeenSettings seen;  // As the trial without a fault has shown them.
  std::vector<Row> rows;
  std::optional<Guarantee> claim;

  [[nodiscard]] Guarantee guarantee() const;
  // Why the claim fails. Empty if it holds, or if there is none.
  [[nodiscard]] std::string objection() const;

  void print(ReportWriter& out) const;
  [[nodiscard]] JsonObject json() const;
};

}  // namespace minikafka
