// What the coordinators of transactions and groups do. A `member` is named by its client id.
#pragma once

#include "common/events/event.h"
#include "common/protocol/coordination.h"

namespace minikafka {

// "a, b, c", or "a, b, c and 7 more".
template <class Item>
std::string first_few(const std::vector<Item>& items) {
  constexpr std::size_t shown = 6;
  std::string list;
  for (std::size_t i = 0; i < std::min(items.size(), shown); ++i) {
    list += fmt::format("{}{}", i == 0 ? "" : ", ", items[i]);
  }
  if (items.size() > shown) list += fmt::format(" and {} more", items.size() - shown);
  return items.empty() ? "nothing" : list;
}

inline std::string group_offsets(const std::vector<PartitionPosition>& offsets) {
  std::vector<std::string> texts;
  for (const auto& [partition, offset] : offsets) {
    texts.push_back(fmt::format("offset {} of {}", offset, partition));
  }
  return first_few(texts);
}

inline std::string_view outcome_word(bool commit) { return commit ? "commit" : "abort"; }

// The broker asked for a topic that a client needs, such as an internal one, and was refused.
struct TopicNotCreated {
  static constexpr auto importance = Importance::warning;
  std::string topic;
  ErrorCode error = ErrorCode::none;
  std::string reason;

  std::string sentence(const Wording&) const {
    return fmt::format("cannot create {} ({}): {}", topic, error, reason);
  }
};

// The broker now leads a partition of an internal topic, and has replayed it.
struct CoordinatorLoaded {
  TopicPartition partition;
  std::vector<std::string> ids;  // The groups or transactional ids that it found.

  bool is_news() const { return !ids.empty(); }
  std::string sentence(const Wording&) const {
    if (ids.empty()) return fmt::format("becomes the coordinator for {}", partition);
    return fmt::format("replays {} and becomes the coordinator of {}", partition, first_few(ids));
  }
};

enum class TransactionCause : std::uint8_t {
  initialised,
  partitions_added,
  ended,   // As the producer asked.
  fenced,  // A successor has taken the transactional id.
  timed_out,
  markers_written,
};
// Said when the new state is replicated, which is when it starts to count.
struct TransactionChanged {
  static constexpr auto about = Subject::transaction;
  std::string transactional_id;
  ProducerId producer_id;
  ProducerEpoch epoch;
  TransactionState from = TransactionState::empty;
  TransactionState to = TransactionState::empty;
  TransactionCause cause = TransactionCause::initialised;
  std::vector<TopicPartition> partitions;
  Duration timeout{};
  bool new_epoch = false;

  bool is_warning() const {
    return cause == TransactionCause::fenced || cause == TransactionCause::timed_out;
  }
  bool opens() const { return to == TransactionState::ongoing && from != to; }
  bool is_news() const {
    return opens() || to == TransactionState::prepare_commit ||
           to == TransactionState::prepare_abort;
  }
  std::string sentence(const Wording& words) const {
    const std::string& id = transactional_id;
    const std::string raises = words.number(fmt::format(" and raises the epoch to {}", epoch));
    switch (cause) {
      case TransactionCause::initialised:
        return fmt::format("gives transactional id {} epoch {} (producer id {})", id, epoch,
                           producer_id);
      case TransactionCause::partitions_added:
        return from == TransactionState::ongoing
                   ? fmt::format("notes that {}'s transaction now includes {}", id,
                                 first_few(partitions))
                   : fmt::format("opens a transaction for {} on {}", id, first_few(partitions));
      case TransactionCause::ended:
        return fmt::format(
            "logs its decision to {} {}'s transaction: nothing can change it now{}",
            outcome_word(to == TransactionState::prepare_commit), id,
            new_epoch ? words.number(fmt::format(", and the epoch rises to {}", epoch)) : "");
      case TransactionCause::fenced:
        return fmt::format(
            "aborts {}'s open transaction{}: a new producer has taken its transactional.id", id,
            raises);
      case TransactionCause::timed_out:
        return fmt::format(
            "aborts {}'s transaction and raises the epoch to {}: it has been open for over {} "
            "(transaction.timeout.ms)",
            id, epoch, duration_text(timeout));
      case TransactionCause::markers_written: break;
    }
    return fmt::format("completes {}'s {}: every partition has its marker", id,
                       outcome_word(to == TransactionState::complete_commit));
  }
};

// A new coordinator found a decision whose markers may not all be written.
struct DecisionRecovered {
  std::string transactional_id;
  bool commit = false;

