// The stages with real sockets, files and time.
#pragma once

#include "common/native/child_process.h"
#include "common/native/event_loop.h"
#include "common/native/real_disk.h"
#include "common/rpc/channel.h"
#include "scenarios/engine/runner/program.h"

namespace minikafka {

struct RealStageOptions {
  EventLoop& loop;
  std::string folder;  // Gets a folder for each node.
  EventSink* sink = nullptr;
  Address first_broker{"127.0.0.1", 0};  // The others take the next ports. With 0, any free ones.
  Duration look_interval = 1ms;  // For nodes in this process: how often a waiting line looks.
};

[[nodiscard]] std::unique_ptr<Stage> make_in_process_stage(const RealStageOptions& options);
[[nodiscard]] std::unique_ptr<Stage> make_processes_stage(const RealStageOptions& options);
// `kafka_home` has Kafka's jars in libs/. Throws InputError if they are missing, or Java is.
[[nodiscard]] std::unique_ptr<Stage> make_kafka_stage(const RealStageOptions& options,
                                                      const std::string& kafka_home);

// After Signal::kill, it waits for the end of the process.
void send_signal(ChildProcess& process, Signal signal);

// What every real stage has. A base class, so that it is made before the stage and outlives it.
struct Machine {
  // Stage::run_until in real time: looks at `done` once in each interval.
  bool poll_until(const std::function<bool()>& done, Duration limit, Duration interval) const;
  [[nodiscard]] std::string path(const NodeName& node) const {
    return where.folder + "/" + node_folder(node);
  }
  RealDisk& disk_of(const NodeName& node) {
    return disks.try_emplace(node, path(node)).first->second;
  }

  RealStageOptions where;
  EventLoop& loop = where.loop;
  std::map<NodeName, RealDisk> disks;
};

// A stage whose nodes are child processes: ours, or Apache Kafka's. Node faults are signals, and a
// broker is observed by asking it, at the port behind the proxy.
class ChildStage : protected Machine, public Stage {
 public:
  [[nodiscard]] NodeState state(const NodeName& node) const override;
  [[nodiscard]] std::string failure(const NodeName& node) const override;
  void start(const NodeName& node) override;
  void signal(const NodeName& node, Signal signal) override;
  void set_full(const NodeName& node, bool full) override;
  [[nodiscard]] std::optional<BrokerBelief> ask(BrokerId broker,
                                                const TopicPartition& partition) override;

 protected:
  explicit ChildStage(const RealStageOptions& options);

  // How to start the node with these settings, which include its log.dirs.
  [[nodiscard]] virtual ChildProcess::Options command_for(const NodeName& node,
                                                          KeyValues settings) = 0;

  [[nodiscard]] Disk& node_disk(const NodeName& node) override { return disk_of(node); }
  // Only our own controller speaks the request that this sends.
  [[nodiscard]] bool controller_answers();

 private:
  struct Child {
    std::unique_ptr<ChildProcess> process;
    std::unique_ptr<Channel> observer;
    bool paused = false;
    bool told_to_end = false;
  };

  Random random_{seed_from_system()};
  Events no_events_;
  std::map<NodeName, ReservedPort> ports_;
  std::map<NodeName, Child> children_;
};

// Reads the decisions of Apache Kafka's controller from its log, into our own picture of a cluster.
// The log can be read while the controller is dead, and does not depend on what any broker
// believes.
//
// In Kafka: the schemas in metadata/src/main/resources/common/metadata.
void replay_kafka_metadata(BytesView batches, ClusterMetadata& cluster);

}  // namespace minikafka
