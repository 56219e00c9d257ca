// The rule that history_check.h explains.
#include "broker/controller/history_check.h"

namespace minikafka {

Offset history_end(BytesView history) {
  return Offset(static_cast<std::int64_t>(history.size() / sizeof(Timestamp)));
}

// The times are big-endian, so the first byte that differs says which time is earlier.
HistoryCheck check_history(BytesView controller, BytesView broker) {
  using enum HistoryCheck::Kind;
  const std::size_t same = std::ranges::mismatch(controller, broker).in1 - controller.begin();
  const Offset shared_end = history_end(broker.substr(0, same));
  if (same == broker.size()) return {agrees, shared_end};
  if (same == controller.size() || broker < controller) return {controller_is_older, shared_end};
  return {broker_followed_older, shared_end};
}

void refuse_older_controller(const Disk& disk, BrokerId broker) {
  throw DiskError(
      fmt::format("{} is damaged, cut short or an older copy: it lacks decisions that broker {} "
                  "has followed. {}",
                  disk.locate(log_file_name(metadata_log_folder, Offset(0), ".log")), broker,
                  how_to_replace_metadata_log(fmt::format("broker {}", broker))));
}

}  // namespace minikafka
