#include "scenarios/commands/live/live_fates.h"

#include "broker/log/log_store.h"

namespace minikafka::page {
namespace {

std::int64_t bytes_in_leaders_logs(Observer& observer, const std::string& topic) {
  std::int64_t bytes = 0;
  for (const TopicPartition& partition : observer.partitions(topic)) {
    const BrokerId leader = observer.leader(partition);
    if (!leader.known()) continue;
    const Disk& disk = observer.stage().disk(leader);
    const std::string folder = partition_folder(partition) + "/";
    for (const std::string& name : disk.list(partition_folder(partition))) {
      const auto file = name.ends_with(".log") ? disk.open_to_read(folder + name) : nullptr;
      if (file) bytes += file->size();
    }
  }
  return bytes;
}

json::object last_labels_json(const Labels& labels) {
  constexpr std::size_t most = 8;
  const auto shown = std::span(labels).last(std::min(most, labels.size()));
  return {{"count", labels.size()}, {"last", texts_json({shown.begin(), shown.end()})}};
}

// Of a duplicate's copies, only the one whose answer arrived is acked.
std::string_view told_of_copy(const SentRecord& record, std::int32_t partition, Offset offset) {
  for (const SendOutcome& send : record.sends) {
    if (send.told != Told::acked || send.partition != partition) continue;
    if (send.offset == offset) return "acked";
    if (!send.offset.known()) return "unasked";
  }
  const Told last = record.sends.back().told;
  return last == Told::acked ? "unanswered" : told_word(last);
}

}  // namespace

// It asks no broker, so no time passes, and the history and the logs are of one moment.
LiveFates::LiveFates(Observer& observer, const ClientHistory& history, const std::string& topic)
    : history_(history), topic_(topic) {
  if (topic.empty()) return;
  Judge judge(observer, history);
  not_judged_ = why_not_judged(observer, judge);
  if (!not_judged_.empty()) return;
  observer.cleaning.look_now();
  for (const SentRecord& record : history.records()) {
    if (record.topic != topic) continue;
    ++told_[record.was_told(Told::acked) ? Told::acked : record.sends.back().told];
    if (judge.copies(record).live() == 1) continue;
    const Fate fate = judge.fate(record);
    if (fate == Fate::duplicated) duplicated_.push_back(record.label);
    if (fate != Fate::lost) continue;
    lost_.push_back(record.label);
    for (const SendOutcome& send : record.sends) {
      if (!send.promised() || !send.offset.known()) continue;
      lost_sends.push_back(std::make_shared<Acknowledged>(
          Acknowledged{send.producer, {topic, send.partition}, send.offset, record.label}));
    }
  }
}

std::string LiveFates::why_not_judged(Observer& observer, Judge& judge) const {
  constexpr std::int64_t most_records = 10'000;
  constexpr std::int64_t most_bytes = 4 << 20;
  if (history_.outside_topics.contains(topic_) && !history_.incomplete.empty()) {
    return history_.incomplete;
  }
  if (std::ranges::count(history_.records(), topic_, &SentRecord::topic) > most_records ||
      bytes_in_leaders_logs(observer, topic_) > most_bytes) {
    return "the topic is too large to judge all the time; type verdict";
  }
  return judge.obstacle(topic_);
}

void LiveFates::annotate(const TopicPartition& partition, const ListedRecord& record,
                         json::object& cell) const {
  if (!not_judged_.empty() || record.status >= TransactionStatus::commit_marker) return;
  for (const std::size_t place : history_.find(record.label)) {
    const SentRecord& sent = history_.records()[place];
    if (sent.topic != topic_) continue;
    cell["told"] = told_of_copy(sent, partition.index, record.offset);
    cell["duplicated"] =
        record.status != TransactionStatus::aborted && contains(duplicated_, record.label);
  }
}

json::object LiveFates::summary_json() const {
  json::object told;
  for (const auto& [what, count] : told_) told[told_word(what)] = count;
  return {{"not_judged", not_judged_},
          {"told", std::move(told)},
          {"lost", last_labels_json(lost_)},
          {"duplicated", last_labels_json(duplicated_)}};
}

}  // namespace minikafka::page
