#include "scenarios/commands/live/live_fates.h"

namespace minikafka::page {
namespace {

// Of a record's copies, only the one whose answer arrived is acked. If two leaders have put it at
// that offset, the answer is the later one's.
std::string told_of_copy(const LiveFates::Record& record, std::int32_t partition, Offset offset,
                         LeaderEpoch epoch) {
  const Offset first = offset - record.index;
  const bool replaced = std::ranges::any_of(record.entry->trace->places, [&](const Place& place) {
    return place.partition == partition && place.offset == first && place.epoch > epoch;
  });
  for (const SendOutcome& send : record.entry->sends) {
    if (send.told != Told::acked || send.partition != partition) continue;
    if (send.offset == first && !replaced) return "acked";
    if (!send.offset.known()) return "unasked";
  }
  const Told last = record.entry->sends.back().told;
  return last == Told::acked ? "unanswered" : enum_word(last);
}

}  // namespace

const Trace::Name* LiveFates::Record::name() const {
  const bool kept = entry != nullptr && index < std::ssize(entry->trace->names);
  return kept ? &entry->trace->names[index] : nullptr;
}

std::string LiveFates::Record::words() const {
  const std::vector<Place>& places = entry->trace->places;
  if (places.empty() || !places.back().epoch.known()) {
    return fmt::format("{} send {}", entry->topic, name()->id);
  }
  const Place& last = places.back();
  return fmt::format("{}/{} {} epoch {}", entry->topic, last.partition, last.offset + index,
                     last.epoch);
}

LiveFates::LiveFates(Ledger& ledger, const std::string& topic) {
  if (topic.empty()) return;
  ledger.live->catch_up(topic);
  Judge judge(ledger, Judge::When::last_look);
  for (const auto& [id, record] : ledger.records()) {
    if (record.topic != topic || !record.trace) continue;
    entries_.push_back(judge.judge(id, Evidence::other_records));
  }
  std::ranges::stable_sort(entries_, {}, [](const RecordVerdict& entry) {
    return std::pair(entry.sends[0].partition, entry.sends[0].offset);
  });
  for (const TopicPartition& name : ledger.observer.partitions(topic)) {
    if (ledger.live->partitions[name].high_watermark.known() || doubts_.size() == 3) continue;
    doubts_.push_back(fmt::format("{} cannot be judged now, because no leader answers", name));
  }
  if (ledger.live->doubts.contains(topic)) doubts_.push_back(ledger.live->doubts.at(topic));
}

// An entry with gaps lies across other entries, so the narrowest one is the record's own.
LiveFates::Record LiveFates::at(std::int32_t partition, Offset offset, LeaderEpoch epoch) const {
  Record found;
  std::int64_t narrowest = INT64_MAX;
  for (const RecordVerdict& entry : entries_) {
    for (const Place& place : entry.trace->places) {
      if (place.partition != partition || place.epoch != epoch || place.compacted) continue;
      if (offset < place.offset || offset >= place.end) continue;
      if (place.end - place.offset >= narrowest) continue;
      narrowest = place.end - place.offset;
      found = {&entry, offset - place.offset};
    }
  }
  return found;
}

std::pair<std::vector<LiveFates::Record>, std::int64_t> LiveFates::named(
    const std::function<bool(const RecordVerdict&)>& wanted) const {
  std::vector<Record> records;
  std::int64_t count = 0;
  for (const RecordVerdict& entry : entries_) {
    if (!wanted(entry)) continue;
    count += entry.count;
    for (Record each{&entry}; each.name() != nullptr; ++each.index) records.push_back(each);
  }
  return {std::move(records), count};
}

void LiveFates::annotate(const TopicPartition& partition, const ListedRecord& record,
                         JsonObject& cell) const {
  const Record sent = at(partition.index, record.offset, record.epoch);
  if (sent.entry == nullptr || record.status >= TransactionStatus::commit_marker) return;
  cell["told"] = told_of_copy(sent, partition.index, record.offset, record.epoch);
  cell["duplicated"] =
      record.status != TransactionStatus::aborted && sent.entry->has(Anomaly::duplicated);
}

Acknowledgements LiveFates::missing(const Snapshot& shown) const {
  Acknowledgements all;
  for (const Snapshot::Partition& partition : shown.partitions) {
    const auto is_lost = [&](const RecordVerdict& entry) {
      return entry.fate == Fate::lost && entry.sends.back().partition == partition.name.index;
    };
    for (const Record& record : named(is_lost).first) {
      const SendOutcome& send = record.entry->sends.back();
      const Offset offset = send.offset + record.index;
      if (send.offset.known() &&
          std::abs(offset - partition.end()) <= std::int64_t{most_cells_shown}) {
        all.push_back(std::make_shared<Acknowledged>(
            Acknowledged{send.producer, partition.name, offset, record.name()->label}));
      }
    }
  }
  return all;
}

JsonObject LiveFates::summary_json() const {
  const auto tile = [](const Record& record) {
    return JsonObject{{"text", label_json(record.name()->label)}, {"words", record.words()}};
  };
  std::map<std::string, std::int64_t> told;
  for (const RecordVerdict& entry : entries_) {
    told[enum_word(entry.was_told(Told::acked) ? Told::acked : entry.sends.back().told)] +=
        entry.count;
  }
  json::array wrong;
  for (const AnomalyType& type : anomaly_types()) {
    const auto [records, count] = named([&](const auto& entry) { return entry.has(type.kind); });
    if (count == 0) continue;
    const json::array first = json_array(first_of(records, 3), tile);
    wrong.push_back(JsonObject{{"word", type.word}, {"count", count}, {"first", first}});
  }
  return {{"told", told}, {"wrong", std::move(wrong)}, {"doubts", doubts_}};
}

}  // namespace minikafka::page
