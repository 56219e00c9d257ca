// cleaning.cpp: which records have retention and compaction removed?
//
// The last state of the files cannot say. If a record was acknowledged at offset 1 and the log
// starts at offset 5, it may have expired; or it was lost, and another record at offset 1 expired.
// So the observer watches the files as time passes, and compares two looks:
//
//   the leader's log had the record, and then a replica's log     so the record
//   ---------------------------------------------------------     -------------
//   starts after its offset                                       expired
//   has a gap at its offset                                       was compacted
//   ends before its offset, or has another record there           was not cleaned
//
// Invariant: two looks are compared only within one leader epoch, in which a leader never cuts its
//            log. So a record that was lost is never taken for one that was cleaned.
#include "scenarios/engine/ledger/observer.h"

namespace minikafka {

bool may_be_cleaned(const TopicConfig& config) {
  const Duration by_default = Settings(Scope::topic).millis("retention.ms");
  const bool ages = config.retention_age >= 0ms && config.retention_age < by_default;
  return ages || config.retention_bytes >= 0 || config.compact;
}

void Observer::keep_up() {
  if (watched_.empty() || stage_.clock().now() < next_look_) return;
  if (seen_.is_new(stage_.revision())) look_for_cleaning();
}

void Observer::look_for_cleaning() {
  constexpr std::int64_t files_per_millisecond = 32;
  std::int64_t files = 0;
  for (const std::string& topic : watched_) {
    if (is_endless(topic)) continue;
    for (const TopicPartition& name : partitions(topic)) {
      for (const BrokerId broker : replicas(name)) files += log(name, broker).segment_count();
    }
  }
  next_look_ = stage_.clock().now() + files / files_per_millisecond * 1ms;
}

// Refreshes the log of a watched topic, and notes what has gone from it.
void Observer::note_cleaning(const TopicPartition& partition, BrokerId broker, Replica& replica) {
  const PartitionState state = decided(partition).value_or(PartitionState{});
  BrokerId& leader = last_leaders_[partition];
  if (state.leader.known()) leader = state.leader;
  const std::vector<ListedRecord> gone = replica.log.refresh();
  const bool same_epoch = std::exchange(replica.epoch, state.leader_epoch) == state.leader_epoch;
  if (gone.empty() || !same_epoch || !leader.known()) return;

  // Each replica cleans its own log. A follower may do so first, and then be elected.
  const RecordList* led = broker != leader ? &log(partition, leader).data() : nullptr;
  for (const ListedRecord& record : gone) {
    const bool is_early = record.offset.value < 2 * ReplicaLog::newest_kept;
    if (is_live() && !is_early && !is_asked_for(record.label)) continue;  // As if thinned out.
    const ListedRecord* same = led != nullptr ? led->at(record.offset) : &record;
    if (same == nullptr || same->epoch != record.epoch || record.offset >= replica.log.end() ||
        replica.log.data().at(record.offset) != nullptr) {
      continue;
    }
    std::vector<Copy>& copies = cleaned_[{partition.topic, record.label}];
    std::erase_if(copies, [&](const Copy& copy) {
      return copy.partition == partition && copy.offset == record.offset;
    });
    const bool expired = record.offset < replica.log.start();
    copies.push_back({partition, record.offset, same->status,
                      expired ? Copy::State::expired : Copy::State::compacted});
  }
}

}  // namespace minikafka
