#include "broker/controller/metadata_log.h"

#include <fmt/ranges.h>

namespace minikafka {
namespace {

// A controller that began again from nothing would hand out epochs and producer ids a second time.
Log open_metadata_log(Disk& disk, Events& events, bool is_new, bool after_clean_shutdown) {
  const std::string segment = log_file_name(metadata_log_folder, Offset(0), ".log");
  if (!is_new && !disk.open_to_read(segment)) {
    throw DiskError(disk.locate(segment) + ", the controller's log, is missing. " +
                    how_to_replace_metadata_log());
  }
  return {disk, events, metadata_log_folder, after_clean_shutdown};
}

}  // namespace

MetadataLog::MetadataLog(Runtime runtime, Disk& disk, NodeIdentity& identity,
                         const Settings& settings)
    : clock_(runtime.clock),
      disk_(disk),
      mark_(disk),
      log_(open_metadata_log(disk, runtime.events, identity.cluster_id().empty(), mark_.found())) {
  // A crash may have come between a write and its sync.
  if (identity.cluster_id().empty() || log_.unsynced_records() > 0) log_.sync();
  state_ = state_at(log_.end_offset());

  const auto wanted = static_cast<TransactionVersion>(settings.integer(transaction_feature));
  const bool differs = wanted != state_.transaction_version;
  if (differs && identity.cluster_id().empty() && state_.end == Offset(0)) {
    commit({.transaction_version = wanted});
  } else if (differs && settings.is_given(transaction_feature)) {
    throw InputError(fmt::format(
        "the cluster in {} was made with transaction.version={}, and keeps it. Leave that setting "
        "out, or use a new folder",
        disk.locate(""), static_cast<int>(state_.transaction_version)));
  }
  // The id comes last. A crash before it leaves a folder that still counts as new.
  if (identity.cluster_id().empty()) {
    identity.join(fmt::format("{:02x}", fmt::join(runtime.random.uuid(), "")));
  }
}

ClusterMetadata MetadataLog::state_at(Offset end) const {
  ClusterMetadata state;
  log_.scan(Offset(0), [&](Batch batch) {
    if (batch.base_offset() >= end) return false;
    state.replay(batch.bytes());
    return true;
  });
  return state;
}

HistoryCheck MetadataLog::check(BrokerId broker, BytesView history) const {
  const HistoryCheck result = check_history(state_.history, history);
  if (result.kind == HistoryCheck::Kind::controller_is_older) {
    refuse_older_controller(disk_, broker);
  }
  return result;
}

// Sync, then apply, then tell. A crash before the sync loses a decision that nobody has heard of.
void MetadataLog::commit(const MetadataChange& change) {
  const Bytes value = to_bytes(change);
  BatchBuilder builder;
  builder.add({.value = value, .timestamp = clock_.wall_time()});
  Bytes batch = builder.finish();
  stamp_leader(batch, log_.end_offset(), LeaderEpoch(0));
  mark_.remove();
  log_.append(batch, config_);
  log_.sync();  // Only now is it decided.
  state_.replay(batch);
  for (const WaitingFetch& fetch : std::exchange(waiting_, {})) fetch.answer();
}

void MetadataLog::close() {
  log_.close();
  mark_.leave({});
}

// A broker that has read everything waits here for the next commit, or until its time is up.
void MetadataLog::serve(const FetchMetadataRequest& request,
                        const Reply<FetchMetadataRequest>& reply) {
  const auto answer = [this, reply, from = std::max(request.offset, Offset(0))] {
    reply({{{log_.read({from, log_.end_offset(), 1 << 20})}}});
  };
  if (request.offset != log_.end_offset()) return answer();
  const auto fetch = waiting_.emplace(waiting_.end(), clock_, answer);
  fetch->timer.start(std::chrono::milliseconds(request.max_wait_ms), [this, fetch] {
    fetch->answer();
    waiting_.erase(fetch);
  });
}

}  // namespace minikafka
