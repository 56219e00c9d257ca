// event.h: how the core says what it decided, and why.
//
// Brokers, the controller and clients print nothing. They emit events, and the narration, the page
// and a node's log are made from those. An event is a plain struct with a sentence:
//
//   struct TopicDeleted {
//     std::string topic;
//
//     std::string sentence(const Wording&) const { return "deletes the topic " + topic; }
//   };
//
//   events.emit(TopicDeleted{name});                          // in the core
//   if (const auto* deleted = event.as<TopicDeleted>()) ...   // in a view
//
// That is all that a new event needs. Each layer keeps its own events, in a file named *_events.h.
// The sentence leaves out its subject, which is the node, and it is made only if a view asks.
// Its members may be integers, enums, Durations and strings, and optionals, vectors or plain
// structs of these. With any other, such as a map, it does not compile.
//
// Some members mean the same in every event, so that a view can use them without knowing the
// struct:
//
//   partition                       the partition that it is about
//   group, transactional_id         the group, or the transactions, that it is about
//   positions                       the offsets from which its node would read after a restart
//   removes(offset)                 whether the node's log has lost the record at that offset
//   error                           what went wrong
//   batch, batches, value, values   the records that it is about (or a function, records())
//   about                           its subject, by which a story keeps, omits or folds it
//   importance                      a constant: how much it matters, if it is not simply notable
//   is_warning()                    true if this time something is wrong, whatever that constant is
//   is_news()                       false if other events say as much, so that a story need not
//   script_line()                   the line of a script that has caused it
#pragma once

#include <memory>
#include <source_location>
#include <typeinfo>
#include <utility>

#include "common/events/member_codec.h"
#include "common/events/wording.h"

namespace minikafka {

// What a rule returns. It remembers the line that made it, and the rule's caller passes that line
// to emit(), so that a step of a story can point at its source.
template <class Value>
struct [[nodiscard]] Decision {
  // Implicit, so that a rule's plain `return` records which of its branches was taken.
  Decision(Value decided, std::source_location branch = std::source_location::current())
      : value(std::move(decided)), where(branch) {}

  const Value* operator->() const { return &value; }

  Value value;
  std::source_location where;
};

// An event's `about` is a constant, or a function if it depends on the other members.
enum class Subject : std::uint8_t {
  other,
  replication,  // A record's usual way to the leader and its followers, and who is which.
  election,
  attempt,  // One try to write a batch, which may have to be made again.
  outcome,  // A client hands its application a record, or what has become of one.
  transaction,
  offsets,     // A group's commits.
  membership,  // The usual steps by which a group shares out its partitions.
  polling,     // What a client or a broker finds each time that it looks.
  waiting,     // A node tries again and again, and gets nowhere.
  fault,       // What a script has done to a frame.
};

// How much an event matters.
enum class Importance : std::uint8_t {
  routine,  // It happens to every batch, so it is made only for a sink that asks for such events.
  background,  // It follows from other events, or happens in any run.
  notable,
  warning,  // Something is wrong.
};

template <class What>
[[nodiscard]] constexpr Importance importance_of() {
  if constexpr (requires { What::importance; }) return What::importance;
  return Importance::notable;
}

// What can be asked of any event's struct.
class EventBody {
 public:
  using Make = std::unique_ptr<EventBody> (*)();

  virtual ~EventBody() = default;

  [[nodiscard]] virtual const std::type_info& type() const = 0;
  [[nodiscard]] virtual std::string sentence(const Wording& words) const = 0;
  [[nodiscard]] virtual const TopicPartition* partition() const = 0;  // Null if it has none.
  [[nodiscard]] virtual std::string id() const = 0;  // Of its group or transactions, or empty.
  [[nodiscard]] virtual std::vector<PartitionPosition> positions() const = 0;
  [[nodiscard]] virtual bool removes(Offset offset) const = 0;
  [[nodiscard]] virtual ErrorCode error() const = 0;
  [[nodiscard]] virtual Subject about() const = 0;
  [[nodiscard]] virtual Importance importance() const = 0;
  [[nodiscard]] virtual bool is_news() const = 0;
  [[nodiscard]] virtual int script_line() const = 0;             // 0 if none has.
  [[nodiscard]] virtual std::vector<Bytes> records() const = 0;  // Their values.
  virtual void transfer(MemberCodec& codec) = 0;

 protected:
  // Tells decode_event how to make an empty body of this type.
  static bool add_type(const std::type_info& type, Make make);
};

template <class What>
class EventBodyOf final : public EventBody {
 public:
  explicit EventBodyOf(What event) : what(std::move(event)) { (void)added; }

