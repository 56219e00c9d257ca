#include "broker/log/log_store.h"

#include <fmt/ranges.h>

#include "broker/log/log_events.h"
#include "broker/topic_name.h"
#include "common/base/format.h"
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

}  // namespace

std::string partition_folder(const TopicPartition& partition) {
  return fmt::format("{}-{}", partition.topic, partition.index);
}

LogStore::LogStore(Disk& disk, Events& events, bool after_clean_shutdown)
    : disk_(disk), events_(events) {
  for (const std::string& folder : disk.list("")) {
    const std::size_t dash = folder.rfind('-');
    const auto partition = parse_partition(folder.substr(0, dash), folder.substr(dash + 1));
    // Only a folder with a topic id is ours: anything else is left alone.
    if (!partition || partition_folder(*partition) != folder) continue;
    if (!disk.open_to_read(folder + "/topic.id")) continue;
    auto log = std::make_unique<Log>(disk, events, folder, after_clean_shutdown);
    events.emit(LogLoaded{*partition, log->end_offset(), after_clean_shutdown});
    untaken_[*partition] = std::move(log);
  }
  for (const std::string& line : split(read_file(disk, watermark_file).value_or(""), '\n')) {
    const std::vector<std::string> words = split(line, ' ');
    const auto partition = words.size() == 3 ? parse_partition(words[0], words[1]) : std::nullopt;
    if (partition) saved_[*partition] = Offset(parse_integer(words[2]).value_or(0));
  }
}

std::unique_ptr<Log> LogStore::take(const TopicPartition& partition, const Uuid& topic_id) {
  const std::string folder = partition_folder(partition);
  const std::string id = fmt::format("{:02x}\n", fmt::join(topic_id, ""));
  const std::string stored_id = read_file(disk_, folder + "/topic.id").value_or("");
  auto found = untaken_.extract(partition);
  if (found && stored_id == id) return std::move(found.mapped());

  // An id that is not whole was lost with the disk's cache, and says nothing against the log.
  if (stored_id.size() == id.size() && stored_id != id) disk_.remove(folder);
  saved_.erase(partition);
  replace_file(disk_, folder + "/topic.id", id, Durability::cached);
  return std::make_unique<Log>(disk_, events_, folder, false);
}

void LogStore::remove_untaken() {
  for (const auto& [partition, log] : untaken_) disk_.remove(log->folder());
  untaken_.clear();
}

void LogStore::close_untaken() {
  for (const auto& [partition, log] : untaken_) log->close();
}

Offset LogStore::saved_high_watermark(const TopicPartition& partition) const {
  const auto found = saved_.find(partition);
  return found == saved_.end() ? Offset(0) : found->second;
}

void LogStore::save_high_watermarks(Watermarks watermarks) {
  if (!untaken_.empty() || watermarks == saved_) return;
  saved_ = std::move(watermarks);
  std::string text = fmt::format("0\n{}\n", saved_.size());
  for (const auto& [partition, offset] : saved_) {
    text += fmt::format("{} {} {}\n", partition.topic, partition.index, offset);
  }
  replace_file(disk_, watermark_file, text, Durability::cached);
}

}  // namespace minikafka
