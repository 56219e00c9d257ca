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

// The offset of the next record to read there.
struct PartitionPosition {
  TopicPartition partition;
  Offset offset;
};

struct Event {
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

  // It is the sink that gives the event its time.
  virtual void record(Event event) = 0;
  // Whether to be told of routine events too: those that happen to every batch.
  [[nodiscard]] virtual bool wants_routine() const = 0;
};

// An event type that happens to every batch says so with `using Kind = Routine;`.
struct Routine {};

// One node's way into the stream.
class Events {
 public:
  Events() = default;  // Nobody listens.
  Events(std::string node, EventSink* sink) : node_(std::move(node)), sink_(sink) {}

  template <class What>
  void emit(What what, std::source_location where = std::source_location::current()) {
    constexpr bool routine = requires { typename What::Kind; };
    if (sink_ == nullptr || (routine && !sink_->wants_routine())) return;
    sink_->record({Time(), node_, where.file_name(), where.line(), std::move(what)});
  }

  // An event names its batches by holding them. The copy is made only for a sink that wants it.
  [[nodiscard]] bool traced() const { return sink_ != nullptr && sink_->wants_routine(); }
  [[nodiscard]] Bytes keep(BytesView batches) const { return traced() ? Bytes(batches) : Bytes(); }

 private:
  std::string node_;
  EventSink* sink_ = nullptr;
};

}  // namespace minikafka
