// broker_control.h: which brokers are alive?
//
// The controller cannot know. It only knows whose heartbeats have stopped, and a dead broker, a
// paused one and one behind a broken link look the same. After broker.session.timeout.ms of silence
// it *fences* the broker: takes it out of every ISR and gives its partitions other leaders.
//
//   registered, fenced --caught up--> active --asks to leave--> shutting down --> fenced
//                     ^------------------'  session expired
//
// In Kafka: ClusterControlManager, BrokerHeartbeatManager.
// Lessons:  leader-crash, zombie-leader, rolling-restart.
#pragma once

#include "broker/controller/controller_events.h"
#include "broker/controller/partition_control.h"
#include "common/base/result.h"

namespace minikafka {

class BrokerControl {
 public:
  BrokerControl(Runtime runtime, const NodeConfig& config, const ClusterMetadata& cluster,
                PartitionControl& partitions);

  [[nodiscard]] RegisterBrokerRequest::Response register_broker(
      const RegisterBrokerRequest& request);
  [[nodiscard]] BrokerHeartbeatRequest::Response heartbeat(const BrokerHeartbeatRequest& request);
  void fence_all();

 private:
  // What is not in the log, and so starts afresh when the controller does.
  struct HeartbeatState {
    explicit HeartbeatState(Clock& clock) : session(clock) {}
    Timer session;        // Waiting for as long as the broker is unfenced.
    Offset metadata_end;  // How much it has replayed.
    Offset handed_over;   // The log's end once its leaderships had been moved for a shutdown.
    bool refusal_reported = false;
  };

  HeartbeatState& heartbeat_of(BrokerId id);
  [[nodiscard]] BrokerRegistration registration_of(BrokerId id);
  void renew_session(BrokerId id);
  void fence(BrokerId id, FenceReason reason);
  [[nodiscard]] bool try_shut_down(BrokerRegistration broker);

  Runtime runtime_;
  Duration session_timeout_;
  const ClusterMetadata& cluster_;
  PartitionControl& partitions_;
  std::map<BrokerId, HeartbeatState> heartbeats_;
};

}  // namespace minikafka
