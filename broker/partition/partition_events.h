// What a partition's leader and followers do. A `batch` or `batches` is empty unless it is traced.
//
// Each is emitted right after the change that it tells of, and before the next change. So a view
// that looks at the broker when it hears an event sees what the sentence says, and no more.
#pragma once

#include "common/events/event.h"
#include "common/protocol/produce.h"
#include "common/records/batch.h"

namespace minikafka {

// A refused batch may be cut short, so this does not trust its header.
inline std::string sequence_text(BytesView batch) {
  const std::optional<Batch> first = take_batch(batch);
  return first ? fmt::format("sequence {}", first->first_sequence()) : "sequence";
}

// The broker has learned of an election from the controller's log.
struct BecameLeader {
  static constexpr auto about = Subject::replication;
  static constexpr auto importance = Importance::background;
  TopicPartition partition;
  LeaderEpoch epoch;
  Offset log_end;
  Offset high_watermark;

  std::string sentence(const Wording& words) const {
    return fmt::format("becomes leader{} in epoch {}; its log {}", words.place("of", partition),
                       epoch, words.log_ending(partition, log_end));
  }
};

struct BecameFollower {
  static constexpr auto about = Subject::replication;
  static constexpr auto importance = Importance::background;
  TopicPartition partition;
  BrokerId leader;  // None while the partition is offline.

  std::string sentence(const Wording& words) const {
    if (!leader.known()) return fmt::format("learns that {} has no leader", partition);
    return fmt::format("learns that broker {} is the leader{}, and follows it", leader,
                       words.place("of", partition));
  }
};

// The leader wrote a producer's batch.
struct Appended {
  static constexpr auto importance = Importance::routine;
  TopicPartition partition;
  Bytes batch;
  Acks acks = Acks::all;
  BrokerIds isr;

  std::string sentence(const Wording& words) const {
    const std::string at = batch.empty() ? ""
                                         : " at " + offsets_text(Batch(batch).base_offset(),
                                                                 Batch(batch).end_offset());
    const std::string start = fmt::format("appends {}{}{}{}", batch_text(batch), name_keys(batch),
                                          at, words.place("of", partition));
    if (!words.tell_acks) return start;
    if (acks == Acks::none) return start + "; acks=0 gets no answer";
    if (acks == Acks::leader) return start + " and answers at once (acks=1)";
    if (isr.size() == 1) {
      return start + "; acks=all waits for nobody, because no other replica is in the ISR";
    }
    return fmt::format("{}; acks=all waits for the ISR ({})", start, isr_text(isr));
  }
};

// A follower copied batches from the leader.
struct Replicated {
  static constexpr auto about = Subject::replication;
  static constexpr auto importance = Importance::routine;
  TopicPartition partition;
  Bytes batches;
  BrokerId leader;

  std::string sentence(const Wording& words) const {
    return fmt::format("copies {}{} from broker {}", batch_text(batches),
                       words.place("of", partition), leader);
  }
};

// flush.messages made the broker sync the log.
struct LogSynced {
  static constexpr auto about = Subject::replication;
  static constexpr auto importance = Importance::routine;
  TopicPartition partition;
  Offset log_end;

  std::string sentence(const Wording& words) const {
    return fmt::format("syncs its log{} to disk (flush.messages)", words.place("of", partition));
  }
};

struct DuplicateSkipped {
  static constexpr auto about = Subject::attempt;
  TopicPartition partition;
  Bytes batch;
  Offset original_offset;

  std::string sentence(const Wording& words) const {
    return fmt::format("does not append {} again: it has this producer's {} at offset {}{}",
                       batch_text(batch), sequence_text(batch), original_offset,
                       words.place("of", partition));
  }
};

// Nothing was written.
struct AppendRefused {
  static constexpr auto about = Subject::attempt;
  TopicPartition partition;
  Bytes batch;
  ErrorCode error = ErrorCode::none;
  BrokerIds isr;                         // With NOT_ENOUGH_REPLICAS.
  std::int32_t min_insync_replicas = 0;  // With NOT_ENOUGH_REPLICAS.
  Sequence expected_sequence;            // With OUT_OF_ORDER_SEQUENCE_NUMBER.
  std::string reason;                    // What is wrong with the batch itself.

