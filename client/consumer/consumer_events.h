// What a consumer does, alone and as a member of its group.
#pragma once

#include "common/events/event.h"

namespace minikafka {

// Records were handed to the application.
struct RecordsConsumed {
  static constexpr auto about = Subject::outcome;
  static constexpr auto importance = Importance::routine;
  TopicPartition partition;
  Offset first_offset;
  Offset position;  // After them.
  std::vector<Bytes> values;

  std::string sentence(const Wording& words) const {
    // The position may have moved on over markers and aborted records too.
    const Offset end = values.size() == 1 ? first_offset + 1 : position;
    return fmt::format("reads {} at {}{}", name_values(values), offsets_text(first_offset, end),
                       words.place("of", partition));
  }
};

struct AbortedBatchSkipped {
  TopicPartition partition;
  Bytes batch;

  std::string sentence(const Wording& words) const {
    return fmt::format("skips {}{}: the transaction was aborted", batch_text(batch),
                       words.place("in", partition));
  }
};

// The new leader's log lacks records that this consumer has already been handed.
struct TruncationNoticed {
  TopicPartition partition;
  Offset old_position;
  Offset new_position;

  std::string sentence(const Wording& words) const {
    return fmt::format("finds that the new leader{} lacks what it read at {}, and goes back",
                       words.place("of", partition), offsets_text(new_position, old_position));
  }
};

// It had no position, or one outside the log, and auto.offset.reset chose another.
struct PositionReset {
  TopicPartition partition;
  Offset old_position;
  Offset new_position;
  std::string choice;

  std::string sentence(const Wording& words) const {
    if (!old_position.known()) {
      return fmt::format(
          "has no committed offset for {}, and starts at offset {} (auto.offset.reset={})",
          partition, new_position, choice);
    }
    return fmt::format("finds no offset {}{}, and goes to offset {} (auto.offset.reset={})",
                       old_position, words.place("in", partition), new_position, choice);
  }
};

// The same under auto.offset.reset=none: poll() fails. Java has an exception for each reason.
enum class PositionProblem : std::uint8_t { no_commit, out_of_range, truncated };
struct PositionMissing {
  static constexpr auto about = Subject::polling;
  TopicPartition partition;
  Offset position;
  PositionProblem problem = PositionProblem::no_commit;

  std::string sentence(const Wording&) const {
    return fmt::format("fails to read {} under auto.offset.reset=none: {}", partition, why());
  }
  std::string why() const {
    if (problem == PositionProblem::no_commit) {
      return "it has no committed offset (NoOffsetForPartitionException in Java)";
    }
    if (problem == PositionProblem::out_of_range) {
      return fmt::format("the log has no offset {} (OFFSET_OUT_OF_RANGE)", position);
    }
    return fmt::format(
        "the new leader lacks what it read before offset {} (LogTruncationException in Java)",
        position);
  }
};

inline std::string partition_list(const std::vector<TopicPartition>& partitions) {
  std::vector<std::string> names;
  for (const TopicPartition& partition : partitions) names.push_back(fmt::format("{}", partition));
  return names.empty() ? "no partition" : join(names, ", ");
}

struct PartitionsAssigned {
  static constexpr auto about = Subject::membership;
  static constexpr auto importance = Importance::background;
  std::string group;
  std::int32_t generation = 0;
  std::vector<TopicPartition> partitions;  // All that it has now.
  bool is_epoch = false;  // Under KIP-848, where it may have had some of them before.

  std::string round() const {
    return fmt::format("{} {}", is_epoch ? "epoch" : "generation", generation);
  }
  std::string sentence(const Wording& words) const {
    return fmt::format("{} {} in {}group {}", is_epoch ? "now has" : "is given",
                       partition_list(partitions), words.number(round() + " of "), group);
  }
};

struct PartitionsRevoked {
  static constexpr auto about = Subject::membership;
  static constexpr auto importance = Importance::background;
  std::vector<TopicPartition> partitions;
  bool lost = false;  // It was out of the group already, so another may have been reading them.
  std::vector<TopicPartition> kept;

  std::string sentence(const Wording&) const {
    const std::string list = partition_list(partitions);
    if (!kept.empty()) return "stops reading " + list + ", and reads on in " + partition_list(kept);
    return lost ? "stops reading " + list + ", which it had lost already" : "stops reading " + list;
  }
};

// The application has not polled for max.poll.interval.ms, so the consumer leaves its group.
// A static member only falls silent, and keeps its partitions until its session ends.
struct PollOverdue {
  std::string group;
  Duration limit;
  bool is_static = false;

  std::string sentence(const Wording&) const {
    return fmt::format("{} group {}: it has not polled for {} (max.poll.interval.ms)",
                       is_static ? "stops its heartbeats to" : "leaves", group,
                       duration_text(limit));
  }
};

// The coordinator says that this consumer is not a member of the current generation.
struct MembershipLost {
  std::string group;
  ErrorCode error = ErrorCode::none;
  bool for_good = false;

  std::string sentence(const Wording&) const {
    if (error == ErrorCode::fenced_instance_id || error == ErrorCode::unreleased_instance_id) {
      return fmt::format("learns that another consumer has its group.instance.id in group {}: {}",
                         group, error);
    }
    if (for_good) return fmt::format("cannot be a member of group {}: {}", group, error);
    return fmt::format("learns that group {} has continued without it: {}", group, error);
  }
};

// An automatic commit that changed nothing is not reported.
struct CommitAnswered {
  std::vector<PartitionPosition> positions;
  bool automatic = false;
  ErrorCode error = ErrorCode::none;

  Subject about() const { return automatic ? Subject::polling : Subject::offsets; }
  std::string sentence(const Wording& words) const {
    const std::string list = words.positions(positions);
    if (error != ErrorCode::none) {
      return fmt::format("fails to commit {}: {}", list, error);
    }
    const std::string text = "commits " + list + ", the next to read";
    return automatic ? "automatically " + text + words.number(" (enable.auto.commit)") : text;
  }
};

struct StartedAtCommit {
  TopicPartition partition;
  Offset offset;

  std::string sentence(const Wording& words) const {
    return fmt::format("starts reading {}at its group's committed offset, {}",
                       words.name_partitions ? fmt::format("{} ", partition) : "", offset);
  }
};

}  // namespace minikafka
