// transaction_states.h: the life of a transaction, which is a two-phase commit.
//
//              add partitions          end, or abort               every partition
//              |                       on the producer's behalf    has its marker
//              v                       v                           v
//     Empty -------> Ongoing -------> PrepareCommit -------------> CompleteCommit --> Ongoing...
//                            -------> PrepareAbort  -------------> CompleteAbort  --> Ongoing...
//
// The commit point is the Prepare record being replicated. The producer is answered then, before
// any marker exists, and whoever is coordinator afterwards must carry the decision out.
//
// The epoch says who holds a transactional id. Each new holder gets a higher one, which fences all
// before it. It does not tell one transaction of a holder from its next: that is protocol v1.
//
// Invariant: a Prepare state is left only for the Complete state of the same outcome.
// In Kafka:  TransactionCoordinator, TransactionMetadata.
// Lessons:   atomic-write, zombie-producer, open-transaction, coordinator-crash, late-commit.
#pragma once

#include "broker/coordinators/coordinator_events.h"
#include "common/records/internal_records.h"

namespace minikafka {

// Who a request says that it is from.
struct Holder {
  ProducerId id;
  ProducerEpoch epoch;

  auto operator<=>(const Holder&) const = default;
};

struct TransactionalId : Transaction {
  // Who the holder was before it raised its own epoch, in case it missed the answer. Not stored.
  Holder predecessor;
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
[[nodiscard]] Decision<Transition> initialise(TransactionalId current, Holder claimed,
                                              std::int32_t timeout_ms, ProducerId unused_id);

// AddPartitionsToTxn and AddOffsetsToTxn. The first starts the transaction, and its clock.
[[nodiscard]] Decision<Transition> add_partitions(TransactionalId current, Holder holder,
                                                  const std::vector<TopicPartition>& partitions,
                                                  Timestamp now);

// May the holder write to this partition? Only if a marker is sure to follow there.
[[nodiscard]] Decision<ErrorCode> verify_partition(const TransactionalId& current, Holder holder,
                                                   const TopicPartition& partition);

// EndTxn.
[[nodiscard]] Decision<Transition> end_transaction(TransactionalId current, Holder holder,
                                                   bool commit);

// Aborts a transaction that has been open for too long. Any other stays as it is.
[[nodiscard]] Decision<Transition> check_timeout(const TransactionalId& current, Timestamp now);

// Every partition has its marker.
[[nodiscard]] Decision<Transition> complete(TransactionalId current);

}  // namespace minikafka
