#include "broker/log/sparse_index.h"

#include "common/protocol/wire.h"

namespace minikafka {

SparseIndex::SparseIndex(Disk& disk, std::string path, std::int64_t key_bytes)
    : disk_(disk), path_(std::move(path)), key_bytes_(key_bytes) {
  if (!disk_.open_to_read(path_)) return;
  file_ = disk_.open(path_);
  if (file_->size() % entry_bytes() != 0) file_->truncate(written() * entry_bytes());
}

void SparseIndex::add(Entry entry) {
  constexpr std::size_t most_unwritten = 128;
  unwritten_.push_back(entry);
  if (unwritten_.size() == most_unwritten) write_oldest(most_unwritten / 2);
}

std::int64_t SparseIndex::count_leading(auto test) const {
  // Most readers are near the end of the log, where the search needs no disk.
  std::int64_t low = !unwritten_.empty() && test(unwritten_.front()) ? written() : 0;
  std::int64_t high = size();
  while (low < high) {
    const std::int64_t middle = low + (high - low) / 2;
    test(at(middle)) ? low = middle + 1 : high = middle;
  }
  return low;
}

std::optional<SparseIndex::Entry> SparseIndex::floor(std::int64_t key) const {
  const std::int64_t count = count_leading([key](Entry entry) { return entry.key <= key; });
  return count == 0 ? std::nullopt : std::optional(at(count - 1));
}

std::optional<SparseIndex::Entry> SparseIndex::last() const {
  return size() == 0 ? std::nullopt : std::optional(at(size() - 1));
}

void SparseIndex::truncate(std::int64_t value) {
  const std::int64_t keep =
      value <= 0 ? 0 : count_leading([value](Entry entry) { return entry.value < value; });
  unwritten_.resize(std::max<std::int64_t>(keep - written(), 0));
  if (keep < written()) file_->truncate(keep * entry_bytes());
}

void SparseIndex::sync() {
  if (!unwritten_.empty()) write_oldest(unwritten_.size());
  if (file_) file_->sync();
}

SparseIndex::Entry SparseIndex::at(std::int64_t index) const {
  if (index >= written()) return unwritten_[index - written()];
  const Bytes bytes = file_->read(index * entry_bytes(), entry_bytes());
  Reader reader(bytes);
  const std::int64_t key =
      key_bytes_ == 8 ? reader.integer<std::int64_t>() : reader.integer<std::int32_t>();
  return {key, reader.integer<std::int32_t>()};
}

void SparseIndex::write_oldest(std::size_t count) {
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
