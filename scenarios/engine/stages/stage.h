// A stage is where a scenario runs: the simulator, this process, child processes, or Apache Kafka.
// It starts and kills nodes, lets time pass and observes. The runner knows nothing else of it.
#pragma once

#include "broker/controller/cluster_metadata.h"
#include "common/runtime/disk.h"
#include "common/runtime/runtime.h"
#include "scenarios/engine/faults/faults.h"
#include "scenarios/engine/stages/host.h"

namespace minikafka {

// What a broker that serves believes about a partition.
struct BrokerBelief {
  BrokerId leader;
  LeaderEpoch leader_epoch;
  BrokerIds isr;
  Offset high_watermark;  // These two are none unless it believes that it leads.
  Offset last_stable_offset;
};

class Stage {
 public:
  virtual ~Stage() = default;

  // Starts the controller and brokers 1 to `brokers`, without waiting for them. Called once.
  // If the controller cannot start, no broker is started.
  virtual void launch(int brokers, const KeyValues& settings) = 0;
  [[nodiscard]] virtual std::vector<Address> bootstrap_servers() const = 0;

  // These take the controller or a broker. Of them, only stop() takes time: it begins a controlled
  // shutdown, which is over when the node's state is `down`.
  enum class State : std::uint8_t { down, running, paused };
  [[nodiscard]] virtual State state(const NodeName& node) const = 0;
  // Why a node is down that nobody crashed or stopped. Otherwise empty.
  [[nodiscard]] virtual std::string failure(const NodeName& node) const = 0;
  virtual void start(const NodeName& node) = 0;
  virtual void stop(const NodeName& node) = 0;
  virtual void crash(const NodeName& node) = 0;
  virtual void pause(const NodeName& node) = 0;
  virtual void resume(const NodeName& node) = 0;

  // Only the simulator can do these. A node that loses power must be down already.
  [[nodiscard]] virtual bool controls_power() const { return false; }
  virtual void lose_power(const NodeName& /*node*/) {}
  virtual void sync(const NodeName& /*node*/) {}

  [[nodiscard]] virtual Faults& faults() = 0;

  // A place for one of the script's clients to live. Destroy the client before its host, and the
  // host before the stage.
  [[nodiscard]] virtual std::unique_ptr<Host> make_host(const NodeName& client) = 0;

  // For a client that serves others: the address at which they reach it through the faults, and
  // where it really listens, while it does.
  [[nodiscard]] virtual Address expose(const NodeName& service) = 0;
  virtual void route(const NodeName& service, std::optional<Address> listener) = 0;

  [[nodiscard]] virtual Clock& clock() = 0;
  // Lets time pass until `done` says so, and returns false if `limit` passed first. In the
  // simulator `done` is asked after each task that did something; elsewhere, every few
  // milliseconds. It may observe. Do not call this from a callback.
  virtual bool run_until(const std::function<bool()>& done, Duration limit) = 0;

  // Observing bypasses faults, and changes nothing. Do not observe from a callback.
  //
  // The controller's latest decisions, read from its log: it may be dead.
  [[nodiscard]] virtual const ClusterMetadata& decisions() = 0;
  // Nothing if the broker is down, paused, not yet serving, or has not heard of the partition.
  [[nodiscard]] virtual std::optional<BrokerBelief> ask(BrokerId broker,
                                                        const TopicPartition& partition) = 0;
  // A broker's folder, with Kafka's layout: orders-0/00000000000000000000.log.
  [[nodiscard]] virtual const Disk& disk(BrokerId broker) = 0;
};

// `sink` may be null. Given the same seed and the same calls, the simulator does the same.
[[nodiscard]] std::unique_ptr<Stage> make_simulated_stage(std::uint64_t seed, EventSink* sink);

[[nodiscard]] inline std::string state_word(Stage::State state) {
  return state == Stage::State::down     ? "down"
         : state == Stage::State::paused ? "paused"
                                         : "running";
}

}  // namespace minikafka
