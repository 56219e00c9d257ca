// tap.h: the requests of other people's programs, each paired with what becomes of it.
//
// The proxy sees only frames. The tap gives each request, as its own type, to those who listen for
// that type. A listener can then ask to hear of two later moments:
//
//   request --> faults --> the node --> (1) answered --> faults --> (2) told
//
// A client whose connection ends before (2) is told NETWORK_EXCEPTION. The node may answer after
// that.
//
// Invariant: a client was told only what passed every fault. An answer that is lost tells nothing.
#pragma once

#include "common/protocol/fetch.h"
#include "common/protocol/metadata.h"
#include "scenarios/engine/faults/faults.h"

namespace minikafka {

class Tap {
  // What waits for one request's answer. The frame is null if none will come.
  struct Awaited {
    std::vector<std::function<void(const FrameInfo*)>> when_answered;
    std::vector<std::function<void(const FrameInfo*)>> when_told;
  };

 public:
  using ConnectionId = std::uint64_t;

  // One request, while its listener runs.
  template <class Request>
  struct Call {
    using Answer = Result<typename Request::Response>;
    using OnAnswer = std::function<void(const Answer&)>;

    // It is decoded only now, since a listener may pass over most requests. Nothing if malformed.
    [[nodiscard]] std::optional<Request> request() const {
      return tap.with_names(parse_request<Request>(frame.frame, frame.version));
    }
    void when_answered(OnAnswer then) const { awaited.when_answered.push_back(decoding(then)); }
    void when_told(OnAnswer then) const { awaited.when_told.push_back(decoding(then)); }

    auto decoding(const OnAnswer& then) const {
      return [then, &owner = tap](const FrameInfo* answer) {
        if (answer == nullptr) return then(ErrorCode::network_exception);
        auto response = owner.with_names(parse_response<Request>(answer->frame, answer->version));
        then(response ? Answer(std::move(*response)) : Answer(ErrorCode::unknown_server_error));
      };
    }

    ConnectionId connection;
    const FrameInfo& frame;  // It names the client and the node.
    Awaited& awaited;
    Tap& tap;
  };

  // `picks` says whether to hear a new connection, and may give its caller another name.
  Tap(Faults& faults, std::function<bool(NodeName& caller)> picks)
      : faults_(faults), picks_(std::move(picks)) {
    faults_.listener = this;
    listen<MetadataRequest>([this](const auto& call) {
      call.when_answered([this](const Result<MetadataResponse>& answer) {
        if (!answer) return;
        for (const MetadataResponse::Topic& topic : answer->topics) {
          if (topic.id == Uuid{} || topic.error != ErrorCode::none) continue;
          topic_names_[topic.id] = topic.name;
        }
      });
    });
  }

  ~Tap() { faults_.listener = nullptr; }

  // Listeners are called in the order in which they came. They must not observe the stage.
  template <class Request>
  void listen(std::function<void(const Call<Request>&)> listener) {
    listeners_[Request::api.key].push_back(
        [listener, this](ConnectionId id, const FrameInfo& frame, Awaited& awaited) {
          listener({id, frame, awaited, *this});
        });
  }
  // For a listener that needs each request decoded. It hears of none that is malformed.
  template <class Request>
  void read(std::function<void(const Request&, const Call<Request>&)> listener) {
    listen<Request>([listener](const Call<Request>& call) {
      if (const std::optional<Request> request = call.request()) listener(*request, call);
    });
  }

  // The name of the client on each connection that is open.
  [[nodiscard]] const std::map<ConnectionId, NodeName>& callers() const { return callers_; }
  // Ids only rise. 0 before the first.
  [[nodiscard]] ConnectionId newest_connection() const { return newest_; }

  ConnectionId current = 0;  // That of the frame which the listeners are hearing of.
  std::function<void()> before_frame = [] {};

  // The proxy calls the rest. This is at a connection's first request, and 0 ignores the
  // connection.
  ConnectionId opened(NodeName& caller) {
    if (caller.empty()) caller = "unnamed";
    if (!picks_(caller)) return 0;
    callers_[++newest_] = caller;
    return newest_;
  }

  // A request has reached the proxy, or a response has. No fault has seen it yet.
  void arrived(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id) {
    before_frame();
    current = id;
    if (frame.direction == Direction::request) {
      Awaited awaited;
      for (const Listener& listener : listeners_[frame.api_key]) listener(id, frame, awaited);
      if (awaited.when_answered.empty() && awaited.when_told.empty()) return;
      awaited_[id][correlation_id] = std::move(awaited);
    } else if (awaited_[id].contains(correlation_id)) {
      for (const auto& then : awaited_[id][correlation_id].when_answered) then(&frame);  // (1)
    }
  }

  // (2) A response has passed all faults, and goes to the caller.
  void delivered(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id) {
    const auto awaited = awaited_[id].extract(correlation_id);
    if (!awaited) return;
    current = id;
    for (const auto& then : awaited.mapped().when_told) then(&frame);
  }

  // The caller will hear no more. Until the connection is `finished`, a node may still answer.
  void closed(ConnectionId id, bool finished) {
    callers_.erase(id);
    current = id;
    for (auto& [correlation_id, awaited] : awaited_[id]) {
      for (const auto& then : std::exchange(awaited.when_told, {})) then(nullptr);
    }
    if (finished) awaited_.erase(id);
  }

 private:
  using Listener = std::function<void(ConnectionId, const FrameInfo&, Awaited&)>;

  // A fetch may give only its topics' ids, which its client has from the metadata that passed here.
  template <class Message>
  std::optional<Message> with_names(std::optional<Message> message) {
    if constexpr (std::same_as<Message, FetchRequest> || std::same_as<Message, FetchResponse>) {
      if (!message) return message;
      for (auto& topic : message->topics) topic.name = value_in(topic_names_, topic.id, topic.name);
    }
    return message;
  }

  Faults& faults_;
  std::map<Uuid, std::string> topic_names_;
  std::function<bool(NodeName&)> picks_;
  std::map<std::int16_t, std::vector<Listener>> listeners_;  // By API.
  std::map<ConnectionId, NodeName> callers_;
  std::map<ConnectionId, std::map<std::int32_t, Awaited>> awaited_;  // Then by correlation id.
  ConnectionId newest_ = 0;
};

// What went wrong with a call, or anywhere in its answer.
template <class Response>
[[nodiscard]] ErrorCode error_of(const Result<Response>& answer) {
  return answer ? error_in(*answer) : answer.error();
}

}  // namespace minikafka
