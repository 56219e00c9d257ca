// Takes batches from the accumulator to their leaders, and acts on the answers. See sender.cpp.
#pragma once

#include "client/producer/batch_readiness.h"
#include "client/producer/retry_rule.h"
#include "client/producer/transactions.h"

namespace minikafka {

class Sender {
 public:
  Sender(Runtime runtime, const ProducerConfig& config, MetadataCache& metadata,
         Accumulator& accumulator, ProducerIdAndEpoch& identity, Transactions& transactions);

  // Makes it run as soon as the caller returns.
  void wake();
  void close() { producer_id_timer_.cancel(); }

 private:
  struct Candidate {
    PartitionQueue* queue;
    BatchPointer batch;
    Decision<SendTime> time;
  };
  struct Sent {
    PartitionQueue* queue;
    std::weak_ptr<ProducerBatch> batch;  // Its delivery timeout may pass while it is in flight.
  };

  void run();
  void run_again_at(Time when) { next_run_ = std::min(next_run_, when); }
  [[nodiscard]] bool send_requests();
  [[nodiscard]] bool may_send(const PartitionQueue& queue, const ProducerBatch& batch) const;
  void send_request(BrokerId broker, Channel& channel, std::vector<Candidate> candidates);
  void prepare(PartitionQueue& queue, ProducerBatch& batch);

  void on_outcome(const Sent& sent, ErrorCode error, Offset base_offset);
  [[nodiscard]] Decision<NextStep> next_step(const PartitionQueue& queue, const BatchPointer& batch,
                                             ErrorCode error) const;
  void on_error(PartitionQueue& queue, const BatchPointer& batch, ErrorCode error);
  void fail(PartitionQueue& queue, const BatchPointer& batch, ErrorCode error, FailureReason reason,
            std::source_location where = std::source_location::current());
  void expire(PartitionQueue& queue);

  void resolve_sequences(PartitionQueue& queue);
  void init_producer_id(std::int64_t attempt = 1);

  Runtime runtime_;
  const ProducerConfig& config_;
  MetadataCache& metadata_;
  Accumulator& accumulator_;
  ProducerIdAndEpoch& identity_;
  Transactions& transactions_;
  bool woken_ = false;
  Time now_;
  Time next_run_;
  Timer timer_;
  Timer producer_id_timer_;
};

}  // namespace minikafka
