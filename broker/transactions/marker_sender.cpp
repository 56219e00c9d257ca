#include "broker/transactions/marker_sender.h"

namespace minikafka {

MarkerSender::MarkerSender(BrokerContext& broker)
    : broker_(broker),
      channels_(broker, "broker-" + std::to_string(broker.config.id.value) + "-txn-marker-sender"),
      timer_(broker.clock) {}

void MarkerSender::send(const Marker& marker, TransactionVersion version,
                        std::set<TopicPartition> partitions, Lifetime::Watch coordinator,
                        Task on_written) {
  pending_[next_number_++] = {
      marker, version, std::move(partitions), 0, std::move(coordinator), std::move(on_written)};
  send_soon();
}

void MarkerSender::send_soon(Duration delay) {
  if (!pending_.empty()) timer_.start_no_later_than(delay, [this] { send_unsent(); });
}

// A broker gets one request at a time, with all the markers that have gathered for it.
void MarkerSender::send_unsent() {
  const ClusterMetadata& metadata = broker_.metadata;
  std::erase_if(pending_, [](const auto& entry) { return entry.second.coordinator.expired(); });
  std::map<BrokerId, SentRequest> requests;
  for (auto& entry : pending_) {
    PendingMarkers& pending = entry.second;
    std::erase_if(pending.unsent, [&](const TopicPartition& partition) {
      if (metadata.partition(partition) == nullptr) return true;  // Its topic was deleted.
      const BrokerRegistration* leader = leader_of(metadata, partition);
      if (leader == nullptr || channels_.channel_to(*leader).in_flight() > 0) return false;

      SentRequest& sent = requests[leader->id];
      if (sent.numbers.empty() || sent.numbers.back() != entry.first) {
        const Marker& marker = pending.marker;
        sent.numbers.push_back(entry.first);
        sent.request.markers.push_back({marker.producer_id,
                                        marker.producer_epoch,
                                        marker.commit,
                                        {},
                                        marker.coordinator_epoch,
                                        static_cast<std::int8_t>(pending.version)});
        ++pending.requests_in_flight;
      }
      add_partition(sent.request.markers.back().topics, partition.topic, partition.index);
      return true;
    });
  }
  for (const auto& [leader, sent] : requests) {
    channels_.channel_to(*metadata.broker(leader))
        .call(sent.request, 30s,
              [this, copy = sent](const auto& response) { on_response(copy, response); });
  }
  report_finished();
}

// The callbacks run after the loop, because they may send more markers.
void MarkerSender::report_finished() {
  std::vector<Task> finished;
  std::erase_if(pending_, [&](const auto& entry) {
    const PendingMarkers& pending = entry.second;
    if (!pending.unsent.empty() || pending.requests_in_flight > 0) return false;
    if (!pending.coordinator.expired()) finished.push_back(pending.on_written);
    return true;
  });
  for (const Task& on_written : finished) on_written();
}

// A partition that failed, or is missing from the answer, becomes unsent again.
void MarkerSender::on_response(const SentRequest& sent,
                               const Result<WriteTxnMarkersResponse>& response) {
  std::map<std::pair<ProducerId, TopicPartition>, ErrorCode> errors;
  for (const auto& entry : response ? response->markers : WriteTxnMarkersResponse{}.markers) {
    for (const auto& topic : entry.topics) {
      for (const auto& [index, error] : topic.partitions) {
        errors[{entry.producer_id, {topic.name, index}}] = error;
      }
    }
  }

  bool failed = false;
  for (std::size_t i = 0; i < sent.numbers.size(); ++i) {
    const auto found = pending_.find(sent.numbers[i]);
    if (found == pending_.end()) continue;
    PendingMarkers& pending = found->second;
    --pending.requests_in_flight;
    for (const TopicPartition& partition : flatten(sent.request.markers[i].topics)) {
      const auto answer = errors.find({pending.marker.producer_id, partition});
      const ErrorCode error =
          answer == errors.end() ? ErrorCode::network_exception : answer->second;
      if (error == ErrorCode::none) continue;
      if (error == ErrorCode::transaction_coordinator_fenced ||
          error == ErrorCode::invalid_producer_epoch) {
        pending.coordinator.reset();  // The partition has heard from a successor.
      }
      pending.unsent.insert(partition);
      failed = true;
    }
  }
  failures_ = failed ? failures_ + 1 : 0;
  report_finished();
  send_soon(failed ? Backoff{5ms, 500ms}.after(failures_, broker_.random) : 0us);
}

}  // namespace minikafka
