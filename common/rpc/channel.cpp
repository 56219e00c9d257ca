#include "common/rpc/channel.h"

namespace minikafka {
namespace {

// The next version adds nothing that we need, and Kafka before 3.9 would refuse it.
constexpr Version handshake_version = 3;

// The newest version that both sides speak, or -1.
Version common_version(const Api& api, const std::vector<ApiVersionsResponse::Entry>& peer_apis) {
  const auto peer = std::ranges::find(peer_apis, api.key, &ApiVersionsResponse::Entry::key);
  if (peer == peer_apis.end()) return -1;
  const Version newest = std::min(api.newest_sent, peer->versions.to);
  return newest >= std::max(api.versions.from, peer->versions.from) ? newest : Version{-1};
}

TransactionVersion transaction_version_in(const ApiVersionsResponse& response) {
  const auto is_v2 = [](const ApiVersionsResponse::FinalizedFeature& feature) {
    return feature.name == transaction_feature && feature.levels.to >= 2;
  };
  const bool v2 =
      response.finalized_features && std::ranges::any_of(*response.finalized_features, is_v2);
  return v2 ? TransactionVersion::v2 : TransactionVersion::v1;
}

}  // namespace

Channel::Channel(Runtime runtime, Address address, Options options, Task on_change)
    : runtime_(runtime),
      address_(std::move(address)),
      options_(std::move(options)),
      on_change_(std::move(on_change)),
      state_timer_(runtime.clock),
      deadline_timer_(runtime.clock) {}

// A caller that keeps trying leaves the channel closed for a moment between two tries.
bool Channel::unanswered() const {
  if (state_ != State::closed) return !ready();
  return failures_ > 0 && runtime_.clock.now() < last_failure_ + 2s;
}

void Channel::open() {
  if (state_ != State::closed) return;
  state_ = State::connecting;
  connection_ = runtime_.network.connect(address_);
  const ApiVersionsRequest handshake{"minikafka", MINIKAFKA_VERSION};
  connection_->send(request_frame(handshake, handshake_version, 0, options_.client_id), nullptr);
  connection_->receive([this](std::optional<BytesView> frame) { on_handshake(frame); });
  state_timer_.start(options_.handshake_timeout, [this] { fail(ErrorCode::request_timed_out); });
}

void Channel::close() {
  state_ = State::closed;
  connection_.reset();
  calls_.clear();
  state_timer_.cancel();
}

void Channel::on_handshake(std::optional<BytesView> frame) {
  auto response =
      frame ? parse_response<ApiVersionsRequest>(*frame, handshake_version) : std::nullopt;
  if (!response || response->error != ErrorCode::none) return fail(ErrorCode::network_exception);
  peer_apis_ = std::move(response->apis);
  transaction_version_ = transaction_version_in(*response);
  state_ = State::ready;
  failures_ = 0;
  state_timer_.cancel();
  for (Call& call : calls_) transmit(call);
  await_frame();
  if (on_change_) on_change_();
}

void Channel::enqueue(Call&& call, Duration timeout) {
  call.correlation_id = next_correlation_id_;
  next_correlation_id_ = next_correlation_id_ % INT32_MAX + 1;
  call.deadline = runtime_.clock.now() + timeout;
  calls_.push_back(std::move(call));
  deadline_timer_.start_no_later_than(timeout, [this] { watch_deadlines(); });
  ready() ? transmit(calls_.back()) : open();
}

// (1) A request is encoded only here, because its version is not known before the handshake. If
// there is no common version it fails from a timer, since a callback must not run inside call().
void Channel::transmit(Call& call) {
  const Encode encode = std::exchange(call.encode, nullptr);
  call.version = common_version(*call.api, peer_apis_);
  if (transaction_version_ == TransactionVersion::v1) {
    call.version = std::min(call.version, call.api->newest_under_v1);
  }
  if (call.version < 0) {
    call.expects_response = false;
    call.deadline = runtime_.clock.now();
    return deadline_timer_.start(0us, [this] { watch_deadlines(); });
  }
  Bytes frame = encode(call.version, call.correlation_id);
  if (call.expects_response) return connection_->send(std::move(frame), nullptr);
  connection_->send(std::move(frame), [this, id = call.correlation_id](bool sent) {
    sent ? finish(id, BytesView()) : fail(ErrorCode::network_exception);
  });
}

// The channel listens even when it expects nothing, to hear of a close.
void Channel::await_frame() {
  connection_->receive([this](std::optional<BytesView> frame) { on_frame(frame); });
}

// (4) A response does not say what it is. It belongs to the oldest unanswered request, and the
// correlation id only confirms that.
void Channel::on_frame(std::optional<BytesView> frame) {
  const auto oldest = std::ranges::find(calls_, true, &Call::expects_response);
  if (!frame || oldest == calls_.end() ||
      oldest->correlation_id != response_correlation_id(*frame)) {
    return fail(ErrorCode::network_exception);
  }
  await_frame();
  finish(oldest->correlation_id, *frame);
}

void Channel::finish(std::int32_t correlation_id, Result<BytesView> outcome) {
  const auto found = std::ranges::find(calls_, correlation_id, &Call::correlation_id);
  const Call call = std::move(*found);
  calls_.erase(found);
  call.on_outcome(outcome, call.version);
}

void Channel::watch_deadlines() {
  if (calls_.empty()) return;
  const Call& soonest = *std::ranges::min_element(calls_, {}, &Call::deadline);
  const Duration left = soonest.deadline - runtime_.clock.now();
  deadline_timer_.start(left, [this] { watch_deadlines(); });
  if (left > 0us) return;
  const bool unsupported = ready() && soonest.version < 0;
  if (unsupported) return finish(soonest.correlation_id, ErrorCode::unsupported_version);
  // Answers come in order, so no later request can be answered before this one. All must fail.
  fail(ErrorCode::request_timed_out);
}

// No request is sent again from here. Only its caller knows whether that is safe.
void Channel::fail(ErrorCode error) {
  const std::deque<Call> failed = std::move(calls_);
  close();
  state_ = State::backing_off;
  last_failure_ = runtime_.clock.now();
  state_timer_.start(options_.reconnect.after(++failures_, runtime_.random), [this] {
    state_ = State::closed;
    if (!calls_.empty()) open();
    if (on_change_) on_change_();
  });

  const Lifetime::Watch watch = lifetime_.watch();
  for (const Call& call : failed) {
    call.on_outcome(error, call.version);
    if (watch.expired()) return;
  }
  if (on_change_) on_change_();
}

}  // namespace minikafka
