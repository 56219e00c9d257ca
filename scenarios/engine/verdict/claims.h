// claims.h: the promises that `explore` and `check` try to break.
//
// The table in anomalies.cpp says which anomalies break each claim. So a claim is judged by the
// verdict, as a lesson is, and a counterexample can be put to Apache Kafka.
#pragma once

#include "scenarios/engine/verdict/verdict.h"

namespace minikafka {

struct Claim {
  std::string name;
  std::string question;                // The title of a counterexample.
  std::vector<Anomaly::Where> places;  // An anomaly breaks it only in one of these.

  [[nodiscard]] bool is_broken_by(const Anomaly& anomaly) const;
  [[nodiscard]] bool is_broken_for(const RecordVerdict& record) const;
};

[[nodiscard]] const std::vector<Claim>& all_claims();
// Throws InputError.
[[nodiscard]] const Claim& claim_named(std::string_view name);

}  // namespace minikafka
