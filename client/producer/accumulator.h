// Where records wait, in batches, between send() and their callback. accumulator.cpp says how.
#pragma once

#include <deque>

#include "client/cluster/metadata_cache.h"
#include "client/cluster/tasks.h"
#include "client/producer/partitioner.h"
#include "client/producer/producer_config.h"
#include "client/producer/producer_events.h"
#include "client/producer/sequences.h"
#include "common/base/queue.h"
#include "common/records/record.h"
#include "minikafka/types.h"

namespace minikafka {

// Counts a producer's send() calls from 1. It never leaves the producer.
using SendId = std::uint64_t;

struct ProducerBatch {
  SendId first_send = 0;
  Time created;
  std::size_t memory = 0;             // Its share of buffer.memory.
  std::vector<OnDelivery> callbacks;  // One for each record.

  std::optional<BatchBuilder> builder;  // Until it is first sent.
  Bytes bytes;                          // From then on.
  ProducerStamp stamp;

  bool in_flight = false;
  std::int64_t attempts = 0;
  std::optional<Time> retry_at;
  LeaderEpoch leader_epoch;  // At the last attempt.

  [[nodiscard]] std::int32_t record_count() const {
    return static_cast<std::int32_t>(callbacks.size());
  }
  [[nodiscard]] bool has_sequence() const { return stamp.first_sequence.known(); }
  [[nodiscard]] std::size_t size() const { return builder ? builder->size() : bytes.size(); }
  // Turns the builder into bytes, the first time, and writes the stamp into them.
  void seal(Compression compression);
};
using BatchPointer = std::shared_ptr<ProducerBatch>;

// One partition's batches. Each stays here, also while in flight, until it has its outcome.
struct PartitionQueue {
  TopicPartition partition;
  std::deque<BatchPointer> batches;  // Those that have been sent come first.
  Sequences sequences;

  // The first that is not in flight, or null.
  [[nodiscard]] BatchPointer next_to_send() const;
  [[nodiscard]] Sequences::Unfinished unfinished() const;
  // The last batch, if a record may still join it and fits.
  [[nodiscard]] ProducerBatch* room_for(const RecordView& record, std::size_t batch_size) const;
  // The batch that was created first, or null.
  [[nodiscard]] BatchPointer oldest() const;
  void remove(const BatchPointer& batch) { batches.erase(std::ranges::find(batches, batch)); }
};

class Accumulator {
 public:
  struct Hooks {
    Task on_work;                               // There may be something new to send.
    std::function<void(ErrorCode)> on_failure;  // A transaction must hear of each failed record.
  };

  Accumulator(Runtime runtime, const ProducerConfig& config, MetadataCache& metadata,
              Callbacks& callbacks, Hooks hooks);

  SendId add(const ProducerRecord& record, OnDelivery on_delivery);
  // Tells the application that the record was not taken.
  void refuse(const ProducerRecord& record, OnDelivery on_delivery, ErrorCode error,
              RefusalReason reason = RefusalReason::error);
  // The task runs inside report_flushes().
  void flush(Task on_flushed);

  [[nodiscard]] bool is_blocked(SendId id) const {
    return !blocked_.empty() && blocked_.front().id <= id;
  }
  [[nodiscard]] bool empty() const { return blocked_.empty() && batch_count_ == 0; }
  [[nodiscard]] bool flushing() const { return !flushes_.empty(); }
  [[nodiscard]] bool out_of_memory() const { return out_of_memory_; }
  // Those with a batch that has no outcome yet.
  [[nodiscard]] std::vector<TopicPartition> waiting_partitions() const;
  // Each partition that was ever written to, in the order of first use.
  [[nodiscard]] std::deque<PartitionQueue>& queues() { return queues_; }

  // Places or fails the blocked records that it can. Returns when the next would time out.
  Time unblock();
  void complete(PartitionQueue& queue, const BatchPointer& batch, ErrorCode error, Offset offset);
  // Replaces a batch of several records by its two halves.
  void split(PartitionQueue& queue, const BatchPointer& batch);
  // Fails the records of a transaction that cannot commit: those never sent, or all.
  enum class Which : std::uint8_t { unsent, all };
  void fail_records(Which which, ErrorCode error);
  void report_flushes();

 private:
  struct TopicQueues {
    const MetadataCache::TopicInfo* info = nullptr;
    std::vector<PartitionQueue*> queues;  // By partition. Null until it is first used.
    StickyPartitioner sticky;
  };
  struct Blocked {
    SendId id;
    Time deadline;
    ProducerRecord record;
    OnDelivery on_delivery;
    bool lacks_memory = false;
  };
  struct Flush {
    SendId last_send;
    Task on_flushed;
  };

  // Each returns false if the record must wait, and has then left the callback alone.
  [[nodiscard]] bool place(SendId id, const ProducerRecord& record, OnDelivery& on_delivery);
  [[nodiscard]] bool open_batch(SendId id, PartitionQueue& queue, std::size_t least_size);

  void note_lack_of_memory(Blocked& blocked);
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
  Queue<Bytes> spare_;  // Of finished batches. Fresh memory would cost a page fault for every 4 KB.
  SendId last_send_ = 0;
  std::size_t batch_count_ = 0;
  std::size_t memory_used_ = 0;
  bool out_of_memory_ = false;
};

}  // namespace minikafka
