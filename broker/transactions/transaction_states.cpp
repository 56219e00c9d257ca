#include "broker/transactions/transaction_states.h"

namespace minikafka {
namespace {

using enum TransactionState;

ErrorCode check_holder(const Transaction& current, Holder holder) {
  if (holder.id != current.producer_id) return ErrorCode::invalid_producer_id_mapping;
  return holder.epoch == current.epoch ? ErrorCode::none : ErrorCode::producer_fenced;
}

// The holder does not know of this abort, and would go on as if its earlier records still counted.
// The new epoch stops it: here at once, and in each partition when the marker arrives.
TransactionalId abort_and_fence(TransactionalId current) {
  current.state = prepare_abort;
  if (current.epoch.value < INT16_MAX) current.epoch = current.epoch + 1;
  current.predecessor = {};
  return current;
}

}  // namespace

Decision<Transition> initialise(TransactionalId current, Holder claimed, std::int32_t timeout_ms,
                                ProducerId unused_id) {
  const bool is_new = !current.producer_id.known();
  const bool has_claim = claimed.id.known() && !is_new;
  const bool is_retry = has_claim && claimed == current.predecessor;
  if (has_claim && !is_retry && claimed.id != current.producer_id) {
    return Transition{ErrorCode::producer_fenced};
  }

  // A decision is carried out, never overruled. The newcomer asks again.
  if (is_prepared(current.state)) return Transition{ErrorCode::concurrent_transactions};
  if (current.state == ongoing) {
    return Transition{ErrorCode::concurrent_transactions, abort_and_fence(current),
                      TransactionCause::fenced};
  }

  if (!is_retry) {
    if (has_claim && claimed.epoch != current.epoch) return Transition{ErrorCode::producer_fenced};
    current.predecessor = has_claim ? claimed : Holder{};
    const bool needs_id = is_new || is_exhausted(current.epoch);
    if (needs_id) current.producer_id = unused_id;
    current.epoch = needs_id ? ProducerEpoch(0) : current.epoch + 1;
  }
  current.state = empty;
  current.timeout_ms = timeout_ms;
  current.started = -1;
  return Transition{ErrorCode::none, current, TransactionCause::initialised};
}

Decision<Transition> add_partitions(TransactionalId current, Holder holder,
                                    const std::vector<TopicPartition>& partitions, Timestamp now) {
  const ErrorCode stranger = check_holder(current, holder);
  if (stranger != ErrorCode::none) return Transition{stranger};

  // The last transaction's markers are still on their way, and would end this one too.
  if (is_prepared(current.state)) return Transition{ErrorCode::concurrent_transactions};

  const std::size_t known = current.partitions.size();
  current.partitions.insert(partitions.begin(), partitions.end());
  if (current.state == ongoing && current.partitions.size() == known) return Transition{};

  if (current.state != ongoing) current.started = now;
  current.state = ongoing;
  return Transition{ErrorCode::none, current, TransactionCause::partitions_added};
}

Decision<ErrorCode> verify_partition(const TransactionalId& current, Holder holder,
                                     const TopicPartition& partition) {
  const ErrorCode stranger = check_holder(current, holder);
  if (stranger != ErrorCode::none) return stranger;
  if (is_prepared(current.state)) return ErrorCode::concurrent_transactions;
  return current.partitions.contains(partition) ? ErrorCode::none : ErrorCode::invalid_txn_state;
}

Decision<Transition> end_transaction(TransactionalId current, Holder holder, bool commit) {
  const ErrorCode stranger = check_holder(current, holder);
  if (stranger != ErrorCode::none) return Transition{stranger};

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

Decision<Transition> check_timeout(const TransactionalId& current, Timestamp now) {
  // The clock runs from the start, however busy the producer has been since.
  if (current.state != ongoing || now - current.started <= current.timeout_ms) return Transition{};
  return Transition{ErrorCode::none, abort_and_fence(current), TransactionCause::timed_out};
}

Decision<Transition> complete(TransactionalId current) {
  MK_ASSERT(is_prepared(current.state), "markers follow a decision");
  current.state = current.state == prepare_commit ? complete_commit : complete_abort;
  current.partitions.clear();
  return Transition{ErrorCode::none, current, TransactionCause::markers_written};
}

}  // namespace minikafka
