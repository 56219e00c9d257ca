#include "broker/transactions/verifier.h"

namespace minikafka {
namespace {

// A producer is told of a commit before its markers are written, and may write again at once. The
// leader waits a little for those markers, which is quicker than the producer's own retry.
constexpr Duration add_retry_pause = 20ms;   // add.partitions.to.txn.retry.backoff.ms
constexpr Duration add_retry_limit = 100ms;  // add.partitions.to.txn.retry.backoff.max.ms

bool is_in_transaction(Log& log, ProducerIdAndEpoch producer) {
  const ProducerState* state = log.producers().find(producer.id);
  return state != nullptr && state->epoch == producer.epoch &&
         log.transactions().open_since(producer.id).known();
}

Verifier::Refusals refusals_in(const AddPartitionsToTxnRequest& question,
                               const Result<AddPartitionsToTxnResponse>& response) {
  Verifier::Refusals refusals;
  for (const TopicPartition& partition : flatten(question.topics)) {
    refusals[partition] = ErrorCode::coordinator_not_available;
  }
  for (const auto& topic : response ? response->topics : PartitionOutcomes{}) {
    for (const auto& [index, error] : topic.partitions) {
      refusals[{topic.name, index}] =
          error == ErrorCode::producer_fenced ? ErrorCode::invalid_producer_epoch : error;
    }
  }
  std::erase_if(refusals, [](const auto& entry) { return entry.second == ErrorCode::none; });
  return refusals;
}

}  // namespace

Verifier::Verifier(BrokerContext& broker, const Replicas& replicas)
    : broker_(broker),
      replicas_(replicas),
      enabled_(broker.config.settings.flag("transaction.partition.verification.enable")),
      channels_(broker, "AddPartitionsManager-client-" + std::to_string(broker.config.id.value)),
      retries_(broker.clock) {}

Log* Verifier::led_log(const TopicPartition& partition) const {
  const Result<Replica*> leader = replicas_.find_leader(partition);
  return leader ? &(*leader)->log() : nullptr;
}

void Verifier::verify(const Writer& writer, const FirstSequences& writes,
                      std::function<void(const Refusals&)> on_verified) {
  if (!enabled_ && !writer.under_v2) return on_verified({});
  const ProducerIdAndEpoch producer = writer.producer;
  AddPartitionsToTxnRequest question{
      writer.transactional_id, producer.id, producer.epoch, {}, !writer.under_v2};
  std::map<TopicPartition, Offset> asked_at;
  Refusals fenced;
  for (const auto& [partition, sequence] : writes) {
    Log* log = led_log(partition);
    asked_at[partition] = {};
    if (log == nullptr || is_in_transaction(*log, producer)) continue;
    if (const ProducerState* known = log->producers().find(producer.id);
        known != nullptr && producer.epoch < known->epoch) {
      fenced[partition] = ErrorCode::invalid_producer_epoch;
      continue;
    }
    asked_at[partition] = log->producers().start_verifying(  // (1)
        producer.id,
        {producer.epoch, sequence, log->end_offset(), broker_.clock.wall_time(), writer.under_v2});
    add_partition(question.topics, partition.topic, partition.index);
  }
  if (question.topics.empty()) return on_verified(fenced);

  const Time retry_until = broker_.clock.now() + (writer.under_v2 ? add_retry_limit : 0ms);
  ask(question, retry_until, [=, this, on_verified = std::move(on_verified)](Refusals refusals) {
    refusals.insert(fenced.begin(), fenced.end());
    for (auto& [partition, error] : refusals) {
      if (error == ErrorCode::transaction_abortable && !writer.knows_abortable) {
        error = ErrorCode::invalid_txn_state;
      }
    }
    // (3) If a marker has come since (1), the answer is about a transaction that has ended.
    for (const auto& [partition, offset] : asked_at) {
      Log* log = led_log(partition);
      if (log == nullptr || is_in_transaction(*log, producer)) continue;
      const Verification* still = log->producers().verification(producer.id);
      if (still != nullptr && still->asked_at == offset) continue;
      const ProducerState* known = log->producers().find(producer.id);
      const bool outdated = known != nullptr && producer.epoch < known->epoch;
      refusals.try_emplace(
          partition, outdated ? ErrorCode::invalid_producer_epoch : ErrorCode::invalid_txn_state);
    }
    on_verified(refusals);
  });
}

// (2) While the last transaction is still being ended, it asks again, up to `retry_until`.
void Verifier::ask(const AddPartitionsToTxnRequest& question, Time retry_until,
                   const std::function<void(Refusals)>& on_answer) {
  const auto on_response = [=, this](const Result<AddPartitionsToTxnResponse>& response) {
    const Refusals refusals = refusals_in(question, response);
    const bool busy =
        !refusals.empty() && refusals.begin()->second == ErrorCode::concurrent_transactions;
    if (!busy || broker_.clock.now() >= retry_until) return on_answer(refusals);
    retries_.after(add_retry_pause, [=, this] { ask(question, retry_until, on_answer); });
  };
  const BrokerRegistration* coordinator =
      find_coordinator(broker_, transactions_topic, question.transactional_id);
  if (coordinator == nullptr) return on_response(ErrorCode::coordinator_not_available);
  channels_.channel_to(*coordinator).call(question, 30s, on_response);
}

}  // namespace minikafka
