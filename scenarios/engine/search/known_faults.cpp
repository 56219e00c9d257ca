#include "scenarios/engine/search/known_faults.h"

#include "broker/coordinators/coordinator_events.h"
#include "broker/log/log_events.h"
#include "broker/log/log_store.h"
#include "common/protocol/transactions.h"
#include "common/records/record.h"

namespace minikafka::searching {
namespace {

bool carries(Batch batch, const std::string& label) {
  RecordReader reader(batch);
  while (const RecordView* record = reader.next()) {
    if (record->value == label) return true;
  }
  return false;
}

bool any_carries(const std::vector<Batch>& batches, const std::string& label) {
  return std::ranges::any_of(batches, [&](Batch batch) { return carries(batch, label); });
}

bool same_epoch(Batch one, Batch other) {
  return one.producer_id() == other.producer_id() && one.producer_epoch() == other.producer_epoch();
}

bool is_at_or_behind(Batch batch, Batch other) {
  return same_epoch(batch, other) && batch.first_sequence() >= other.first_sequence();
}

// A broker takes a producer that it does not know at any sequence. If that left a jump in this log,
// and the record is behind it in the same epoch, this says why the broker did not know the
// producer.
std::string cause_of_jump(const std::string& label, BytesView log,
                          const std::set<Bytes>& into_emptied) {
  std::map<ProducerId, Batch> latest;
  std::map<std::pair<ProducerId, ProducerEpoch>, std::string> causes;
  for (const Batch batch : split_batches(log)) {
    if (!batch.first_sequence().known()) continue;
    const auto last = latest.find(batch.producer_id());
    const bool is_first = last == latest.end();
    const bool goes_on = !is_first && same_epoch(last->second, batch);
    const Sequence expected = goes_on ? advance(last->second.last_sequence(), 1) : Sequence(0);
    std::string& cause = causes[{batch.producer_id(), batch.producer_epoch()}];
    if (cause.empty() && batch.first_sequence() != expected) {
      if (into_emptied.contains(Bytes(batch.bytes()))) cause = "forgotten-producer";
      if (is_first) cause = "first-batch";
    }
    if (!cause.empty() && carries(batch, label)) return cause;
    latest.insert_or_assign(batch.producer_id(), batch);
  }
  return "";
}

}  // namespace

std::string_view known_fault_summary(std::string_view name) {
  static const std::map<std::string_view, std::string_view> summaries{
      {"first-batch",
       "a broker takes an unknown producer at any sequence, so idempotence cannot protect a "
       "producer's very first batches."},
      {"forgotten-batch",
       "a broker that rebuilds its state, as after a restart, may remember only a producer's last "
       "batch, so the retry of an earlier one is written again."},
      {"forgotten-producer",
       "a follower that fell behind retention knows no producer, and as leader takes one at any "
       "sequence, so a batch can overtake an earlier one."},
      {"late-batch",
       "a batch is refused because the one before it was given up, and is written again under a "
       "new epoch, but a request that was delayed in the network delivers both first."},
      {"late-commit",
       "under transactions v1, an EndTxn that was delayed ends the next transaction."},
      {"late-marker",
       "under transactions v1, a marker that was delayed ends the next transaction."},
      {"sixth-batch",
       "a producer limits the batches in flight on each connection, so after an election it can "
       "have more than the five that a partition remembers, and writes them again under a new "
       "epoch."},
      {"stale-refusal",
       "a leader that does not know that it was replaced refuses a retry for a gap that only its "
       "own log has, so the batch is written again under a new epoch."},
  };
  return summaries.at(name);
}

void KnownFaults::hear(const Event& event, const Faults& faults) {
  hear_emptied_logs(event);
  if (const auto* loaded = event.as<LogLoaded>()) {
    (loaded->clean_shutdown ? by_shutdown_ : by_rebuild_).brokers.insert(event.node);
  } else if (event.is<Truncated, LogRestarted>()) {
    by_rebuild_.brokers.insert(event.node);
  } else if (const auto* elected = event.as<BecameLeader>()) {
    auto& newest = newest_leaders_[elected->partition];
    newest = std::max(newest, {elected->epoch, event.node});
  } else if (const auto* refused = event.as<AppendRefused>()) {
    if (refused->error != ErrorCode::out_of_order_sequence_number) return;
    refusals_.push_back({*refused, event.node != newest_leaders_[refused->partition].second});
    if (refusals_.back().is_for_gap()) return;
    for (Forgetting* cause : {&by_shutdown_, &by_rebuild_}) {
      if (cause->brokers.contains(event.node)) cause->refused.insert(refused->partition);
    }
  } else if (const auto* appended = event.as<Appended>()) {
    const Batch batch(appended->batch);
    Bytes& place = appended_[appended->partition][batch.base_offset()];
    if (place.empty() || Batch(place).leader_epoch() <= batch.leader_epoch()) {
      place = appended->batch;
    }
    for (Refusal& refusal : refusals_) {
      if (refusal.event.partition == appended->partition &&
          is_at_or_behind(batch, Batch(refusal.event.batch))) {
        refusal.written += appended->batch;
      }
    }
  } else if (const auto* failed = event.as<BatchFailed>()) {
    given_up_.push_back(*failed);
  } else {
    hear_transaction(event, faults);
    if (late_message_.empty()) return;
    for (const std::string& label : std::exchange(sent_, {})) ended_late_[label] = late_message_;
  }
}

void KnownFaults::hear_emptied_logs(const Event& event) {
  if (const auto* restarted = event.as<LogRestarted>()) {
    emptied_.insert({event.node, restarted->partition});
  } else if (const auto* copied = event.as<Replicated>()) {
    emptied_.erase({event.node, copied->partition});
  } else if (const auto* appended = event.as<Appended>()) {
    const bool was_empty = emptied_.erase({event.node, appended->partition}) > 0;
    if (was_empty) into_emptied_.insert(appended->batch);
  }
}

void KnownFaults::hear_transaction(const Event& event, const Faults& faults) {
  const auto end_requests = [&] { return faults.requests_sent(client_, EndTxnRequest::api.key); };
  // An EndTxn has ended this transaction. Was it one that was sent for this transaction?
  const auto check_end = [&](bool committed) {
    decided_ = {committed, sent_};
    if (end_requests() == earlier_end_requests_ || committed != commit_wanted_) {
      late_message_ = "late-commit";
    }
  };
  if (event.as<TransactionBegun>() != nullptr) {
    client_ = event.node;
    earlier_end_requests_ = end_requests();
    sent_.clear();
    late_message_.clear();
  } else if (const auto* queued = event.as<RecordQueued>()) {
    if (event.node == client_) sent_.insert(queued->value);
  } else if (const auto* refused = event.as<RecordRefused>()) {
    if (event.node == client_) sent_.insert(refused->value);
  } else if (const auto* request = event.as<TransactionEndRequested>()) {
    commit_wanted_ = request->commit;
  } else if (const auto* recovered = event.as<DecisionRecovered>()) {
    // A commit can only come from an EndTxn. An abort may be a timeout's, so it excuses nothing.
    if (undecided_ && recovered->commit) check_end(true);
    undecided_ = false;
  } else if (const auto* marker = event.as<MarkerWritten>()) {
    // A marker of this transaction follows its decision, and agrees with it.
    if (undecided_) late_message_ = "late-marker";
    if (marker->commit == decided_.commit) return;
    for (const std::string& label : decided_.records) ended_late_[label] = "late-marker";
  } else if (const auto* change = event.as<TransactionChanged>()) {
    undecided_ = change->to == TransactionState::ongoing;
    decided_ = {};
    if (change->cause != TransactionCause::ended) return;
    check_end(change->to == TransactionState::prepare_commit);
  }
}

// The leader's files, after the batches that retention has removed from them. Without those, every
// producer would seem to have entered the log out of sequence.
Bytes KnownFaults::whole_log(Observer& observer, const TopicPartition& partition) const {
  const BrokerId leader = observer.leader(partition);
  const Offset start = observer.log(partition, leader).start();
  Bytes log;
  if (appended_.contains(partition)) {
    for (const auto& [offset, batch] : appended_.at(partition)) {
      if (offset < start) log += batch;
    }
  }
  const Disk& disk = observer.stage().disk(leader);
  const std::string folder = partition_folder(partition);
  for (const std::string& name : disk.list(folder)) {
    if (name.ends_with(".log")) log += *read_file(disk, folder + "/" + name);
  }
  return log;
}

// Whether the record was written behind a gap that its producer had reason to think permanent.
bool KnownFaults::written_despite_refusal(const std::string& label) const {
  for (const Refusal& refusal : refusals_) {
    if (!refusal.is_for_gap() || !any_carries(split_batches(refusal.written), label)) continue;
    const AppendRefused& gap = refusal.event;
    for (const BatchFailed& failed : given_up_) {
      const Batch missing(failed.batch);
      if (failed.partition == gap.partition && same_epoch(missing, Batch(gap.batch)) &&
          missing.first_sequence() == gap.expected_sequence) {
        return true;
      }
    }
  }
  return false;
}

// A producer that is refused writes that batch again under a new epoch, and all behind it. If the
// record is in one of those, and the refusal was wrong for a known reason, this names the reason.
std::string KnownFaults::cause_of_refusal(const std::string& label, const TopicPartition& partition,
                                          BytesView log) const {
  for (const Refusal& refusal : refusals_) {
    if (refusal.event.partition != partition) continue;
    const Batch refused(refusal.event.batch);
    std::vector<Batch> behind = split_batches(log);
    std::erase_if(behind, [&](Batch batch) { return !is_at_or_behind(batch, refused); });
    if (!any_carries(behind, label)) continue;
    if (refusal.is_for_gap() && refusal.by_replaced_leader) return "stale-refusal";
    if (behind.size() <= remembered_batches) continue;
    // One leader gets at most five. More than that would be a bug of our producer.
    const Batch sixth = behind[remembered_batches];
    if (sixth.first_sequence() < refusal.event.expected_sequence &&
        sixth.leader_epoch() != behind.front().leader_epoch()) {
      return "sixth-batch";
    }
  }
  return "";
}

std::string KnownFaults::explain(const Claim& claim, const RecordVerdict& record,
                                 Observer& observer) const {
  if (claim.name == "atomic" || claim.name == "exactly-once" ||
      (claim.name == "no-loss" && record.aborted_copies > 0)) {
    // Transactions v2 repair both faults, so there they would be bugs of ours.
    const bool v1 = observer.stage().decisions().transaction_version == TransactionVersion::v1;
    return v1 && ended_late_.contains(record.label) ? ended_late_.at(record.label) : "";
  }
  if (claim.name != "in-order" && claim.name != "no-duplicates") return "";
  for (const TopicPartition& partition : observer.partitions(record.topic)) {
    const BrokerId leader = observer.leader(partition);
    if (!leader.known()) continue;
    const Bytes whole = whole_log(observer, partition);
    std::string cause = cause_of_jump(record.label, whole, into_emptied_);
    if (!cause.empty()) return cause;
    const ReplicaLog& log = observer.log(partition, leader);
    if (claim.name != "no-duplicates" || log.data().count(record.label) < 2) continue;
    const bool rolled = log.segment_count() > 1 || log.start() > Offset(0);
    if (by_shutdown_.refused.contains(partition) ||
        (rolled && by_rebuild_.refused.contains(partition))) {
      return "forgotten-batch";
    }
    if (written_despite_refusal(record.label)) return "late-batch";
    cause = cause_of_refusal(record.label, partition, whole);
    if (!cause.empty()) return cause;
  }
  return "";
}

}  // namespace minikafka::searching
