#include "scenarios/engine/search/invariants.h"

#include "broker/controller/controller_events.h"
#include "broker/log/log_events.h"
#include "broker/partition/partition_events.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"

namespace minikafka::searching {
namespace {

bool same_record(const ListedRecord& a, const ListedRecord& b) {
  return a.offset == b.offset && a.epoch == b.epoch && a.label == b.label;
}

std::span<const ListedRecord> records_from(const std::vector<ListedRecord>& records, Offset from) {
  return {std::ranges::lower_bound(records, from, {}, &ListedRecord::offset), records.end()};
}

Texts logs_of(Observer& observer, const TopicPartition& partition) {
  const PartitionState state = *observer.decided(partition);
  Texts logs{fmt::format("isr {} is {}", partition, comma_list(state.isr))};
  if (!state.elr.empty()) {
    logs.push_back(fmt::format("elr {} is {}", partition, comma_list(state.elr)));
  }
  for (const BrokerId broker : state.replicas) {
    const std::string labels = join(observer.log(partition, broker).data().labels(), " ");
    logs.push_back(
        fmt::format("log {} on {} is {}", partition, broker, labels.empty() ? "none" : labels));
  }
  return logs;
}

}  // namespace

void Invariants::hear(const Event& event) {
  if (heard_) return;
  if (const auto* moved = event.as<WatermarkMoved>()) {
    Offset& highest = histories_[moved->partition].highest_watermark;
    highest = std::max(highest, moved->to);
    if (moved->to >= moved->from) return;
    heard_ = {"rising-watermark",
              fmt::format("broker {} moved the high watermark of {} back from {} to {}", event.node,
                          moved->partition, moved->from, moved->to)};
  } else if (const auto* appended = event.as<Appended>()) {
    histories_[appended->partition].written.emplace(Batch(appended->batch).base_offset(),
                                                    event.body->records());
  } else if (const auto* acked = event.as<BatchAcked>()) {
    const auto told = std::pair(acked->base_offset, event.body->records());
    if (acked->acks == Acks::none || histories_[acked->partition].written.contains(told)) return;
    heard_ = {
        "true-offsets",
        fmt::format("{} was told that {} is at offset {} of {}, where no leader has written it",
                    event.node, told.second.front(), told.first, acked->partition),
        {"acked " + told.second.front()}};
  } else if (const auto* read = event.as<RecordsConsumed>()) {
    const Offset highest = histories_[read->partition].highest_watermark;
    if (read->position <= highest || read->values.empty()) return;
    heard_ = {"committed-reads",
              fmt::format("{} read {} up to offset {}, above the watermark of {}", event.node,
                          read->partition, read->position, highest),
              {fmt::format("read {} has {}", event.node, read->values.back())}};
  } else if (const auto* led = event.as<BecameLeader>()) {
    const auto [first, is_new] = histories_[led->partition].leaders.emplace(led->epoch, event.node);
    if (first->second == event.node) return;
    heard_ = {"one-leader",
              fmt::format("brokers {} and {} both led {} in epoch {}", first->second, event.node,
                          led->partition, led->epoch),
              {fmt::format("leader {} is {}", led->partition, event.node)}};
  } else if (const auto* cut = event.as<Truncated>(); cut != nullptr && !may_have_forgotten) {
    // It may fetch the record again before the next check, but a crash could come first.
    for (const Batch batch : split_batches(cut->batches)) {
      const std::span later =
          records_from(histories_[cut->partition].committed, batch.base_offset());
      if (later.empty() || later[0].offset != batch.base_offset()) continue;
      if (later[0].epoch != batch.leader_epoch()) continue;
      heard_ = {"agreement",
                fmt::format("{} was committed at offset {} of {}, and yet broker {} deleted it",
                            later[0].label, later[0].offset, cut->partition, event.node)};
    }
  } else if (const auto* elected = event.as<LeaderElected>()) {
    // The last known leader is elected uncleanly too, but only a loss of power makes it forget.
    may_have_forgotten |= elected->reason == ElectionReason::unclean;
  } else if (event.is<LogCompacted>()) {
    may_have_forgotten = true;
  } else if (const auto* deleted = event.as<SegmentDeleted>()) {
    Offset& expired = histories_[deleted->partition].expired;
    expired = std::max(expired, deleted->new_start);
    records_expired = true;
  }
}

std::optional<Violation> Invariants::check(Observer& observer) {
  if (heard_ || may_have_forgotten) return heard_;
  for (const TopicPartition& partition : observer.partitions()) {
    if (std::optional<Violation> violation = check_agreement(observer, partition)) return violation;
  }
  return {};
}

// First extends the list of all that was ever committed, and then looks for it in each replica that
// a clean election could choose.
std::optional<Violation> Invariants::check_agreement(Observer& observer,
                                                     const TopicPartition& partition) {
  History& history = histories_[partition];
  const PartitionState state = *observer.decided(partition);
  // A deposed leader's watermark counts too: it acknowledges by it.
  for (const BrokerId broker : state.replicas) {
    const std::optional<BrokerBelief> belief = observer.stage().ask(broker, partition);
    if (!belief || !belief->high_watermark.known()) continue;
    const ReplicaLog& log = observer.log(partition, broker);
    if (log.start() > history.end) history.start = log.start();
    for (const ListedRecord& record : records_from(log.data().records(), history.end)) {
      if (record.offset < belief->high_watermark) history.committed.push_back(record);
    }
    history.end = std::max(history.end, belief->high_watermark);
  }
  for (const BrokerId broker : state.replicas) {
    if (!contains(state.isr, broker) && !contains(state.elr, broker)) continue;
    const ReplicaLog& log = observer.log(partition, broker);
    const Offset from = std::max(history.start, std::min(log.start(), history.expired));
    const std::span committed = records_from(history.committed, from);
    const auto missing =
        std::ranges::mismatch(committed, records_from(log.data().records(), from), same_record).in1;
    if (missing == committed.end()) continue;
    return Violation{
        "agreement",
        fmt::format("{} was committed at offset {} of {}, in epoch {}. Broker {} could be elected, "
                    "and lacks that copy",
                    missing->label, missing->offset, partition, missing->epoch, broker),
        logs_of(observer, partition)};
  }
  return {};
}

}  // namespace minikafka::searching
