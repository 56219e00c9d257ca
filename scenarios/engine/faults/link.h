// link.h: one connection, passing through the faults.
//
// The faults respect what TCP promises. A frame is never lost from the middle of a stream while
// later ones arrive: once one is lost, so is the connection. A frame that waits holds up all behind
// it.
#pragma once

#include <deque>

#include "common/runtime/runtime.h"
#include "scenarios/engine/faults/faults.h"

namespace minikafka {

class Link {
 public:
  // `on_finished` may destroy the link.
  Link(Runtime runtime, Faults& faults, NodeName callee, std::unique_ptr<Connection> to_caller,
       std::unique_ptr<Connection> to_callee, Task on_finished);

  void on_faults_changed();

 private:
  struct Passing {
    FrameInfo info;
    std::int32_t correlation_id = 0;
    Time due;
    std::uint64_t ticket = 0;  // Set once a hold has caught it.
  };

  // One direction.
  struct Way {
    Way(Clock& clock, Direction way, std::unique_ptr<Connection> connection)
        : direction(way), source(std::move(connection)), timer(clock) {}

    Direction direction;
    std::unique_ptr<Connection> source;
    std::deque<Passing> queue;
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

  void receive(Way& way);
  void on_request(BytesView frame);
  void on_response(BytesView frame);
  void on_close(Way& way);
  void enqueue(Way& way, FrameInfo info, std::int32_t correlation_id);
  void pump(Way& way);
  [[nodiscard]] bool hold_or_pass(Way& way);
  void forward(Way& way, Passing passing);
  void reject(const Passing& request, ErrorCode error);
  void send_rejections();
  void discard(Way& way);
  void finish();

  [[nodiscard]] bool is_cut() const { return caller_ && faults_.is_cut(*caller_, callee_); }
  [[nodiscard]] FrameInfo for_event(const FrameInfo& info) const;

  Runtime runtime_;
  Faults& faults_;
  std::optional<NodeName> caller_;  // Known from its first request.
  NodeName callee_;
  Way requests_;
  Way responses_;
  std::deque<Unanswered> unanswered_;
  bool lost_bytes_ = false;
  Task on_finished_;
  Timer finish_timer_;
};

}  // namespace minikafka
