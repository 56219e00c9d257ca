// write_check.h: what transactions add to the checks of a partition's leader.
//
// A partition cannot ask the coordinator about every batch. It fences by what its own log says: a
// marker carries the producer's epoch and the coordinator's, and neither may ever go back.
//
// In Kafka: ProducerAppendInfo.
// Lesson:   zombie-producer.
#pragma once

#include "broker/log/log_transactions.h"
#include "broker/log/producer_states.h"

namespace minikafka {

// For a batch from a producer that has passed the duplicate check.
[[nodiscard]] Decision<ErrorCode> check_against_transaction(const ProducerStates& producers,
                                                            const LogTransactions& transactions,
                                                            Batch batch);

// For a marker, or a group's offsets. These have no sequence, so a repeat is simply written again.
[[nodiscard]] Decision<ErrorCode> check_coordinator_batch(const ProducerState* producer,
                                                          bool in_transaction, Batch batch,
                                                          TransactionVersion version);

}  // namespace minikafka
