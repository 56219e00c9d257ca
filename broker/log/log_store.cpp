#include "broker/log/log_store.h"

#include <fmt/ranges.h>

#include <charconv>

#include "broker/base/topic_name.h"
#include "broker/log/log_events.h"
#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"

namespace minikafka {
namespace {

// Kafka's name and layout: a version, a count, and then "topic partition offset" lines.
constexpr const char* watermark_file = "replication-offset-checkpoint";

std::optional<TopicPartition> parse_partition(const std::string& topic, std::string_view index) {
  const std::int64_t number = parse_integer(index).value_or(-1);
  if (number < 0 || number > INT32_MAX || !topic_name_problem(topic).empty()) return std::nullopt;
  return TopicPartition{topic, static_cast<std::int32_t>(number)};
}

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

LogStore::LogStore(Disk& disk, Events& events, bool after_clean_shutdown)
    : disk_(disk), events_(events) {
  for (const std::string& folder : disk.list("")) {
    const std::size_t dash = folder.rfind('-');
    const auto partition = parse_partition(folder.substr(0, dash), folder.substr(dash + 1));
    if (partition && partition_folder(*partition) == folder) {
      open_if_present(*partition, after_clean_shutdown);
    }
  }
  for (const std::string& line : split(read_file(disk, watermark_file).value_or(""), '\n')) {
    const std::vector<std::string> words = split(line, ' ');
    const auto partition = words.size() == 3 ? parse_partition(words[0], words[1]) : std::nullopt;
    if (partition) saved_[*partition] = Offset(parse_integer(words[2]).value_or(0));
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

// A saved watermark proves that those records were here once.
std::vector<LogReport> LogStore::report() const {
  using enum LogReport::Condition;
  std::vector<LogReport> reports;
  for (const auto& [partition, found] : untaken_) {
    const bool is_short = found.log->end_offset() < saved_high_watermark(partition);
    reports.push_back({partition, is_short ? cut_short : present, found.topic_id,
                       found.log->last_epoch_and_end()});
  }
  for (const auto& [partition, watermark] : saved_) {
    if (watermark > Offset(0) && !untaken_.contains(partition)) {
      reports.push_back({partition, gone});
    }
  }
  return reports;
}

// Its watermark goes first, or the next start would report these records as lost.
void LogStore::remove(const TopicPartition& partition, Log& log) {
  if (saved_.erase(partition) > 0) write_watermarks();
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
  saved_.erase(partition);
  return std::make_unique<Log>(disk_, events_, folder, false);
}

void LogStore::close_untaken() {
  for (const auto& [partition, found] : untaken_) found.log->close();
}

Offset LogStore::saved_high_watermark(const TopicPartition& partition) const {
  const auto found = saved_.find(partition);
  return found == saved_.end() ? Offset(0) : found->second;
}

void LogStore::save_high_watermarks(Watermarks watermarks) {
  if (watermarks == saved_) return;
  saved_ = std::move(watermarks);
  write_watermarks();
}

void LogStore::write_watermarks() {
  std::string text = fmt::format("0\n{}\n", saved_.size());
  for (const auto& [partition, offset] : saved_) {
    text += fmt::format("{} {} {}\n", partition.topic, partition.index, offset);
  }
  replace_file(disk_, watermark_file, text, Durability::cached);
}

}  // namespace minikafka
