#include "scenarios/engine/explore/known_faults.h"

#include "broker/log/log_store.h"
#include "common/events/client_transaction_events.h"
#include "common/events/coordinator_events.h"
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

// Whether the record was written in the epoch in which its producer entered this log at a sequence
// other than 0.
bool jumped_the_queue(const std::string& label, const Disk& disk, const TopicPartition& partition) {
  const std::string folder = partition_folder(partition);
  Bytes log;
  for (const std::string& name : disk.list(folder)) {
    if (name.ends_with(".log")) log += *read_file(disk, folder + "/" + name);
  }
  std::map<ProducerId, Batch> firsts;
  for (const Batch batch : split_batches(log)) {
    if (!batch.first_sequence().known()) continue;
    const Batch first = firsts.emplace(batch.producer_id(), batch).first->second;
    if (first.first_sequence() == Sequence(0)) continue;
    if (first.producer_epoch() == batch.producer_epoch() && carries(batch, label)) return true;
  }
  return false;
}

}  // namespace

std::string_view known_fault_summary(std::string_view name) {
  if (name == "late-commit") {
    return "an EndTxn that was delayed in the network ends the producer's next transaction.";
  }
  return "a broker takes an unknown producer at any sequence, so idempotence cannot protect a "
         "producer's very first batches.";
}

void KnownFaults::hear(const Event& event, const Faults& faults) {
  const auto end_requests = [&](const NodeName& client) {
    return faults.requests_sent(client, EndTxnRequest::api.key);
  };
  if (const auto* initialised = event.as<ProducerInitialized>()) {
    owners_[initialised->id] = event.node;
  } else if (event.as<TransactionBegun>() != nullptr) {
    transactions_[event.node] = {end_requests(event.node)};
  } else if (const auto* request = event.as<TransactionEndRequested>()) {
    transactions_[event.node].commit_wanted = request->commit;
  } else if (const auto* change = event.as<TransactionChanged>()) {
    if (change->cause != TransactionCause::ended) return;
    // An EndTxn has ended this transaction. Was it one that was sent for this transaction?
    const NodeName& owner = owners_[change->producer_id];
    const Ongoing& ongoing = transactions_[owner];
    const bool committed = change->to == TransactionState::prepare_commit;
    late_commit_ = late_commit_ || end_requests(owner) == ongoing.earlier_end_requests ||
                   committed != ongoing.commit_wanted;
  }
}

std::string KnownFaults::explain(const Claim& claim, const RecordVerdict& record,
                                 Observer& observer) const {
  if (claim.name == "atomic" || claim.name == "exactly-once") {
    return late_commit_ ? "late-commit" : "";
  }
  if (claim.name != "in-order" && claim.name != "no-duplicates") return "";
  for (const TopicPartition& partition : observer.partitions()) {
    const BrokerId leader = observer.leader(partition);
    if (partition.topic != record.topic || !leader.known()) continue;
    if (jumped_the_queue(record.label, observer.stage().disk(leader), partition)) {
      return "first-batch";
    }
  }
  return "";
}

}  // namespace minikafka::searching
