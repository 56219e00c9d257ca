// Every node in this process and on its one thread, with real sockets and files. The proxy owns the
// sockets and hands frames to the nodes through memory, so faults cost no extra hop.
#include "common/asio/real_disk.h"
#include "common/simulated/memory_network.h"
#include "scenarios/engine/stages/hosted_stage.h"
#include "scenarios/engine/stages/real_stages.h"

namespace minikafka {
namespace {

// A base class only so that it is made before the stage, and outlives it.
struct Machine {
  explicit Machine(const RealStageOptions& options) : loop(options.loop), folder(options.folder) {}

  EventLoop& loop;
  std::string folder;
  MemoryNetwork behind_proxy{loop, [] { return 0us; }};
  std::map<NodeName, FolderLock> locks;
  std::map<NodeName, RealDisk> disks;
};

class InProcessStage final : Machine, public HostedStage {
 public:
  explicit InProcessStage(const RealStageOptions& options)
      : Machine(options),
        HostedStage(loop, loop, behind_proxy, options.first_broker, seed_from_system(),
                    options.sink) {
    trace_clients();
  }

  bool run_until(const std::function<bool()>& done, Duration limit) override {
    return poll_until(loop, done, limit, 1ms);
  }

 private:
  [[nodiscard]] std::string path(const NodeName& node) const {
    return folder + "/" + node_folder(node);
  }
  void lock_folder(const NodeName& node) override { locks.try_emplace(node, path(node)); }
  Disk& node_disk(const NodeName& node) override {
    return disks.try_emplace(node, path(node)).first->second;
  }
};

}  // namespace

std::unique_ptr<Stage> make_in_process_stage(const RealStageOptions& options) {
  return std::make_unique<InProcessStage>(options);
}

}  // namespace minikafka
