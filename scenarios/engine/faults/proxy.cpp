#include "scenarios/engine/faults/proxy.h"

#include "common/base/queue.h"

namespace minikafka {

// Beyond this, the sender is made to wait.
constexpr std::size_t most_bytes_per_way = 1 << 20;

// One connection through the proxy.
class Link {
 public:
  // `on_finished` may destroy the link.
  Link(Runtime runtime, Faults& faults, NodeName callee, std::unique_ptr<Connection> to_caller,
       std::unique_ptr<Connection> to_callee, Task on_finished)
      : runtime_(runtime),
        faults_(faults),
        callee_(std::move(callee)),
        requests_{Direction::request, std::move(to_caller), Timer(runtime.clock)},
        responses_{Direction::response, std::move(to_callee), Timer(runtime.clock)},
        on_finished_(std::move(on_finished)) {
    receive(requests_);
    receive(responses_);
  }

  void on_faults_changed() {
    // A stream with a hole in it cannot go on. Both sides see it close, and connect again.
    if (lost_bytes_ && !is_cut()) return finish();
    for (OneWay* way : {&requests_, &responses_}) {
      for (QueuedFrame& queued : way->queue) {
        if (faults_.latency(queued.info.from, queued.info.to) == 0us) queued.due = Time();
      }
      send_due_frames(*way);
    }
  }

  bool close_if_idle(const NodeName& caller) {
    const bool idle = unanswered_.empty() && requests_.bytes == 0 && responses_.bytes == 0;
    if (caller_ != caller || !idle || is_cut()) return false;
    finish();
    return true;
  }

 private:
  struct QueuedFrame {
    FrameInfo info;
    std::int32_t correlation_id = 0;
    Time due{};
    std::uint64_t hold_id = 0;  // Set once a hold has caught it.
  };

  // One direction of the connection.
  struct OneWay {
    Direction direction;
    std::unique_ptr<Connection> source;
    Timer timer;
    Queue<QueuedFrame> queue;
    std::size_t bytes = 0;  // Queued, or handed to the other connection and not yet sent.
    bool receiving = false;
    bool ended = false;  // The connection closes after what is queued.

    [[nodiscard]] bool of_requests() const { return direction == Direction::request; }
  };

  // A request that has yet to be answered: by the node, or with this made-up answer.
  struct Unanswered {
    std::int32_t correlation_id = 0;
    std::int16_t api_key = 0;
    Version version = 0;
    Bytes rejection;
  };

  void receive(OneWay& way) {
    if (!way.source || way.receiving || way.ended || way.bytes > most_bytes_per_way) return;
    way.receiving = true;
    way.source->receive([this, &way](std::optional<BytesView> frame) {
      way.receiving = false;
      if (way.ended) return;
      if (!frame) {
        on_close(way);
      } else {
        way.of_requests() ? on_request(*frame) : on_response(*frame);
      }
      send_due_frames(way);
    });
  }

  void on_request(BytesView frame) {
    const RequestHeader header = request_header(frame).value_or(RequestHeader{.api_key = -1});
    if (!caller_) caller_ = sender_named(header.client_id);
    if (!heard_as_ && faults_.listener != nullptr) heard_as_ = faults_.listener->opened(*caller_);
    faults_.count_request(*caller_, header.api_key);
    enqueue(requests_,
            {{*caller_, callee_, header.api_key, header.version, Direction::request, Bytes(frame)},
             header.correlation_id});
  }

  // A response does not name its API. Responses come in the order of their requests, which do.
  void on_response(BytesView frame) {
    const Unanswered request =
        unanswered_.empty() ? Unanswered{.api_key = -1} : unanswered_.take_front();
    // Apache Kafka offers versions that the tap could not read.
    const bool limits = is_heard() && request.api_key == ApiVersionsRequest::api.key;
    Bytes bytes = limits ? with_readable_versions(frame, request.version, request.correlation_id)
                         : Bytes(frame);
    enqueue(responses_, {{callee_, caller_.value_or(""), request.api_key, request.version,
                          Direction::response, std::move(bytes)},
                         request.correlation_id});
    send_rejections();
  }

  void on_close(OneWay& way) {
    way.ended = true;
    if (is_heard() && way.of_requests()) faults_.listener->closed(*heard_as_, false);
    // A request on its way outlives its sender. A response that was held had not really left.
    const bool held = !way.queue.empty() && way.queue.front().hold_id != 0;
    if (held && !way.of_requests()) discard(way);
  }

  // (1) A cut loses the frame in silence. Neither side knows until a timeout, or until the cut
  // heals.
  void enqueue(OneWay& way, QueuedFrame&& queued) {
    const FrameInfo& info = queued.info;
    if (faults_.rewrite && !info.is_request()) faults_.rewrite(queued.info);
    if (is_heard()) faults_.listener->arrived(*heard_as_, info, queued.correlation_id);
    if (is_cut()) {
      lost_bytes_ = true;
      return;
    }
    queued.due = runtime_.clock.now() + faults_.latency(info.from, info.to);
    way.bytes += info.frame.size();
    way.queue.push_back(std::move(queued));
  }

  // (2) Only the first frame of a queue can leave, so no delay or hold changes the order.
  void send_due_frames(OneWay& way) {
    if (!way.source) return;
    while (!way.queue.empty()) {
      const Duration early = way.queue.front().due - runtime_.clock.now();
      if (early > 0us) way.timer.start(early, [this, &way] { send_due_frames(way); });
      if (early > 0us || !hold_or_pass(way)) break;
    }
    receive(way);
    if (requests_.ended && responses_.ended && way.bytes == 0) return finish();
    // Across a cut, not even a close is heard.
    if (way.ended && way.bytes == 0 && !is_cut()) finish();
  }