  const std::type_info& type() const override { return typeid(What); }
  std::string sentence(const Wording& words) const override { return what.sentence(words); }
  const TopicPartition* partition() const override {
    if constexpr (requires { what.partition; }) return &what.partition;
    return nullptr;
  }
  std::string id() const override {
    if constexpr (requires { what.group; }) return what.group;
    if constexpr (requires { what.transactional_id; }) return what.transactional_id;
    return "";
  }
  std::vector<PartitionPosition> positions() const override {
    if constexpr (requires { what.positions; }) return what.positions;
    return {};
  }
  bool removes([[maybe_unused]] Offset offset) const override {
    if constexpr (requires { what.removes(offset); }) return what.removes(offset);
    return false;
  }
  ErrorCode error() const override {
    if constexpr (requires { what.error; }) return what.error;
    return ErrorCode::none;
  }
  Subject about() const override {
    if constexpr (requires { Subject{What::about}; }) return What::about;
    if constexpr (requires { what.about(); }) return what.about();
    return Subject::other;
  }
  Importance importance() const override {
    if constexpr (requires { what.is_warning(); }) {
      if (what.is_warning()) return Importance::warning;
    }
    return importance_of<What>();
  }
  bool is_news() const override {
    if constexpr (requires { what.is_news(); }) return what.is_news();
    return true;
  }
  int script_line() const override {
    if constexpr (requires { what.script_line(); }) return what.script_line();
    return 0;
  }
  std::vector<Bytes> records() const override {
    if constexpr (requires { what.batch; }) return record_values(what.batch);
    if constexpr (requires { what.batches; }) return record_values(what.batches);
    if constexpr (requires { what.value.size(); }) return {what.value};
    if constexpr (requires { what.values; }) return what.values;
    if constexpr (requires { what.records(); }) return what.records();
    return {};
  }
  void transfer(MemberCodec& codec) override { codec.transfer(what); }

  What what;

 private:
  static std::unique_ptr<EventBody> make() {
    return std::unique_ptr<EventBody>(new EventBodyOf({}));
  }

  // This runs as the program starts, for each type that any line emits. So there is no list to
  // keep.
  static inline const bool added = add_type(typeid(What), make);
};

struct Event {
  Time time;
  std::string node;  // "controller", a broker's number, or a client's name.
  std::string file;  // Relative to the top of the source tree.
  std::uint32_t line = 0;
  std::shared_ptr<EventBody> body;

  // Null if it is another kind of event.
  template <class What>
  [[nodiscard]] const What* as() const {
    return is<What>() ? &static_cast<const EventBodyOf<What>&>(*body).what : nullptr;
  }
  // Whether it is one of these kinds.
  template <class... Whats>
  [[nodiscard]] bool is() const {
    // One program has one type_info for each type. To compare the objects would compare their
    // names.
    const std::type_info* type = &body->type();
    return ((type == &typeid(Whats)) || ...);
  }
};

// "controller elects broker 2 leader of orders/0: it is first in the ISR". Safe for a terminal.
[[nodiscard]] std::string sentence(const Event& event);

class EventSink {
 public:
  virtual ~EventSink() = default;

  // It is the sink that gives the event its time.
  virtual void record(Event event) = 0;
  // Whether to be told of routine events too.
  [[nodiscard]] virtual bool wants_routine() const = 0;
};

// One node's way into the stream.
class Events {
 public:
  Events() = default;  // Nobody listens.
  Events(std::string node, EventSink* sink) : node_(std::move(node)), sink_(sink) {}

  template <class What>
  void emit(What what, std::source_location where = std::source_location::current()) {
    constexpr bool routine = importance_of<What>() == Importance::routine;
    if (sink_ == nullptr || (routine && !sink_->wants_routine())) return;
    record(std::unique_ptr<EventBody>(new EventBodyOf<What>(std::move(what))), where);
  }

  // An event names its batches by holding them. The copy is made only for a sink that wants it.
  [[nodiscard]] bool traced() const { return sink_ != nullptr && sink_->wants_routine(); }
  [[nodiscard]] Bytes keep(BytesView batches) const { return traced() ? Bytes(batches) : Bytes(); }

 private:
  void record(std::unique_ptr<EventBody> body, std::source_location where);

  std::string node_;
  EventSink* sink_ = nullptr;
};

// A child process sends its events to its parent as frames. Both run the same program, so a frame
// is simply the name of the struct's type and its members in order.
[[nodiscard]] Bytes encode_event(Event event);
[[nodiscard]] std::optional<Event> decode_event(BytesView frame);

// The parent puts its address in one of these environment variables.
constexpr const char* all_events_variable = "MINIKAFKA_PARENT_ALL_EVENTS";
constexpr const char* notable_events_variable = "MINIKAFKA_PARENT";

}  // namespace minikafka
