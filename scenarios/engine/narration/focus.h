// What a script is about, as far as that changes how its story is told.
#pragma once

#include "scenarios/engine/script/script.h"

namespace minikafka {

struct Focus {
  bool name_partitions = true;  // A story about one partition need not name it in each line.
  // False for one about transactions or groups, unless it also parts brokers from each other.
  bool on_replication = true;
  std::map<NodeName, Role> applications;
  std::set<std::string> read_committed;  // The topics that some consumer reads so.
};

[[nodiscard]] Focus focus_of(const Script& script);

}  // namespace minikafka
