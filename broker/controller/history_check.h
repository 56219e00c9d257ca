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

[[nodiscard]] Offset history_end(BytesView history);

struct HistoryCheck {
  enum class Kind : std::uint8_t { agrees, controller_is_older, broker_followed_older };

  Kind kind = Kind::agrees;
  Offset shared_end;  // Both have the decisions before it.
};

[[nodiscard]] HistoryCheck check_history(BytesView controller, BytesView broker);

[[noreturn]] void refuse_older_controller(const Disk& disk, BrokerId broker);

}  // namespace minikafka