  std::string sentence(const Wording&) const {
    return fmt::format(
        "finds the decision to {} {}'s transaction in the log, and sends the markers",
        outcome_word(commit), transactional_id);
  }
};

// Nothing has changed. Errors that only ask the producer to try again are not told.
struct TransactionRefused {
  std::string transactional_id;
  std::string request;  // The API's name.
  ErrorCode error = ErrorCode::none;
  ProducerEpoch epoch;
  ProducerEpoch current_epoch;
  TransactionState state = TransactionState::empty;

  std::string sentence(const Wording&) const {
    std::string text = fmt::format("refuses {} for {}: {}", request, transactional_id, error);
    if (error == ErrorCode::producer_fenced) {
      text += fmt::format(" (its epoch is {}, and the current one {})", epoch, current_epoch);
    } else if (error == ErrorCode::invalid_txn_state) {
      text += fmt::format(" (the transaction is {})", state_name(state));
    }
    return text;
  }
};

struct TransactionalIdExpired {
  std::string transactional_id;

  std::string sentence(const Wording&) const {
    return fmt::format(
        "forgets transactional id {}: it has not been used for transactional.id.expiration.ms",
        transactional_id);
  }
};

enum class RebalanceCause : std::uint8_t { joined, rejoined, member_removed, not_stored };
// The group is in PreparingRebalance: every member must join again.
struct RebalanceStarted {
  static constexpr auto about = Subject::membership;
  std::string group;
  RebalanceCause cause = RebalanceCause::joined;
  std::string member;

  bool is_news() const { return cause == RebalanceCause::joined; }
  std::string sentence(const Wording&) const {
    const std::string start = fmt::format("starts a rebalance of group {}: ", group);
    switch (cause) {
      case RebalanceCause::joined: return start + member + " wants to join";
      case RebalanceCause::rejoined: return start + member + " has asked for one";
      case RebalanceCause::member_removed: return start + member + " is gone";
      case RebalanceCause::not_stored: break;
    }
    return start + "its assignment could not be stored";
  }
};

// The group is in CompletingRebalance, or Empty if it has no members.
struct GenerationStarted {
  std::string group;
  Generation generation;
  std::vector<std::string> members;
  std::string leader;

  bool is_news() const { return false; }
  std::string sentence(const Wording&) const {
    const std::string start = fmt::format("starts generation {} of group {}", generation, group);
    if (members.empty()) return start + ", which is empty";
    return fmt::format("{} with {}; {} will assign the partitions", start, first_few(members),
                       leader);
  }
};

// The group is Stable. Shares have partitions only if its members are consumers.
struct GroupStabilised {
  struct Share {
    std::string member;
    std::vector<TopicPartition> partitions;
  };
  std::string group;
  Generation generation;
  std::vector<Share> shares;

  bool is_news() const { return false; }
  std::string sentence(const Wording&) const {
    std::string list;
    for (const Share& share : shares) {
      list += fmt::format("{}{} gets {}", list.empty() ? "" : "; ", share.member,
                          first_few(share.partitions));
    }
    return fmt::format("stores generation {} of group {}: {}", generation, group, list);
  }
};

// A consumer has joined under the group.instance.id of a member, whose member id is now fenced.
struct StaticMemberReplaced {
  std::string group;
  std::string member;
  std::string instance_id;
  std::string predecessor;
  bool keeps_assignment = false;  // The group was stable, and stays so.

  std::string sentence(const Wording&) const {
    return fmt::format("gives {} the place of static member {} in group {}{}, and fences {}",
                       member, instance_id, group,
                       keeps_assignment ? ", with its partitions and no rebalance" : "",
                       predecessor == member ? "its old member id" : predecessor);
  }
};

// The new generation includes a static member that has not joined it.
struct AbsentMemberKept {
  std::string group;
  std::string member;

