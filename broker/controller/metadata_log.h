// The controller's memory: a log of its decisions, and the state that they add up to.
//
// Unlike a partition, this log is synced before anyone hears of an entry. A controller that forgot
// an election could hold it again, and give one epoch two leaders.
#pragma once

#include <fmt/ranges.h>

#include <list>

#include "broker/base/cluster_metadata.h"
#include "broker/log/log.h"
#include "broker/log/node_folder.h"
#include "common/base/result.h"
#include "common/protocol/controller.h"
#include "common/records/record.h"
#include "common/rpc/server.h"

namespace minikafka {

// It has one segment, which holds one MetadataChange in each batch.
inline const std::string metadata_log_folder = "__cluster_metadata-0";

class MetadataLog {
 public:
  // In a new folder, it founds a cluster. Throws DiskError if an old folder has lost its log, and
  // InputError if it was founded with another transaction.version than the one that is given.
  MetadataLog(Runtime runtime, Disk& disk, NodeIdentity& identity, const Settings& settings);

  [[nodiscard]] const ClusterMetadata& state() const { return state_; }
  void commit(const MetadataChange& change);
  void serve(const FetchMetadataRequest& request, const Reply<FetchMetadataRequest>& reply);
  void close();

 private:
  struct WaitingFetch {
    WaitingFetch(Clock& clock, Task answer_now) : answer(std::move(answer_now)), timer(clock) {}
    Task answer;
    Timer timer;
  };

  Clock& clock_;
  TopicConfig config_;
  CleanShutdownMark mark_;
  Log log_;
  ClusterMetadata state_;
  std::list<WaitingFetch> waiting_;
};

// A controller that began again from nothing would hand out epochs and producer ids a second time.
inline Log open_metadata_log(Disk& disk, Events& events, bool is_new, bool after_clean_shutdown) {
  const std::string segment = log_file_name(metadata_log_folder, Offset(0), ".log");
  if (!is_new && !disk.open_to_read(segment)) {
    throw DiskError(disk.locate(segment) + ", the controller's log, is missing. Restore it");
  }
  return {disk, events, metadata_log_folder, after_clean_shutdown};
}

inline MetadataLog::MetadataLog(Runtime runtime, Disk& disk, NodeIdentity& identity,
                                const Settings& settings)
    : clock_(runtime.clock),
      config_(
          {{"segment.bytes", std::to_string(INT32_MAX)}, {"segment.ms", std::to_string(INT64_MAX)}},
          Settings(Scope::broker)),
      mark_(disk),
      log_(open_metadata_log(disk, runtime.events, identity.cluster_id().empty(), mark_.found())) {
  // A crash may have come between a write and its sync.
  if (identity.cluster_id().empty() || log_.unsynced_records() > 0) log_.sync();
  log_.scan(Offset(0), [this](Batch batch) {
    state_.replay(batch.bytes());
    return true;
  });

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
  if (identity.cluster_id().empty()) {
    identity.join(fmt::format("{:02x}", fmt::join(runtime.random.uuid(), "")));
  }
}

// Sync, then apply, then tell. A crash before the sync loses a decision that nobody has heard of.
inline void MetadataLog::commit(const MetadataChange& change) {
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

inline void MetadataLog::close() {
  log_.close();
  mark_.leave({});
}

inline void MetadataLog::serve(const FetchMetadataRequest& request,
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
