#include "broker/transactions/marker_sender.h"

#include "broker/coordinators/internal_topics.h"

namespace minikafka {

MarkerSender::MarkerSender(BrokerContext& broker)
    : broker_(broker),
      peers_(broker, "broker-" + std::to_string(broker.config.id.value) + "-txn-marker-sender"),
      timer_(broker.clock) {}

void MarkerSender::send(const Marker& marker, std::set<TopicPartition> partitions,
                        Lifetime::Watch coordinator, Task on_written) {
  jobs_[next_job_++] = {marker, std::move(partitions), 0, std::move(coordinator),
                        std::move(on_written)};
  send_soon();
}

void MarkerSender::send_soon(Duration delay) {
  if (!jobs_.empty()) timer_.start_no_later_than(delay, [this] { send_unsent(); });
}

// A broker gets one request at a time, with all the markers that have gathered for it.
void MarkerSender::send_unsent() {
  const ClusterMetadata& metadata = broker_.metadata;
  std::erase_if(jobs_, [](const auto& entry) { return entry.second.coordinator.expired(); });
  std::map<BrokerId, Round> rounds;
  for (auto& entry : jobs_) {
    Job& job = entry.second;
    std::erase_if(job.unsent, [&](const TopicPartition& partition) {
      if (metadata.partition(partition) == nullptr) return true;  // Its topic was deleted.
      const BrokerRegistration* leader = leader_of(metadata, partition);
      if (leader == nullptr || peers_.channel_to(*leader).in_flight() > 0) return false;

      Round& round = rounds[leader->id];
      if (round.jobs.empty() || round.jobs.back() != entry.first) {
        const Marker& marker = job.marker;
        round.jobs.push_back(entry.first);
        round.request.markers.push_back({marker.producer_id,
                                         marker.producer_epoch,
                                         marker.commit,
                                         {},
                                         marker.coordinator_epoch});
        ++job.requests_in_flight;
      }
      add_partition(round.request.markers.back().topics, partition.topic, partition.index);
      return true;
    });
  }
  for (const auto& [leader, round] : rounds) {
    peers_.channel_to(*metadata.broker(leader))
        .call(round.request, 30s,
              [this, sent = round](const auto& response) { on_response(sent, response); });
  }
  finish_jobs();
}

void MarkerSender::finish_jobs() {
  std::vector<Task> finished;
  std::erase_if(jobs_, [&](const auto& entry) {
    const Job& job = entry.second;
    if (!job.unsent.empty() || job.requests_in_flight > 0) return false;
    if (!job.coordinator.expired()) finished.push_back(job.on_written);
    return true;
  });
  for (const Task& on_written : finished) on_written();
}

void MarkerSender::on_response(const Round& round,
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
  for (std::size_t i = 0; i < round.jobs.size(); ++i) {
    const auto found = jobs_.find(round.jobs[i]);
    if (found == jobs_.end()) continue;
    Job& job = found->second;
    --job.requests_in_flight;
    for (const TopicPartition& partition : flatten(round.request.markers[i].topics)) {
      const auto answer = errors.find({job.marker.producer_id, partition});
      const ErrorCode error =
          answer == errors.end() ? ErrorCode::network_exception : answer->second;
      if (error == ErrorCode::none) continue;
      if (error == ErrorCode::transaction_coordinator_fenced ||
          error == ErrorCode::invalid_producer_epoch) {
        job.coordinator.reset();  // The partition has heard from a successor.
      }
      job.unsent.insert(partition);
      failed = true;
    }
  }
  failures_ = failed ? failures_ + 1 : 0;
  finish_jobs();
  send_soon(failed ? Backoff{5ms, 500ms}.after(failures_, broker_.random) : 0us);
}

}  // namespace minikafka
