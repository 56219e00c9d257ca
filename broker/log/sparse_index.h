// A sorted file of (key, value) pairs, one for every few kilobytes of a segment. It tells a search
// where to start reading. The .index file maps offsets to file positions, and the .timeindex file
// timestamps to offsets; both have Kafka's layout.
//
// An index can always be rebuilt from its segment, so its newest entries wait in memory.
#pragma once

#include "common/protocol/wire.h"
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
  // The last entry that passes the test. Those that pass must come first.
  [[nodiscard]] std::optional<Entry> look_up(auto test) const;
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

inline SparseIndex::SparseIndex(Disk& disk, std::string path, std::int64_t key_bytes)
    : disk_(disk), path_(std::move(path)), key_bytes_(key_bytes) {
  if (!disk_.open_to_read(path_)) return;
  file_ = disk_.open(path_);
  if (file_->size() % entry_bytes() != 0) file_->truncate(written() * entry_bytes());
}

inline void SparseIndex::add(Entry entry) {
  constexpr std::size_t most_unwritten = 128;
  unwritten_.push_back(entry);
  if (unwritten_.size() == most_unwritten) write_oldest(most_unwritten / 2);
}

inline std::int64_t SparseIndex::count_leading(auto test) const {
  // Most readers are near the end of the log, where the search needs no disk.
  std::int64_t low = !unwritten_.empty() && test(unwritten_.front()) ? written() : 0;
  std::int64_t high = size();
  while (low < high) {
    const std::int64_t middle = low + (high - low) / 2;
    test(at(middle)) ? low = middle + 1 : high = middle;
  }
  return low;
}

inline std::optional<SparseIndex::Entry> SparseIndex::look_up(auto test) const {
  const std::int64_t count = count_leading(test);
  return count == 0 ? std::nullopt : std::optional(at(count - 1));
}

inline std::optional<SparseIndex::Entry> SparseIndex::last() const {
  return size() == 0 ? std::nullopt : std::optional(at(size() - 1));
}

inline void SparseIndex::truncate(std::int64_t value) {
  const std::int64_t keep =
      value <= 0 ? 0 : count_leading([value](Entry entry) { return entry.value < value; });
  unwritten_.resize(std::max<std::int64_t>(keep - written(), 0));
  if (keep < written()) file_->truncate(keep * entry_bytes());
}

inline void SparseIndex::sync() {
  if (!unwritten_.empty()) write_oldest(unwritten_.size());
  if (file_) file_->sync();
}

inline SparseIndex::Entry SparseIndex::at(std::int64_t index) const {
  if (index >= written()) return unwritten_[index - written()];
  const Bytes bytes = file_->read(index * entry_bytes(), entry_bytes());
  Reader reader(bytes);
  const std::int64_t key =
      key_bytes_ == 8 ? reader.integer<std::int64_t>() : reader.integer<std::int32_t>();
  return {key, reader.integer<std::int32_t>()};
}

inline void SparseIndex::write_oldest(std::size_t count) {
  Bytes bytes;
  Writer writer(bytes);
  for (std::size_t i = 0; i < count; ++i) {
    const auto [key, value] = unwritten_[i];
    key_bytes_ == 8 ? writer.integer(key) : writer.integer(static_cast<std::int32_t>(key));
    writer.integer(value);
  }
  if (!file_) file_ = disk_.open(path_);
  file_->append(bytes);
  unwritten_.erase(unwritten_.begin(), unwritten_.begin() + static_cast<std::ptrdiff_t>(count));
}

}  // namespace minikafka
