// Events as frames, so that a child process can report them to its parent. Both are the same build,
// so the layout is simply each struct's members in order.
#pragma once

#include "common/events/event.h"

namespace minikafka {

// A parent puts the address to report to in one of these environment variables.
constexpr const char* all_events_variable = "MINIKAFKA_PARENT_ALL_EVENTS";
constexpr const char* notable_events_variable = "MINIKAFKA_PARENT";

[[nodiscard]] Bytes encode_event(const Event& event);
[[nodiscard]] std::optional<Event> decode_event(BytesView frame);

}  // namespace minikafka
