// accumulator.h: where records wait between send() and their callback.
//
// Each partition has a queue of batches, and together they hold at most buffer.memory. A record
// that cannot be placed, for want of memory or of metadata, is blocked, and so are all after it.
//
// Invariant: every record leaves through exactly one callback.
// In Kafka:  RecordAccumulator and BufferPool.
// Lesson:    batching.
#pragma once

#include "client/cluster/callbacks.h"
#include "client/cluster/metadata_cache.h"
#include "client/producer/batch_readiness.h"
#include "client/producer/partition_queue.h"
#include "client/producer/partitioner.h"
#include "client/producer/producer_config.h"

namespace minikafka {

class Accumulator {
 public:
  struct Hooks {
    Task on_work;  // There may be something new to send.
    std::function<void(ErrorCode)> on_failure;
  };

  Accumulator(Runtime runtime, const ProducerConfig& config, MetadataCache& metadata,
              Callbacks& callbacks, Hooks hooks);

  Ticket add(const ProducerRecord& record, OnDelivery on_delivery);
  // Tells the application that the record was not taken.
  void refuse(const ProducerRecord& record, OnDelivery on_delivery, ErrorCode error);
  // The task runs inside report_flushes().
  void flush(Task on_flushed);

  [[nodiscard]] bool is_blocked(Ticket ticket) const {
    return !blocked_.empty() && blocked_.front().ticket <= ticket;
  }
  [[nodiscard]] bool empty() const { return blocked_.empty() && batch_count_ == 0; }
  [[nodiscard]] Urgency urgency() const { return {!flushes_.empty(), out_of_memory_}; }
  // Each partition that was ever written to, in the order of first use.
  [[nodiscard]] std::deque<PartitionQueue>& queues() { return queues_; }

  // Places or fails the blocked records that it can. Returns when the next would time out.
  Time unblock();
  void complete(PartitionQueue& queue, const BatchPointer& batch, ErrorCode error, Offset offset);
  void split(PartitionQueue& queue, const BatchPointer& batch);
  // Fails the records of a transaction that cannot commit: those never sent, or all.
  enum class Which : std::uint8_t { unsent, all };
  void abandon(Which which, ErrorCode error);
  void report_flushes();

 private:
  struct TopicQueues {
    const MetadataCache::TopicInfo* info = nullptr;
    std::vector<PartitionQueue*> queues;  // By partition. Null until it is first used.
    StickyPartitioner sticky;
  };
  struct Blocked {
    Ticket ticket;
    Time deadline;
    ProducerRecord record;
    OnDelivery on_delivery;
  };
  struct Flush {
    Ticket last_ticket;
    Task on_flushed;
  };

  // Each returns false if the record must wait, and has then left the callback alone.
  [[nodiscard]] bool place(Ticket ticket, const ProducerRecord& record, OnDelivery& on_delivery);
  [[nodiscard]] bool open_batch(Ticket ticket, PartitionQueue& queue, std::size_t least_size);

  void finish(PartitionQueue& queue, const BatchPointer& batch, ErrorCode error, Offset offset);
  [[nodiscard]] std::int32_t sticky_partition(TopicQueues& topic, const RecordView& record);
  [[nodiscard]] PartitionQueue& queue_of(TopicQueues& topic, const std::string& name,
                                         std::int32_t index);

  Runtime runtime_;
  const ProducerConfig& config_;
  MetadataCache& metadata_;
  Callbacks& callbacks_;
  Hooks hooks_;
  std::map<std::string, TopicQueues> topics_;
  std::deque<PartitionQueue> queues_;
  std::deque<Blocked> blocked_;
  std::deque<Flush> flushes_;
  Ticket last_ticket_ = 0;
  std::size_t batch_count_ = 0;
  std::size_t memory_used_ = 0;
  bool out_of_memory_ = false;
};

}  // namespace minikafka
