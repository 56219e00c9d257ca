// sender.h: takes batches from the accumulator to their leaders, and acts on the answers.
//
// It runs when something has happened or has fallen due, and never polls.
//
// In Kafka: Sender.
// Lesson:   first-record.
#pragma once

#include "client/producer/transactions.h"

namespace minikafka {

class Sender {
 public:
  Sender(Runtime runtime, const ProducerConfig& config, MetadataCache& metadata,
         Accumulator& accumulator, IdentityKeeper& identity, Transactions& transactions);

  // Makes it run as soon as the caller returns.
  void wake();

 private:
  struct Cargo {
    PartitionQueue* queue;
    BatchPointer batch;
    Decision<Departure> departure;
  };
  struct Sent {
    PartitionQueue* queue;
    std::weak_ptr<ProducerBatch> batch;  // Its delivery timeout may pass while it is in flight.
  };

  void run();
  void run_again_at(Time when) { next_run_ = std::min(next_run_, when); }
  void expire(PartitionQueue& queue);
  void resolve_sequences(PartitionQueue& queue);
  [[nodiscard]] bool send_requests();
  [[nodiscard]] bool may_send(const PartitionQueue& queue, const ProducerBatch& batch) const;
  [[nodiscard]] Decision<Departure> departure(const PartitionQueue& queue,
                                              const ProducerBatch& batch, LeaderEpoch epoch) const;
  void send_request(BrokerId broker, Channel& channel, std::vector<Cargo> cargo);
  void prepare(PartitionQueue& queue, ProducerBatch& batch);

  void on_response(const std::vector<Sent>& sent, const Result<ProduceResponse>& response);
  void on_outcome(const Sent& sent, ErrorCode error, Offset base_offset);
  void on_error(PartitionQueue& queue, const BatchPointer& batch, ErrorCode error);
  void fail(PartitionQueue& queue, const BatchPointer& batch, ErrorCode error, FailureReason reason,
            std::source_location where = std::source_location::current());

  Runtime runtime_;
  const ProducerConfig& config_;
  MetadataCache& metadata_;
  Accumulator& accumulator_;
  IdentityKeeper& identity_;
  Transactions& transactions_;
  bool woken_ = false;
  Time now_;
  Time next_run_;
  Timer timer_;
};

}  // namespace minikafka