  // (3) Deals with the first frame in the queue, and returns false if it has to wait.
  [[nodiscard]] bool hold_or_pass(OneWay& way) {
    QueuedFrame& first = way.queue.front();
    if (faults_.held_.contains(first.hold_id)) return false;
    if (is_cut()) {
      lost_bytes_ = true;
      discard(way);
      return true;
    }
    const bool released = first.hold_id != 0;
    if (released) runtime_.events.emit(caught(FrameCaught::released, first.info));

    const std::optional<MessageFault> fault = faults_.catch_frame(first.info, !released);
    if (!fault) {
      forward(way);
      return true;
    }
    first.info.caught_by = fault->line;
    if (fault->action == MessageFault::Action::hold) {
      first.hold_id = faults_.next_hold_id_++;
      faults_.held_[first.hold_id] = {first.info.api_key, way.of_requests() ? "" : first.info.from};
      runtime_.events.emit(caught(FrameCaught::held, first.info));
      return false;
    }

    const QueuedFrame queued = way.queue.take_front();
    way.bytes -= queued.info.frame.size();
    if (fault->action == MessageFault::Action::reject) {
      reject(queued, fault->error);
    } else {
      runtime_.events.emit(caught(FrameCaught::lost, queued.info));
      hang_up(way);  // What is behind a dropped frame must not arrive either.
    }
    return true;
  }

  void forward(OneWay& way) {
    QueuedFrame& queued = way.queue.front();
    FrameInfo& info = queued.info;
    if (faults_.show_wire) runtime_.events.emit(FramePassed{info});
    const bool request = way.of_requests();
    if (request && expects_response(info)) {
      unanswered_.push_back({queued.correlation_id, info.api_key, info.version});
    }
    if (!request && is_heard()) {
      faults_.listener->delivered(*heard_as_, info, queued.correlation_id);
    }
    const auto size = static_cast<std::uint32_t>(info.frame.size());
    Connection& destination = *(request ? responses_ : requests_).source;
    destination.send(std::move(info.frame), [this, request, size](bool /*sent*/) {
      OneWay& source = request ? requests_ : responses_;
      source.bytes -= size;
      send_due_frames(source);
    });
    way.queue.pop_front();
  }

  void reject(const QueuedFrame& request, ErrorCode error) {
    runtime_.events.emit(caught(FrameCaught::refused, request.info, error));
    Bytes answer = expects_response(request.info) ? rejection(request.info, error) : Bytes();
    if (answer.empty()) return hang_up(requests_);  // That is how a broker refuses an acks=0 write.
    unanswered_.push_back(
        {request.correlation_id, request.info.api_key, request.info.version, std::move(answer)});
    send_rejections();
    responses_.timer.start(0us, [this] { send_due_frames(responses_); });
  }

  // A made-up answer waits for the real answers to earlier requests.
  void send_rejections() {
    if (unanswered_.empty() || unanswered_.front().rejection.empty()) return;
    on_response(Bytes(unanswered_.front().rejection));
  }

  void discard(OneWay& way) {
    for (const QueuedFrame& queued : way.queue) {
      way.bytes -= queued.info.frame.size();
      faults_.held_.erase(queued.hold_id);
    }
    way.queue.clear();
  }

  void hang_up(OneWay& way) {
    discard(way);
    way.ended = true;
  }

  void finish() {
    if (is_heard()) faults_.listener->closed(*heard_as_, true);
    for (OneWay* way : {&requests_, &responses_}) {
      discard(*way);
      way->source.reset();
    }
    finish_timer_.start(0us, on_finished_);
  }

  [[nodiscard]] bool is_cut() const { return caller_ && faults_.is_cut(*caller_, callee_); }
  [[nodiscard]] bool is_heard() const { return heard_as_ > 0U && faults_.listener != nullptr; }
  [[nodiscard]] FrameCaught caught(FrameCaught::Fate fate, FrameInfo info,
                                   ErrorCode error = ErrorCode::none) const {
    info.frame = runtime_.events.keep(info.frame);
    return {fate, std::move(info), error};
  }

  Runtime runtime_;
  Faults& faults_;
  std::optional<NodeName> caller_;  // Known from its first request.
  NodeName callee_;
  std::optional<Tap::ConnectionId> heard_as_;  // Once a listener has been asked.
  OneWay requests_;
  OneWay responses_;
  Queue<Unanswered> unanswered_;
  bool lost_bytes_ = false;
  Task on_finished_;
  Timer finish_timer_{runtime_.clock};
};

Proxy::Proxy(Runtime runtime, Network& inner, Faults& faults)
    : runtime_(runtime), inner_(inner), faults_(faults) {
  faults_.on_change_ = [this] {
    for (const auto& [id, link] : links_) link->on_faults_changed();
  };
}

Proxy::~Proxy() {
  faults_.on_change_ = [] {};
}

Address Proxy::expose(const NodeName& node, const Address& address) {
  const auto accept = [this, node](std::unique_ptr<Connection> caller) {
    const std::optional<Address>& callee = routes_[node];
    if (!callee) return;
    const std::uint64_t id = next_link_++;
    links_[id] = std::make_unique<Link>(runtime_, faults_, node, std::move(caller),
                                        inner_.connect(*callee), [this, id] { links_.erase(id); });
  };
  listeners_.push_back(runtime_.network.listen(address, accept));
  return listeners_.back()->address();
}

void Proxy::close_idle(const NodeName& caller) {
  for (const auto& [id, link] : links_) {
    if (link->close_if_idle(caller)) return;
  }
}

}  // namespace minikafka
