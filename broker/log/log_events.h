// What happens to the files of a partition's log.
#pragma once

#include "common/events/event.h"

namespace minikafka {

// A restarted broker found this log on its disk.
struct LogLoaded {
  static constexpr auto about = Subject::replication;
  static constexpr auto importance = Importance::background;
  TopicPartition partition;
  Offset log_end;
  bool clean_shutdown = false;

  bool removes(Offset offset) const { return offset >= log_end; }
  std::string sentence(const Wording& words) const {
    return fmt::format("{} its log{} from disk: it {}", clean_shutdown ? "loads" : "recovers",
                       words.place("of", partition), words.log_ending(partition, log_end));
  }
};

// Recovery found half a batch at the end of a file.
struct TornTailCut {
  static constexpr auto importance = Importance::warning;
  std::string file;
  Offset log_end;
  std::int64_t bytes = 0;

  std::string sentence(const Wording&) const {
    return fmt::format(
        "removes {} of a half-written batch from {}; the log now ends before offset {}",
        count_of(bytes, "byte"), file, log_end);
  }
};

enum class RetentionReason : std::uint8_t { too_old, too_large, before_start };
struct SegmentDeleted {
  static constexpr auto importance = Importance::background;
  TopicPartition partition;
  Offset new_start;
  RetentionReason reason = RetentionReason::too_old;

  bool removes(Offset offset) const { return offset < new_start; }
  std::string sentence(const Wording& words) const {
    if (reason == RetentionReason::before_start) {
      return fmt::format("deletes a segment file{}: the log now starts after it",
                         words.place("of", partition));
    }
    return fmt::format(
        "deletes the records{} before offset {}: {}", words.place("of", partition), new_start,
        reason == RetentionReason::too_old ? "they are older than retention.ms"
                                           : "the log is larger than retention.bytes");
  }
};

struct RecordsDeleted {
  TopicPartition partition;
  Offset new_start;

  bool removes(Offset offset) const { return offset < new_start; }
  std::string sentence(const Wording& words) const {
    return fmt::format("deletes the records{} before offset {}: a client has asked for that",
                       words.place("of", partition), new_start);
  }
};

struct LogCompacted {
  static constexpr auto importance = Importance::background;
  TopicPartition partition;
  Offset end;  // Of the compacted part.
  std::int64_t records_before = 0;
  std::int64_t records_after = 0;
  std::vector<Bytes> values;  // Of the records that it removed, if traced.

  std::string sentence(const Wording&) const {
    return fmt::format("compacts {} below offset {} (cleanup.policy), {}and keeps {} of {}",
                       partition, end,
                       values.empty() ? "" : "removes " + name_values(values) + ", ", records_after,
                       count_of(records_before, "record"));
  }
};

// A retry from that producer would now be appended as if it were new.
struct ProducerIdExpired {
  TopicPartition partition;
  ProducerId id;

  std::string sentence(const Wording& words) const {
    return fmt::format(
        "forgets the sequences of producer id {}{}: it has written nothing for "
        "producer.id.expiration.ms",
        id, words.place("in", partition));
  }
};

}  // namespace minikafka
