// The two small files that say whose data a folder holds, and how its last run ended.
#pragma once

#include "broker/log/segment.h"
#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "common/runtime/disk.h"
#include "common/settings/settings.h"

namespace minikafka {

struct NewerFormatError : DiskError {
  using DiskError::DiskError;
};

// meta.properties. Reading it throws DiskError if the folder has a newer format, is another
// node's, or holds logs and does not say whose.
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

// A node that has synced everything leaves this mark, and removes it before its next write. So
// finding none means that unsynced records may have been lost.
class CleanShutdownMark {
 public:
  explicit CleanShutdownMark(Disk& disk);

  [[nodiscard]] bool found() const { return epoch_.has_value(); }
  // Of the run that left it.
  [[nodiscard]] BrokerEpoch epoch() const { return epoch_.value_or(BrokerEpoch{}); }
  void remove();
  void leave(BrokerEpoch epoch);

 private:
  Disk& disk_;
  std::optional<BrokerEpoch> epoch_;
};

[[nodiscard]] std::string how_to_replace_identity(const std::string& node);

}  // namespace minikafka
