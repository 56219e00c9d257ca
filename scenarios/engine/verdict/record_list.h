// Records in the order of a log, or of a consumer's reading, that can also be found by label.
#pragma once

#include <unordered_map>

#include "common/base/types.h"

namespace minikafka {

// How a record stands to transactions. A plain one is in none, and the last two end one.
enum class Standing : std::uint8_t { plain, open, committed, aborted, commit_marker, abort_marker };

struct ListedRecord {
  Offset offset;
  LeaderEpoch epoch;
  std::string label;
  Standing standing = Standing::plain;
};

class RecordList {
 public:
  struct Copies {
    std::int64_t count = 0;
    std::int64_t aborted = 0;
    const ListedRecord* first = nullptr;  // Of those that are not aborted.
  };

  void add(ListedRecord record) {
    places_[record.label].push_back(records_.size());
    records_.push_back(std::move(record));
  }
  void set_standing(std::size_t place, Standing standing) { records_[place].standing = standing; }

  [[nodiscard]] const std::vector<ListedRecord>& records() const { return records_; }
  // Null unless the list is a log's, and has a record there.
  [[nodiscard]] const ListedRecord* at(Offset offset) const {
    const auto found = std::ranges::lower_bound(records_, offset, {}, &ListedRecord::offset);
    return found != records_.end() && found->offset == offset ? &*found : nullptr;
  }
  [[nodiscard]] Copies copies(const std::string& label) const {
    Copies copies;
    const auto found = places_.find(label);
    if (found == places_.end()) return copies;
    for (const std::size_t place : found->second) {
      ++copies.count;
      if (records_[place].standing == Standing::aborted) {
        ++copies.aborted;
      } else if (copies.first == nullptr) {
        copies.first = &records_[place];
      }
    }
    return copies;
  }
  [[nodiscard]] std::vector<std::string> labels() const {
    std::vector<std::string> labels;
    for (const ListedRecord& record : records_) labels.push_back(record.label);
    return labels;
  }

 private:
  std::vector<ListedRecord> records_;
  std::unordered_map<std::string, std::vector<std::size_t>> places_;
};

}  // namespace minikafka
