// stage.h: where a scenario runs. The runner knows nothing else of it.
//
//   Stage                   the nodes' addresses, the proxy and the faults
//     HostedStage           nodes are objects in this process: the simulator, and `cluster`
//     ChildStage (native)   nodes are processes: ours, or Apache Kafka's
//
// A stage starts and kills nodes, lets time pass, and observes.
#pragma once

#include "broker/base/cluster_metadata.h"
#include "scenarios/engine/faults/proxy.h"
#include "scenarios/engine/stages/host.h"

namespace minikafka {

// The folder of a node's data, within a cluster's: "controller", "broker-1".
[[nodiscard]] inline std::string node_folder(const NodeName& node) {
  return node == controller_name ? node : "broker-" + node;
}

// What a broker that serves believes about a partition.
struct BrokerBelief {
  BrokerId leader;
  LeaderEpoch leader_epoch;
  BrokerIds isr;
  Offset high_watermark;  // These two are none unless it believes that it leads.
  Offset last_stable_offset;
};

// What can be done to a process, real or simulated.
enum class Signal : std::uint8_t { pause, resume, terminate, kill };

class Stage {
 public:
  virtual ~Stage() = default;

  // Starts the controller and brokers 1 to `brokers`, without waiting for them. Called once.
  // If the controller cannot start, no broker is started.
  void launch(int brokers, const KeyValues& settings);
  [[nodiscard]] bool is_launched() const { return !advertised_.empty(); }
  [[nodiscard]] std::vector<Address> bootstrap_servers() const {
    return transformed(brokers(), [this](BrokerId id) { return advertised(node_name(id)); });
  }
  [[nodiscard]] BrokerIds brokers() const;
  // The controller, and then the brokers.
  [[nodiscard]] std::vector<NodeName> servers() const;
  [[nodiscard]] int broker_count() const { return static_cast<int>(advertised_.size()) - 1; }

  // These take the controller or a broker. Of them, only stop() takes time: it begins a controlled
  // shutdown, which is over when the node's state is `down`.
  [[nodiscard]] virtual NodeState state(const NodeName& node) const = 0;
  // Why a node is down that nobody crashed or stopped. Otherwise empty.
  [[nodiscard]] virtual std::string failure(const NodeName& node) const {
    return value_in(failures_, node);
  }
  virtual void start(const NodeName& node) = 0;
  void stop(const NodeName& node) { signal(node, Signal::terminate); }
  void crash(const NodeName& node) { signal(node, Signal::kill); }
  void pause(const NodeName& node) { signal(node, Signal::pause); }
  void resume(const NodeName& node) { signal(node, Signal::resume); }

  // Empties the disk of a node that is down.
  void wipe(const NodeName& node);
  // While a node's disk is full, no file on it can grow.
  virtual void set_full(const NodeName& node, bool full);

  // Only the simulator can do these. A node that loses power must be down already.
  [[nodiscard]] virtual bool controls_power() const { return false; }
  virtual void lose_power(const NodeName& /*node*/) {}
  virtual void sync(const NodeName& /*node*/) {}

  [[nodiscard]] Faults& faults() { return faults_; }

  // A place for one of the script's clients to live. Destroy the client before its host, and the
  // host before the stage.
  [[nodiscard]] std::unique_ptr<Host> make_host(const NodeName& client);

  // For a client that serves others: the address at which they reach it through the faults. The
  // proxy must be told where it really listens.
  [[nodiscard]] Address expose(const NodeName& service);
  [[nodiscard]] Proxy& proxy() { return proxy_; }

  [[nodiscard]] Clock& clock() { return clock_; }
  // Lets time pass until `done` says so, and returns false if `limit` passed first. In the
  // simulator `done` is asked after each task that did something; elsewhere, every few
  // milliseconds. It may observe. Do not call this from a callback.
  virtual bool run_until(const std::function<bool()>& done, Duration limit) = 0;

  // Observing bypasses faults, and changes nothing. Do not observe from a callback.
  //
  // The controller's latest decisions, read from its log: it may be dead.
  [[nodiscard]] virtual const ClusterMetadata& decisions();
  // Nothing if the broker is down, paused, not yet serving, or has not heard of the partition.
  [[nodiscard]] virtual std::optional<BrokerBelief> ask(BrokerId broker,
                                                        const TopicPartition& partition) = 0;
  // A broker's folder, with Kafka's layout: orders-0/00000000000000000000.log.
  [[nodiscard]] const Disk& disk(BrokerId broker) { return node_disk(node_name(broker)); }
  [[nodiscard]] const Disk& disk(const NodeName& node) { return node_disk(node); }
  // Like Disk::revision, for the disks of all nodes.
  [[nodiscard]] virtual std::optional<std::uint64_t> revision() const { return std::nullopt; }

 protected:
  // Broker N is reached at the port of `first_broker` plus N - 1; with port 0, at any free one.
  // The nodes really listen on `inner`.
  Stage(Clock& clock, Network& outer, Network& inner, Address first_broker, std::uint64_t seed,
        EventSink* sink)
      : clock_(clock),
        outer_(outer),
        inner_(inner),
        first_broker_(std::move(first_broker)),
        random_(seed),
        sink_(sink) {}

  // It does nothing to a node that is down.
  virtual void signal(const NodeName& node, Signal signal) = 0;
  [[nodiscard]] virtual Disk& node_disk(const NodeName& node) = 0;

  // The script's settings, and those that tell a node who and where it is.
  [[nodiscard]] KeyValues node_settings(const NodeName& node, const Address& listener) const;
  [[nodiscard]] const Address& advertised(const NodeName& node) const {
    return advertised_.at(node);
  }
  // The whole batches that the controller has added to its log since the last call.
  [[nodiscard]] Bytes new_controller_batches();
  // Has the script's clients report every record, even to a sink that does not want that of
  // the brokers. A live cluster cannot narrate all its traffic, but must show what `send` did.
  void trace_clients() { client_sink_.next = sink_; }

  std::map<NodeName, std::string> failures_;  // Since each node was last started.

 private:
  struct RoutineSink final : EventSink {
    void record(Event event) override { next->record(std::move(event)); }
    [[nodiscard]] bool wants_routine() const override { return true; }

    EventSink* next = nullptr;
  };

  Clock& clock_;
  Network& outer_;
  Network& inner_;
  Address first_broker_;
  Random random_;
  EventSink* sink_;
  RoutineSink client_sink_;
  Events events_{"network", sink_};
  Faults faults_;
  Proxy proxy_{{clock_, outer_, random_, events_}, inner_, faults_};
  KeyValues settings_;
  std::map<NodeName, Address> advertised_;
  std::map<NodeName, Address> services_;
  ClusterMetadata decisions_;
  SeenRevision seen_;
  std::int64_t controller_log_position_ = 0;
};

// `sink` may be null. Given the same seed and the same calls, the simulator does the same.
[[nodiscard]] std::unique_ptr<Stage> make_simulated_stage(std::uint64_t seed, EventSink* sink);

}  // namespace minikafka
