// What happens to transactions and groups, in words.
#include "common/base/format.h"
#include "common/base/text.h"
#include "common/events/sentence_speaker.h"

namespace minikafka {
namespace {

// "a, b, c", or "a, b, c and 7 more".
template <class Item>
std::string first_few(const std::vector<Item>& items, auto name) {
  constexpr std::size_t shown = 6;
  std::string list;
  for (std::size_t i = 0; i < std::min(items.size(), shown); ++i) {
    list += (i == 0 ? "" : ", ") + name(items[i]);
  }
  if (items.size() > shown) list += fmt::format(" and {} more", items.size() - shown);
  return items.empty() ? "nothing" : list;
}

template <class Item>
std::string first_few(const std::vector<Item>& items) {
  return first_few(items, [](const Item& item) { return fmt::format("{}", item); });
}

std::string group_offsets(const std::vector<PartitionPosition>& offsets) {
  return first_few(offsets, [](const PartitionPosition& entry) {
    return fmt::format("offset {} of {}", entry.offset, entry.partition);
  });
}

std::string_view outcome_word(bool commit) { return commit ? "commit" : "abort"; }

}  // namespace

std::string Speaker::operator()(const CoordinatorLoaded& loaded) const {
  if (loaded.ids.empty()) return fmt::format("becomes the coordinator for {}", loaded.partition);
  return fmt::format("replays {} and becomes the coordinator of {}", loaded.partition,
                     first_few(loaded.ids));
}

std::string Speaker::operator()(const TransactionChanged& changed) const {
  const std::string& id = changed.transactional_id;
  switch (changed.cause) {
    case TransactionCause::initialised:
      return fmt::format("gives transactional id {} epoch {} (producer id {})", id, changed.epoch,
                         changed.producer_id);
    case TransactionCause::partitions_added:
      return changed.from == TransactionState::ongoing
                 ? fmt::format("notes that {}'s transaction now spans {}", id,
                               first_few(changed.partitions))
                 : fmt::format("opens a transaction for {} on {}", id,
                               first_few(changed.partitions));
    case TransactionCause::ended:
      return fmt::format("logs its decision to {} {}'s transaction: nothing can change it now",
                         outcome_word(changed.to == TransactionState::prepare_commit), id);
    case TransactionCause::fenced:
      return fmt::format(
          "aborts {}'s open transaction and raises the epoch to {}: a producer "
          "is starting afresh under that id",
          id, changed.epoch);
    case TransactionCause::timed_out:
      return fmt::format(
          "aborts {}'s transaction and raises the epoch to {}: it has been open "
          "for over {}",
          id, changed.epoch, duration_text(changed.timeout));
    case TransactionCause::markers_written: break;
  }
  return fmt::format("completes {}'s {}: every partition has its marker", id,
                     outcome_word(changed.to == TransactionState::complete_commit));
}

std::string Speaker::operator()(const DecisionRecovered& resumed) const {
  return fmt::format("finds the decision to {} {}'s transaction in the log, and sends the markers",
                     outcome_word(resumed.commit), resumed.transactional_id);
}

std::string Speaker::operator()(const TransactionRefused& refused) const {
  std::string text = fmt::format("refuses {} for {}: {}", refused.request, refused.transactional_id,
                                 refused.error);
  if (refused.error == ErrorCode::producer_fenced) {
    text += fmt::format(" (its epoch is {}, and the current one {})", refused.epoch,
                        refused.current_epoch);
  } else if (refused.error == ErrorCode::invalid_txn_state) {
    text += fmt::format(" (the transaction is {})", state_name(refused.state));
  }
  return text;
}

std::string Speaker::operator()(const TransactionalIdExpired& expired) const {
  return fmt::format("forgets transactional id {}: it has long been idle",
                     expired.transactional_id);
}

std::string Speaker::operator()(const MarkerWritten& marker) const {
  return fmt::format("appends {} marker{} at offset {}", marker.commit ? "a commit" : "an abort",
                     on("to", marker.partition), marker.offset);
}

std::string Speaker::operator()(const StableOffsetMoved& moved) const {
  return fmt::format("moves the last stable offset{} from {} to {}: read_committed may go on",
                     on("of", moved.partition), moved.from, moved.to);
}

std::string Speaker::operator()(const StableOffsetHeld& held) const {
  return fmt::format("keeps the last stable offset{} at {}: an open transaction starts there",
                     on("of", held.partition), held.last_stable_offset);
}

std::string Speaker::operator()(const RebalanceStarted& started) const {
  const std::string start = fmt::format("starts a rebalance of group {}: ", started.group);
  switch (started.cause) {
    case RebalanceCause::joined: return start + started.member + " wants to join";
    case RebalanceCause::rejoined: return start + started.member + " has asked for one";
    case RebalanceCause::member_removed: return start + started.member + " is gone";
    case RebalanceCause::not_stored: break;
  }
  return start + "its assignment could not be stored";
}

std::string Speaker::operator()(const GenerationStarted& started) const {
  const std::string start =
      fmt::format("starts generation {} of group {}", started.generation, started.group);
  if (started.members.empty()) return start + ", which is empty";
  return fmt::format("{} with {}; {} is to share out the partitions", start,
                     first_few(started.members), started.leader);
}

std::string Speaker::operator()(const GroupStabilised& stable) const {
  std::string shares;
  for (const GroupStabilised::Share& share : stable.shares) {
    shares += fmt::format("{}{} gets {}", shares.empty() ? "" : "; ", share.member,
                          first_few(share.partitions));
  }
  return fmt::format("stores generation {} of group {}: {}", stable.generation, stable.group,
                     shares);
}

std::string Speaker::operator()(const MemberRemoved& removed) const {
  const std::string evicts =
      fmt::format("evicts {} from group {}: ", removed.member, removed.group);
  const std::string patience = duration_text(removed.timeout);
  switch (removed.reason) {
    case RemovalReason::session_expired: return evicts + "no heartbeat for " + patience;
    case RemovalReason::did_not_rejoin: return evicts + "it did not join again within " + patience;
    case RemovalReason::did_not_sync: return evicts + "it did not ask for its share in " + patience;
    case RemovalReason::left: break;
  }
  return fmt::format("lets {} leave group {}", removed.member, removed.group);
}

std::string Speaker::operator()(const OffsetsStored& stored) const {
  return fmt::format("stores {} for group {}{}", group_offsets(stored.offsets), stored.group,
                     stored.pending ? ", pending until the transaction ends" : "");
}

std::string Speaker::operator()(const PendingOffsetsEnded& ended) const {
  return fmt::format("{} group {}'s pending {}: the transaction has {}",
                     ended.commit ? "commits" : "discards", ended.group,
                     group_offsets(ended.offsets), ended.commit ? "committed" : "aborted");
}

std::string Speaker::operator()(const OffsetsRefused& refused) const {
  const std::string text = fmt::format("refuses {}'s offsets for group {}: {}", refused.member,
                                       refused.group, refused.error);
  if (!refused.generation.known() || refused.generation >= refused.current_generation) return text;
  return fmt::format("{} (it is from generation {}, and the group is in {})", text,
                     refused.generation, refused.current_generation);
}

std::string Speaker::operator()(const OffsetsExpired& expired) const {
  return fmt::format("forgets group {}'s offsets for {}: they have long been unused", expired.group,
                     first_few(expired.partitions));
}

std::string Speaker::operator()(const GroupDeleted& deleted) const {
  return fmt::format("deletes group {}{}", deleted.group,
                     deleted.expired ? ": it has no members and no offsets" : "");
}

std::string Speaker::operator()(const LogCompacted& compacted) const {
  return fmt::format("compacts {} below offset {}, and keeps {} of {}", compacted.partition,
                     compacted.end, compacted.records_after,
                     count_of(compacted.records_before, "record"));
}

}  // namespace minikafka
