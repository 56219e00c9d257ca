#include "common/events/event_codec.h"

#include <boost/pfr/core.hpp>

#include "common/events/all_events.h"
#include "common/protocol/frame.h"

namespace minikafka {
namespace {

// Writes if it has a writer and reads if not, so that one walk over a value serves both ways.
struct Walker {
  Writer* writer = nullptr;
  Reader* reader = nullptr;

  std::int64_t number(std::int64_t value) const {
    if (writer == nullptr) return reader->varint();
    writer->varint(value);
    return value;
  }

  template <class Value>
  void walk(Value& value) const {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      value = static_cast<Value>(number(static_cast<std::int64_t>(value)));
    } else {
      boost::pfr::for_each_field(value, [this](auto& member) { this->walk(member); });
    }
  }
  template <class Meaning, class Integer>
  void walk(Number<Meaning, Integer>& value) const {
    walk(value.value);
  }
  void walk(Duration& value) const { value = Duration(number(value.count())); }
  void walk(std::string& text) const {
    const std::int64_t size = number(std::ssize(text));
    writer != nullptr ? writer->bytes(text) : static_cast<void>(text = reader->bytes(size));
  }
  template <class Item>
  void walk(std::optional<Item>& item) const {
    if (number(item.has_value()) != 0) walk(item ? *item : item.emplace());
  }
  template <class Item>
  void walk(std::vector<Item>& items) const {
    const std::int64_t count = number(std::ssize(items));
    for (std::int64_t i = 0; i < count && (writer != nullptr || reader->ok()); ++i) {
      walk(writer != nullptr ? items[i] : items.emplace_back());
    }
  }

  template <class... Whats>
  void walk(Event& event, EventList<Whats...> /*kinds*/) const {
    walk(event.node);
    walk(event.file);
    walk(event.line);
    const bool is_kind[] = {event.as<Whats>() != nullptr...};
    std::int64_t kind = number(std::ranges::find(is_kind, true) - is_kind);
    ((kind-- == 0 ? walk_what<Whats>(event.what) : void()), ...);
  }
  template <class What>
  void walk_what(std::any& what) const {
    walk(what.has_value() ? std::any_cast<What&>(what) : what.emplace<What>());
  }
};

}  // namespace

Bytes encode_event(const Event& event) {
  Bytes frame(frame_size_bytes, '\0');
  Writer writer(frame);
  Event copy = event;
  Walker{.writer = &writer}.walk(copy, AllEvents());
  end_frame(frame);
  return frame;
}

std::optional<Event> decode_event(BytesView frame) {
  Reader reader(frame);
  reader.bytes(frame_size_bytes);
  Event event;
  Walker{.reader = &reader}.walk(event, AllEvents());
  if (!reader.ok() || !event.what.has_value()) return std::nullopt;
  return event;
}

}  // namespace minikafka
