// channel.h: the asking side of one connection, and a frame's way there and back.
//
//   Channel (here)                                 Server (server.h)
//   call(request, callback)
//     (1) transmit: request_frame ---- frame ----> (2) dispatch: request_header, parse_request
//                                                      handler(request, reply), which may wait
//     (4) on_frame: parse_response <-- frame ----- (3) reply(response): response_frame
//   callback(response)
//
// frame.h adds and removes the headers, and codec.h does the body. A new connection first asks
// ApiVersions, so that (1) can choose a version. Many requests may be between (1) and (4) at once.
// They leave in order and are answered in order.
//
// When the connection breaks or an answer is overdue, every unanswered request fails at once. The
// caller cannot know which of them reached (2). That is why a retry can be a duplicate.
//
// Invariant: each call's callback runs once, unless the channel is closed first.
// In Kafka:  NetworkClient, for one node.
// Lesson:    lost-ack.
#pragma once

#include <deque>

#include "common/base/result.h"
#include "common/protocol/coordination.h"
#include "common/protocol/frame.h"
#include "common/protocol/metadata.h"
#include "common/rpc/backoff.h"
#include "common/runtime/clock.h"
#include "common/runtime/runtime.h"

namespace minikafka {

class Channel {
 public:
  struct Options {
    std::string client_id;
    Backoff reconnect{50ms, 1s};
    Duration handshake_timeout = 30s;
  };

  // `on_change` runs when the channel has become ready, has broken, or may connect again.
  Channel(Runtime runtime, Address address, Options options, Task on_change = {});

  [[nodiscard]] const Address& address() const { return address_; }
  // Connected, and the peer has said which versions it speaks.
  [[nodiscard]] bool ready() const { return state_ == State::ready; }
  [[nodiscard]] bool connecting() const { return state_ == State::connecting; }
  [[nodiscard]] bool backing_off() const { return state_ == State::backing_off; }
  // It is trying to connect, and has not succeeded so far.
  [[nodiscard]] bool unanswered() const;
  [[nodiscard]] std::size_t in_flight() const { return calls_.size(); }
  // That of the peer's cluster, once the channel is ready.
  [[nodiscard]] TransactionVersion transaction_version() const { return transaction_version_; }

  // Starts to connect, unless it is connected or is waiting after a failure.
  void open();
  // Disconnects and forgets all requests: their callbacks never run. Destruction does the same.
  void close();

  // Connects if need be, and sends the newest version that both sides speak. The callback gets the
  // response, or NETWORK_EXCEPTION, REQUEST_TIMED_OUT or UNSUPPORTED_VERSION. It may destroy the
  // channel, and never runs inside this call.
  template <class Request>
  void call(Request request, Duration timeout,
            std::function<void(Result<typename Request::Response>)> on_response) {
    auto on_outcome = [on_response = std::move(on_response)](Result<BytesView> frame,
                                                             Version version) {
      if (!frame) return on_response(frame.error());
      auto response = parse_response<Request>(*frame, version);
      if (!response) return on_response(ErrorCode::network_exception);
      on_response(std::move(*response));
    };
    enqueue({&Request::api, encoder(std::move(request)), std::move(on_outcome)}, timeout);
  }

  // For acks=0, which gets no response. Success means only that the frame has left this node.
  template <class Request>
  void tell(Request request, Duration timeout, std::function<void(ErrorCode)> on_sent) {
    auto on_outcome = [on_sent = std::move(on_sent)](Result<BytesView> sent, Version) {
      on_sent(sent.error());
    };
    enqueue({&Request::api, encoder(std::move(request)), std::move(on_outcome), false}, timeout);
  }

 private:
  enum class State : std::uint8_t { closed, connecting, ready, backing_off };
  using Encode = std::function<Bytes(Version, std::int32_t correlation_id)>;

  struct Call {
    const Api* api;
    Encode encode;  // Empty once the request is sent.
    std::function<void(Result<BytesView>, Version)> on_outcome;
    bool expects_response = true;
    std::int32_t correlation_id = 0;
    Version version = -1;
    Time deadline{};
  };

  template <class Request>
  Encode encoder(Request&& request) {
    return [this, request = std::forward<Request>(request)](Version version,
                                                            std::int32_t correlation_id) {
      return request_frame(request, version, correlation_id, options_.client_id);
    };
  }

  void enqueue(Call&& call, Duration timeout);
  void transmit(Call& call);
  void on_handshake(std::optional<BytesView> frame);
  void await_frame();
  void on_frame(std::optional<BytesView> frame);
  void finish(std::int32_t correlation_id, Result<BytesView> outcome);
  void watch_deadlines();
  void fail(ErrorCode error);

  Runtime runtime_;
  Address address_;
  Options options_;
  Task on_change_;
  State state_ = State::closed;
  std::unique_ptr<Connection> connection_;
  std::vector<ApiVersionsResponse::Entry> peer_apis_;
  TransactionVersion transaction_version_ = TransactionVersion::v1;
  std::deque<Call> calls_;
  std::int32_t next_correlation_id_ = 1;
  std::int64_t failures_ = 0;
  Time last_failure_{};
  Timer state_timer_;  // The handshake's time limit, or the end of the backoff.
  Timer deadline_timer_;
  Lifetime lifetime_;
};

}  // namespace minikafka
