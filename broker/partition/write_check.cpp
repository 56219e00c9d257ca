// The rule that write_check.h explains.
#include "broker/partition/write_check.h"

namespace minikafka {

Decision<ErrorCode> check_against_transaction(const ProducerStates& producers,
                                              const LogTransactions& transactions, Batch batch) {
  const ProducerId id = batch.producer_id();
  // The next marker would not apply to this batch, though the producer's others surround it.
  if (!batch.is_transactional() && transactions.open_since(id).known()) {
    return ErrorCode::invalid_txn_state;
  }

  // An earlier batch was refused because it could not be verified. It must still come first,
  // which the duplicate check cannot ensure if the producer is new here.
  const Verification* verification = producers.verification(id);
  if (verification != nullptr && batch.first_sequence() > verification->lowest_sequence) {
    return ErrorCode::out_of_order_sequence_number;
  }
  // Under v2 each transaction has an epoch of its own, so even a producer that is new here must
  // start at 0.
  if (verification != nullptr && verification->under_v2 && producers.find(id) == nullptr &&
      batch.first_sequence() != Sequence(0)) {
    return ErrorCode::out_of_order_sequence_number;
  }
  return ErrorCode::none;
}

Decision<ErrorCode> check_coordinator_batch(const ProducerState* producer, bool in_transaction,
                                            Batch batch, TransactionVersion version) {
  if (producer == nullptr) return ErrorCode::none;
  if (batch.producer_epoch() < producer->epoch) return ErrorCode::invalid_producer_epoch;

  // Under v2 a marker's epoch is one more than its transaction's. If a transaction of that same
  // epoch is open, it is the next one, and this marker has come late.
  if (version >= TransactionVersion::v2 && in_transaction &&
      batch.producer_epoch() == producer->epoch && producer->epoch.value < INT16_MAX) {
    return ErrorCode::invalid_producer_epoch;
  }

  // A replaced coordinator's marker could end a transaction that began under its successor.
  const std::optional<Marker> marker = read_marker(batch);
  if (marker && marker->coordinator_epoch < producer->coordinator_epoch) {
    return ErrorCode::transaction_coordinator_fenced;
  }
  return ErrorCode::none;
}

}  // namespace minikafka
