#include "scenarios/engine/faults/link.h"

#include "common/protocol/frame.h"
#include "scenarios/engine/faults/rejection.h"

namespace minikafka {
namespace {

// Beyond this, the sender is made to wait.
constexpr std::size_t most_bytes_per_way = 1 << 20;

}  // namespace

Link::Link(Runtime runtime, Faults& faults, NodeName callee, std::unique_ptr<Connection> to_caller,
           std::unique_ptr<Connection> to_callee, Task on_finished)
    : runtime_(runtime),
      faults_(faults),
      callee_(std::move(callee)),
      requests_(runtime.clock, Direction::request, std::move(to_caller)),
      responses_(runtime.clock, Direction::response, std::move(to_callee)),
      on_finished_(std::move(on_finished)),
      finish_timer_(runtime.clock) {
  receive(requests_);
  receive(responses_);
}

void Link::receive(Way& way) {
  if (!way.source || way.receiving || way.ended || way.bytes > most_bytes_per_way) return;
  way.receiving = true;
  way.source->receive([this, &way](std::optional<BytesView> frame) {
    way.receiving = false;
    if (way.ended) return;
    if (!frame) {
      on_close(way);
    } else {
      way.direction == Direction::request ? on_request(*frame) : on_response(*frame);
    }
    pump(way);
  });
}

void Link::on_request(BytesView frame) {
  const RequestHeader header = request_header(frame).value_or(RequestHeader{.api_key = -1});
  if (!caller_) caller_ = sender_named(header.client_id);
  if (find_api(header.api_key) != nullptr) faults_.count_request(*caller_, header.api_key);
  enqueue(requests_,
          {*caller_, callee_, header.api_key, header.version, Direction::request, Bytes(frame)},
          header.correlation_id);
}

void Link::on_response(BytesView frame) {
  Unanswered request{.api_key = -1};
  if (!unanswered_.empty()) {
    request = unanswered_.front();
    unanswered_.pop_front();
  }
  enqueue(responses_,
          {callee_, caller_.value_or(""), request.api_key, request.version, Direction::response,
           Bytes(frame)},
          request.correlation_id);
  send_rejections();
}

void Link::on_close(Way& way) {
  way.ended = true;
  // A request on its way outlives its sender. A response that was held had not really left.
  const bool held = !way.queue.empty() && way.queue.front().ticket != 0;
  if (held && way.direction == Direction::response) discard(way);
}

void Link::enqueue(Way& way, FrameInfo info, std::int32_t correlation_id) {
  if (is_cut()) {
    lost_bytes_ = true;
    return;
  }
  const Time due = runtime_.clock.now() + faults_.latency(info.from, info.to);
  way.bytes += info.frame.size();
  way.queue.push_back({std::move(info), correlation_id, due});
}

void Link::pump(Way& way) {
  if (!way.source) return;
  while (!way.queue.empty()) {
    const Duration early = way.queue.front().due - runtime_.clock.now();
    if (early > 0us) way.timer.start(early, [this, &way] { pump(way); });
    if (early > 0us || !hold_or_pass(way)) break;
  }
  receive(way);
  if (requests_.ended && responses_.ended && way.bytes == 0) return finish();
  // Across a cut, not even a close is heard.
  if (way.ended && way.bytes == 0 && !is_cut()) finish();
}

// Deals with the first frame in the queue, and returns false if it has to wait.
bool Link::hold_or_pass(Way& way) {
  Passing& first = way.queue.front();
  if (faults_.held_.contains(first.ticket)) return false;
  if (is_cut()) {
    lost_bytes_ = true;
    discard(way);
    return true;
  }
  const bool released = first.ticket != 0;
  if (released) runtime_.events.emit(FrameReleased{for_event(first.info)});

  const std::optional<MessageFault> fault = faults_.catch_frame(first.info, !released);
  if (fault && fault->action == MessageFault::Action::hold) {
    first.ticket = faults_.next_ticket_++;
    const bool response = way.direction == Direction::response;
    faults_.held_[first.ticket] = {first.info.api_key, response ? first.info.from : ""};
    runtime_.events.emit(FrameHeld{for_event(first.info)});
    return false;
  }
  Passing passing = std::move(first);
  way.queue.pop_front();
  if (!fault) {
    forward(way, std::move(passing));
    return true;
  }

  way.bytes -= passing.info.frame.size();
  if (fault->action == MessageFault::Action::reject) {
    reject(passing, fault->error);
  } else {
    runtime_.events.emit(FrameDropped{for_event(passing.info)});
    discard(way);
    way.ended = true;
  }
  return true;
}

void Link::forward(Way& way, Passing passing) {
  FrameInfo& info = passing.info;
  if (faults_.show_wire) runtime_.events.emit(FramePassed{info});
  const bool request = way.direction == Direction::request;
  if (request && expects_response(info)) {
    unanswered_.push_back({passing.correlation_id, info.api_key, info.version});
  }
  const std::size_t size = info.frame.size();
  Connection& destination = *(request ? responses_ : requests_).source;
  destination.send(std::move(info.frame), [this, &way, size](bool /*sent*/) {
    way.bytes -= size;
    pump(way);
  });
}

void Link::reject(const Passing& request, ErrorCode error) {
  runtime_.events.emit(FrameRejected{for_event(request.info), error});
  Bytes answer = expects_response(request.info) ? rejection(request.info, error) : Bytes();
  if (answer.empty()) {  // A broker refuses an acks=0 write by hanging up.
    discard(requests_);
    requests_.ended = true;
    return;
  }
  unanswered_.push_back(
      {request.correlation_id, request.info.api_key, request.info.version, std::move(answer)});
  send_rejections();
  responses_.timer.start(0us, [this] { pump(responses_); });
}

// A made-up answer waits for the real answers to earlier requests.
void Link::send_rejections() {
  if (unanswered_.empty() || unanswered_.front().rejection.empty()) return;
  on_response(Bytes(unanswered_.front().rejection));
}

void Link::discard(Way& way) {
  for (const Passing& passing : way.queue) {
    way.bytes -= passing.info.frame.size();
    faults_.held_.erase(passing.ticket);
  }
  way.queue.clear();
}

void Link::on_faults_changed() {
  if (lost_bytes_ && !is_cut()) return finish();
  for (Way* way : {&requests_, &responses_}) {
    for (Passing& passing : way->queue) {
      if (faults_.latency(passing.info.from, passing.info.to) == 0us) passing.due = Time();
    }
    pump(*way);
  }
}

void Link::finish() {
  for (Way* way : {&requests_, &responses_}) {
    discard(*way);
    way->source.reset();
  }
  finish_timer_.start(0us, on_finished_);
}

FrameInfo Link::for_event(const FrameInfo& info) const {
  return {info.from,    info.to,        info.api_key,
          info.version, info.direction, runtime_.events.keep(info.frame)};
}

}  // namespace minikafka
