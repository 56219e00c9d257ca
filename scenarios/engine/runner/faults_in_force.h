// The faults that are in force now, each with the line that ends it on a live cluster.
#pragma once

#include "scenarios/engine/faults/faults.h"

namespace minikafka {

struct FaultInForce {
  std::string text;
  std::string ended_by;
};

[[nodiscard]] inline std::vector<FaultInForce> faults_in_force(const Faults& faults) {
  std::vector<FaultInForce> all;
  for (const LinkFault& link : faults.links()) {
    all.push_back({link.text(), "cancel " + link.text()});
  }
  for (const NodeName& node : faults.full_disks) all.push_back({"fill " + node, "heal"});
  for (const MessageFault& fault : faults.armed()) {
    all.push_back({fault.text + " (waiting for " + count_of(fault.count, "frame") + ")",
                   "cancel " + fault.text});
  }
  for (const Api& api : all_apis()) {
    if (!faults.holds_frame(api.key)) continue;
    all.push_back(
        {fmt::format("a frame is being held: {}", api.name), fmt::format("release {}", api.name)});
  }
  return all;
}

}  // namespace minikafka