  std::string sentence(const Wording& words) const {
    const std::string start = "refuses " + batch_text(batch) + words.place("for", partition);
    switch (error) {
      case ErrorCode::not_enough_replicas:
        return fmt::format("{}: the ISR ({}) is below min.insync.replicas={}", start, isr_text(isr),
                           min_insync_replicas);
      case ErrorCode::out_of_order_sequence_number:
        if (batch.empty()) {
          return fmt::format("{}: sequence {} must come next", start, expected_sequence);
        }
        return fmt::format("{}: it has {}, and sequence {} must come next", start,
                           sequence_text(batch), expected_sequence);
      case ErrorCode::not_leader_or_follower: return start + ": it is not the leader";
      default: return fmt::format("{}: {}{}{}", start, error, reason.empty() ? "" : ": ", reason);
    }
  }
};

// The wait of an acks=all write has ended. Whatever the error, the batch is in this log.
struct AckDecided {
  static constexpr auto about = Subject::attempt;
  static constexpr auto importance = Importance::routine;
  TopicPartition partition;
  Offset base_offset;
  Offset end_offset;
  ErrorCode error = ErrorCode::none;

  bool is_news() const { return error != ErrorCode::none; }
  std::string sentence(const Wording& words) const {
    const std::string records =
        words.records(partition, base_offset, end_offset) + words.place("of", partition);
    if (error == ErrorCode::none) return "acknowledges " + records;
    const std::string_view why = error == ErrorCode::request_timed_out ? "the request has timed out"
                                 : error == ErrorCode::not_leader_or_follower
                                     ? "it no longer leads"
                                     : "the ISR has become too small";
    return fmt::format("stops waiting for the ISR to copy {}: {}", records, why);
  }
};

// On the leader.
struct WatermarkMoved {
  static constexpr auto about = Subject::replication;
  static constexpr auto importance = Importance::routine;
  TopicPartition partition;
  Offset from;
  Offset to;
  BrokerIds isr;

  std::string sentence(const Wording& words) const {
    if (to < from) return fmt::format("moves the high watermark back from {} to {}", from, to);
    const std::string names = words.records(partition, from, to);
    return fmt::format("commits the record{} {}{}{}: the whole ISR ({}) has {}{}",
                       to - from > 1 ? "s" : "", names.starts_with("offset") ? "at " : "", names,
                       words.place("of", partition), isr_text(isr), to - from > 1 ? "them" : "it",
                       words.number(fmt::format(", so the high watermark is {}", to)));
  }
};

// The leader holds records above the high watermark, which may not move: the ISR is too small.
struct WatermarkFrozen {
  static constexpr auto about = Subject::waiting;
  static constexpr auto importance = Importance::routine;
  TopicPartition partition;
  Offset high_watermark;
  BrokerIds isr;
  std::int32_t min_insync_replicas = 0;

  std::string sentence(const Wording& words) const {
    return fmt::format(
        "keeps the high watermark{} at {}: the ISR ({}) is below min.insync.replicas={}",
        words.place("of", partition), high_watermark, isr_text(isr), min_insync_replicas);
  }
};

// The leader asks the controller to change the ISR.
struct IsrShrinkProposed {
  static constexpr auto about = Subject::waiting;
  static constexpr auto importance = Importance::warning;
  TopicPartition partition;
  BrokerIds lagging;
  Duration max_lag{};

  std::string sentence(const Wording& words) const {
    return fmt::format("asks to remove {} from the ISR{}: behind for over {}",
                       brokers_text(lagging), words.place("of", partition), duration_text(max_lag));
  }
};

struct IsrExpandProposed {
  static constexpr auto importance = Importance::background;
  TopicPartition partition;
  BrokerId follower;

