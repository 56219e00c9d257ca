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

// It waits in the purgatory for as long as it lives, and so runs whenever the watermark moves.
inline CoordinatorLog::CoordinatorLog(BrokerContext& broker, Replica& replica, Reader& reader)
    : broker_(broker),
      replica_(replica),
      reader_(reader),
      name_(replica.name()),
      epoch_(replica.state().leader_epoch),
      replayed_end_(replica.log().start_offset()),
      start_timer_(broker.clock) {
  // This waiter is older than those of await_replay, so the purgatory tries it before them.
  start_timer_.start(0us, [this] {
    broker_.purgatory.park({name_}, std::chrono::years(100),
                           [this, watch = lifetime_.watch()](bool /*expired*/) {
                             if (!watch.expired()) catch_up();
                             return watch.expired();
                           });
  });
}

// (2) Only what is below the high watermark is shown to the reader.
inline void CoordinatorLog::catch_up() {
  const Offset end = replica_.high_watermark();
  if (replayed_end_ < end) {
    replica_.log().scan(replayed_end_, [&](Batch batch) {
      if (batch.end_offset() > end) return false;
      reader_.replay(batch);
      return true;
    });
    replayed_end_ = end;
  }
  // A new leader's watermark may be behind the old leader's, so anything from before this epoch may
  // have been acted on. Until all of it is replayed, the coordinator answers no request.
  if (loaded_ || replayed_end_ < replica_.leadership()->epoch_start()) return;
  loaded_ = true;
  reader_.on_loaded();
}

inline ErrorCode CoordinatorLog::append(const std::vector<InternalRecord>& records,
                                        const ProducerStamp& producer) {
  BatchBuilder batch;
  for (const InternalRecord& record : records) {
    add_internal_record(batch, record, broker_.clock.wall_time());
  }
  const ErrorCode error = replica_.leadership()
                              ->append_for_coordinator(batch.finish(Compression::none, producer))
                              .error();
  return error == ErrorCode::not_enough_replicas ? ErrorCode::coordinator_not_available : error;
}

inline void CoordinatorLog::await_replay(Duration timeout, OnOutcome on_outcome) {
  broker_.purgatory.park({name_}, timeout,
                         [this, watch = lifetime_.watch(), end = end_offset(),
                          on_outcome = std::move(on_outcome)](bool expired) {
                           if (watch.expired()) {
                             on_outcome(ErrorCode::not_coordinator);
                           } else if (replayed_end_ >= end) {
                             on_outcome(ErrorCode::none);
                           } else if (expired) {
                             on_outcome(ErrorCode::coordinator_not_available);
                           } else {
                             return false;
                           }
                           return true;
                         });
  broker_.purgatory.wake(name_);  // A leader that is the whole ISR has moved its watermark already.
}

}  // namespace minikafka
