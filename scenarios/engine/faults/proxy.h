// proxy.h: how can a script break a network, in the same way on every stage?
//
// Every address that a node advertises belongs to this proxy. Each connection through it is a Link,
// which reads whole frames, and asks the Faults about each one:
//
//   sender --> is the link cut? --> wait for the delay --> hold, drop or reject it? --> receiver
//                    (1)                    (2)                       (3)
//
// Invariant: the faults respect what TCP promises. A frame is never lost from the middle of a
//            stream while later ones arrive: once one is lost, so is the connection. A frame that
//            waits holds up all that are behind it.
// Lessons:   lost-ack, and every other that cuts, delays, drops, holds or rejects.
#pragma once

#include "common/base/queue.h"
#include "common/runtime/runtime.h"
#include "scenarios/engine/faults/tap.h"

namespace minikafka {

// One connection through the proxy.
class Link {
 public:
  // `on_finished` may destroy the link.
  Link(Runtime runtime, Faults& faults, NodeName callee, std::unique_ptr<Connection> to_caller,
       std::unique_ptr<Connection> to_callee, Task on_finished);

  void on_faults_changed();
  bool close_if_idle(const NodeName& caller);

 private:
  struct QueuedFrame {
    FrameInfo info;
    std::int32_t correlation_id = 0;
    Time due{};
    std::uint64_t hold_id = 0;  // Set once a hold has caught it.
  };

  // One direction of the connection.
  struct OneWay {
    OneWay(Clock& clock, Direction way, std::unique_ptr<Connection> connection)
        : direction(way), source(std::move(connection)), timer(clock) {}

    Direction direction;
    std::unique_ptr<Connection> source;
    Queue<QueuedFrame> queue;
    std::size_t bytes = 0;  // Queued, or handed to the other connection and not yet sent.
    bool receiving = false;
    bool ended = false;  // The connection closes after what is queued.
    Timer timer;
  };

  // A request that has yet to be answered: by the node, or with this made-up answer.
  struct Unanswered {
    std::int32_t correlation_id = 0;
    std::int16_t api_key = 0;
    Version version = 0;
    Bytes rejection;
  };

  void receive(OneWay& way);
  void on_request(BytesView frame);
  void on_response(BytesView frame);
  void on_close(OneWay& way);
  void enqueue(OneWay& way, QueuedFrame&& queued);
  void send_due_frames(OneWay& way);
  [[nodiscard]] bool hold_or_pass(OneWay& way);
  void forward(OneWay& way);
  void reject(const QueuedFrame& request, ErrorCode error);
  void send_rejections();
  void discard(OneWay& way);
  void finish();

  [[nodiscard]] bool is_cut() const { return caller_ && faults_.is_cut(*caller_, callee_); }
  [[nodiscard]] bool is_heard() const { return heard_as_ > 0U && faults_.listener != nullptr; }
  [[nodiscard]] FrameCaught caught(FrameCaught::Fate fate, FrameInfo info,
                                   ErrorCode error = ErrorCode::none) const;

  Runtime runtime_;
  Faults& faults_;
  std::optional<NodeName> caller_;  // Known from its first request.
  NodeName callee_;
  std::optional<Tap::ConnectionId> heard_as_;  // Once a listener has been asked.
  std::int16_t counted_api_ = -1;  // That of the last request, and where such are counted.
  std::int64_t* counter_ = nullptr;
  OneWay requests_;
  OneWay responses_;
  Queue<Unanswered> unanswered_;
  bool lost_bytes_ = false;
  Task on_finished_;
  Timer finish_timer_;
};

class Proxy {
 public:
  // Callers reach it on the runtime's network, and it reaches the nodes on `inner`.
  Proxy(Runtime runtime, Network& inner, Faults& faults);
  ~Proxy();

  // Returns the address that the node must advertise.
  Address expose(const NodeName& node, const Address& address);
  // Where the node really listens. Callers of a node without a route are hung up on.
  void route(const NodeName& node, std::optional<Address> address);
  // Hangs up on the oldest of a caller's connections that wait for nothing.
  void close_idle(const NodeName& caller) {
    for (const auto& [id, link] : links_) {
      if (link->close_if_idle(caller)) return;
    }
  }

 private:
  void accept(const NodeName& node, std::unique_ptr<Connection> caller);

  Runtime runtime_;
  Network& inner_;
  Faults& faults_;
  std::map<NodeName, std::optional<Address>> routes_;
  std::map<std::uint64_t, std::unique_ptr<Link>> links_;
  std::uint64_t next_link_ = 0;
  std::vector<std::unique_ptr<Listener>> listeners_;
};

}  // namespace minikafka
