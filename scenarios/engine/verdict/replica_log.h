// One replica's log, read from its segment files without its broker's help, so the broker may be
// dead, frozen, or Apache Kafka. What has been read is kept, and only what is new is read again.
#pragma once

#include <map>

#include "common/records/batch.h"
#include "common/runtime/disk.h"
#include "scenarios/engine/verdict/record_list.h"

namespace minikafka {

class ReplicaLog {
 public:
  void refresh(const Disk& disk, const TopicPartition& partition);

  [[nodiscard]] const RecordList& data() const { return data_; }
  // The last few records and markers.
  [[nodiscard]] std::vector<ListedRecord> tail(std::ptrdiff_t size) const;
  [[nodiscard]] bool has_open_transaction(ProducerId id) const { return open_.contains(id); }
  [[nodiscard]] Offset end() const { return end_; }
  // Two logs whose last batches have the same offset, epoch and checksum are the same log.
  [[nodiscard]] bool matches(const ReplicaLog& other) const { return header_ == other.header_; }

 private:
  [[nodiscard]] bool still_there(const Disk& disk, const std::vector<std::string>& segments) const;
  // False if the file ends in something other than a whole batch.
  bool read_segment(const File& file, const std::string& path);
  void read_batch(Batch batch);
  void end_transaction(Batch marker, bool commit);

  RecordList data_;
  std::vector<ListedRecord> markers_;
  std::map<ProducerId, std::vector<std::size_t>> open_;  // Each open transaction's places in data_.
  Offset end_{0};
  std::string first_segment_;
  // The last batch that was read: its file, its place there, and its header.
  std::string segment_;
  std::int64_t position_ = 0;
  Bytes header_;
};

}  // namespace minikafka
