// membership.h: how a broker joins the cluster, stays in it, and leaves.
//
//   register -> replay the controller's log -> heartbeat, and be unfenced -> ... -> ask to leave
//
// A broker is alive for as long as its heartbeats arrive. It is never told that it has been fenced
// or replaced except through the controller's log, which it must fetch for itself.
//
// In Kafka: BrokerLifecycleManager.
// Lessons:  rolling-restart, controller-down.
#pragma once

#include "broker/log/metadata_copy.h"
#include "broker/log/node_folder.h"
#include "broker/partition/replicas.h"
#include "common/protocol/controller.h"

namespace minikafka {

// The broker needs the controller and gets no answer. Said once, until it gets one.
struct ControllerUnreachable {
  static constexpr auto about = Subject::waiting;
  static constexpr auto importance = Importance::warning;
  std::string address;

  std::string sentence(const Wording&) const {
    return "gets no answer from the controller at " + address;
  }
};

class Membership {
 public:
  // `on_metadata` runs after each replay, once the broker has caught up with its own registration.
  // Until then the log tells of leaderships that ended when the broker restarted.
  // A broker that cannot register throws std::runtime_error from a callback.
  Membership(BrokerContext& broker, NodeIdentity& identity, const Replicas& replicas,
             const Address& advertised, BrokerEpoch clean_shutdown_epoch, Task on_metadata);

  // Asks the controller to move this broker's leaderships, and then runs `on_left`.
  void leave(Task on_left);

 private:
  void send_registration();
  void on_registration(const Result<RegisterBrokerRequest::Response>& response);
  void fetch_metadata(bool new_connection);
  void on_fetched(const Result<FetchMetadataRequest::Response>& response);
  [[nodiscard]] bool has_seen_registration() const;
  void send_heartbeat();
  void heartbeat_in(Duration delay);
  void note_contact(bool answered);

  BrokerContext& broker_;
  NodeIdentity& identity_;
  const Replicas& replicas_;
  MetadataCopy copy_;
  RegisterBrokerRequest registration_;
  Time registration_deadline_;
  Duration heartbeat_interval_;
  Task on_metadata_;
  Task on_left_;
  Time last_contact_;
  bool reported_unreachable_ = false;
  Channel heartbeats_;
  Channel metadata_;  // A connection of its own, because a fetch waits.
  Timer timer_;
  Timer leave_timer_;
};

}  // namespace minikafka
