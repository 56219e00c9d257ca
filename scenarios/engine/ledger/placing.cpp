// placing.cpp: where has a leader put a batch? These are steps (2) and (3) of live_records.h.
#include "scenarios/engine/ledger/live_records.h"

namespace minikafka {
namespace {

// The fields of a header that a leader never changes. They sort by time.
Bytes fingerprint(Batch header) {
  return Bytes(header.bytes().substr(Batch::base_timestamp_at, 8))
      .append(header.bytes().substr(Batch::producer_id_at, 18));
}

// The checksum tells, unless the leader has set the time or packed the records again.
bool is_same_batch(Batch sent, Batch stored) {
  const bool rewritten =
      sent.attributes() != stored.attributes() || sent.max_timestamp() != stored.max_timestamp();
  const auto checksum = [](Batch header) { return header.bytes().substr(Batch::crc_at, 4); };
  return fingerprint(sent) == fingerprint(stored) &&
         (rewritten || checksum(sent) == checksum(stored));
}

}  // namespace

void LiveRecords::await(const std::shared_ptr<Try>& tried, Batch batch) {
  constexpr std::size_t most_tries_kept = 8;
  for (const std::string& value : record_values(tried->entries.empty() ? batch.bytes() : "")) {
    tried->entries.push_back(ledger_.id_of(tried->partition.topic, short_label(value)));
  }
  partitions[tried->partition].waiting.emplace(fingerprint(Batch(tried->header)), tried);
  for (const RecordId id : tried->entries) {
    SentRecord* record = entry(id);
    if (record == nullptr) continue;
    if (!record->trace) {
      record->trace = std::make_shared<Trace>(Trace{.names = {{id, record->key, record->label}}});
    }
    Trace::Tries& tries = record->trace->tries;
    if (tries.size() == most_tries_kept) tries.erase(tries.begin() + most_tries_kept / 2);
    tries.push_back(tried);
  }
}

// (2) Of equal tries, one that is answered has its last chance now, and one that was given up may
// never arrive.
void LiveRecords::match(Partition& partition, Batch header) {
  const auto [first, end] = partition.waiting.equal_range(fingerprint(header));
  const auto sent = std::ranges::min_element(first, end, {}, [&](const auto& waiting) {
    const Try& tried = *waiting.second;
    return std::tuple(!is_same_batch(Batch(tried.header), header), !tried.answer, !!tried.told);
  });
  if (sent == end || !is_same_batch(Batch(sent->second->header), header)) return;
  place(*sent->second, header.base_offset(), header.leader_epoch());
  sent->second->waiting = false;
  partition.waiting.erase(sent);
}

// (3) The answer is from a deposed leader, or names an earlier try's copy, or one that is cleaned.
void LiveRecords::check_answer(Try& tried, Offset answer, const PartitionState& state) {
  if (!answer.known()) return;
  const auto stored_on = [&](BrokerId broker) {
    const std::optional<Batch> header = files(tried.partition, broker).header_from(answer);
    const bool is_it =
        header && header->base_offset() == answer && is_same_batch(Batch(tried.header), *header);
    return is_it ? header : std::nullopt;
  };
  if (const std::optional<Batch> there = stored_on(state.leader)) {
    // With no place so far, it repeats a producer id and sequence whose ack its client missed.
    for (const RecordId id : tried.entries) {
      const SentRecord* record = entry(id);
      if (record == nullptr || !there->producer_id().known()) continue;
      if (record->trace->outside && record->trace->places.empty()) ledger_.records_.erase(id);
    }
    return place(tried, answer, there->leader_epoch());
  }
  next_folding_ = {};  // That broker's log may soon be cut, and it may have their only names.
  for (const BrokerId broker : state.replicas) {
    if (const auto there = stored_on(broker)) return place(tried, answer, there->leader_epoch());
  }
  // No election can bring it back, so it does not matter if an epoch has passed between two looks.
  const std::optional<Batch> there = files(tried.partition, state.leader).header_from(answer);
  LeaderEpoch epoch;
  for (const FollowedLog::Election& election : partitions[tried.partition].log.elections) {
    if (node_name(election.leader) == tried.broker) epoch = election.epoch;
  }
  const bool is_uncleaned = there && there->base_offset() <= answer &&
                            there->record_count() == there->last_offset_delta() + 1;
  place(tried, answer, is_uncleaned && there->leader_epoch() == epoch ? LeaderEpoch() : epoch);
}

// Without an offset, it only ends the wait of a send with acks=0.
void LiveRecords::place(Try& tried, Offset offset, LeaderEpoch epoch) {
  const Batch sent(tried.header);
  const auto status = sent.is_transactional() ? TransactionStatus::open : TransactionStatus::plain;
  const std::int32_t index = tried.partition.index;
  for (const RecordId id : tried.entries) {
    SentRecord* record = entry(id);
    const Offset end = offset.known() ? offset + (record != nullptr ? record->count : 1) : offset;
    const Place found{index, std::exchange(offset, end), end, epoch, sent.producer_id(), status};
    if (record == nullptr || record->trace->folded) continue;
    if (tried.acks == Acks::none && record->trace->outside) {
      ledger_.tell({id}, index, {}, ErrorCode::none);
    }
    const auto is_it = [&](const Place& known) {
      return known.partition == index && known.offset == found.offset && known.epoch == epoch;
    };
    std::vector<Place>& places = record->trace->places;
    if (end.known() && std::ranges::none_of(places, is_it)) places.push_back(found);
  }
}

}  // namespace minikafka
