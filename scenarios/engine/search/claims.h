// claims.h: the promises that a search tries to break.
//
// A claim is judged by the verdict, as a lesson is, so a counterexample can be put to Apache Kafka.
#pragma once

#include "scenarios/engine/ledger/judge.h"
#include "scenarios/engine/script/script.h"
#include "scenarios/engine/verdict/claims.h"

namespace minikafka::searching {

// Conditions of the scenario language, such as "lost B".
using ConditionTexts = std::vector<std::string>;

// What runs while the faults happen. Each claim needs a workload that could break it.
struct Workload {
  // Requests that faults are aimed at. With no sender, they are any broker's.
  struct Traffic {
    std::string api;
    NodeName sender;
  };

  // One kind of `send` line. A schedule repeats it with labels of its own.
  struct Sender {
    NodeName producer;
    std::string topic;
    bool transactional = false;
    std::string options;  // As a script writes them.
    bool placed = false;  // Whether those choose the partition.

    bool operator==(const Sender&) const = default;
  };
  // A processor, a job or a service, and the points at which a fault can strike it.
  struct Target {
    NodeName name;
    std::vector<std::string> points;
    bool is_job = false;
  };

  std::string name;
  std::vector<std::string> setup;  // Lines of a script.
  std::vector<std::string> claims;
  std::vector<Traffic> traffic;
  std::vector<Sender> senders{{"p", "orders"}};
  std::vector<Target> applications;  // Without the services.
  std::vector<Target> services;
  int brokers = 3;
  // In the built-in ones, either `app` copies `orders` to `out`, or `c` consumes it.
  bool built_in = true;

  // The same workload with more of Kafka's features, which some runs play in its place.
  std::vector<Workload> variants;
  std::vector<std::string> features;        // What a variant has, in words.
  std::vector<std::string> added_settings;  // They are not the user's, so shrinking may drop them.
};

// The requests that a processor makes, and those that brokers make for it.
[[nodiscard]] std::vector<Workload::Traffic> traffic_of_processor(const NodeName& name);
// Under transactions v2, only brokers add to a transaction.
void remove_unused_traffic(Workload& workload);
// A set-up line with the settings that it has now. Throws InputError if one would need quotes.
[[nodiscard]] std::string rewritten(const Line& line);
// "key=value". Throws likewise.
[[nodiscard]] std::string plain_setting(const std::string& key, const std::string& value);

// The workloads that test these claims, with the settings written into their set-up lines. With no
// claim named, all that can take the settings. Throws InputError.
[[nodiscard]] std::vector<Workload> workloads_for(const std::vector<std::string>& claims,
                                                  const std::vector<Override>& settings);

}  // namespace minikafka::searching
