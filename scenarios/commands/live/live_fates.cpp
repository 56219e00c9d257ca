#include "scenarios/commands/live/live_fates.h"

#include "broker/log/log_store.h"

#include <ranges>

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

JsonObject last_labels_json(const Labels& labels) {
  constexpr std::size_t most = 8;
  return {{"count", labels.size()}, {"last", json_array(last_of(labels, most), label_json)}};
}

// Of a duplicate's copies, only the one whose answer arrived is acked.
std::string told_of_copy(const SentRecord& record, std::int32_t partition, Offset offset) {
  for (const SendOutcome& send : record.sends) {
    if (send.told != Told::acked || send.partition != partition) continue;
    if (send.offset == offset) return "acked";
    if (!send.offset.known()) return "unasked";
  }
  const Told last = record.sends.back().told;
  return last == Told::acked ? "unanswered" : told_word(last);
}

}  // namespace

// It asks no broker, so no time passes, and the ledger and the logs are of one moment.
LiveFates::LiveFates(Ledger& ledger, const std::string& topic) : ledger_(ledger), topic_(topic) {
  if (topic.empty()) return;
  Judge judge(ledger);
  not_judged_ = why_not_judged(judge);
  if (!not_judged_.empty()) return;
  ledger.observer.look_for_cleaning();
  for (const auto& [id, record] : ledger.records()) {
    if (record.topic != topic) continue;
    ++told_[record.was_told(Told::acked) ? Told::acked : record.sends.back().told];
    if (judge.copies(record).in_logs.size() == 1) continue;
    const RecordVerdict verdict = judge.judge(id, Evidence::own_copies);
    if (verdict.has(Anomaly::duplicated)) duplicated_.push_back(record.label);
    if (!verdict.has(Anomaly::lost)) continue;
    lost_.push_back(record.label);
    for (const SendOutcome& send : record.sends) {
      if (!send.promised() || !send.offset.known()) continue;
      lost_sends.push_back(std::make_shared<Acknowledged>(
          Acknowledged{send.producer, {topic, send.partition}, send.offset, record.label}));
    }
  }
}

std::string LiveFates::why_not_judged(Judge& judge) const {
  constexpr std::int64_t most_records = 10'000;
  constexpr std::int64_t most_bytes = 4 << 20;
  if (ledger_.outside_topics.contains(topic_) && !ledger_.incomplete.empty()) {
    return ledger_.incomplete;
  }
  if (std::ranges::count(ledger_.records() | std::views::values, topic_, &SentRecord::topic) >
          most_records ||
      bytes_in_leaders_logs(ledger_.observer, topic_) > most_bytes) {
    return "the topic is too large to judge all the time; type verdict";
  }
  return judge.obstacle(topic_);
}

void LiveFates::annotate(const TopicPartition& partition, const ListedRecord& record,
                         JsonObject& cell) const {
  if (!not_judged_.empty() || record.status >= TransactionStatus::commit_marker) return;
  const SentRecord* sent = ledger_.find(topic_, record.label);
  if (sent == nullptr) return;
  cell["told"] = told_of_copy(*sent, partition.index, record.offset);
  cell["duplicated"] =
      record.status != TransactionStatus::aborted && contains(duplicated_, record.label);
}

JsonObject LiveFates::summary_json() const {
  JsonObject told;
  for (const auto& [what, count] : told_) told[told_word(what)] = count;
  return {{"not_judged", not_judged_},
          {"told", std::move(told)},
          {"lost", last_labels_json(lost_)},
          {"duplicated", last_labels_json(duplicated_)}};
}

}  // namespace minikafka::page
