#include "broker/log/log_store.h"

#include <fmt/ranges.h>

#include <charconv>

#include "broker/log/log_events.h"
#include "common/base/format.h"
#include "common/base/result.h"

namespace minikafka {
namespace {

std::string id_line(const Uuid& id) { return fmt::format("{:02x}\n", fmt::join(id, "")); }

// An id that is not whole was lost with the disk's cache. The log may still be this topic's.
Uuid parse_id_line(std::string_view line) {
  Uuid id{};
  for (std::size_t i = 0; i < id.size() && 2 * i + 2 <= line.size(); ++i) {
    std::from_chars(line.data() + 2 * i, line.data() + 2 * i + 2, id[i], 16);
  }
  return id_line(id) == line ? id : Uuid{};
}

}  // namespace

std::string partition_folder(const TopicPartition& partition) {
  return fmt::format("{}-{}", partition.topic, partition.index);
}

LogReport report_of(const TopicPartition& partition, const Uuid& topic_id, const Log& log) {
  const auto& producers = log.state().producers.all();
  return {partition, LogReport::Condition::present, topic_id, log.last_epoch_and_end(),
          producers.empty() ? ProducerId{} : producers.rbegin()->first};
}

LogStore::LogStore(Disk& disk, Events& events, BrokerEpoch clean_shutdown_epoch)
    : disk_(disk), events_(events), checkpoints_(disk, clean_shutdown_epoch) {
  for (const std::string& folder : disk.list("")) {
    const std::size_t dash = folder.rfind('-');
    const auto partition = parse_partition(folder.substr(0, dash), folder.substr(dash + 1));
    if (partition && partition_folder(*partition) == folder) {
      open_if_present(*partition, clean_shutdown_epoch.known());
    }
  }
}

void LogStore::open_if_present(const TopicPartition& partition, bool after_clean_shutdown) {
  const std::string folder = partition_folder(partition);
  if (log_file_offsets(disk_, folder, ".log").empty()) return;
  auto log = std::make_unique<Log>(disk_, events_, folder, after_clean_shutdown);
  events_.emit(LogLoaded{partition, log->end_offset(), after_clean_shutdown});
  untaken_[partition] = {parse_id_line(read_file(disk_, folder + "/topic.id").value_or("")),
                         std::move(log)};
}

std::vector<LogReport> LogStore::untaken() const {
  std::vector<LogReport> reports;
  for (const auto& [partition, found] : untaken_) {
    reports.push_back(report_of(partition, found.topic_id, *found.log));
  }
  return reports;
}

// Its watermark goes first, or the next start would report these records as lost.
void LogStore::remove(const TopicPartition& partition, Log& log) {
  checkpoints_.forget(partition);
  log.remove();
}

void LogStore::remove_if(
    const std::function<bool(const std::string& topic, const Uuid& id)>& was_deleted) {
  std::erase_if(untaken_, [&](const auto& entry) {
    if (!was_deleted(entry.first.topic, entry.second.topic_id)) return false;
    remove(entry.first, *entry.second.log);
    return true;
  });
}

// The topic's id is written before the first segment. A crash in between leaves a folder with no
// log, which the next start passes over. A log whose id was lost is taken to be this topic's.
std::unique_ptr<Log> LogStore::take(const TopicPartition& partition, const Uuid& topic_id) {
  const std::string folder = partition_folder(partition);
  if (!untaken_.contains(partition)) open_if_present(partition, false);
  Untaken found = std::move(untaken_[partition]);
  untaken_.erase(partition);
  if (found.topic_id == topic_id) return std::move(found.log);
  if (found.topic_id != Uuid{}) {
    throw DiskError(disk_.locate(folder) + " holds the log of another topic. Move it away");
  }
  replace_file(disk_, folder + "/topic.id", id_line(topic_id), Durability::cached);
  if (found.log) return std::move(found.log);
  checkpoints_.on_new_log(partition);
  return std::make_unique<Log>(disk_, events_, folder, false);
}

void LogStore::close_untaken() {
  for (const auto& [partition, found] : untaken_) found.log->close();
}

}  // namespace minikafka
