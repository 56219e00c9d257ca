#include "common/events/event.h"

#include <doctest/doctest.h>

namespace minikafka {
namespace {

// An event that no other file knows of.
struct Moved {
  TopicPartition partition;
  std::vector<Bytes> values;
  std::vector<PartitionPosition> positions;
  std::optional<std::string> note;
  Duration took{};
  ErrorCode error = ErrorCode::none;

  std::string sentence(const Wording& words) const {
    return "moves " + name_values(values) + words.place("in", partition) + note.value_or("");
  }
};

struct Ticked {
  static constexpr auto importance = Importance::routine;

  std::string sentence(const Wording&) const { return "ticks"; }
};

struct Heard final : EventSink {
  void record(Event event) override { events.push_back(std::move(event)); }
  bool wants_routine() const override { return routine; }

  std::vector<Event> events;
  bool routine = false;
};

Event moved_event() {
  Heard heard;
  Events("2", &heard)
      .emit(Moved{{"orders", 1},
                  {"A", "B"},
                  {{{"in", 0}, Offset(7)}},
                  "\x1b",
                  3s,
                  ErrorCode::request_timed_out});
  return heard.events.at(0);
}

}  // namespace

TEST_CASE("a struct with a sentence is all that an event needs") {
  const Event event = moved_event();
  CHECK(sentence(event) == "broker 2 moves A, B in orders/1\\x1b");
  CHECK(event.body->partition()->index == 1);
  CHECK(event.body->error() == ErrorCode::request_timed_out);
  CHECK(event.body->records() == std::vector<Bytes>{"A", "B"});
  CHECK(event.is<Ticked, Moved>());
  CHECK(event.as<Ticked>() == nullptr);
}

TEST_CASE("an event is the same after it has travelled as a frame") {
  const Event sent = moved_event();
  const Event event = decode_event(encode_event(sent)).value();
  CHECK(sentence(event) == sentence(sent));
  CHECK(event.file.ends_with("event_test.cpp"));
  CHECK(event.line == sent.line);
  CHECK(event.as<Moved>()->took == 3s);
  CHECK(event.as<Moved>()->positions.at(0).offset == Offset(7));
}

TEST_CASE("a frame that is cut short is no event") {
  const Bytes frame = encode_event(moved_event());
  for (std::size_t size = 0; size < frame.size(); ++size) {
    CHECK_FALSE(decode_event(frame.substr(0, size)).has_value());
  }
}

TEST_CASE("a routine event reaches only a sink that asks for it") {
  Heard heard;
  Events events("p", &heard);
  events.emit(Ticked{});
  CHECK(heard.events.empty());
  heard.routine = true;
  events.emit(Ticked{});
  CHECK(heard.events.size() == 1);
}

}  // namespace minikafka
