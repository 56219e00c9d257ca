#include "broker/controller/broker_control.h"

#include <ranges>

namespace minikafka {

BrokerControl::BrokerControl(Runtime runtime, const NodeConfig& config,
                             const ClusterMetadata& cluster, PartitionControl& partitions)
    : runtime_(runtime),
      session_timeout_(config.session_timeout),
      cluster_(cluster),
      partitions_(partitions) {
  // While it was down, the controller could hear no heartbeats. So everyone gets a whole session.
  for (const auto& [id, broker] : cluster.brokers) {
    if (!broker.fenced) renew_session(id);
  }
}

RegisterBrokerRequest::Response BrokerControl::register_broker(
    const RegisterBrokerRequest& request) {
  const BrokerRegistration* known = cluster_.broker(request.broker);
  if (known != nullptr && known->incarnation == request.incarnation) return {.epoch = known->epoch};

  partitions_.note_watermarks(request);

  // Two processes must never act as one broker, and the earlier one may only seem dead.
  if (known != nullptr && !known->fenced) {
    if (!std::exchange(heartbeat_of(request.broker).refusal_reported, true)) {
      runtime_.events.emit(RegistrationRefused{request.broker});
    }
    return {ErrorCode::duplicate_broker_registration};
  }
  PartitionControl::Losses losses = partitions_.check_logs(request);
  if (!losses.refusal.empty()) {
    return {.error = ErrorCode::kafka_storage_error, .refusal = losses.refusal};
  }

  BrokerStart start = BrokerStart::first_start;
  if (known != nullptr) {
    losses.crashed = request.clean_shutdown_epoch != known->epoch;
    start = losses.crashed ? BrokerStart::after_crash : BrokerStart::after_clean_shutdown;
  }
  runtime_.events.emit(BrokerRegistered{request.broker, start});
  const BrokerRegistration broker{.id = request.broker,
                                  .epoch = BrokerEpoch(cluster_.end.value),
                                  .incarnation = request.incarnation,
                                  .host = request.host,
                                  .port = request.port,
                                  .min_insync_replicas = request.min_insync_replicas,
                                  .confirmed_end = history_end(request.history.bytes)};
  heartbeats_.erase(broker.id);
  partitions_.register_broker(broker, request.logs, losses);
  return {.epoch = broker.epoch};
}

BrokerHeartbeatRequest::Response BrokerControl::heartbeat(const BrokerHeartbeatRequest& request) {
  const BrokerRegistration* known = cluster_.broker(request.broker);
  if (known == nullptr || known->epoch != request.epoch) {
    return {ErrorCode::stale_broker_epoch, request.wants_to_shut_down};
  }
  heartbeat_of(known->id).metadata_end = request.metadata_end;
  BrokerRegistration broker = registration_of(known->id);
  partitions_.forget_watermarks_led_by(broker.id);
  if (!broker.fenced) renew_session(broker.id);
  if (request.wants_to_shut_down) return {ErrorCode::none, try_shut_down(broker)};

  // It may serve only once it has replayed the log up to its own registration.
  if (broker.fenced && !broker.shutting_down && request.metadata_end.value > broker.epoch.value) {
    runtime_.events.emit(BrokerUnfenced{broker.id});
    broker.fenced = false;
    partitions_.update_brokers({broker});
    renew_session(broker.id);
  }
  // Until a broker has heard that the last leader is gone, it may still be copying from it.
  if (request.metadata_end == cluster_.end) partitions_.compare_logs(broker.id, request.logs);
  return {};
}

// A controlled shutdown spares the cluster the wait for a session to expire. The broker must
// confirm that decision too: no copy of its folder from while it ran can then pass for the last.
bool BrokerControl::try_shut_down(BrokerRegistration broker) {
  if (broker.fenced && !broker.shutting_down) return true;
  if (!broker.shutting_down) {
    runtime_.events.emit(ShutdownRequested{broker.id});
    broker.shutting_down = true;
    partitions_.update_brokers({broker});
  }
  Offset& handed_over = heartbeat_of(broker.id).handed_over;
  if (!handed_over.known()) handed_over = cluster_.end;
  if (broker.confirmed_end < handed_over) return false;
  if (broker.fenced) {
    if (cluster_.broker(broker.id)->confirmed_end < handed_over) {
      partitions_.update_brokers({broker});
    }
    return true;
  }
  for (const BrokerId other : cluster_.active_brokers()) {
    if (heartbeat_of(other).metadata_end < handed_over) return false;
  }
  fence(broker.id, FenceReason::shut_down);
  return true;
}

// Stopped one by one, the last broker would be the only one known to have everything, and the next
// start would depend on its disk alone. Fenced in one decision, the whole ISR stays eligible.
void BrokerControl::fence_all() {
  std::vector<BrokerRegistration> brokers;
  for (const BrokerId id : std::views::keys(cluster_.brokers)) {
    BrokerRegistration broker = registration_of(id);
    if (!broker.fenced) runtime_.events.emit(BrokerFenced{id, FenceReason::shut_down});
    heartbeat_of(id).session.cancel();
    broker.fenced = broker.shutting_down = true;
    brokers.push_back(broker);
  }
  partitions_.update_brokers(brokers);
}

void BrokerControl::renew_session(BrokerId id) {
  heartbeat_of(id).session.start(session_timeout_,
                                 [this, id] { fence(id, FenceReason::session_expired); });
}

void BrokerControl::fence(BrokerId id, FenceReason reason) {
  runtime_.events.emit(BrokerFenced{id, reason, session_timeout_});
  heartbeat_of(id).session.cancel();
  BrokerRegistration broker = registration_of(id);
  broker.fenced = true;
  partitions_.update_brokers({broker});
}

// As it should next be written. See is_older_folder.
BrokerRegistration BrokerControl::registration_of(BrokerId id) {
  BrokerRegistration broker = *cluster_.broker(id);
  const Offset replayed = heartbeat_of(id).metadata_end;
  if (replayed.known()) broker.confirmed_end = replayed;
  return broker;
}

BrokerControl::HeartbeatState& BrokerControl::heartbeat_of(BrokerId id) {
  return heartbeats_.try_emplace(id, runtime_.clock).first->second;
}

}  // namespace minikafka
