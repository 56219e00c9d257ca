// claims.h: the promises that a search tries to break.
//
// A claim is judged by the verdict, as a lesson is, so a counterexample can be put to Apache Kafka.
#pragma once

#include "scenarios/engine/verdict/verdict.h"

namespace minikafka::searching {

// Conditions of the scenario language, such as "lost B".
using ConditionTexts = std::vector<std::string>;

struct Claim {
  std::string name;
  std::string question;  // The title of a counterexample.
  // How this record breaks the claim. Empty if it does not.
  ConditionTexts (*breach)(const RecordVerdict&);
};

[[nodiscard]] const std::vector<Claim>& all_claims();
// Throws InputError.
[[nodiscard]] const Claim& claim_named(const std::string& name);

}  // namespace minikafka::searching
