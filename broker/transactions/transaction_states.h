// transaction_states.h: the life of a transaction, which is a two-phase commit.
//
//              add partitions          end, or abort               every partition
//              |                       on the producer's behalf    has its marker
//              v                       v                           v
//     Empty -------> Ongoing -------> PrepareCommit -------------> CompleteCommit --> Ongoing...
//                            -------> PrepareAbort  -------------> CompleteAbort  --> Ongoing...
//
// The commit point is the Prepare record being replicated. The producer is answered then, before
// any marker exists, and whoever is coordinator afterwards must complete the commit.
//
// The epoch says who holds a transactional id. Each new producer gets a higher one, which fences
// all before it. It does not tell one transaction of a producer from its next: that is protocol v1.
//
// Invariant: a Prepare state is left only for the Complete state of the same outcome.
// In Kafka:  TransactionCoordinator, TransactionMetadata.
// Lessons:   atomic-write, zombie-producer, open-transaction, coordinator-crash, late-commit.
#pragma once

#include "broker/coordinators/coordinator_events.h"
#include "common/records/internal_records.h"

namespace minikafka {

struct TransactionalId : Transaction {
  // Who the producer was before it raised its own epoch, in case it missed the answer. Not stored.
  ProducerIdAndEpoch previous;
};

// If there is a next state, the answer waits until that is replicated.
struct Transition {
  ErrorCode answer = ErrorCode::none;
  std::optional<TransactionalId> next;
  TransactionCause cause = TransactionCause::initialised;
};

[[nodiscard]] constexpr bool is_prepared(TransactionState state) {
  return state == TransactionState::prepare_commit || state == TransactionState::prepare_abort;
}

// Epochs have 16 bits, and the last is kept for fencing. After it, the id needs a new producer id.
[[nodiscard]] constexpr bool is_exhausted(ProducerEpoch epoch) {
  return epoch.value >= INT16_MAX - 1;
}

inline ErrorCode check_producer(const Transaction& current, ProducerIdAndEpoch producer) {
  if (producer.id != current.producer_id) return ErrorCode::invalid_producer_id_mapping;
  return producer.epoch == current.epoch ? ErrorCode::none : ErrorCode::producer_fenced;
}

// The producer does not know of this abort, and would go on as if its earlier records still
// counted. The new epoch stops it: here at once, and in each partition when the marker arrives.
inline TransactionalId abort_and_fence(TransactionalId current) {
  current.state = TransactionState::prepare_abort;
  if (current.epoch.value < INT16_MAX) current.epoch = current.epoch + 1;
  current.previous = {};
  return current;
}

// InitProducerId. `claimed` is unknown unless a running producer asks for a new epoch for itself.
// `unused_id` is needed only if `current` is new or exhausted.
[[nodiscard]] inline Decision<Transition> initialise(TransactionalId current,
                                                     ProducerIdAndEpoch claimed,
                                                     std::int32_t timeout_ms,
                                                     ProducerId unused_id) {
  using enum TransactionState;
  const bool is_new = !current.producer_id.known();
  const bool has_claim = claimed.id.known() && !is_new;
  const bool is_retry = has_claim && claimed == current.previous;
  if (has_claim && !is_retry && claimed.id != current.producer_id) {
    return Transition{ErrorCode::producer_fenced};
  }

  // A decision is never changed. The new producer waits for its markers, and asks again.
  if (is_prepared(current.state)) return Transition{ErrorCode::concurrent_transactions};
  if (current.state == ongoing) {
    return Transition{ErrorCode::concurrent_transactions, abort_and_fence(current),
                      TransactionCause::fenced};
  }

  if (!is_retry) {
    if (has_claim && claimed.epoch != current.epoch) return Transition{ErrorCode::producer_fenced};
    current.previous = has_claim ? claimed : ProducerIdAndEpoch{};
    const bool needs_id = is_new || is_exhausted(current.epoch);
    if (needs_id) current.producer_id = unused_id;
    current.epoch = needs_id ? ProducerEpoch(0) : current.epoch + 1;
  }
  current.state = empty;
  current.timeout_ms = timeout_ms;
  current.started = -1;
  return Transition{ErrorCode::none, current, TransactionCause::initialised};
}

// AddPartitionsToTxn and AddOffsetsToTxn. The first starts the transaction, and its clock.
[[nodiscard]] inline Decision<Transition> add_partitions(
    TransactionalId current, ProducerIdAndEpoch producer,
    const std::vector<TopicPartition>& partitions, Timestamp now) {
  using enum TransactionState;
  const ErrorCode error = check_producer(current, producer);
  if (error != ErrorCode::none) return Transition{error};

  // The last transaction's markers are still on their way, and would end this one too.
  if (is_prepared(current.state)) return Transition{ErrorCode::concurrent_transactions};

  const std::size_t known = current.partitions.size();
  current.partitions.insert(partitions.begin(), partitions.end());
  if (current.state == ongoing && current.partitions.size() == known) return Transition{};

  if (current.state != ongoing) current.started = now;
  current.state = ongoing;
  return Transition{ErrorCode::none, current, TransactionCause::partitions_added};
}

// May the producer write to this partition? Only if a marker is sure to follow there.
[[nodiscard]] inline Decision<ErrorCode> verify_partition(const TransactionalId& current,
                                                          ProducerIdAndEpoch producer,
                                                          const TopicPartition& partition) {
  const ErrorCode error = check_producer(current, producer);
  if (error != ErrorCode::none) return error;
  if (is_prepared(current.state)) return ErrorCode::concurrent_transactions;
  return current.partitions.contains(partition) ? ErrorCode::none : ErrorCode::invalid_txn_state;
}

// EndTxn.
[[nodiscard]] inline Decision<Transition> end_transaction(TransactionalId current,
                                                          ProducerIdAndEpoch producer,
                                                          bool commit) {
  using enum TransactionState;
  const ErrorCode error = check_producer(current, producer);
  if (error != ErrorCode::none) return Transition{error};

  if (is_prepared(current.state)) return Transition{ErrorCode::concurrent_transactions};
  if (current.state == ongoing) {
    // Nothing says which transaction is meant, so a request that was delayed ends the next one.
    current.state = commit ? prepare_commit : prepare_abort;
    return Transition{ErrorCode::none, current, TransactionCause::ended};
  }

  // The same decision again is a retry, or a sink that has restored a checkpoint.
  if (current.state == (commit ? complete_commit : complete_abort)) return Transition{};
  return Transition{ErrorCode::invalid_txn_state};
}

// Aborts a transaction that has been open for too long. Any other stays as it is.
[[nodiscard]] inline Decision<Transition> check_timeout(const TransactionalId& current,
                                                        Timestamp now) {
  // The clock runs from the start, however busy the producer has been since.
  if (current.state != TransactionState::ongoing || now - current.started <= current.timeout_ms)
    return Transition{};
  return Transition{ErrorCode::none, abort_and_fence(current), TransactionCause::timed_out};
}

// Every partition has its marker.
[[nodiscard]] inline Decision<Transition> complete(TransactionalId current) {
  using enum TransactionState;
  MK_ASSERT(is_prepared(current.state), "markers follow a decision");
  current.state = current.state == prepare_commit ? complete_commit : complete_abort;
  current.partitions.clear();
  return Transition{ErrorCode::none, current, TransactionCause::markers_written};
}

}  // namespace minikafka
