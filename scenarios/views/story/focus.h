// focus.h: what a script is about, and so which steps of its runs can decide something.
//
// It is worked out from the script, and not from a run. So a story can be told while it happens,
// and all variants of a lesson are told alike.
#pragma once

#include <map>
#include <set>
#include <string>

#include "scenarios/engine/script/script.h"

namespace minikafka {

struct Step;

// By default, everything counts.
struct Focus {
  [[nodiscard]] bool is_minor(const Step& step) const;

  bool basics = false;          // The script says so.
  bool name_partitions = true;  // A story about one partition need not name it in each line.
  bool replicated = true;       // Some topic has more than one replica.
  bool on_replication = true;   // Copies, the ISR and the high watermark.
  bool on_batching = true;      // A record's time in its producer.
  bool on_retries = true;       // Sends, and their sequence numbers.
  bool on_membership = true;    // How a group shares out its partitions.
  bool on_effects = false;      // What an application does outside Kafka.
  bool on_numbers = true;       // Epochs and generations.
  bool has_readers = false;
  std::map<NodeName, Role> applications;
  std::set<std::string> outputs;         // The topics that they write.
  std::set<std::string> read_committed;  // The topics that some consumer reads so.
};

[[nodiscard]] Focus focus_of(const Script& script);

}  // namespace minikafka
