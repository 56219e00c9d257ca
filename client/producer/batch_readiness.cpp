// The rule that batch_readiness.h explains.
#include "client/producer/batch_readiness.h"

namespace minikafka {

Decision<SendTime> when_to_send(const WaitingBatch& batch, Duration linger) {
  if (batch.retry_at) {
    // The backoff protects a broker that is in trouble. A new leader is another broker.
    if (batch.leader_changed) return SendTime{batch.created, SendReason::retry};
    return SendTime{*batch.retry_at, SendReason::retry};
  }
  if (batch.full) return SendTime{batch.created, SendReason::full};
  if (batch.flushing) return SendTime{batch.created, SendReason::flushed};
  if (batch.out_of_memory) return SendTime{batch.created, SendReason::out_of_memory};
  return SendTime{batch.created + linger, SendReason::lingered};
}

bool may_send_early(const SendTime& time) { return time.reason != SendReason::retry; }

}  // namespace minikafka
