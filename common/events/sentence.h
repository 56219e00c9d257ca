// Events in plain words. The narration of a lesson and a node's own log both say these sentences.
#pragma once

#include <functional>

#include "common/events/event.h"

namespace minikafka {

// What a reader already knows, and what a view knows beyond the event itself.
struct Wording {
  bool name_partitions = true;  // A story about one partition need not name it in each line.
  // The records between two offsets in the log of the event's node, or nothing if they are unknown.
  std::function<std::string(const TopicPartition&, Offset from, Offset to)> name_records;
  bool tell_acks = true;  // Whether an append says what its answer waits for.
};

struct FrameInfo;
// The records that a Produce request carries. Empty for any other frame.
[[nodiscard]] Bytes batches_in(const FrameInfo& info);

// "broker 2" for a broker's number, and any other node's own name.
[[nodiscard]] std::string node_title(std::string_view node);

// Who did it, and what they did and why: "controller", and "elects broker 2: it is first in...".
[[nodiscard]] std::string actor(const Event& event);
[[nodiscard]] std::string deed(const Event& event, const Wording& wording = {});

// The two together, without the time. Safe to print on a terminal.
[[nodiscard]] std::string sentence(const Event& event);

}  // namespace minikafka
