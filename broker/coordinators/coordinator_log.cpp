#include "broker/coordinators/coordinator_log.h"

namespace minikafka {

// It waits in the purgatory for as long as it lives, and so runs whenever the watermark moves.
CoordinatorLog::CoordinatorLog(BrokerContext& broker, Replica& replica, Reader& reader)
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
void CoordinatorLog::catch_up() {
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

ErrorCode CoordinatorLog::append(const std::vector<InternalRecord>& records,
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

void CoordinatorLog::await_replay(Duration timeout, OnOutcome on_outcome) {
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
