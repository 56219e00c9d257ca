// replica.h: this broker's copy of one partition, and the part that it plays.
//
// A replica leads or follows as the controller's log tells it. What a leader does is in
// leadership.h; what a follower does is here, driven by replica_fetcher.h.
//
// In Kafka: Partition.
#pragma once

#include "broker/base/context.h"
#include "broker/log/cleaner.h"
#include "broker/partition/leadership.h"
#include "broker/partition/partition_events.h"

namespace minikafka {

class Replica {
 public:
  Replica(BrokerContext& broker, TopicPartition name, Uuid topic_id, std::unique_ptr<Log> log,
          Offset saved_high_watermark, const TopicConfig& config);

  [[nodiscard]] const TopicPartition& name() const { return name_; }
  [[nodiscard]] const Uuid& topic_id() const { return topic_id_; }
  [[nodiscard]] const PartitionState& state() const { return state_; }
  [[nodiscard]] const TopicConfig& config() const { return config_; }
  [[nodiscard]] Log& log() const { return *log_; }
  [[nodiscard]] Offset high_watermark() const { return high_watermark_; }
  [[nodiscard]] Offset last_stable_offset() const {
    return std::max(log_->transactions().last_stable_offset(high_watermark_), log_->start_offset());
  }
  // Where a consumer must stop.
  [[nodiscard]] Offset readable_end(Isolation isolation) const {
    return isolation == Isolation::read_committed ? last_stable_offset() : high_watermark_;
  }
  // Null unless this broker believes that it leads.
  [[nodiscard]] Leadership* leadership() const { return leadership_.get(); }

  void update(const PartitionState& state, const TopicConfig& config);

  // Takes in the leader's answer to a fetch from the end of this log. Returns false if the answer
  // was of no use, and the next fetch should wait.
  [[nodiscard]] bool follow(const FetchResponse::Partition& answer);

  void apply_retention();
  // Does a little compaction, if any is due. Returns whether it did.
  bool compact_some();

 private:
  friend class Leadership;

  void sync_if_due();
  void set_high_watermark(Offset offset);
  [[nodiscard]] bool truncate(EpochEnd leaders);

  BrokerContext& broker_;
  TopicPartition name_;
  Uuid topic_id_;
  std::unique_ptr<Log> log_;
  Offset high_watermark_;
  TopicConfig config_;
  PartitionState state_;
  CopyProblem copy_problem_ = CopyProblem::none;  // Of the leader's last answer.
  std::unique_ptr<Leadership> leadership_;
  std::unique_ptr<Cleaner> cleaner_;
};

}  // namespace minikafka
