// The controller's memory: a log of its decisions, and the state that they add up to.
//
// Unlike a partition, this log is synced before anyone hears of an entry. A controller that forgot
// an election could hold it again, and give one epoch two leaders.
#pragma once

#include <list>

#include "broker/controller/cluster_metadata.h"
#include "broker/log/log.h"
#include "broker/node_folder.h"
#include "common/protocol/controller.h"
#include "common/rpc/server.h"

namespace minikafka {

// It has one segment, which holds one MetadataChange in each batch.
inline const std::string metadata_log_folder = "__cluster_metadata-0";

class MetadataLog {
 public:
  // In a new folder, it founds a cluster. Throws DiskError if an old folder has lost its log.
  MetadataLog(Runtime runtime, Disk& disk, NodeIdentity& identity);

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

}  // namespace minikafka
