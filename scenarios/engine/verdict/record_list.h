// Records in the order of a log, or of a consumer's reading, that can also be found by label.
#pragma once

#include <unordered_map>

#include "common/base/types.h"

namespace minikafka {

struct ListedRecord {
  Offset offset;
  LeaderEpoch epoch;
  std::string label;
};

class RecordList {
 public:
  struct Copies {
    std::int64_t count = 0;
    Offset first;
  };

  void add(ListedRecord record) {
    Copies& copies = copies_[record.label];
    if (copies.count++ == 0) copies.first = record.offset;
    records_.push_back(std::move(record));
  }

  [[nodiscard]] const std::vector<ListedRecord>& records() const { return records_; }
  [[nodiscard]] Copies copies(const std::string& label) const {
    const auto found = copies_.find(label);
    return found == copies_.end() ? Copies{} : found->second;
  }
  [[nodiscard]] std::vector<std::string> labels() const {
    std::vector<std::string> labels;
    for (const ListedRecord& record : records_) labels.push_back(record.label);
    return labels;
  }

 private:
  std::vector<ListedRecord> records_;
  std::unordered_map<std::string, Copies> copies_;
};

}  // namespace minikafka
