// A partition's history, made at random and kept beside its log as the truth to compare with.
#pragma once

#include <doctest/doctest.h>

#include "broker/log/cleaner.h"
#include "client/consumer/aborted_filter.h"
#include "common/records/record.h"
#include "common/runtime/random.h"

namespace minikafka::history {

struct Entry {
  std::string key;
  std::optional<std::string> value;
  Timestamp timestamp = -1;

  bool operator==(const Entry&) const = default;
};
using Entries = std::map<Offset, Entry>;

// Segments of a few batches, so that a short history has many.
inline TopicConfig small_segments() {
  TopicConfig config({{"cleanup.policy", "compact"}, {"delete.retention.ms", "20"}},
                     Settings(Scope::broker));
  config.segment_bytes = 600;
  config.min_dirty_ratio = 0;
  return config;
}

class History {
 public:
  explicit History(std::uint64_t seed) : random_(seed) {}

  // A plain batch, a transaction's batch, or a marker.
  void append_one(Log& log) {
    ++now;
    const ProducerId producer(static_cast<std::int64_t>(random_.below(4)));
    if (producer.value > 0 && random_.below(3) == 0) {
      return end(log, producer, random_.below(2) == 0);
    }
    BatchBuilder builder;
    Entries& entries = producer.value > 0 ? open_[producer] : committed_;
    for (std::size_t left = 1 + random_.below(3); left > 0; --left) {
      Entry entry{"k" + std::to_string(random_.below(8)), std::nullopt, now};
      if (random_.below(5) > 0) entry.value = std::to_string(random_.next());
      builder.add({entry.key, entry.value, entry.timestamp});
      entries[log.end_offset() + builder.record_count() - 1] = entry;
    }
    const ProducerStamp stamp{producer, ProducerEpoch(0), Sequence(sequences_[producer]), true};
    sequences_[producer] += builder.record_count();
    append(log, builder.finish(random_.below(4) == 0 ? Compression::lz4 : Compression::none,
                               producer.value > 0 ? stamp : ProducerStamp{}));
  }

  void end(Log& log, ProducerId producer, bool commit) {
    if (commit) committed_.merge(open_[producer]);
    open_.erase(producer);
    append(log, marker_batch({producer, ProducerEpoch(0), commit, CoordinatorEpoch(0)}, now));
  }

  [[nodiscard]] Offset last_stable_offset(Offset log_end) const {
    for (const auto& [producer, entries] : open_) {
      log_end = std::min(log_end, entries.begin()->first);
    }
    return log_end;
  }
  [[nodiscard]] Entries committed_below(Offset end) const {
    return {committed_.begin(), committed_.lower_bound(end)};
  }

  Timestamp now = 1000;

 private:
  static void append(Log& log, Bytes batch) {
    stamp_leader(batch, log.end_offset(), LeaderEpoch(0));
    log.append(batch, small_segments());
  }

  Random random_;
  Entries committed_;
  std::map<ProducerId, Entries> open_;
  std::map<ProducerId, std::int32_t> sequences_;
};

[[nodiscard]] inline Offset stable_end(Log& log) {
  return log.transactions().last_stable_offset(log.end_offset());
}

// As a read_committed consumer would, in fetches of this size.
[[nodiscard]] inline Entries read_committed(Log& log, std::int64_t fetch_bytes) {
  Entries entries;
  for (Offset position = log.start_offset(); position < stable_end(log);) {
    const Bytes bytes = log.read({position, stable_end(log), fetch_bytes});
    const std::vector<Batch> batches = split_batches(bytes);
    REQUIRE_MESSAGE(!batches.empty(), "a consumer would be stuck at ", position.value);
    AbortedFilter filter(log.transactions().aborted(position, batches.back().end_offset()));
    position = batches.back().end_offset();
    for (const Batch batch : batches) {
      if (filter.hides(batch) || batch.is_control()) continue;
      for (RecordReader reader(batch); const RecordView* record = reader.next();) {
        entries[record->offset] = {Bytes(*record->key), std::optional<Bytes>(record->value),
                                   record->timestamp};
      }
    }
  }
  return entries;
}

}  // namespace minikafka::history