  bool is_news() const { return false; }
  std::string sentence(const Wording& words) const {
    return fmt::format("asks to add broker {} to the ISR{}: it has caught up", follower,
                       words.place("of", partition));
  }
};

// The leader has answered that the logs differ, and the follower has found nothing to cut off.
struct NothingTruncated {
  static constexpr auto about = Subject::waiting;
  static constexpr auto importance = Importance::warning;
  TopicPartition partition;
  BrokerId leader;
  Offset cut;

  std::string sentence(const Wording& words) const {
    return fmt::format(
        "is told by broker {} that its log{} differs, and cuts it at offset {}, which deletes "
        "nothing",
        leader, words.place("of", partition), cut);
  }
};

// A follower cut off the records that its leader does not have.
struct Truncated {
  static constexpr auto importance = Importance::warning;
  TopicPartition partition;
  Offset old_end;
  Offset new_end;
  Bytes batches;
  BrokerId leader;
  LeaderEpoch common_epoch;  // The leader's last epoch that is not newer than the follower's.

  std::string sentence(const Wording& words) const {
    const std::string records =
        batches.empty() ? offsets_text(new_end, old_end) : batch_text(batches);
    const std::string start =
        fmt::format("deletes {} from its log{}", records, words.place("of", partition));
    if (!common_epoch.known() || new_end == Offset(0)) {
      return fmt::format("{}, to match the leader, broker {}", start, leader);
    }
    return fmt::format(
        "{}, to match the leader, broker {}: they agree only up to offset {}, in epoch {}", start,
        leader, new_end - 1, common_epoch);
  }
};

// A follower has not taken what its leader sent. Said once, until it takes something.
enum class CopyProblem : std::uint8_t { none, damaged, out_of_order, later_leader };
struct CopyRefused {
  static constexpr auto importance = Importance::warning;
  TopicPartition partition;
  BrokerId leader;
  Offset log_end;
  CopyProblem problem = CopyProblem::damaged;

  std::string sentence(const Wording& words) const {
    return fmt::format("refuses the records{} that broker {} sent from offset {}: a batch {}",
                       words.place("of", partition), leader, log_end, why());
  }
  std::string_view why() const {
    if (problem == CopyProblem::out_of_order) return "has an offset that is in use";
    return problem == CopyProblem::later_leader ? "is from a later leader" : "is damaged";
  }
};

// A follower was so far behind that the leader had deleted what it needed.
struct LogRestarted {
  static constexpr auto importance = Importance::warning;
  TopicPartition partition;
  Offset new_start;

  std::string sentence(const Wording& words) const {
    return fmt::format("starts its log{} again at offset {}: the leader has deleted what it lacks",
                       words.place("of", partition), new_start);
  }
};

// On the leader of one of the transaction's partitions.
struct MarkerWritten {
  static constexpr auto about = Subject::transaction;
  static constexpr auto importance = Importance::routine;
  TopicPartition partition;
  Offset offset;
  ProducerId producer_id;
  ProducerEpoch epoch;
  bool commit = false;

  std::string sentence(const Wording& words) const {
    return fmt::format("appends the transaction's {} marker{} at offset {}",
                       commit ? "commit" : "abort", words.place("to", partition), offset);
  }
};

// On the leader. Told only when it had been held below the high watermark.
struct StableOffsetMoved {
  static constexpr auto about = Subject::transaction;
  static constexpr auto importance = Importance::routine;
  TopicPartition partition;
  Offset from;
  Offset to;

  std::string sentence(const Wording& words) const {
    return fmt::format(
        "moves the last stable offset{} from {} to {}: read_committed may read further",
        words.place("of", partition), from, to);
  }
};

// On the leader. The high watermark has moved, and the last stable offset could not follow.
struct StableOffsetHeld {
  static constexpr auto about = Subject::polling;
  static constexpr auto importance = Importance::routine;
  TopicPartition partition;
  Offset last_stable_offset;

  std::string sentence(const Wording& words) const {
    return fmt::format("keeps the last stable offset{} at {}: an open transaction starts there",
                       words.place("of", partition), last_stable_offset);
  }
};

}  // namespace minikafka
