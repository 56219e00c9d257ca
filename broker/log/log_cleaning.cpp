// The part of Log that serves compaction.
#include "broker/log/log.h"
#include "broker/log/segment_swap.h"
#include "common/base/text.h"

namespace minikafka {
namespace {

constexpr const char* cleaned_end_file = "/cleaned.offset";  // One decimal number.

}  // namespace

std::unique_ptr<File> Log::open_draft(Offset base) {
  discard_draft(base);
  return disk_.open(log_file_name(folder_, base, cleaned_suffix));
}

void Log::discard_draft(Offset base) { disk_.remove(log_file_name(folder_, base, cleaned_suffix)); }

void Log::replace_with_draft(Offset base, Offset end) {
  // A state from within may count a transaction as open whose marker is about to go.
  for (const Offset saved : log_file_offsets(disk_, folder_, LogState::suffix)) {
    if (saved < end) disk_.remove(log_file_name(folder_, saved, LogState::suffix));
  }
  swap_in_cleaned(disk_, folder_, base);
  auto fresh = std::make_unique<Segment>(disk_, folder_, base);
  fresh->resume();
  const auto from = [this](Offset offset) {
    return std::ranges::lower_bound(segments_, offset, {}, &Segment::base_offset);
  };
  segments_.insert(segments_.erase(from(base), from(end)), std::move(fresh));
}

void Log::set_cleaned_end(Offset offset) {
  replace_file(disk_, folder_ + cleaned_end_file, std::to_string(offset.value), Durability::synced);
  cleaned_end_ = offset;
  state_.transactions.on_cleaned(offset);
}

void Log::load_cleaned_end() {
  const Bytes text = read_file(disk_, folder_ + cleaned_end_file).value_or("0");
  cleaned_end_ = Offset(parse_integer(text).value_or(0));
}

}  // namespace minikafka
