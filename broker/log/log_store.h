// The partition folders of one broker, and the file of their high watermarks.
// In Kafka: LogManager.
#pragma once

#include <map>

#include "broker/log/log.h"

namespace minikafka {

// "orders-0".
[[nodiscard]] std::string partition_folder(const TopicPartition& partition);

class LogStore {
 public:
  using Watermarks = std::map<TopicPartition, Offset>;

  // Opens every log now, so that damage stops a broker before it joins the cluster.
  LogStore(Disk& disk, Events& events, bool after_clean_shutdown);

  // The log on disk, or a new one if there is none or it is left from a topic of the same name.
  [[nodiscard]] std::unique_ptr<Log> take(const TopicPartition& partition, const Uuid& topic_id);
  // What has not been taken belongs to topics that were deleted while this broker was away.
  void remove_untaken();
  void close_untaken();

  [[nodiscard]] Offset saved_high_watermark(const TopicPartition& partition) const;
  // The file is not synced. A watermark that is too low is safe: it only has to rise again.
  void save_high_watermarks(Watermarks watermarks);

 private:
  Disk& disk_;
  Events& events_;
  std::map<TopicPartition, std::unique_ptr<Log>> untaken_;
  Watermarks saved_;
};

}  // namespace minikafka
