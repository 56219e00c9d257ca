// The two small files that say whose data a folder holds, and how its last run ended.
#pragma once

#include "common/runtime/disk.h"

namespace minikafka {

struct NewerFormatError : DiskError {
  using DiskError::DiskError;
};

// meta.properties. Reading it throws DiskError if the folder has a newer format, or is another
// node's.
class NodeIdentity {
 public:
  static constexpr int format_version = 1;

  // `node` is "controller" or "broker N".
  NodeIdentity(Disk& disk, std::string node);

  // Empty until the folder has joined a cluster.
  [[nodiscard]] const std::string& cluster_id() const { return cluster_id_; }
  void join(const std::string& cluster_id);

 private:
  Disk& disk_;
  std::string node_;
  std::string cluster_id_;
};

// A broker that has synced everything leaves its epoch behind. The next start takes the mark away,
// so that finding none means that unsynced records may have been lost.
void leave_clean_shutdown_mark(Disk& disk, BrokerEpoch epoch);
[[nodiscard]] std::optional<BrokerEpoch> take_clean_shutdown_mark(Disk& disk);

}  // namespace minikafka