  std::string sentence(const Wording&) const {
    return fmt::format(
        "keeps {} in group {}, although it did not join again: it is a static member", member,
        group);
  }
};

enum class RemovalReason : std::uint8_t {
  left,
  session_expired,
  did_not_rejoin,
  did_not_sync,
  removed_by_tool,
  consumer_session_expired,  // This and the next are of KIP-848.
  did_not_revoke,
};
struct MemberRemoved {
  std::string group;
  std::string member;
  RemovalReason reason = RemovalReason::left;
  Duration timeout{};

  std::string sentence(const Wording&) const {
    const std::string start = fmt::format("removes {} from group {}: ", member, group);
    const std::string limit = duration_text(timeout);
    switch (reason) {
      case RemovalReason::session_expired:
        return start + "it has sent no heartbeat for " + limit + " (session.timeout.ms)";
      case RemovalReason::consumer_session_expired:
        return start + "it has sent no heartbeat for " + limit +
               " (group.consumer.session.timeout.ms)";
      case RemovalReason::did_not_revoke:
        return start + "it did not give up its partitions within " + limit;
      case RemovalReason::did_not_rejoin: return start + "it did not join again within " + limit;
      case RemovalReason::did_not_sync:
        return start + "it did not ask for its assignment within " + limit;
      case RemovalReason::removed_by_tool: return start + "a client has asked for that";
      case RemovalReason::left: break;
    }
    return fmt::format("lets {} leave group {}", member, group);
  }
};

// Replicated. Offsets that are part of a transaction stay pending until its marker arrives.
struct OffsetsStored {
  static constexpr auto importance = Importance::routine;
  std::string group;
  std::string member;
  std::vector<PartitionPosition> offsets;
  bool pending = false;

  bool is_news() const { return false; }
  std::string sentence(const Wording&) const {
    return fmt::format("stores {} for group {}{}", group_offsets(offsets), group,
                       pending ? ", pending until the transaction ends" : "");
  }
};

struct PendingOffsetsEnded {
  static constexpr auto about = Subject::offsets;
  static constexpr auto importance = Importance::routine;
  std::string group;
  std::vector<PartitionPosition> offsets;
  bool commit = false;

  std::string sentence(const Wording&) const {
    return fmt::format("{} group {}'s pending {}: the transaction has {}",
                       commit ? "commits" : "discards", group, group_offsets(offsets),
                       commit ? "committed" : "aborted");
  }
};

struct OffsetsRefused {
  static constexpr auto about = Subject::offsets;
  std::string group;
  std::string member;
  ErrorCode error = ErrorCode::none;
  Generation generation;
  Generation current_generation;  // Under KIP-848, these are the epochs of the member.
  bool by_member_epoch = false;

  std::string sentence(const Wording&) const {
    const std::string text =
        fmt::format("refuses {}'s offsets for group {}: {}", member, group, error);
    if (!generation.known() || generation >= current_generation) return text;
    if (by_member_epoch) {
      return fmt::format(
          "{} (they are from epoch {}, and it has not had those partitions ever since)", text,
          generation);
    }
    return fmt::format("{} (it is from generation {}, and the group is in {})", text, generation,
                       current_generation);
  }
};

struct OffsetsExpired {
  std::string group;
  std::vector<TopicPartition> partitions;

  std::string sentence(const Wording&) const {
    return fmt::format(
        "forgets group {}'s offsets for {}: they have not been used for offsets.retention.minutes",
        group, first_few(partitions));
  }
};

struct OffsetsDeleted {
  std::string group;
  std::vector<TopicPartition> partitions;

  std::string sentence(const Wording&) const {
    return fmt::format("deletes group {}'s offsets for {}", group, first_few(partitions));
  }
};

struct GroupDeleted {
  std::string group;
  bool expired = false;

  std::string sentence(const Wording&) const {
    return fmt::format("deletes group {}{}", group,
                       expired ? ": it has no members and no offsets" : "");
  }
};

}  // namespace minikafka
