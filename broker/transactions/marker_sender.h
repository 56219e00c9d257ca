// marker_sender.h: the second phase of the commit.
//
// Each partition of a decided transaction gets a marker, by a request to its leader, and is asked
// until it says that the marker is replicated. A partition has no vote and cannot refuse. Each
// shows its records when its own marker arrives, so a reader may see one part of a transaction
// before the others.
//
// Nothing here is stored. After a crash, the next coordinator finds the decision in its log and
// sends all the markers again. A partition that has one already gets a second, which ends nothing.
//
// In Kafka: TransactionMarkerChannelManager.
// Lesson:   coordinator-crash.
#pragma once

#include <set>

#include "broker/coordinators/internal_topics.h"
#include "common/protocol/transactions.h"
#include "common/records/marker.h"

namespace minikafka {

class MarkerSender {
 public:
  explicit MarkerSender(BrokerContext& broker);

  // `on_written` runs later, when every partition has its marker. The work is dropped if its
  // coordinator is gone, or turns out to have a successor.
  void send(const Marker& marker, TransactionVersion version, std::set<TopicPartition> partitions,
            Lifetime::Watch coordinator, Task on_written);
  // Some partition may have a new leader.
  void send_soon(Duration delay = 0us);

 private:
  using TransactionNumber = std::uint64_t;
  struct PendingMarkers {
    Marker marker;
    TransactionVersion version = TransactionVersion::v1;
    std::set<TopicPartition> unsent;
    std::size_t requests_in_flight = 0;
    Lifetime::Watch coordinator;
    Task on_written;
  };
  // One request, and the transaction behind each of its entries.
  struct SentRequest {
    WriteTxnMarkersRequest request;
    std::vector<TransactionNumber> numbers;
  };

  void send_unsent();
  void report_finished();
  void on_response(const SentRequest& sent, const Result<WriteTxnMarkersResponse>& response);

  BrokerContext& broker_;
  BrokerChannels channels_;
  std::map<TransactionNumber, PendingMarkers> pending_;
  TransactionNumber next_number_ = 0;
  std::int64_t failures_ = 0;
  Timer timer_;
};

}  // namespace minikafka
