// leadership.h: what a replica does while it leads, for one leader epoch.
//
// It appends producers' batches, follows its followers' progress, moves the high watermark and
// proposes changes to the ISR. The decisions themselves are in the rule files beside this one.
//
// A leader that is cut off from the controller does not learn that it has been replaced, and goes
// on acknowledging acks=1. But it cannot shrink the ISR alone, so it can commit nothing more.
//
// In Kafka: Partition.
// Lesson:   zombie-leader.
#pragma once

#include "broker/base/context.h"
#include "broker/partition/batch_check.h"
#include "broker/partition/in_sync.h"
#include "common/protocol/controller.h"
#include "common/protocol/fetch.h"
#include "common/protocol/produce.h"
#include "common/records/batch.h"

namespace minikafka {

class Replica;

// Where a batch is in the log.
struct Written {
  Offset base_offset;
  Offset end_offset;
  Timestamp append_time = -1;  // If the batch has the leader's time, and not the producer's.
};

// One of the two is empty.
struct AppendOutcome {
  BatchCheck refusal;
  Written written;
};

class Leadership {
 public:
  Leadership(BrokerContext& broker, Replica& replica);

  [[nodiscard]] Offset epoch_start() const { return epoch_start_; }

  // Takes one batch, as a producer sent it.
  [[nodiscard]] AppendOutcome append(Bytes batch, Acks acks);
  // Takes a marker, or a batch for an internal topic. It is an acks=all write.
  [[nodiscard]] Result<Written> append_for_coordinator(
      Bytes batch, TransactionVersion markers_version = TransactionVersion::v1);
  // The answer to an acks=all write, or nothing while it must wait.
  [[nodiscard]] Decision<std::optional<ErrorCode>> answer_for(Written written) const;

  // Moves the start of the log to this offset, or for -1 to the high watermark. Returns where.
  [[nodiscard]] Result<Offset> delete_records(Offset before);
  // The lowest start of any living replica's log.
  [[nodiscard]] Offset low_watermark() const;

  // Whether this broker is one of the followers, and has not restarted since it asked.
  [[nodiscard]] bool accepts_follower(BrokerId follower, BrokerEpoch epoch) const;
  void on_follower_fetch(BrokerId follower, BrokerEpoch epoch,
                         const FetchRequest::Partition& fetch);
  void drop_lagging_followers();
  // The ISR, the settings or some broker's registration may have changed.
  void on_metadata();

 private:
  // At most one is under way, and it stands until the partition's state is newer than its base.
  struct Proposal {
    BrokerIds isr;
    PartitionEpoch base;
  };

  [[nodiscard]] std::size_t min_isr() const;
  [[nodiscard]] bool in_maximal_isr(BrokerId replica) const;
  [[nodiscard]] bool is_alive(BrokerId follower) const;
  [[nodiscard]] bool is_caught_up(BrokerId follower) const;
  [[nodiscard]] Timestamp append_time_at(Offset offset) const;
  [[nodiscard]] Written after_append(Batch batch);
  void report_stable_offset(Offset before, Offset watermark_before);
  void propose(const BrokerIds& isr);
  void advance_high_watermark();

  BrokerContext& broker_;
  Replica& replica_;
  Offset epoch_start_;
  std::map<BrokerId, FollowerProgress> followers_;
  std::optional<Proposal> proposal_;
  Offset frozen_end_;  // The log's end when a frozen watermark was last reported.
  Lifetime lifetime_;
};

}  // namespace minikafka
