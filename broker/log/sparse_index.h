// A sorted file of (key, value) pairs, one for every few kilobytes of a segment. It tells a search
// where to start reading. The .index file maps offsets to file positions, and the .timeindex file
// timestamps to offsets; both have Kafka's layout.
//
// An index can always be rebuilt from its segment, so its newest entries wait in memory.
#pragma once

#include "common/runtime/disk.h"

namespace minikafka {

class SparseIndex {
 public:
  struct Entry {
    std::int64_t key = 0;
    std::int32_t value = 0;
  };

  // Keys take 4 or 8 bytes in the file.
  SparseIndex(Disk& disk, std::string path, std::int64_t key_bytes);

  void add(Entry entry);
  // The last entry whose key is not above this one.
  [[nodiscard]] std::optional<Entry> floor(std::int64_t key) const;
  [[nodiscard]] std::optional<Entry> last() const;
  // Removes the entries whose value is at least this one.
  void truncate(std::int64_t value);
  void sync();

 private:
  [[nodiscard]] std::int64_t entry_bytes() const { return key_bytes_ + 4; }
  [[nodiscard]] std::int64_t written() const { return file_ ? file_->size() / entry_bytes() : 0; }
  [[nodiscard]] std::int64_t size() const { return written() + std::ssize(unwritten_); }
  [[nodiscard]] Entry at(std::int64_t index) const;
  // How many entries at the start pass the test.
  [[nodiscard]] std::int64_t count_leading(auto test) const;
  void write_oldest(std::size_t count);

  Disk& disk_;
  std::string path_;
  std::int64_t key_bytes_;
  std::unique_ptr<File> file_;  // Null until there is something to write.
  std::vector<Entry> unwritten_;
};

}  // namespace minikafka
