// What the proxy sees of outside clients. An event's node is the sender of its frame, or for an
// answer that has arrived, the client.
#pragma once

#include "common/events/event.h"
#include "common/protocol/produce.h"

namespace minikafka {

// As a producer's setting has it.
[[nodiscard]] inline std::string acks_word(Acks acks) {
  return acks == Acks::all ? "all" : std::to_string(static_cast<int>(acks));
}

struct WireBatchSent {
  TopicPartition partition;
  Texts values;
  std::string broker;
  Acks acks = Acks::all;
  bool idempotent = false;
  bool transactional = false;
  bool again = false;

  std::string sentence(const Wording& words) const {
    return fmt::format("sends {}{} to broker {}{} (acks={}, {})", name_values(values),
                       again ? " again" : "", broker, words.place("for", partition),
                       acks_word(acks),
                       transactional ? "in a transaction"
                       : idempotent  ? "idempotence on"
                                     : "idempotence off");
  }
};

// A leader has answered with success. The answer may yet be lost.
struct WireBatchStored {
  TopicPartition partition;
  Texts values;
  std::string client;
  Offset offset;
  Offset earlier_offset;      // If a leader has answered for an earlier try.
  bool may_be_known = false;  // It is an idempotent retry, which a leader need not append.

  std::string sentence(const Wording& words) const {
    const bool twice = earlier_offset.known() && earlier_offset < offset;
    return fmt::format(
        "has {}{} at {}{}, and answers {}{}", may_be_known && !twice ? "" : "appended ",
        name_values(values), offsets_text(offset, offset + std::ssize(values)),
        words.place("of", partition), client,
        twice ? fmt::format(": a duplicate of what was appended at offset {}", earlier_offset)
              : "");
  }
};

struct WireOffsetsStored {
  static constexpr auto about = Subject::offsets;
  std::string group;
  std::vector<PartitionPosition> offsets;
  std::string client;
  bool pending = false;

  std::string sentence(const Wording& words) const {
    return fmt::format("has stored {}'s commit of {} for group {}{}", client,
                       words.positions(offsets), group,
                       pending ? ", pending until the transaction ends" : "");
  }
};

// In place of the others, when they are too many.
struct WireCounted {
  static constexpr auto about = Subject::polling;
  Duration period{};
  std::int64_t record_count = 0;
  std::int64_t batch_count = 0;
  std::int64_t failed = 0;

  std::string sentence(const Wording&) const {
    return fmt::format("carries {} in {} batches in {}{}, which is too much to tell step by step",
                       count_of(record_count, "record"), batch_count, duration_text(period),
                       failed > 0 ? fmt::format(" ({} of the batches fail)", failed) : "");
  }
};

}  // namespace minikafka
