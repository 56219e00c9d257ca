// claims.h: the promises that `explore` and `check` try to break.
//
// Each claim names the anomalies that break it. So a claim is judged by the verdict, as a lesson
// is, and a counterexample can be put to Apache Kafka.
#pragma once

#include "scenarios/engine/verdict/verdict.h"

namespace minikafka {

struct Claim {
  std::string name;
  std::string question;                // The title of a counterexample.
  std::vector<Anomaly::Kind> kinds;    // These break it,
  std::vector<Anomaly::Where> places;  // but only in one of these places.

  [[nodiscard]] bool is_broken_by(const Anomaly& anomaly) const;
  [[nodiscard]] bool is_broken_for(const RecordVerdict& record) const;
};

[[nodiscard]] const std::vector<Claim>& all_claims();
// Throws InputError.
[[nodiscard]] const Claim& claim_named(std::string_view name);

}  // namespace minikafka
