#include "broker/controller/metadata_log.h"

#include "common/records/record.h"

namespace minikafka {

MetadataLog::MetadataLog(Runtime runtime, Disk& disk)
    : clock_(runtime.clock),
      config_(
          {{"segment.bytes", std::to_string(INT32_MAX)}, {"segment.ms", std::to_string(INT64_MAX)}},
          Settings(Scope::broker)),
      log_(disk, runtime.events, metadata_log_folder, false) {
  // A crash may have come between a write and its sync.
  if (log_.unsynced_records() > 0) log_.sync();
  log_.scan(Offset(0), [this](Batch batch) {
    state_.replay(batch.bytes());
    return true;
  });
}

void MetadataLog::commit(const MetadataChange& change) {
  const Bytes value = to_bytes(change);
  BatchBuilder builder;
  builder.add({.value = value, .timestamp = clock_.wall_time()});
  Bytes batch = builder.finish();
  stamp_leader(batch, log_.end_offset(), LeaderEpoch(0));
  log_.append(batch, config_);
  log_.sync();
  state_.replay(batch);
  for (const WaitingFetch& fetch : std::exchange(waiting_, {})) fetch.answer();
}

void MetadataLog::serve(const FetchMetadataRequest& request,
                        const Reply<FetchMetadataRequest>& reply) {
  const auto answer = [this, reply, from = std::max(request.offset, Offset(0))] {
    reply({{{log_.read({from, log_.end_offset(), 1 << 20})}}});
  };
  if (request.offset < log_.end_offset()) return answer();
  const auto fetch = waiting_.emplace(waiting_.end(), clock_, answer);
  fetch->timer.start(std::chrono::milliseconds(request.max_wait_ms), [this, fetch] {
    fetch->answer();
    waiting_.erase(fetch);
  });
}

}  // namespace minikafka
