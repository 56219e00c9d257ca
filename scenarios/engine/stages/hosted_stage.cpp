#include "scenarios/engine/stages/hosted_stage.h"

#include "broker/broker.h"
#include "common/simulated/memory_network.h"
#include "common/simulated/simulated_clock.h"
#include "common/simulated/simulated_disk.h"

namespace minikafka {

NodeState HostedStage::state(const NodeName& node) const {
  const auto found = nodes_.find(node);
  if (found == nodes_.end() || !found->second.node) return NodeState::down;
  return found->second.host->paused() ? NodeState::paused : NodeState::running;
}

// A node that throws, now or from a later callback, is destroyed. To the others that is a crash.
void HostedStage::start(const NodeName& node) {
  HostedNode& hosted = nodes_[node];
  if (hosted.node) return;
  failures_.erase(node);
  hosted.host = make_host(node);
  hosted.host->on_failure = [this, node, &hosted](const std::runtime_error& failure) {
    failures_[node] = failure.what();
    hosted.host->runtime().events.emit(NodeFailed{failure.what()});
    hosted.node.reset();
  };
  const Address listener{node_folder(node), 9092};
  const Settings settings(Scope::broker, node_settings(node, listener));
  const auto make = node == controller_name ? make_controller : make_broker;
  try {
    lock_folder(node);
    hosted.node = make(hosted.host->runtime(), node_disk(node), settings);
    proxy().route(node, listener);
  } catch (const std::runtime_error& failure) {
    hosted.host->on_failure(failure);
  }
}

void HostedStage::signal(const NodeName& node, Signal signal) {
  if (state(node) == NodeState::down) return;
  HostedNode& hosted = nodes_.at(node);
  if (signal == Signal::kill) return hosted.node.reset();
  if (signal == Signal::pause) return hosted.host->pause();
  if (signal == Signal::resume) return hosted.host->resume();
  // The request to shut down waits while the node is paused.
  hosted.host->post([&hosted] {
    if (!hosted.node) return;
    hosted.node->shut_down([&hosted] {
      hosted.node->close();
      hosted.node.reset();
    });
  });
}

std::optional<BrokerBelief> HostedStage::ask(BrokerId id, const TopicPartition& partition) {
  if (state(node_name(id)) != NodeState::running) return std::nullopt;
  auto& broker = static_cast<Broker&>(*nodes_.at(node_name(id)).node);
  const PartitionState* known = broker.parts().metadata.partition(partition);
  if (!broker.serving() || known == nullptr) return std::nullopt;
  BrokerBelief belief{known->leader, known->leader_epoch, known->isr};
  if (const Result<Replica*> leader = broker.parts().replicas.find_leader(partition)) {
    belief.high_watermark = (*leader)->high_watermark();
    belief.last_stable_offset = (*leader)->last_stable_offset();
  }
  return belief;
}

namespace {

// A base class only so that it is made before the stage, and outlives it.
struct SimulatedWorld {
  Random randomness;
  SimulatedClock time;
  MemoryNetwork network{time, [this] { return randomness.between(200us, 800us); }};
  MemoryNetwork behind_proxy{time, [] { return 0us; }};
  std::map<NodeName, SimulatedDisk> disks;
};

// The simulator: every node in one thread, on virtual time, a virtual network and virtual disks.
// All that is random comes from the seed: each frame's latency, and each node's random numbers.
class SimulatedStage final : SimulatedWorld, public HostedStage {
 public:
  SimulatedStage(std::uint64_t seed, EventSink* sink)
      : SimulatedWorld{Random(seed)},
        HostedStage(time, network, behind_proxy, {"localhost", 9092}, randomness.next(), sink) {}

  [[nodiscard]] bool controls_power() const override { return true; }
  void lose_power(const NodeName& node) override { node_disk(node).lose_power(); }
  void sync(const NodeName& node) override { node_disk(node).sync_all(); }

  [[nodiscard]] std::optional<std::uint64_t> revision() const override {
    std::uint64_t sum = 0;
    for (const SimulatedDisk* disk : in_use_) sum += *disk->revision();
    return sum;
  }

  bool run_until(const std::function<bool()>& done, Duration limit) override {
    const Time deadline = time.now() + limit;
    while (!done()) {
      if (!time.step(deadline)) return done();
    }
    return true;
  }

 private:
  SimulatedDisk& node_disk(const NodeName& node) override {
    const auto [disk, is_new] = disks.try_emplace(node, &time);
    if (is_new) in_use_.push_back(&disk->second);
    return disk->second;
  }

  std::vector<const SimulatedDisk*> in_use_;
};

}  // namespace

std::unique_ptr<Stage> make_simulated_stage(std::uint64_t seed, EventSink* sink) {
  return std::make_unique<SimulatedStage>(seed, sink);
}

}  // namespace minikafka
