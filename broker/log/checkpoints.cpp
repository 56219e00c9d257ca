#include "broker/log/checkpoints.h"

#include "broker/base/topic_name.h"
#include "common/base/format.h"
#include "common/base/text.h"
#include "common/protocol/codec.h"

namespace minikafka {
namespace {

// Kafka's name and layout: a version, a count, and then "topic partition offset" lines.
constexpr const char* watermark_file = "replication-offset-checkpoint";
constexpr const char* unsynced_file = "unsynced";
constexpr const char* closed_logs_file = "closed-logs";

void write_unsynced(Disk& disk) {
  replace_file(disk, unsynced_file, "A loss of power may empty this file.\n", Durability::cached);
}

}  // namespace

std::optional<TopicPartition> parse_partition(const std::string& topic, std::string_view index) {
  const std::int64_t number = parse_integer(index).value_or(-1);
  if (number < 0 || number > INT32_MAX || !topic_name_problem(topic).empty()) return std::nullopt;
  return TopicPartition{topic, static_cast<std::int32_t>(number)};
}

Checkpoints::Checkpoints(Disk& disk, BrokerEpoch clean_shutdown_epoch)
    : disk_(disk), lost_power_(read_file(disk, unsynced_file) == "") {
  for (const std::string& line : split(read_file(disk, watermark_file).value_or(""), '\n')) {
    const std::vector<std::string> words = split(line, ' ');
    const auto partition = words.size() == 3 ? parse_partition(words[0], words[1]) : std::nullopt;
    if (partition) watermarks_[*partition] = Offset(parse_integer(words[2]).value_or(0));
  }
  const auto closed = from_bytes<ClosedLogs>(read_file(disk, closed_logs_file).value_or(""));
  if (!closed || closed->epoch != clean_shutdown_epoch) return;
  for (const ClosedLog& log : closed->logs) closed_[log.partition] = log;
}

// A topic id or an epoch that is not known proves nothing: only its small file may be missing.
LogReport::Condition Checkpoints::condition_of(const LogReport& log) const {
  using enum LogReport::Condition;
  if (!closed_.contains(log.partition)) {
    return !lost_power_ && log.last.end_offset < high_watermark(log.partition) ? cut_short
                                                                               : present;
  }
  const ClosedLog& closed = closed_.at(log.partition);
  if (log.topic_id != Uuid{} && log.topic_id != closed.topic_id) return older;
  if (log.last.epoch.known() && log.last.epoch < closed.last.epoch) return older;
  return log.last.end_offset < closed.last.end_offset ? older : present;
}

std::vector<LogReport> Checkpoints::judge(std::vector<LogReport> found) const {
  std::map<TopicPartition, Offset> missing = watermarks_;
  for (const auto& [partition, closed] : closed_) missing[partition] = closed.last.end_offset;
  for (LogReport& log : found) {
    log.condition = condition_of(log);
    log.high_watermark = std::min(high_watermark(log.partition), log.last.end_offset);
    missing.erase(log.partition);
  }
  for (const auto& [partition, end] : missing) {
    if (end > Offset(0)) found.push_back({partition, LogReport::Condition::gone});
  }
  return found;
}

Offset Checkpoints::high_watermark(const TopicPartition& partition) const {
  const auto found = watermarks_.find(partition);
  return found == watermarks_.end() ? Offset(0) : found->second;
}

// Without the sync, a leader that lost power would hide its records until its ISR was whole again.
void Checkpoints::save_high_watermarks(Watermarks watermarks) {
  if (watermarks == watermarks_) return;
  watermarks_ = std::move(watermarks);
  std::string text = fmt::format("0\n{}\n", watermarks_.size());
  for (const auto& [partition, offset] : watermarks_) {
    text += fmt::format("{} {} {}\n", partition.topic, partition.index, offset);
  }
  write_unsynced(disk_);
  replace_file(disk_, watermark_file, text, Durability::synced);
}

void Checkpoints::forget(const TopicPartition& partition) {
  if (high_watermark(partition) == Offset(0)) return;
  Watermarks others = watermarks_;
  others.erase(partition);
  save_high_watermarks(std::move(others));
}

void Checkpoints::on_new_log(const TopicPartition& partition) {
  forget(partition);
  if (!disk_.open_to_read(unsynced_file)) write_unsynced(disk_);
}

void Checkpoints::save_closed_logs(BrokerEpoch epoch, const std::vector<LogReport>& logs) {
  ClosedLogs closed{epoch};
  for (const LogReport& log : logs) closed.logs.push_back({log.partition, log.topic_id, log.last});
  replace_file(disk_, closed_logs_file, to_bytes(closed), Durability::synced);
}

}  // namespace minikafka
