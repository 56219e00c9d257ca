// A stage whose nodes are objects in this process: the simulator, and the in-process cluster.
// A crash destroys the object, and only its disk remains. A pause freezes its Host.
#pragma once

#include "broker/base/node.h"
#include "scenarios/engine/stages/stage.h"

namespace minikafka {

class HostedStage : public Stage {
 public:
  [[nodiscard]] NodeState state(const NodeName& node) const override;
  void start(const NodeName& node) override;
  void signal(const NodeName& node, Signal signal) override;
  [[nodiscard]] std::optional<BrokerBelief> ask(BrokerId broker,
                                                const TopicPartition& partition) override;

 protected:
  using Stage::Stage;

  // Called before a node starts. Throws std::runtime_error if its folder cannot be had.
  virtual void lock_folder(const NodeName& /*node*/) {}

 private:
  struct HostedNode {
    std::unique_ptr<Host> host;
    std::unique_ptr<Node> node;  // Null while it is down.
  };

  std::map<NodeName, HostedNode> nodes_;
};

}  // namespace minikafka
