#include "broker/controller/metadata_log.h"

#include <fmt/ranges.h>

#include "common/base/result.h"
#include "common/records/record.h"

namespace minikafka {
namespace {

// A controller that began again from nothing would hand out epochs and producer ids a second time.
Log open_metadata_log(Disk& disk, Events& events, bool is_new, bool after_clean_shutdown) {
  const std::string segment = log_file_name(metadata_log_folder, Offset(0), ".log");
  if (!is_new && !disk.open_to_read(segment)) {
    throw DiskError(disk.locate(segment) + ", the controller's log, is missing. Restore it");
  }
  return {disk, events, metadata_log_folder, after_clean_shutdown};
}

}  // namespace

MetadataLog::MetadataLog(Runtime runtime, Disk& disk, NodeIdentity& identity)
    : clock_(runtime.clock),
      config_(
          {{"segment.bytes", std::to_string(INT32_MAX)}, {"segment.ms", std::to_string(INT64_MAX)}},
          Settings(Scope::broker)),
      mark_(disk),
      log_(open_metadata_log(disk, runtime.events, identity.cluster_id().empty(), mark_.found())) {
  if (identity.cluster_id().empty()) {
    log_.sync();
    identity.join(fmt::format("{:02x}", fmt::join(runtime.random.uuid(), "")));
  }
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
  mark_.remove();
  log_.append(batch, config_);
  log_.sync();
  state_.replay(batch);
  for (const WaitingFetch& fetch : std::exchange(waiting_, {})) fetch.answer();
}

void MetadataLog::close() {
  log_.close();
  mark_.leave({});
}

void MetadataLog::serve(const FetchMetadataRequest& request,
                        const Reply<FetchMetadataRequest>& reply) {
  const auto answer = [this, reply, from = std::max(request.offset, Offset(0))] {
    reply({{{log_.read({from, log_.end_offset(), 1 << 20})}}, log_.end_offset()});
  };
  if (request.offset != log_.end_offset()) return answer();
  const auto fetch = waiting_.emplace(waiting_.end(), clock_, answer);
  fetch->timer.start(std::chrono::milliseconds(request.max_wait_ms), [this, fetch] {
    fetch->answer();
    waiting_.erase(fetch);
  });
}

}  // namespace minikafka
