// The controller's memory: a log of its decisions, and the state that they add up to.
//
// Unlike a partition, this log is synced before anyone hears of an entry. A controller that forgot
// an election could hold it again, and give one epoch two leaders.
#pragma once

#include <fmt/ranges.h>

#include <list>

#include "broker/base/cluster_metadata.h"
#include "broker/controller/history_check.h"
#include "broker/log/log.h"
#include "broker/log/node_folder.h"
#include "common/base/result.h"
#include "common/protocol/controller.h"
#include "common/records/record.h"
#include "common/rpc/server.h"

namespace minikafka {

class MetadataLog {
 public:
  // In a new folder, it founds a cluster. Throws DiskError if an old folder has lost its log, and
  // InputError if it was founded with another transaction.version than the one that is given.
  MetadataLog(Runtime runtime, Disk& disk, NodeIdentity& identity, const Settings& settings);

  [[nodiscard]] const ClusterMetadata& state() const { return state_; }
  // What the decisions before that offset add up to.
  [[nodiscard]] ClusterMetadata state_at(Offset end) const;
  // Whether a broker of this cluster may go on from what it has followed. Throws DiskError if it
  // shows that this log is an older copy: every further decision could then lose records.
  [[nodiscard]] HistoryCheck check(BrokerId broker, BytesView history) const;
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
  Disk& disk_;
  TopicConfig config_ = one_segment_config();
  CleanShutdownMark mark_;
  Log log_;
  ClusterMetadata state_;
  std::list<WaitingFetch> waiting_;
};

// A controller that began again from nothing would hand out epochs and producer ids a second time.
inline Log open_metadata_log(Disk& disk, Events& events, bool is_new, bool after_clean_shutdown) {
  const std::string segment = log_file_name(metadata_log_folder, Offset(0), ".log");
  if (!is_new && !disk.open_to_read(segment)) {
    throw DiskError(disk.locate(segment) + ", the controller's log, is missing. " +
                    how_to_replace_metadata_log());
  }
  return {disk, events, metadata_log_folder, after_clean_shutdown};
}

inline MetadataLog::MetadataLog(Runtime runtime, Disk& disk, NodeIdentity& identity,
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
  if (identity.cluster_id().empty()) {
    identity.join(fmt::format("{:02x}", fmt::join(runtime.random.uuid(), "")));
  }
}

inline ClusterMetadata MetadataLog::state_at(Offset end) const {
  ClusterMetadata state;
  log_.scan(Offset(0), [&](Batch batch) {
    if (batch.base_offset() >= end) return false;
    state.replay(batch.bytes());
    return true;
  });
  return state;
}

inline HistoryCheck MetadataLog::check(BrokerId broker, BytesView history) const {
  const HistoryCheck result = check_history(state_.history, history);
  if (result.kind == HistoryCheck::Kind::controller_is_older)
    refuse_older_controller(disk_, broker);
  return result;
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
