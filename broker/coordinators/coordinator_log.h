// coordinator_log.h: how a coordinator remembers.
//
// A coordinator is only the leader of one partition of an internal topic. It writes each change
// there with acks=all, and learns of the change by reading it back once it is below the high
// watermark. A successor reads the same records in the same way, so failover needs nothing more.
//
//   log    [ replayed: the coordinator acts on it ][ appended, and waiting ]
//                                                  ^ high watermark
//
//   (1) append         The record is on this broker only. Nothing else changes.
//   (2) catch_up       The followers have it, so the watermark passes it. The Reader is shown it.
//   (3) await_replay   The request that caused it is answered.
//
// Invariant: a coordinator acts on no record that a clean election could take back.
// In Kafka:  CoordinatorRuntime, TransactionStateManager.
// Lesson:    coordinator-crash.
#pragma once

#include "broker/partition/replica.h"
#include "common/records/internal_records.h"

namespace minikafka {

using OnOutcome = std::function<void(ErrorCode)>;

class CoordinatorLog {
 public:
  class Reader {
   public:
    virtual ~Reader() = default;
    virtual void replay(Batch batch) = 0;
    // All that earlier coordinators wrote has been replayed.
    virtual void on_loaded() = 0;
  };

  // It must not outlive the replica's present leadership.
  CoordinatorLog(BrokerContext& broker, Replica& replica, Reader& reader);

  [[nodiscard]] const TopicPartition& name() const { return name_; }
  [[nodiscard]] CoordinatorEpoch epoch() const { return epoch_; }
  [[nodiscard]] bool loaded() const { return loaded_; }
  [[nodiscard]] Offset end_offset() const { return replica_.log().end_offset(); }
  [[nodiscard]] Offset replayed_end() const { return replayed_end_; }

  // Appends the records as one batch, or says why it could not. The reader is shown them later.
  [[nodiscard]] ErrorCode append(const std::vector<InternalRecord>& records,
                                 const ProducerStamp& producer = {});

  // Waits until the reader has been shown all that is in the log now. The errors do not mean that
  // it never will: COORDINATOR_NOT_AVAILABLE at the timeout, and NOT_COORDINATOR if this object,
  // and so the coordinator, is gone.
  void await_replay(Duration timeout, OnOutcome on_outcome);

 private:
  void catch_up();

  BrokerContext& broker_;
  Replica& replica_;
  Reader& reader_;
  TopicPartition name_;
  CoordinatorEpoch epoch_;
  Offset replayed_end_;
  bool loaded_ = false;
  Lifetime lifetime_;
  Timer start_timer_;
};

}  // namespace minikafka
