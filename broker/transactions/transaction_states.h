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
// all before it. Under transactions v2 the epoch also rises at every Prepare, so it names one
// transaction. A request with the epoch before the current one can then only be about the
// transaction that has just ended: it is answered, and changes nothing.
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

// InitProducerId. `claimed` is unknown unless a running producer asks for a new epoch for itself.
// `unused_id` is needed only if `current` is new or exhausted.
[[nodiscard]] Decision<Transition> initialise(TransactionalId current, ProducerIdAndEpoch claimed,
                                              std::int32_t timeout_ms, ProducerId unused_id,
                                              TransactionVersion cluster);

// AddPartitionsToTxn and AddOffsetsToTxn. The first starts the transaction, and its clock.
[[nodiscard]] Decision<Transition> add_partitions(TransactionalId current,
                                                  ProducerIdAndEpoch producer,
                                                  const std::vector<TopicPartition>& partitions,
                                                  Timestamp now);

// May the producer write to this partition? Only if a marker is sure to follow there.
[[nodiscard]] Decision<ErrorCode> verify_partition(const TransactionalId& current,
                                                   ProducerIdAndEpoch producer,
                                                   const TopicPartition& partition);

// EndTxn, under transactions v1.
[[nodiscard]] Decision<Transition> end_transaction(TransactionalId current,
                                                   ProducerIdAndEpoch producer, bool commit);

// Whether this producer's epoch is that of the transaction that was ended last.
bool has_just_ended(const TransactionalId& current, ProducerIdAndEpoch producer);

// EndTxn, under transactions v2. `unused_id` is needed only if `current` is exhausted.
[[nodiscard]] Decision<Transition> end_transaction_v2(TransactionalId current,
                                                      ProducerIdAndEpoch producer, bool commit,
                                                      ProducerId unused_id);

// What the producer is to use for its next transaction.
[[nodiscard]] ProducerIdAndEpoch next_identity(const Transaction& decided);

// Aborts a transaction that has been open for too long. Any other stays as it is.
[[nodiscard]] Decision<Transition> check_timeout(const TransactionalId& current, Timestamp now,
                                                 TransactionVersion cluster);

// Every partition has its marker.
[[nodiscard]] Decision<Transition> complete(TransactionalId current);

}  // namespace minikafka
