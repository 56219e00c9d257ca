// history_check.h: has this broker followed the log that the controller has now?
//
// A controller whose folder is an older copy would give out producer ids and leader epochs a second
// time, and elect from an ISR that is no longer true. It cannot see that by itself, but a broker
// can show it. Lengths are not enough, because the older log grows again. So a decision is known by
// its offset and by the time at which it was written, and a *history* is the list of those times.
//
//   the first log          10:00  10:01  10:02  10:03
//   a copy from 10:01      10:00  10:01  10:30  10:31  10:32      put back at 10:30
//
// Where two histories part, the earlier decision is the original.
//
// Invariant: a broker follows a controller only if its history is the start of the controller's.
// In Kafka:  nothing does this. The other controllers of the quorum keep the log safe.
#pragma once

#include "broker/log/metadata_folders.h"
#include "broker/log/segment.h"

namespace minikafka {

[[nodiscard]] inline Offset history_end(BytesView history) {
  return Offset(static_cast<std::int64_t>(history.size() / sizeof(Timestamp)));
}

struct HistoryCheck {
  enum class Kind : std::uint8_t { agrees, controller_is_older, broker_followed_older };

  Kind kind = Kind::agrees;
  Offset shared_end;  // Both have the decisions before it.
};

// The times are big-endian, so the first byte that differs says which time is earlier.
[[nodiscard]] inline HistoryCheck check_history(BytesView controller, BytesView broker) {
  using enum HistoryCheck::Kind;
  const std::size_t same = std::ranges::mismatch(controller, broker).in1 - controller.begin();
  const Offset shared_end = history_end(broker.substr(0, same));
  if (same == broker.size()) return {agrees, shared_end};
  if (same == controller.size() || broker < controller) return {controller_is_older, shared_end};
  return {broker_followed_older, shared_end};
}

[[noreturn]] inline void refuse_older_controller(const Disk& disk, BrokerId broker) {
  throw DiskError(
      fmt::format("{} is damaged, cut short or an older copy: it lacks decisions that broker {} "
                  "has followed. {}",
                  disk.locate(log_file_name(metadata_log_folder, Offset(0), ".log")), broker,
                  how_to_replace_metadata_log(fmt::format("broker {}", broker))));
}

}  // namespace minikafka
