// followed_log.h: is a record still in its partition's log, without a list of all the records?
//
// A leader writes each offset at most once in its epoch. So an offset and an epoch name one copy of
// a record for ever, and a few pairs say which copies a log has:
//
//   epoch 0 from offset 0, epoch 1 from 90, the end at 200    has (89, 0), and lacks (90, 0)
//
// This class keeps those pairs for whoever leads a partition, as a follower does. After an election
// it cuts them back to where the new leader's files agree. Then it reads on, and only headers.
//
// Invariant: what it knows of an offset outlasts retention and compaction. So a record that was
//            lost is never taken for one that was cleaned.
// In Kafka:  LeaderEpochFileCache.
// Lesson:    diverging-logs.
#pragma once

#include <map>

#include "common/records/marker.h"
#include "scenarios/engine/ledger/log_files.h"
#include "scenarios/engine/verdict/record_list.h"

namespace minikafka {

// Where a leader has appended some records.
struct Place {
  std::int32_t partition = 0;
  Offset offset;
  Offset end;
  LeaderEpoch epoch;  // None if its leader had deleted them again before anybody looked.
  ProducerId producer;
  TransactionStatus status = TransactionStatus::plain;  // While it is open, ask the log.
  bool compacted = false;
};

class FollowedLog {
 public:
  struct Election {
    Duration time{};
    BrokerId leader;
    LeaderEpoch epoch;
    Offset agrees_below;  // With the leader before it.
  };

  // It knows nothing of what is before this offset.
  explicit FollowedLog(Offset from = Offset(0)) : end_(from) {}

  // Two logs that agree at an offset agree at all before it. So a binary search finds where they
  // part.
  void follow(Election election, LogFiles& files) {
    const auto agrees = [&](std::int64_t offset) {
      const std::optional<Batch> header = files.header_from(Offset(offset));
      return header && has(std::max(Offset(offset), header->base_offset()), header->leader_epoch());
    };
    const Offset first = epochs_.empty() ? end_ : std::max(epochs_.begin()->first, files.start());
    const Offset parted(first_failing(std::min(first, end_).value, end_.value, agrees));
    end_ = election.agrees_below = std::min(parted, files.end());
    elections.push_back(election);
    epochs_.erase(epochs_.lower_bound(end_), epochs_.end());
    std::erase_if(commits_, [&](const auto& marker) { return marker.first.second >= end_; });
  }

  void read_on(LogFiles& files, const std::function<void(Batch header)>& visit) {
    // Offsets that were cleaned before this look count as part of the epoch before them.
    const auto reach = [&](Offset from, Offset to, LeaderEpoch epoch) {
      if (epochs_.empty()) epochs_[end_] = epoch;
      if (epochs_.rbegin()->second != epoch) epochs_[from] = epoch;
      end_ = to;
    };
    while (const std::optional<Batch> header = files.header_from(end_)) {
      reach(header->base_offset(), header->end_offset(), header->leader_epoch());
      if (!header->is_control()) {
        visit(*header);
        continue;
      }
      files.read_batch(header->base_offset(), [&](Batch batch, const RecordView& record) {
        const std::optional<Marker> marker = read_marker(batch);
        if (marker) commits_[{marker->producer_id, record.offset}] = marker->commit;
      });
    }
    if (const Offset start = files.start(); start > end_) reach(end_, start, leader_epoch());
  }

  [[nodiscard]] LeaderEpoch leader_epoch() const {
    return elections.empty() ? LeaderEpoch() : elections.back().epoch;
  }
  [[nodiscard]] bool has(Offset offset, LeaderEpoch epoch) const {
    const auto next = epochs_.upper_bound(offset);
    return offset < end_ && next != epochs_.begin() && std::prev(next)->second == epoch;
  }

  // Its log now starts here. What was before has expired, whoever leads later.
  void expire_below(Offset start) {
    Offset end = std::min(start, end_);
    for (const auto& [first, epoch] : epochs_ | std::views::reverse) {
      if (first >= end) continue;
      expired_below_[epoch] = std::max(expired_below_[epoch], std::exchange(end, first));
    }
  }

  [[nodiscard]] bool has_expired(Offset offset, LeaderEpoch epoch) const {
    return expired_below_.contains(epoch) && offset < expired_below_.at(epoch);
  }
  [[nodiscard]] TransactionStatus status(const Place& place) const {
    using enum TransactionStatus;
    if (place.status != open || !has(place.offset, place.epoch)) return place.status;
    const auto marker = commits_.upper_bound({place.producer, place.offset});
    if (marker == commits_.end() || marker->first.first != place.producer) return open;
    return marker->second ? committed : aborted;
  }

  // It keeps the markers from here on. The status of an older place must have been noted by now.
  [[nodiscard]] Offset horizon() const { return end_ - 10'000; }
  void forget_old_markers() {
    std::erase_if(commits_, [&](const auto& marker) { return marker.first.second < horizon(); });
  }

  std::vector<Election> elections;

 private:
  std::map<Offset, LeaderEpoch> epochs_;  // By the first offset of each.
  Offset end_;
  std::map<LeaderEpoch, Offset> expired_below_;
  std::map<std::pair<ProducerId, Offset>, bool> commits_;  // What each marker says.
};

}  // namespace minikafka
