#include "broker/controller/broker_control.h"

namespace minikafka {

BrokerControl::BrokerControl(Runtime runtime, const NodeConfig& config,
                             const ClusterMetadata& cluster, PartitionControl& partitions)
    : runtime_(runtime),
      session_timeout_(config.session_timeout),
      cluster_(cluster),
      partitions_(partitions) {
  // The silence so far was the controller's own, so everyone gets a whole session.
  for (const auto& [id, broker] : cluster.brokers) {
    if (!broker.fenced) renew_session(id);
  }
}

Result<BrokerEpoch> BrokerControl::register_broker(const RegisterBrokerRequest& request) {
  const BrokerRegistration* known = cluster_.broker(request.broker);
  if (known != nullptr && known->incarnation == request.incarnation) return known->epoch;

  // Two processes must never act as one broker, and the earlier one may only seem dead.
  if (known != nullptr && !known->fenced) {
    if (!std::exchange(contact(request.broker).refusal_reported, true)) {
      runtime_.events.emit(RegistrationRefused{request.broker});
    }
    return ErrorCode::duplicate_broker_registration;
  }

  Arrival arrival = Arrival::first_start;
  if (known != nullptr) {
    const bool clean = request.clean_shutdown_epoch == known->epoch;
    arrival = clean ? Arrival::after_clean_shutdown : Arrival::after_crash;
  }
  runtime_.events.emit(BrokerRegistered{request.broker, arrival});
  const BrokerEpoch epoch(cluster_.end.value);
  contacts_.erase(request.broker);
  partitions_.update_broker(
      {request.broker, epoch, request.incarnation, request.host, request.port},
      arrival == Arrival::after_crash);
  return epoch;
}

BrokerHeartbeatRequest::Response BrokerControl::heartbeat(const BrokerHeartbeatRequest& request) {
  const BrokerRegistration* known = cluster_.broker(request.broker);
  if (known == nullptr || known->epoch != request.epoch) {
    return {ErrorCode::stale_broker_epoch, request.wants_to_shut_down};
  }
  BrokerRegistration broker = *known;
  contact(broker.id).metadata_end = request.metadata_end;
  if (!broker.fenced) renew_session(broker.id);
  if (request.wants_to_shut_down) return {ErrorCode::none, try_shut_down(broker)};

  // It may serve only once it has replayed the log up to its own registration.
  if (broker.fenced && !broker.shutting_down && request.metadata_end.value > broker.epoch.value) {
    runtime_.events.emit(BrokerUnfenced{broker.id});
    broker.fenced = false;
    partitions_.update_broker(broker);
    renew_session(broker.id);
  }
  return {};
}

// A controlled shutdown spares the cluster the wait for a session to expire.
bool BrokerControl::try_shut_down(BrokerRegistration broker) {
  if (broker.fenced) return true;
  if (!broker.shutting_down) {
    runtime_.events.emit(ShutdownRequested{broker.id});
    broker.shutting_down = true;
    partitions_.update_broker(broker);
  }
  Offset& handed_over = contact(broker.id).handed_over;
  if (!handed_over.known()) handed_over = cluster_.end;
  for (const BrokerId other : cluster_.active_brokers()) {
    if (contact(other).metadata_end < handed_over) return false;
  }
  fence(broker.id, FenceReason::shut_down);
  return true;
}

void BrokerControl::renew_session(BrokerId id) {
  contact(id).session.start(session_timeout_,
                            [this, id] { fence(id, FenceReason::session_expired); });
}

void BrokerControl::fence(BrokerId id, FenceReason reason) {
  runtime_.events.emit(BrokerFenced{id, reason, session_timeout_});
  contact(id).session.cancel();
  BrokerRegistration broker = *cluster_.broker(id);
  broker.fenced = true;
  partitions_.update_broker(broker);
}

BrokerControl::Contact& BrokerControl::contact(BrokerId id) {
  return contacts_.try_emplace(id, runtime_.clock).first->second;
}

}  // namespace minikafka
