// The controller's memory: a log of its decisions, and the state that they add up to.
//
// Unlike a partition, this log is synced before anyone hears of an entry. A controller that forgot
// an election could hold it again, and give one epoch two leaders.
#pragma once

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

}  // namespace minikafka
