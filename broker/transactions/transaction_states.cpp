// The rule that transaction_states.h explains.
#include "broker/transactions/transaction_states.h"

namespace minikafka {
namespace {

ErrorCode check_producer(const Transaction& current, ProducerIdAndEpoch producer) {
  if (producer.id != current.producer_id) return ErrorCode::invalid_producer_id_mapping;
  return producer.epoch == current.epoch ? ErrorCode::none : ErrorCode::producer_fenced;
}

// The markers will carry the new epoch, so each partition then refuses all that comes late.
// Under v2 the producer may still ask about the transaction that had the old one.
TransactionalId decide_with_new_epoch(TransactionalId current, TransactionState decision,
                                      TransactionVersion version) {
  const bool v2 = version == TransactionVersion::v2;
  current.state = decision;
  current.version = v2 ? std::optional(version) : std::nullopt;
  current.previous =
      v2 ? ProducerIdAndEpoch{current.producer_id, current.epoch} : ProducerIdAndEpoch{};
  if (current.epoch.value < INT16_MAX) current.epoch = current.epoch + 1;
  return current;
}

// The producer does not know of this abort, and would go on as if its earlier records still
// counted. The new epoch stops it: here at once, and in each partition when the marker arrives.
TransactionalId abort_and_fence(const TransactionalId& current, TransactionVersion cluster) {
  return decide_with_new_epoch(current, TransactionState::prepare_abort, cluster);
}

}  // namespace

// InitProducerId.
Decision<Transition> initialise(TransactionalId current, ProducerIdAndEpoch claimed,
                                std::int32_t timeout_ms, ProducerId unused_id,
                                TransactionVersion cluster) {
  using enum TransactionState;
  // A decision is never changed. The new producer waits for its markers, and asks again.
  if (is_prepared(current.state)) return Transition{ErrorCode::concurrent_transactions};

  const bool is_new = !current.producer_id.known();
  const bool has_claim = claimed.id.known() && !is_new;
  const bool is_retry = has_claim && claimed == current.previous && current.epoch.value < INT16_MAX;
  if (has_claim && !is_retry && claimed.id != current.producer_id) {
    return Transition{ErrorCode::producer_fenced};
  }
  if (current.state == ongoing) {
    return Transition{ErrorCode::concurrent_transactions, abort_and_fence(current, cluster),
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

// AddPartitionsToTxn and AddOffsetsToTxn.
Decision<Transition> add_partitions(TransactionalId current, ProducerIdAndEpoch producer,
                                    const std::vector<TopicPartition>& partitions, Timestamp now) {
  using enum TransactionState;
  // The last transaction's markers are still on their way, and would end this one too.
  if (is_prepared(current.state)) return Transition{ErrorCode::concurrent_transactions};

  const ErrorCode error = check_producer(current, producer);
  if (error != ErrorCode::none) return Transition{error};

  const std::size_t known = current.partitions.size();
  current.partitions.insert(partitions.begin(), partitions.end());
  if (current.state == ongoing && current.partitions.size() == known) return Transition{};

  if (current.state != ongoing) current.started = now;
  current.state = ongoing;
  return Transition{ErrorCode::none, current, TransactionCause::partitions_added};
}

Decision<ErrorCode> verify_partition(const TransactionalId& current, ProducerIdAndEpoch producer,
                                     const TopicPartition& partition) {
  const ErrorCode error = check_producer(current, producer);
  if (error != ErrorCode::none) return error;
  if (is_prepared(current.state)) return ErrorCode::concurrent_transactions;
  return current.partitions.contains(partition) ? ErrorCode::none
                                                : ErrorCode::transaction_abortable;
}

// EndTxn, under transactions v1.
Decision<Transition> end_transaction(TransactionalId current, ProducerIdAndEpoch producer,
                                     bool commit) {
  using enum TransactionState;
  const ErrorCode error = check_producer(current, producer);
  if (error != ErrorCode::none) return Transition{error};

  if (is_prepared(current.state)) return Transition{ErrorCode::concurrent_transactions};
  if (current.state == ongoing) {
    // Nothing says which transaction is meant, so a request that was delayed ends the next one.
    current.state = commit ? prepare_commit : prepare_abort;
    current.version.reset();
    return Transition{ErrorCode::none, current, TransactionCause::ended};
  }

  // The same decision again is a retry, or a sink that has restored a checkpoint.
  if (current.state == (commit ? complete_commit : complete_abort)) return Transition{};
  return Transition{ErrorCode::invalid_txn_state};
}

bool has_just_ended(const TransactionalId& current, ProducerIdAndEpoch producer) {
  if (current.state == TransactionState::empty || current.state == TransactionState::ongoing) {
    return false;
  }
  if (is_exhausted(producer.epoch)) {
    return producer.id == current.previous_id && current.epoch == ProducerEpoch(0);
  }
  return producer.id == current.producer_id && producer.epoch + 1 == current.epoch;
}

// EndTxn, under transactions v2.
Decision<Transition> end_transaction_v2(TransactionalId current, ProducerIdAndEpoch producer,
                                        bool commit, ProducerId unused_id) {
  using enum TransactionState;
  if (is_prepared(current.state)) return Transition{ErrorCode::concurrent_transactions};

  // A retry, a sink that has restored a checkpoint, or a producer whose transaction has timed out.
  if (has_just_ended(current, producer)) {
    if (current.state == (commit ? complete_commit : complete_abort)) return Transition{};
    return Transition{ErrorCode::invalid_txn_state};
  }
  // A request that was delayed into the next transaction stops here.
  const ErrorCode error = check_producer(current, producer);
  if (error != ErrorCode::none) return Transition{error};

  // A producer may abort without knowing whether any of its writes arrived. The new epoch keeps
  // those that are still on their way from opening a transaction.
  if (commit && current.state != ongoing) return Transition{ErrorCode::invalid_txn_state};
  if (is_exhausted(current.epoch)) current.next_id = unused_id;
  const TransactionState decision = commit ? prepare_commit : prepare_abort;
  return Transition{ErrorCode::none,
                    decide_with_new_epoch(current, decision, TransactionVersion::v2),
                    TransactionCause::ended};
}

ProducerIdAndEpoch next_identity(const Transaction& decided) {
  if (decided.next_id) return {*decided.next_id, ProducerEpoch(0)};
  return {decided.producer_id, decided.epoch};
}

Decision<Transition> check_timeout(const TransactionalId& current, Timestamp now,
                                   TransactionVersion cluster) {
  // The clock runs from the start, however busy the producer has been since.
  if (current.state != TransactionState::ongoing || now - current.started <= current.timeout_ms) {
    return Transition{};
  }
  return Transition{ErrorCode::none, abort_and_fence(current, cluster),
                    TransactionCause::timed_out};
}

Decision<Transition> complete(TransactionalId current) {
  using enum TransactionState;
  MK_ASSERT(is_prepared(current.state), "markers follow a decision");
  current.state = current.state == prepare_commit ? complete_commit : complete_abort;
  current.partitions.clear();
  if (current.next_id) {
    current.previous_id = std::exchange(current.producer_id, *current.next_id);
    current.epoch = ProducerEpoch(0);
    current.next_id.reset();
  }
  return Transition{ErrorCode::none, current, TransactionCause::markers_written};
}

}  // namespace minikafka
