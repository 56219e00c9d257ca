// checkpoints.h: what a broker writes down about its logs, and what that proves at the next start.
//
// A log cannot tell that it is an older copy of itself. The files beside its folder can:
//
//   replication-offset-checkpoint   The high watermarks. Those records were here once.
//   unsynced                        Written with the watermarks, but like the records never synced.
//   closed-logs                     Where each log ended at the last clean shutdown.
//
// A loss of power may take records that are below the synced watermark, and it also empties
// `unsynced`. That is an ordinary crash, and is treated as Kafka treats it.
//
// In Kafka: ReplicaManager.checkpointHighWatermarks. The other two files are ours.
// Lesson:   power-loss.
#pragma once

#include <map>

#include "common/protocol/controller.h"
#include "common/runtime/disk.h"

namespace minikafka {

// Nothing unless the topic's name and the index could be a partition's.
[[nodiscard]] std::optional<TopicPartition> parse_partition(const std::string& topic,
                                                            std::string_view index);

class Checkpoints {
 public:
  using Watermarks = std::map<TopicPartition, Offset>;

  // The epoch is none after a crash.
  Checkpoints(Disk& disk, BrokerEpoch clean_shutdown_epoch);

  // Says of each log that was found at the start whether it is whole, and adds those that are gone.
  [[nodiscard]] std::vector<LogReport> judge(std::vector<LogReport> found) const;

  [[nodiscard]] bool lost_power() const { return lost_power_; }

  [[nodiscard]] Offset high_watermark(const TopicPartition& partition) const;
  void save_high_watermarks(Watermarks watermarks);
  void forget(const TopicPartition& partition);
  void on_new_log(const TopicPartition& partition);
  void save_closed_logs(BrokerEpoch epoch, const std::vector<LogReport>& logs);

 private:
  struct ClosedLog {
    TopicPartition partition;
    Uuid topic_id{};
    EpochEnd last;

    static void fields(auto& self, auto& field) {
      field("topic", self.partition.topic);
      field("index", self.partition.index);
      field("topic_id", self.topic_id);
      field("last", self.last);
    }
  };
  struct ClosedLogs {
    BrokerEpoch epoch;  // The list holds only beside the mark of the same shutdown.
    std::vector<ClosedLog> logs;

    static void fields(auto& self, auto& field) {
      field("epoch", self.epoch);
      field("logs", self.logs);
    }
  };

  [[nodiscard]] LogReport::Condition condition_of(const LogReport& log) const;

  Disk& disk_;
  Watermarks watermarks_;
  bool lost_power_;
  std::map<TopicPartition, ClosedLog> closed_;  // Empty after a crash.
};

}  // namespace minikafka
