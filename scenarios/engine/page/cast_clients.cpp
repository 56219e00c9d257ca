// A producer's records on their way from shelf to shelf, and what a consumer has read.
#include "broker/replication/partition_events.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"
#include "common/base/format.h"
#include "common/records/summary.h"
#include "scenarios/engine/page/cast.h"

namespace minikafka::page {

void Cast::hear_producer(const Event& event) {
  const auto turn_back = [&](BytesView batch, std::string why) {
    const Labels labels = record_values(batch);
    if (labels.empty()) return;
    const Arrow& sent = last_sent_[labels[0]];
    arrows.push_back({sent.from, event.node, std::move(why), labels, "refused", sent.partition});
  };

  if (const auto* queued = event.as<RecordQueued>()) {
    card(event.node).shelf("accumulator").put(Item{queued->value});
  } else if (const auto* sent = event.as<BatchSent>()) {
    const Labels labels = record_values(sent->batch);
    card(event.node).shelf("accumulator").take(labels);
    card(event.node).shelf("in flight").put(labels);
    arrows.push_back({event.node, node_name(sent->broker), "", labels, "message", sent->partition});
    if (!labels.empty()) {
      last_sent_[labels[0]] = {
          .from = event.node, .to = node_name(sent->broker), .partition = sent->partition};
    }
  } else if (const auto* appended = event.as<Appended>()) {
    const Labels labels = record_values(appended->batch);
    if (!labels.empty()) arrows.push_back(last_sent_[labels[0]]);
  } else if (const auto* skipped = event.as<DuplicateSkipped>()) {
    sequences_mattered = true;
    turn_back(skipped->batch, "duplicate");
  } else if (const auto* refused = event.as<AppendRefused>()) {
    sequences_mattered |= refused->error == ErrorCode::out_of_order_sequence_number;
    turn_back(refused->batch, "refused");
  } else if (const auto* retry = event.as<BatchWillRetry>()) {
    const Labels labels = record_values(retry->batch);
    hear_outcome(event, labels, retry->error);
    card(event.node).shelf("accumulator").put(labels, "again");
  } else if (const auto* failed = event.as<BatchFailed>()) {
    const Labels labels = record_values(failed->batch);
    if (!labels.empty() && !card(event.node).shelf("in flight").has(labels[0])) {
      card(event.node).shelf("accumulator").take(labels);
    }
    hear_outcome(event, labels, failed->error);
    card(event.node).shelf("was told").put(labels, "failed");
  } else if (const auto* unqueued = event.as<RecordRefused>()) {
    card(event.node).shelf("was told").put(Item{unqueued->value, "failed"});
  } else if (const auto* acked = event.as<BatchAcked>()) {
    const Labels labels = record_values(acked->batch);
    hear_outcome(event, labels, ErrorCode::none);
    if (acked->acks == Acks::none) arrows.clear();
    if (card(event.node).kind == "processor") card(event.node).shelf("has written").put(labels);
    Shelf& told = card(event.node).shelf("was told");
    for (std::int64_t i = 0; i < std::ssize(labels); ++i) {
      const Offset offset = acked->base_offset.known() ? acked->base_offset + i : Offset();
      told.put(Item{labels[i], "acked", false, acked->partition, offset});
    }
  }
}

// A batch is no longer in flight. If a broker's answer ended the flight, that is the arrow.
void Cast::hear_outcome(const Event& event, const Labels& labels, ErrorCode error) {
  Shelf& in_flight = card(event.node).shelf("in flight");
  if (labels.empty() || !in_flight.has(labels[0])) return;
  in_flight.take(labels);
  const Arrow& sent = last_sent_[labels[0]];
  if (error == ErrorCode::none) {
    arrows.push_back({sent.to, event.node, "ack", labels, "message", sent.partition});
  } else if (error == ErrorCode::network_exception || error == ErrorCode::request_timed_out) {
    arrows.push_back({sent.to, event.node, "no ack", {}, "lost", sent.partition});
  } else {
    arrows.push_back({sent.to, event.node, "error", labels, "refused", sent.partition});
  }
}

void Cast::hear_consumer(const Event& event) {
  const auto move_to = [&](const TopicPartition& partition, Offset position) {
    partitions[partition].readers[{false, event.node}] = position;
  };
  if (const auto* consumed = event.as<RecordsConsumed>()) {
    Shelf& read = card(event.node).shelf("has read");
    for (const std::string& label : consumed->values) {
      read.put(Item{label, read.has(label) ? "again" : ""});
    }
    arrows.push_back({leader_of(consumed->partition), event.node, "", consumed->values, "message",
                      consumed->partition});
    move_to(consumed->partition, consumed->position);
  } else if (const auto* reset = event.as<PositionReset>()) {
    move_to(reset->partition, reset->new_position);
  } else if (const auto* noticed = event.as<TruncationNoticed>()) {
    move_to(noticed->partition, noticed->new_position);
  }
}

}  // namespace minikafka::page
