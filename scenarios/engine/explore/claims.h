// claims.h: the promises that a search tries to break.
//
// A claim is judged by the verdict, as a lesson is, so a counterexample can be put to Apache Kafka.
#pragma once

#include "scenarios/engine/script/script.h"
#include "scenarios/engine/verdict/verdict.h"

namespace minikafka::searching {

// Conditions of the scenario language, such as "lost B".
using ConditionTexts = std::vector<std::string>;

struct Claim {
  std::string name;
  std::string question;  // The title of a counterexample.
  // How this record breaks the claim. Empty if it does not.
  ConditionTexts (*violation)(const RecordVerdict&);
};

[[nodiscard]] const std::vector<Claim>& all_claims();
// Throws InputError.
[[nodiscard]] const Claim& claim_named(const std::string& name);

// What runs while the faults happen. Each claim needs a workload that could break it.
struct Workload {
  // Requests that faults are aimed at. With no sender, they are any broker's.
  struct Traffic {
    std::string api;
    NodeName sender;
  };

  std::string name;
  // Lines of a script. In all of them, the producer `p` writes to the topic `orders`.
  std::vector<std::string> setup;
  std::vector<std::string> claims;
  std::vector<Traffic> traffic;
  bool transactional = false;  // Whether p is.
  bool has_processor = false;  // If so it is `app`, and writes to `out`. If not, `c` consumes.
};

// The workloads that test these claims, with the settings written into their set-up lines. With no
// claim named, all that can take the settings. Throws InputError.
[[nodiscard]] std::vector<Workload> workloads_for(const std::vector<std::string>& claims,
                                                  const std::vector<Override>& settings);

}  // namespace minikafka::searching
