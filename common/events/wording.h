// The phrases that the sentences of events share.
#pragma once

#include <functional>

#include "common/base/format.h"
#include "common/base/text.h"
#include "common/records/summary.h"

namespace minikafka {

// The offset of the next record to read there.
struct PartitionPosition {
  TopicPartition partition;
  Offset offset;
};

// What a view knows beyond the event, and what its reader need not be told. A log uses the
// defaults.
struct Wording {
  bool name_partitions = true;  // A story about one partition need not name it in each line.
  bool tell_acks = true;        // Whether an append says what its answer waits for.
  bool tell_sequences = true;   // Whether a send gives its batch's sequence number.
  bool tell_numbers = true;     // Whether to give epochs and the like where they decide nothing.
  // The records between two offsets in the log of the event's node, or nothing if they are unknown.
  std::function<std::string(const TopicPartition&, Offset from, Offset to)> name_records;

  // " of orders/0", or nothing if partitions are not named.
  [[nodiscard]] std::string place(std::string_view preposition,
                                  const TopicPartition& partition) const;
  // The text, or nothing if such numbers are left out.
  [[nodiscard]] std::string number(const std::string& text) const {
    return tell_numbers ? text : "";
  }
  // "A, B" if the records are known, or else "offsets 0-1".
  [[nodiscard]] std::string records(const TopicPartition& partition, Offset from, Offset to) const;
  // "is empty", or "ends with B".
  [[nodiscard]] std::string log_ending(const TopicPartition& partition, Offset end) const;
  // "offset 3 of orders/0, offset 5 of orders/1"
  [[nodiscard]] std::string positions(const std::vector<PartitionPosition>& all) const;
};

// "broker 2" for a broker's number, and any other node's own name.
[[nodiscard]] std::string node_title(std::string_view node);
// "broker 2", or "brokers 2,3".
[[nodiscard]] std::string brokers_text(const BrokerIds& brokers);
// "1,2,3", sorted: the order of an ISR means nothing.
[[nodiscard]] std::string isr_text(BrokerIds isr);
// "offset 4", or "offsets 4-6". The range does not include `to`.
[[nodiscard]] std::string offsets_text(Offset from, Offset to);
// "A, B", or "a batch" if it was not traced.
[[nodiscard]] std::string batch_text(BytesView batches);

}  // namespace minikafka
