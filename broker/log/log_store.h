// log_store.h: the partition folders of one broker, and their checkpoints.
//
// A broker opens every log when it starts, and tells the controller what it found. Each log then
// waits here until the controller's log says whether its topic still exists.
//
// Invariant: a log is removed only if the controller has recorded the deletion of its topic.
// In Kafka:  LogManager, which renames a log that the controller does not know, and goes on.
#pragma once

#include <map>

#include "broker/log/checkpoints.h"
#include "broker/log/log.h"

namespace minikafka {

// "orders-0".
[[nodiscard]] std::string partition_folder(const TopicPartition& partition);

[[nodiscard]] LogReport report_of(const TopicPartition& partition, const Uuid& topic_id,
                                  const Log& log);

class LogStore {
 public:
  // Opens every log now, so that damage stops a broker before it joins the cluster.
  LogStore(Disk& disk, Events& events, BrokerEpoch clean_shutdown_epoch);

  [[nodiscard]] Checkpoints& checkpoints() { return checkpoints_; }
  [[nodiscard]] bool lost_power() const { return checkpoints_.lost_power(); }
  [[nodiscard]] std::vector<LogReport> report() const { return checkpoints_.judge(untaken()); }
  [[nodiscard]] std::vector<LogReport> untaken() const;
  void remove(const TopicPartition& partition, Log& log);
  // Of the logs that have not been taken. A topic id that could not be read is all zeros.
  void remove_if(const std::function<bool(const std::string& topic, const Uuid& id)>& was_deleted);
  // The log on disk, or a new one. Throws DiskError if the folder holds another topic's.
  [[nodiscard]] std::unique_ptr<Log> take(const TopicPartition& partition, const Uuid& topic_id);
  void close_untaken();

 private:
  struct Untaken {
    Uuid topic_id{};
    std::unique_ptr<Log> log;
  };

  void open_if_present(const TopicPartition& partition, bool after_clean_shutdown);

  Disk& disk_;
  Events& events_;
  std::map<TopicPartition, Untaken> untaken_;
  Checkpoints checkpoints_;
};

}  // namespace minikafka
