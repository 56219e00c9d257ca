// The simulator: every node in one thread, on virtual time, a virtual network and virtual disks.
// Its only chance is the seed, which sets each frame's latency and each node's random numbers.
#include "common/simulated/memory_network.h"
#include "common/simulated/simulated_clock.h"
#include "common/simulated/simulated_disk.h"
#include "scenarios/engine/stages/hosted_stage.h"

namespace minikafka {
namespace {

// A base class only so that it is made before the stage, and outlives it.
struct SimulatedWorld {
  explicit SimulatedWorld(std::uint64_t seed) : chance(seed) {}

  Random chance;
  SimulatedClock time;
  MemoryNetwork wires{time, [this] { return chance.between(200us, 800us); }};
  MemoryNetwork behind_proxy{time, [] { return 0us; }};
  std::map<NodeName, SimulatedDisk> disks;
};

class SimulatedStage final : SimulatedWorld, public HostedStage {
 public:
  SimulatedStage(std::uint64_t seed, EventSink* sink)
      : SimulatedWorld(seed),
        HostedStage(time, wires, behind_proxy, {"localhost", 9092}, chance.next(), sink) {}

  [[nodiscard]] bool controls_power() const override { return true; }
  void lose_power(const NodeName& node) override { node_disk(node).lose_power(); }
  void sync(const NodeName& node) override { node_disk(node).sync_all(); }

  bool run_until(const std::function<bool()>& done, Duration limit) override {
    const Time deadline = time.now() + limit;
    while (!done()) {
      if (!time.step(deadline)) return done();
    }
    return true;
  }

 private:
  SimulatedDisk& node_disk(const NodeName& node) override {
    return disks.try_emplace(node, &time).first->second;
  }
};

}  // namespace

std::unique_ptr<Stage> make_simulated_stage(std::uint64_t seed, EventSink* sink) {
  return std::make_unique<SimulatedStage>(seed, sink);
}

}  // namespace minikafka
