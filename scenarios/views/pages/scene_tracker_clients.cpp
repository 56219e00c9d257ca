// The records of producers and consumers, and the arrows that carry them.
#include "scenarios/views/pages/scene_tracker.h"

namespace minikafka::page {

void SceneTracker::apply_producer(const Event& event) {
  const Labels labels = event.body->records();
  Card& client = card(event.node);
  const auto arrive = [&](const std::string& refusal = "") {
    if (labels.empty()) return;
    const TopicPartition& partition = *event.body->partition();
    // Batches with one label arrive in the order of their sending. One more is a late copy.
    auto& [on_their_way, sender] = senders_[{event.node, partition, labels[0]}];
    if (!on_their_way.empty()) {
      sender = on_their_way.front();
      on_their_way.erase(on_their_way.begin());
    }
    arrows.push_back({sender, event.node, refusal, refusal.empty() ? Labels() : labels,
                      refusal.empty() ? "message" : "refused", partition});
  };

  if (const auto* queued = event.as<RecordQueued>()) {
    client.list("accumulator").put(Item{queued->value});
  } else if (const auto* sent = event.as<BatchSent>()) {
    client.list("accumulator").take(labels);
    client.list("in flight").put(labels);
    send_batch({event.node, node_name(sent->broker), "", labels, "message", sent->partition});
  } else if (event.is<Appended>()) {
    arrive();
  } else if (event.is<DuplicateSkipped>()) {
    sequences_mattered = true;
    arrive("duplicate");
  } else if (const auto* refused = event.as<AppendRefused>()) {
    sequences_mattered |= refused->error == ErrorCode::out_of_order_sequence_number;
    arrive("refused");
  } else if (const auto* retry = event.as<BatchWillRetry>()) {
    apply_outcome(event, labels, retry->error);
    client.list("accumulator").put(labels, "again");
  } else if (const auto* failed = event.as<BatchFailed>()) {
    if (!labels.empty() && !client.list("in flight").has(labels[0])) {
      client.list("accumulator").take(labels);
    }
    apply_outcome(event, labels, failed->error);
    client.list("was told").put(labels, "failed");
  } else if (const auto* unqueued = event.as<RecordRefused>()) {
    client.list("was told").put(Item{unqueued->value, "failed"});
  } else if (const auto* acked = event.as<BatchAcked>()) {
    apply_outcome(event, labels, ErrorCode::none);
    if (acked->acks == Acks::none) arrows.clear();
    if (client.kind == "processor") client.list("has written").put(labels);
    ItemList& told = client.list("was told");
    for (std::int64_t i = 0; i < std::ssize(labels); ++i) {
      const Offset offset = acked->base_offset.known() ? acked->base_offset + i : Offset();
      told.put(Item{labels[i], "acked", false, acked->partition, offset});
    }
  }
}

// A batch is no longer in flight. If a broker has answered, that is the arrow.
void SceneTracker::apply_outcome(const Event& event, const Labels& labels, ErrorCode error) {
  ItemList& in_flight = card(event.node).list("in flight");
  if (labels.empty() || !in_flight.has(labels[0])) return;
  in_flight.take(labels);
  const TopicPartition& partition = *event.body->partition();
  const NodeName& broker = asked_[{event.node, partition, labels[0]}];
  if (error == ErrorCode::none) {
    arrows.push_back({broker, event.node, "ack", labels, "message", partition});
  } else if (error == ErrorCode::network_exception || error == ErrorCode::request_timed_out) {
    arrows.push_back({broker, event.node, "no ack", {}, "lost", partition});
  } else {
    arrows.push_back({broker, event.node, "error", labels, "refused", partition});
  }
}

// A broker's events do not say who has sent a batch, nor a producer's who has answered.
void SceneTracker::send_batch(const Arrow& arrow) {
  arrows.push_back(arrow);
  if (arrow.labels.empty()) return;
  asked_[{arrow.from, arrow.partition, arrow.labels[0]}] = arrow.to;
  Senders& senders = senders_[{arrow.to, arrow.partition, arrow.labels[0]}];
  std::erase(senders.on_their_way, arrow.from);
  senders.on_their_way.push_back(arrow.from);
}

void SceneTracker::apply_consumer(const Event& event) {
  const Scene::Reader reader{false, event.node};
  if (const auto* consumed = event.as<RecordsConsumed>()) {
    card(event.node).list("has read").put_marking_repeats(consumed->values);
    arrows.push_back(
        {from_leader, event.node, "", consumed->values, "message", consumed->partition});
    scene.readers[consumed->partition][reader] = consumed->position;
  } else if (const auto* reset = event.as<PositionReset>()) {
    scene.readers[reset->partition][reader] = reset->new_position;
  } else if (const auto* noticed = event.as<TruncationNoticed>()) {
    scene.readers[noticed->partition][reader] = noticed->new_position;
  } else if (const auto* resumed = event.as<StartedAtCommit>()) {
    scene.readers[resumed->partition][reader] = resumed->offset;
  }
}

}  // namespace minikafka::page
