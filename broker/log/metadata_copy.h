// metadata_copy.h: a broker's copy of the controller's log.
//
// A decision is synced here before the broker acts on it. So after any crash the broker can show
// the controller what it has followed (history_check.h), and the controller can tell whether the
// broker's folder is the one that it last heard from (lost_logs.h). And if the controller's log is
// lost, the longest copy has every decision that has had an effect.
//
// In Kafka: each broker has a folder __cluster_metadata-0, but only to start more quickly.
#pragma once

#include "broker/base/cluster_metadata.h"
#include "broker/log/log.h"
#include "broker/log/metadata_folders.h"

namespace minikafka {

class MetadataCopy {
 public:
  // Replays into `metadata` what is on the disk.
  MetadataCopy(Disk& disk, Events& events, ClusterMetadata& metadata)
      : disk_(disk), events_(events), metadata_(metadata) {
    if (disk.list(metadata_copy_folder).empty()) return;
    log().scan(Offset(0), [&](Batch batch) {
      metadata.replay(batch.bytes());
      return true;
    });
  }

  // That of the sound batches on a broker's disk. It changes nothing there.
  [[nodiscard]] static Bytes history_on(const Disk& disk) {
    const std::string path = log_file_name(metadata_copy_folder, Offset(0), ".log");
    const Bytes segment = read_file(disk, path).value_or("");
    ClusterMetadata metadata;
    for (const Batch batch : split_batches(segment)) {
      if (!batch.intact()) break;
      metadata.replay(batch.bytes());
    }
    return metadata.history;
  }

  // Takes in the next batches of the controller's log, and returns their changes.
  std::vector<MetadataChange> extend(BytesView batches) {
    if (batches.empty()) return {};
    log().append(batches, config_);
    log().sync();
    return metadata_.replay(batches);
  }

 private:
  // The folder is made when it is first needed, so that a start that is refused changes nothing.
  Log& log() { return log_ ? *log_ : log_.emplace(disk_, events_, metadata_copy_folder, false); }

  Disk& disk_;
  Events& events_;
  ClusterMetadata& metadata_;
  TopicConfig config_ = one_segment_config();
  std::optional<Log> log_;
};

}  // namespace minikafka
