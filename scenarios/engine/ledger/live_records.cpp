#include "scenarios/engine/ledger/live_records.h"

#include "broker/log/log_store.h"

namespace minikafka {

LiveRecords::LiveRecords(Ledger& ledger)
    : ledger_(ledger), start_(ledger.observer.stage().clock().now()) {
  ledger.live = this;
  ledger.observer.is_asked_for = [&ledger](const std::string& label) {
    return !ledger.find(label).empty();
  };
  // An application's work is judged by labels, and so its topics are read.
  ledger.observer.is_endless = [&ledger](const std::string& topic) {
    return std::ranges::none_of(ledger.flows, [&](const auto& flow) {
      return flow.second.input == topic || flow.second.output == topic;
    });
  };
  for (const TopicPartition& name : ledger.observer.partitions()) {
    const BrokerId leader = ledger.observer.leader(name);
    if (leader.known()) partitions[name].log = FollowedLog(files(name, leader).end());
  }
}

LogFiles& LiveRecords::files(const TopicPartition& partition, BrokerId broker) {
  const Disk& disk = ledger_.observer.stage().disk(broker);
  return files_.try_emplace({partition, broker}, disk, partition_folder(partition)).first->second;
}

// (1) Each of its records gets an id, so that they keep their order if they are named later.
RecordId LiveRecords::enter(const std::string& topic, const SendOutcome& send, std::int64_t count) {
  const RecordId id = std::exchange(ledger_.last_id_, ledger_.last_id_ + count) + 1;
  SentRecord& record = ledger_.records_[id] = {topic, std::string(unnamed_label), {send}};
  record.count = count;
  record.trace = std::make_shared<Trace>(Trace{.outside = true});
  if (send.transaction) send.transaction->sends.push_back({id});
  ++entered_;
  return id;
}

RecordId LiveRecords::take_first(RecordId id, const RecordView* name) {
  SentRecord* first = entry(id);
  if (first == nullptr) return {};
  const RecordId others = first->count > 1 ? split(id, 1, 1) : RecordId();
  if (name != nullptr) first->trace->names = {Trace::name_of(*name, id)};
  relabel(*first);
  return others;
}

void LiveRecords::tell(Try& tried, ErrorCode error) {
  tried.told = error;
  if (error != ErrorCode::none) return;
  Acknowledged& lately = acknowledged[tried.partition.topic];
  lately.records += Batch(tried.header).record_count();
  lately.slowest = std::max(lately.slowest, now() - tried.time);
}

void LiveRecords::forget(const std::string& topic) {
  std::erase_if(partitions, [&](const auto& each) { return each.first.topic == topic; });
  doubts.erase(topic);
}

void LiveRecords::keep_up() {
  if (now() < next_look_) return;
  next_look_ = now() + 100ms;
  std::vector<TopicPartition> names;
  const ClusterMetadata& decisions = ledger_.observer.stage().decisions();
  for (const auto& [name, partition] : partitions) {
    const PartitionState* state = decisions.partition(name);
    const bool elected = state != nullptr && state->leader_epoch != partition.log.leader_epoch();
    if (elected || !partition.waiting.empty()) names.push_back(name);
  }
  look(names);
}

// Clients go on while a leader is asked. So all are asked first, and the rest is of one moment.
void LiveRecords::look(const std::vector<TopicPartition>& names) {
  constexpr std::int64_t entries_per_folding = 500;
  const auto leaders =
      transformed(names, [&](const auto& name) { return ledger_.observer.ask_leader(name); });
  files_.clear();
  ledger_.take_out_forgotten();
  bool fates_changed = false;
  for (std::size_t i = 0; i < names.size(); ++i) fates_changed |= look_at(names[i], leaders[i]);
  if (fates_changed || entered_ >= entries_per_folding || now() >= next_folding_) fold();
}

// Returns whether a part of some entry may have another fate now.
bool LiveRecords::look_at(const TopicPartition& name, const std::optional<BrokerBelief>& leader) {
  constexpr std::size_t most_waiting = 10'000;
  Partition& partition = partitions[name];
  const PartitionState state = ledger_.observer.decided(name).value_or(PartitionState{});
  const bool elected = state.leader_epoch != partition.log.leader_epoch();
  // Until a new leader knows that it leads, it may still copy records from the old one.
  partition.known = !elected || (leader && leader->leader_epoch == state.leader_epoch);
  partition.high_watermark = leader.value_or(BrokerBelief{}).high_watermark;
  // What the old leader has cleaned since the last look is not lost with it.
  const std::vector<FollowedLog::Election>& earlier = partition.log.elections;
  bool cleaned =
      elected && !earlier.empty() && note_cleaning(name, files(name, earlier.back().leader));
  if (!partition.known) return cleaned;
  if (state.leader.known()) {
    LogFiles& log = files(name, state.leader);
    if (elected) partition.log.follow({now(), state.leader, state.leader_epoch}, log);
    partition.log.read_on(log, [&](Batch header) { match(partition, header); });
    for (const auto& [key, tried] : partition.waiting) {
      if (tried->answer) check_answer(*tried, *tried->answer, state);
    }
    cleaned |= note_cleaning(name, log);
  }

  for (auto next = partition.waiting.begin(); next != partition.waiting.end();) {
    Try& tried = *next->second;
    const Duration age = now() - tried.time;
    // acks=0 is a success at once. But a record that is on its way must not look lost.
    if (tried.acks == Acks::none && age > 1s) place(tried, {}, {});
    tried.waiting = !tried.answer && age < 5min && partition.waiting.size() <= most_waiting;
    next = tried.waiting ? std::next(next) : partition.waiting.erase(next);
  }
  return elected || cleaned;
}

std::optional<Copy::State> LiveRecords::Partition::state_of(const Place& place,
                                                            Offset offset) const {
  if (place.compacted) return Copy::State::compacted;
  if (log.has(offset, place.epoch) && offset >= start) return Copy::State::in_log;
  return log.has_expired(offset, place.epoch) ? std::optional(Copy::State::expired) : std::nullopt;
}

Judge::Copies LiveRecords::copies(const SentRecord& record) {
  Judge::Copies found;
  if (!record.trace) return found;
  for (const auto& tried : record.trace->tries) {
    const bool unchecked = tried->waiting && tried->answer;
    found.known = found.known && !unchecked && partitions[tried->partition].known;
  }
  for (const Place& place : record.trace->places) {
    const Partition& partition = partitions[{record.topic, place.partition}];
    const std::optional<Copy::State> state = partition.state_of(place, place.offset);
    if (!partition.known || !state) continue;
    found.add({{record.topic, place.partition}, place.offset, partition.log.status(place), *state});
  }
  return found;
}

BrokerIds LiveRecords::replicas_holding(const std::string& topic, const Place& place) {
  const TopicPartition name{topic, place.partition};
  return filtered(ledger_.observer.replicas(name), [&](BrokerId broker) {
    const auto header = files(name, broker).header_from(place.offset);
    return header && header->base_offset() <= place.offset && header->leader_epoch() == place.epoch;
  });
}

std::vector<RecordId> LiveRecords::find(const std::string& label) const {
  std::map<std::string, std::pair<RecordId, RecordId>> last;  // The name's id, and its entry's.
  for (const auto& [id, record] : ledger_.records()) {
    if (!record.trace) continue;
    for (const Trace::Name& name : record.trace->names) {
      if (name.label == label) last[record.topic] = std::max(last[record.topic], {name.id, id});
    }
  }
  return transformed(last, [](const auto& each) { return each.second.second; });
}

}  // namespace minikafka
