#include "scenarios/engine/search/known_faults.h"

#include "broker/log/log_store.h"
#include "common/base/names.h"

namespace minikafka::searching {
namespace {

using Refusal = FaultHistory::Refusal;
using Write = FaultHistory::Write;

// One anomaly that needs an explanation, and the partition that holds its record.
struct Breach {
  const Anomaly& anomaly;
  const RecordVerdict& record;
  const FaultHistory& history;
  bool under_v1 = false;

  TopicPartition partition = {};
  std::vector<Batch> log = {};
  bool log_has_rolled = false;

  [[nodiscard]] bool is_in(Batch batch) const {
    return contains(record_values(batch.bytes()), record.label);
  }
  [[nodiscard]] std::ptrdiff_t copies_in(const std::vector<Batch>& batches) const {
    return std::ranges::count_if(batches, [this](Batch batch) { return is_in(batch); });
  }
  // Whether a refusal in this partition, of which `test` is true, can have made it a duplicate.
  [[nodiscard]] bool follows_refusal(const std::function<bool(const Refusal&)>& test) const {
    return anomaly.kind == Anomaly::duplicated && copies_in(log) > 1 &&
           std::ranges::any_of(history.refusals, [&](const Refusal& refusal) {
             return refusal.partition == partition && test(refusal);
           });
  }
};

bool same_epoch(Batch one, Batch other) {
  return one.producer_id() == other.producer_id() && one.producer_epoch() == other.producer_epoch();
}

bool is_at_or_behind(Batch batch, const Refusal& refusal) {
  const Batch refused(refusal.batch);
  return same_epoch(batch, refused) && batch.first_sequence() >= refused.first_sequence();
}

// A producer that is refused writes that batch again under a new epoch, and all behind it. These
// are their first copies. None unless the record is among them.
std::vector<Batch> written_again(const Breach& breach, const Refusal& refusal) {
  auto behind = filtered(breach.log, [&](Batch batch) { return is_at_or_behind(batch, refusal); });
  if (breach.copies_in(behind) == 0) return {};
  return behind;
}

// A broker takes a producer that it does not know at any sequence, which leaves a jump in the log.
// This says whether the record is behind a jump in its epoch, of which `was_unknown` is true.
bool is_behind_jump(const Breach& breach, const std::function<bool(Batch, bool)>& was_unknown) {
  if (breach.anomaly.kind != Anomaly::duplicated && breach.anomaly.kind != Anomaly::reordered) {
    return false;
  }
  std::map<ProducerId, Batch> latest;
  std::set<std::pair<ProducerId, ProducerEpoch>> jumped;
  for (const Batch batch : breach.log) {
    if (!batch.first_sequence().known()) continue;
    const auto [last, is_first] = latest.try_emplace(batch.producer_id(), batch);
    const bool goes_on = !is_first && same_epoch(last->second, batch);
    const Sequence expected = goes_on ? advance(last->second.last_sequence(), 1) : Sequence(0);
    const std::pair epoch(batch.producer_id(), batch.producer_epoch());
    if (batch.first_sequence() != expected && was_unknown(batch, is_first)) jumped.insert(epoch);
    if (jumped.contains(epoch) && breach.is_in(batch)) return true;
    last->second = batch;
  }
  return false;
}

bool first_batch(const Breach& breach) {
  return is_behind_jump(breach, [](Batch /*batch*/, bool is_first) { return is_first; });
}

bool forgotten_producer(const Breach& breach) {
  return is_behind_jump(breach, [&](Batch batch, bool /*is_first*/) {
    return std::ranges::any_of(breach.history.writes, [&](const Write& write) {
      return write.into_emptied_log && write.batch == batch.bytes();
    });
  });
}

// A crash, a truncation or a new start forgets only what lies before a log's newest segment.
bool forgotten_batch(const Breach& breach) {
  return breach.follows_refusal([&](const Refusal& refusal) {
    return !refusal.is_for_gap() &&
           (refusal.after_shutdown || (refusal.after_rebuild && breach.log_has_rolled));
  });
}

// The record was written behind a gap that its producer had reason to think permanent.
bool late_batch(const Breach& breach) {
  return breach.follows_refusal([&](const Refusal& refusal) {
    const auto left_the_gap = [&](const BatchFailed& failed) {
      const Batch missing(failed.batch);
      return failed.partition == refusal.partition && same_epoch(missing, Batch(refusal.batch)) &&
             missing.first_sequence() == refusal.expected_sequence;
    };
    const auto came_after_all = [&](const Write& write) {
      const Batch batch(write.batch);
      return write.partition == refusal.partition && is_at_or_behind(batch, refusal) &&
             breach.is_in(batch);
    };
    const std::span later = std::span(breach.history.writes).subspan(refusal.writes_before);
    return refusal.is_for_gap() && std::ranges::any_of(breach.history.given_up, left_the_gap) &&
           std::ranges::any_of(later, came_after_all);
  });
}

bool stale_refusal(const Breach& breach) {
  return breach.follows_refusal([&](const Refusal& refusal) {
    return refusal.is_for_gap() && refusal.by_replaced_leader &&
           !written_again(breach, refusal).empty();
  });
}

// One leader gets at most five. More than that would be a bug of our producer.
bool sixth_batch(const Breach& breach) {
  return breach.follows_refusal([&](const Refusal& refusal) {
    const std::vector<Batch> batches = written_again(breach, refusal);
    if (batches.size() <= remembered_batches) return false;
    const Batch sixth = batches[remembered_batches];
    return sixth.first_sequence() < refusal.expected_sequence &&
           sixth.leader_epoch() != batches.front().leader_epoch();
  });
}

// Transactions v2 repair both of these, so there they would be bugs of ours.
template <FaultHistory::LateMessage message>
bool ended_late(const Breach& breach) {
  const auto& [anomaly, record] = std::tie(breach.anomaly, breach.record);
  const bool can_follow = anomaly.kind == Anomaly::torn || anomaly.kind == Anomaly::read_aborted ||
                          anomaly.where == Anomaly::Where::output ||
                          (anomaly.kind == Anomaly::lost && record.aborted_copies > 0);
  const auto* ended = find_in(breach.history.ended_late, record.label);
  return breach.under_v1 && can_follow && ended != nullptr && *ended == message;
}

struct KnownFault {
  std::string name;
  bool (*explains)(const Breach&);
  std::string summary;
};

// The first that fits is named.
const std::vector<KnownFault> known_faults{
    {"first-batch", first_batch,
     "a broker takes an unknown producer at any sequence, so idempotence cannot protect a "
     "producer's very first batches."},
    {"forgotten-producer", forgotten_producer,
     "a follower that fell behind retention knows no producer, and as leader takes one at any "
     "sequence, so a batch can overtake an earlier one."},
    {"forgotten-batch", forgotten_batch,
     "a broker that rebuilds its state, as after a restart, may remember only a producer's last "
     "batch, so the retry of an earlier one is written again."},
    {"late-batch", late_batch,
     "a batch is refused because the one before it was given up, and is written again under a "
     "new epoch, but a request that was delayed in the network delivers both first."},
    {"stale-refusal", stale_refusal,
     "a leader that does not know that it was replaced refuses a retry for a gap that only its "
     "own log has, so the batch is written again under a new epoch."},
    {"sixth-batch", sixth_batch,
     "a producer limits the batches in flight on each connection, so after an election it can "
     "have more than the five that a partition remembers, and writes them again under a new "
     "epoch."},
    {"late-commit", ended_late<FaultHistory::LateMessage::end_txn>,
     "under transactions v1, an EndTxn that was delayed ends the next transaction."},
    {"late-marker", ended_late<FaultHistory::LateMessage::marker>,
     "under transactions v1, a marker that was delayed ends the next transaction."},
};

// The writes that a log holds, after those that retention has removed from it. Without those, every
// producer would seem to have entered the log out of sequence. An offset and a leader's epoch name
// one batch, and of two removed batches at one offset, the later leader's has replaced the other.
std::vector<Batch> batches_of(const TopicPartition& partition, const ReplicaLog& log,
                              const FaultHistory& history) {
  std::map<Offset, Batch> by_offset;
  for (const Write& write : history.writes) {
    if (write.partition != partition) continue;
    const Batch batch(write.batch);
    const ListedRecord* held = log.data().at(batch.base_offset());
    const bool is_held = held != nullptr && held->epoch == batch.leader_epoch();
    if (!is_held && batch.base_offset() >= log.start()) continue;
    Batch& place = by_offset.try_emplace(batch.base_offset(), batch).first->second;
    if (place.leader_epoch() <= batch.leader_epoch()) place = batch;
  }
  return transformed(by_offset, [](const auto& entry) { return entry.second; });
}

}  // namespace

std::string known_fault_behind(const Anomaly& anomaly, const RecordVerdict& record,
                               const FaultHistory& history, Observer& observer) {
  Breach breach{anomaly, record, history,
                observer.stage().decisions().transaction_version == TransactionVersion::v1};
  for (const TopicPartition& partition : observer.partitions(record.topic)) {
    const ReplicaLog* log = observer.leaders_log(partition);
    if (log == nullptr) continue;
    const std::vector<Batch> batches = batches_of(partition, *log, history);
    if (breach.copies_in(batches) == 0) continue;
    breach.partition = partition;
    breach.log = batches;
    breach.log_has_rolled = log->segment_count() > 1 || log->start() > Offset(0);
  }
  for (const KnownFault& fault : known_faults) {
    if (fault.explains(breach)) return fault.name;
  }
  return "";
}

std::string_view known_fault_summary(std::string_view name) {
  return entry_named(known_faults, std::string(name), "known fault").summary;
}

}  // namespace minikafka::searching
