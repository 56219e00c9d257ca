#include "client/cluster/coordinator_link.h"

#include "common/base/format.h"

namespace minikafka {
namespace {

std::optional<Duration> pause_after(ErrorCode error, Duration backoff) {
  if (!is_retriable(error)) return std::nullopt;
  // The last transaction's markers are still being written, which takes a moment and is no trouble.
  if (error == ErrorCode::concurrent_transactions) return std::min<Duration>(backoff, 20ms);
  return backoff;
}

}  // namespace

CoordinatorLink::CoordinatorLink(Runtime runtime, const ClientConfig& config, Brokers& brokers,
                                 CoordinatorKind kind, std::string key)
    : runtime_(runtime),
      config_(config),
      brokers_(brokers),
      find_request_{std::move(key), kind},
      delays_(runtime.clock),
      retries_(runtime.clock, [this](ErrorCode error, std::int64_t /*tries*/) {
        return pause_after(error, config_.retry_backoff.first);
      }) {}

// If the coordinator is not known, the first caller asks for it, and the others wait with it.
void CoordinatorLink::with_coordinator(OnCoordinator on_coordinator) {
  delays_.after(0us, [this, on_coordinator = std::move(on_coordinator)] {
    if (coordinator_ != nullptr) return on_coordinator(coordinator_);
    waiting_.push_back(on_coordinator);
    if (std::exchange(asking_, true)) return;
    brokers_.ask_any(find_request_, [this](const auto& answer) { on_found(answer); });
  });
}

void CoordinatorLink::on_found(const Result<FindCoordinatorResponse>& answer) {
  asking_ = false;
  const ErrorCode error = answer ? answer->error : answer.error();
  found_none_ = error == ErrorCode::coordinator_not_available;
  Result<Channel*> outcome = nullptr;
  if (error == ErrorCode::none) {
    use(answer->node_id, {answer->host, static_cast<std::uint16_t>(answer->port)});
    outcome = coordinator_;
  } else {
    on_outcome(error);
    outcome = error;
  }
  for (const OnCoordinator& on_coordinator : std::exchange(waiting_, {})) {
    delays_.after(0us, [=] { on_coordinator(outcome); });
  }
}

void CoordinatorLink::use(BrokerId broker, const Address& address) {
  coordinator_ =
      &channels_.try_emplace(address, runtime_, address, brokers_.channel_options()).first->second;
  last_found_ = {broker, coordinator_};
}

void CoordinatorLink::follow(const CoordinatorLink& other) {
  if (other.coordinator_ != nullptr) use(other.last_found_.first, other.coordinator_->address());
}

// These errors say that the role may have moved, so the next call looks for it again.
void CoordinatorLink::on_outcome(ErrorCode error) {
  unavailable_ = error == ErrorCode::coordinator_not_available ||
                 error == ErrorCode::coordinator_load_in_progress;
  switch (error) {
    case ErrorCode::not_coordinator:
    case ErrorCode::coordinator_not_available:
    case ErrorCode::network_exception:
    case ErrorCode::request_timed_out:
      coordinator_ = nullptr;
      // The broker that keeps naming the wrong one may be cut off from the controller.
      if (++failures_ > 1) brokers_.prefer_another_broker();
      return;
    default: failures_ = 0;
  }
}

std::string CoordinatorLink::obstacle() const {
  const auto& [broker, channel] = last_found_;
  const bool of_group = find_request_.kind == CoordinatorKind::group;
  if (!found_none_ && unavailable_) {
    return fmt::format("its coordinator is not ready: {} may have too few replicas in sync",
                       of_group ? offsets_topic : transactions_topic);
  }
  if (!found_none_) return channel == nullptr ? "" : silence_of(broker, *channel);
  return fmt::format(
      "{} {} has no coordinator: its partition of {} has no leader, or there are fewer brokers "
      "than {}.replication.factor",
      of_group ? "group" : "transactional id", find_request_.key,
      of_group ? offsets_topic : transactions_topic,
      of_group ? "offsets.topic" : "transaction.state.log");
}

void CoordinatorLink::disconnect() {
  for (auto& [address, channel] : channels_) channel.close();
  waiting_.clear();
  delays_.cancel();
  retries_.cancel();
}

}  // namespace minikafka
