// marker_sender.h: the second phase of the commit.
//
// Each partition of a decided transaction gets a marker, by a request to its leader, and is asked
// until it says that the marker is replicated. A partition has no vote and cannot refuse. Each
// shows its records when its own marker arrives, so a reader may see one part of a transaction
// first.
//
// In Kafka: TransactionMarkerChannelManager.
// Lesson:   coordinator-crash.
#pragma once

#include <set>

#include "broker/coordinators/peers.h"
#include "common/protocol/transactions.h"
#include "common/records/marker.h"

namespace minikafka {

class MarkerSender {
 public:
  explicit MarkerSender(BrokerContext& broker);

  // `on_written` runs later, when every partition has its marker. The work is dropped if its
  // coordinator is gone, or turns out to have a successor.
  void send(const Marker& marker, std::set<TopicPartition> partitions, Lifetime::Watch coordinator,
            Task on_written);
  // Some partition may have a new leader.
  void send_soon(Duration delay = 0us);

 private:
  using JobId = std::uint64_t;
  struct Job {
    Marker marker;
    std::set<TopicPartition> unsent;
    std::size_t requests_in_flight = 0;
    Lifetime::Watch coordinator;
    Task on_written;
  };
  // One request, and the job behind each of its entries.
  struct Round {
    WriteTxnMarkersRequest request;
    std::vector<JobId> jobs;
  };

  void send_unsent();
  void finish_jobs();
  void on_response(const Round& round, const Result<WriteTxnMarkersResponse>& response);

  BrokerContext& broker_;
  Peers peers_;
  std::map<JobId, Job> jobs_;
  JobId next_job_ = 0;
  std::int64_t failures_ = 0;
  Timer timer_;
};

}  // namespace minikafka
