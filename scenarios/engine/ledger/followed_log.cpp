#include "scenarios/engine/ledger/followed_log.h"

#include "common/records/marker.h"

namespace minikafka {

bool FollowedLog::has(Offset offset, LeaderEpoch epoch) const {
  const auto next = epochs_.upper_bound(offset);
  return offset < end_ && next != epochs_.begin() && std::prev(next)->second == epoch;
}

// Two logs that agree at an offset agree at all before it. So a binary search finds where they
// part.
void FollowedLog::follow(Election election, LogFiles& files) {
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

void FollowedLog::read_on(LogFiles& files, const std::function<void(Batch header)>& visit) {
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

void FollowedLog::expire_below(Offset start) {
  Offset end = std::min(start, end_);
  for (const auto& [first, epoch] : epochs_ | std::views::reverse) {
    if (first >= end) continue;
    expired_below_[epoch] = std::max(expired_below_[epoch], std::exchange(end, first));
  }
}

TransactionStatus FollowedLog::status(const Place& place) const {
  using enum TransactionStatus;
  if (place.status != open || !has(place.offset, place.epoch)) return place.status;
  const auto marker = commits_.upper_bound({place.producer, place.offset});
  if (marker == commits_.end() || marker->first.first != place.producer) return open;
  return marker->second ? committed : aborted;
}

void FollowedLog::forget_old_markers() {
  std::erase_if(commits_, [&](const auto& marker) { return marker.first.second < horizon(); });
}

}  // namespace minikafka
