// log_store.h: the partition folders of one broker, and the file of their high watermarks.
//
// A broker opens every log when it starts, and tells the controller what it found. Each log then
// waits here until the controller's log says whether its topic still exists.
//
// Invariant: a log is removed only if the controller has recorded the deletion of its topic.
// In Kafka:  LogManager, which renames a log that the controller does not know, and goes on.
#pragma once

#include <map>

#include "broker/log/log.h"
#include "common/protocol/controller.h"

namespace minikafka {

// "orders-0".
[[nodiscard]] std::string partition_folder(const TopicPartition& partition);

class LogStore {
 public:
  using Watermarks = std::map<TopicPartition, Offset>;

  // Opens every log now, so that damage stops a broker before it joins the cluster.
  LogStore(Disk& disk, Events& events, bool after_clean_shutdown);

  [[nodiscard]] std::vector<LogReport> report() const;
  void remove(const TopicPartition& partition, Log& log);
  // Of the logs that have not been taken. A topic id that could not be read is all zeros.
  void remove_if(const std::function<bool(const std::string& topic, const Uuid& id)>& was_deleted);
  // The log on disk, or a new one. Throws DiskError if the folder holds another topic's.
  [[nodiscard]] std::unique_ptr<Log> take(const TopicPartition& partition, const Uuid& topic_id);
  void close_untaken();

  [[nodiscard]] Offset saved_high_watermark(const TopicPartition& partition) const;
  // The file is not synced. A watermark that is too low is safe: it only has to rise again.
  void save_high_watermarks(Watermarks watermarks);

 private:
  struct Untaken {
    Uuid topic_id{};
    std::unique_ptr<Log> log;
  };

  void open_if_present(const TopicPartition& partition, bool after_clean_shutdown);
  void write_watermarks();

  Disk& disk_;
  Events& events_;
  std::map<TopicPartition, Untaken> untaken_;
  Watermarks saved_;
};

}  // namespace minikafka
