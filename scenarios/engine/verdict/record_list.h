// Records in the order of a log, or of a consumer's reading, that can also be found by their
// labels.
#pragma once

#include <ranges>
#include <unordered_map>
#include <utility>

#include "common/base/lists.h"
#include "common/records/summary.h"

namespace minikafka {

// How a record stands to transactions. A plain one is in none, and the last two end one.
enum class TransactionStatus : std::uint8_t {
  plain,
  open,
  committed,
  aborted,
  commit_marker,
  abort_marker
};

// A label that is longer than any script's is cut to that length, and ends in a checksum.
[[nodiscard]] std::string short_label(std::string_view label);

// With the user's program in a script, a label is only a part of a value. Otherwise this is null.
using LabelFinder = std::function<Texts(BytesView text)>;

using LabelTest = std::function<bool(const std::string& label)>;

// At least one.
[[nodiscard]] Texts labels_of(const auto& record, const LabelFinder& find) {
  Texts labels;
  if (find && record.value) labels = find(*record.value);
  if (labels.empty()) labels.push_back(short_label(label_of(record)));
  return labels;
}

struct ListedRecord {
  Offset offset;
  LeaderEpoch epoch;
  std::string label;  // In a coordinator's log, the whole key.
  TransactionStatus status = TransactionStatus::plain;
  ProducerId producer;  // These two are none without idempotence.
  Sequence sequence;
  std::optional<std::string> key;
  bool tombstone = false;  // Its value is null, and its label has the key.
  Bytes value;             // Only in a coordinator's log.

  // Whether a read_committed consumer can be handed it.
  [[nodiscard]] bool is_committed(Offset high_watermark) const {
    return offset < high_watermark &&
           (status == TransactionStatus::plain || status == TransactionStatus::committed);
  }
};

class RecordList {
 public:
  using Places = std::vector<std::size_t>;  // In records().

  void add(ListedRecord record) {
    places_[record.label].push_back(records_.size());
    records_.push_back(std::move(record));
  }
  void add_labels(const Texts& labels) {
    for (const std::string& label : labels) add({.label = label});
  }
  [[nodiscard]] const std::vector<ListedRecord>& records() const { return records_; }
  [[nodiscard]] const std::unordered_map<std::string, Places>& by_label() const { return places_; }
  [[nodiscard]] std::span<const std::size_t> places_of(const std::string& label) const {
    const auto found = places_.find(label);
    return found != places_.end() ? std::span(found->second) : std::span<const std::size_t>();
  }
  [[nodiscard]] std::int64_t count(const std::string& label) const {
    return std::ssize(places_of(label));
  }
  [[nodiscard]] Texts labels() const { return transformed(records_, &ListedRecord::label); }
  [[nodiscard]] RecordList only(const auto& test) const {
    RecordList kept;
    for (const ListedRecord& record : records_) {
      if (test(record)) kept.add(record);
    }
    return kept;
  }

  // The rest is for a list in the order of its offsets, as a log's is.

  // The caller may change their statuses.
  [[nodiscard]] std::span<ListedRecord> from(Offset offset) {
    return {std::ranges::lower_bound(records_, offset, {}, &ListedRecord::offset), records_.end()};
  }
  // Null if it has no record there.
  [[nodiscard]] const ListedRecord* at(Offset offset) const {
    const auto found = std::ranges::lower_bound(records_, offset, {}, &ListedRecord::offset);
    return found != records_.end() && found->offset == offset ? &*found : nullptr;
  }
  // The last one with this label that is committed below that offset. Null if it is a tombstone.
  [[nodiscard]] const ListedRecord* latest(const std::string& label, Offset below) const {
    for (const std::size_t place : places_of(label) | std::views::reverse) {
      const ListedRecord& record = records_[place];
      if (record.is_committed(below)) return record.tombstone ? nullptr : &record;
    }
    return nullptr;
  }
  // Returns all that is outside these offsets.
  std::vector<ListedRecord> keep_only(Offset start, Offset end) {
    const auto stays = [&](const ListedRecord& each) {
      return start <= each.offset && each.offset < end;
    };
    if (records_.empty() || (stays(records_.front()) && stays(records_.back()))) return {};
    return filtered(std::exchange(*this, only(stays)).records_, std::not_fn(stays));
  }

 private:
  std::vector<ListedRecord> records_;
  std::unordered_map<std::string, Places> places_;
};

}  // namespace minikafka
