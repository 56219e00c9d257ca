#include "broker/membership.h"

#include "broker/partition/copy_check.h"
#include "common/base/format.h"

namespace minikafka {
namespace {

constexpr Duration metadata_wait = 10s;
constexpr Duration registration_retry = 500ms;
constexpr Duration leaving_heartbeat_interval = 20ms;
constexpr Duration controlled_shutdown_timeout = 5min;

}  // namespace

Membership::Membership(BrokerContext& broker, NodeIdentity& identity, const Replicas& replicas,
                       const Address& advertised, BrokerEpoch clean_shutdown_epoch,
                       Task on_metadata)
    : broker_(broker),
      identity_(identity),
      replicas_(replicas),
      copy_(broker.disk, broker.events, broker.metadata),
      registration_{
          broker.config.id,
          identity.cluster_id(),
          broker.random.uuid(),
          advertised.host,
          advertised.port,
          clean_shutdown_epoch,
          static_cast<std::int32_t>(broker.config.settings.integer("min.insync.replicas")),
          replicas.logs_at_start(),
          replicas.lost_power(),
          {broker.metadata.history}},
      registration_deadline_(broker.clock.now() + broker.config.settings.millis(
                                                      "initial.broker.registration.timeout.ms")),
      heartbeat_interval_(broker.config.settings.millis("broker.heartbeat.interval.ms")),
      on_metadata_(std::move(on_metadata)),
      last_contact_(broker.clock.now()),
      heartbeats_(broker, broker.config.controller,
                  broker_channel_options(fmt::format("{}", broker.config.id))),
      metadata_(broker, broker.config.controller,
                broker_channel_options(fmt::format("raft-client-{}", broker.config.id))),
      timer_(broker.clock),
      leave_timer_(broker.clock) {
  send_registration();
}

void Membership::send_registration() {
  heartbeats_.call(registration_, broker_.config.session_timeout / 2,
                   [this](const auto& response) { on_registration(response); });
}

void Membership::on_registration(const Result<RegisterBrokerRequest::Response>& response) {
  note_contact(static_cast<bool>(response));
  const ErrorCode error = response ? response->error : response.error();
  if (error == ErrorCode::none) {
    identity_.join(response->cluster_id);
    broker_.cluster_id = response->cluster_id;
    broker_.epoch = response->epoch;
    return fetch_metadata(true);
  }
  if (response && !response->refusal.empty()) {
    throw std::runtime_error(broker_.disk.locate("") + " " + response->refusal);
  }
  if (broker_.clock.now() >= registration_deadline_) {
    throw std::runtime_error(fmt::format("broker {} cannot register with the controller at {}: {}",
                                         broker_.config.id, broker_.config.controller.text(),
                                         error));
  }
  timer_.start(response ? registration_retry : 0us, [this] { send_registration(); });
}

// One fetch is always waiting at the controller, so a decision arrives as soon as it is made.
// A new connection may reach a controller that has restarted, and with another log.
void Membership::fetch_metadata(bool new_connection) {
  const FetchMetadataRequest request{broker_.metadata.end, to_millis(metadata_wait),
                                     new_connection ? broker_.as_follower() : MetadataFollower{}};
  metadata_.call(request, metadata_wait + broker_.config.session_timeout,
                 [this](const auto& response) { on_fetched(response); });
}

void Membership::on_fetched(const Result<FetchMetadataRequest::Response>& response) {
  if (!response && !has_seen_registration()) {
    // The controller may come back with a broker's copy of its log, which lacks the registration.
    broker_.epoch = {};
    registration_.history = {broker_.metadata.history};
    return send_registration();
  }
  if (!response) return fetch_metadata(true);
  if (response->refused) {
    throw std::runtime_error(
        "the controller's log is not the one that this broker has followed. Start the broker "
        "again, and it says how to go on");
  }
  const BytesView batches = response->records.bytes;
  if (check_copy(batches, broker_.metadata.end, LeaderEpoch(0)).value != CopyProblem::none) {
    throw std::runtime_error("the controller has sent a damaged batch. Start this broker again");
  }
  const std::vector<MetadataChange> changes = copy_.extend(batches);
  fetch_metadata(false);
  if (changes.empty() || !has_seen_registration()) return;
  on_metadata_();
  // Our own unfencing, or another broker's shutdown, may be waiting for this.
  const auto concerns_brokers = [](const auto& change) { return !change.brokers.empty(); };
  if (std::ranges::any_of(changes, concerns_brokers)) heartbeat_in(0us);
}

// A broker's epoch is the offset of its registration in the controller's log.
bool Membership::has_seen_registration() const {
  return broker_.metadata.end.value > broker_.epoch.value;
}

void Membership::heartbeat_in(Duration delay) {
  timer_.start_no_later_than(delay, [this] { send_heartbeat(); });
}

void Membership::send_heartbeat() {
  const bool leaving = static_cast<bool>(on_left_);
  const BrokerHeartbeatRequest request{broker_.config.id, broker_.epoch, broker_.metadata.end,
                                       leaving, replicas_.logs_to_compare()};
  heartbeats_.call(request, broker_.config.session_timeout / 2,
                   [this](const Result<BrokerHeartbeatRequest::Response>& response) {
                     note_contact(static_cast<bool>(response));
                     if (response && response->should_shut_down) {
                       return leave_timer_.start(0us, on_left_);
                     }
                     if (heartbeats_.in_flight() > 0) return;
                     if (!response) return heartbeat_in(0us);  // The channel backs off.
                     heartbeat_in(on_left_ ? leaving_heartbeat_interval : heartbeat_interval_);
                   });
}

// A controlled shutdown: heartbeats now ask to leave, and the broker serves until it is told that
// its partitions have other leaders.
void Membership::leave(Task on_left) {
  if (on_left_) return;
  on_left_ = std::move(on_left);
  const bool joined = broker_.epoch.known();
  leave_timer_.start(joined ? controlled_shutdown_timeout : 0us, on_left_);
  if (joined) heartbeat_in(0us);
}

void Membership::note_contact(bool answered) {
  if (answered) {
    last_contact_ = broker_.clock.now();
    reported_unreachable_ = false;
  } else if (!reported_unreachable_ && broker_.clock.now() - last_contact_ > 1s) {
    reported_unreachable_ = true;
    broker_.events.emit(ControllerUnreachable{broker_.config.controller.text()});
  }
}

}  // namespace minikafka
