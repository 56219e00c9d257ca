// event.h: how the core says what it decided, and why.
//
// Brokers, the controller and clients write no prose. They emit typed events, and the narration,
// the log and every other view is made from those. A rule returns a Decision, which remembers the
// line that made it; its caller emits that, so a step of a story can point at its source.
#pragma once

#include <any>
#include <optional>
#include <source_location>
#include <utility>

#include "common/base/types.h"

namespace minikafka {

template <class Value>
struct [[nodiscard]] Decision {
  // Implicit, so that a rule's plain `return` records which of its branches was taken.
  Decision(Value decided, std::source_location branch = std::source_location::current())
      : value(std::move(decided)), where(branch) {}

  const Value* operator->() const { return &value; }

  Value value;
  std::source_location where;
};

using EventId = std::int64_t;  // Counts from 1. With 0, an event names no cause.

struct Event {
  EventId id = 0;
  EventId cause = 0;
  Time time;
  std::string node;  // "controller", a broker's number, or a client's name.
  std::string file;  // Relative to the top of the source tree.
  std::uint32_t line = 0;
  std::any what;  // One of the structs listed in all_events.h.

  template <class What>
  [[nodiscard]] const What* as() const {
    return std::any_cast<What>(&what);
  }
};

class EventSink {
 public:
  virtual ~EventSink() = default;

  // Gives the event its id and its time, and returns the id.
  virtual EventId record(Event event) = 0;
  // Whether to be told of routine events too: those that happen to every batch.
  [[nodiscard]] virtual bool wants_routine() const = 0;
};

// An event type that happens to every batch says so with `using Kind = Routine;`.
struct Routine {};

// One node's way into the stream.
class Events {
 public:
  // While one of these lives, new events name its event as their cause.
  class [[nodiscard]] Cause {
   public:
    Cause(Events& events, EventId id) : events_(events), outer_(std::exchange(events.cause_, id)) {}
    Cause(const Cause&) = delete;
    Cause& operator=(const Cause&) = delete;
    ~Cause() { events_.cause_ = outer_; }

   private:
    Events& events_;
    EventId outer_;
  };

  Events() = default;  // Nobody listens.
  Events(std::string node, EventSink* sink) : node_(std::move(node)), sink_(sink) {}

  template <class What>
  EventId emit(What what, std::source_location where = std::source_location::current()) {
    constexpr bool routine = requires { typename What::Kind; };
    if (sink_ == nullptr || (routine && !sink_->wants_routine())) return cause_;
    return sink_->record(
        {0, cause_, Time(), node_, where.file_name(), where.line(), std::move(what)});
  }

  template <class What>
  Cause because(What what, std::source_location where = std::source_location::current()) {
    return {*this, emit(std::move(what), where)};
  }

  // An event names its batches by holding them. The copy is made only for a sink that wants it.
  [[nodiscard]] bool traced() const { return sink_ != nullptr && sink_->wants_routine(); }
  [[nodiscard]] Bytes keep(BytesView batches) const { return traced() ? Bytes(batches) : Bytes(); }

 private:
  std::string node_;
  EventSink* sink_ = nullptr;
  EventId cause_ = 0;
};

}  // namespace minikafka
