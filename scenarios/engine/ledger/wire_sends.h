// wire_sends.h: what did a client send, and what was it told, if it is somebody else's program?
//
// A script's own clients enter that in the ledger themselves. For any other client, this class
// enters the same from what the tap hears, so that one verdict covers both.
//
//   the tap hears                                    the ledger gets
//   ----------------------------------------------   --------------------------------------
//   a record in a Produce request                    a send, which is pending
//   the same record, after a try that failed         that send, pending again: it is a retry
//   the answer go to the client, or acks=0           acked, or failed
//   the connection end before the answer             failed, with NETWORK_EXCEPTION
//   the answer to EndTxn go to the client            the end of the send's transaction
//
// A record's label is its value. A retry is known by its partition, label and timestamp.
#pragma once

#include "common/protocol/group_offsets.h"
#include "common/protocol/transactions.h"
#include "scenarios/engine/ledger/ledger.h"

namespace minikafka {

// Neither a node of the cluster, nor a client that the script has started.
[[nodiscard]] bool is_outside(const NodeName& caller, const Ledger& ledger);

// Those of an OffsetCommit or a TxnOffsetCommit request.
[[nodiscard]] std::vector<PartitionPosition> offsets_in(const auto& request) {
  std::vector<PartitionPosition> offsets;
  for (const auto& topic : request.topics) {
    for (const auto& partition : topic.partitions) {
      offsets.push_back({{topic.name, partition.index}, partition.offset});
    }
  }
  return offsets;
}

class WireSends {
 public:
  // It stops at either, so that a cluster under load stays small and quick.
  static constexpr std::int64_t most_records = 100'000;
  static constexpr std::int64_t most_label_bytes = 2'000'000;

  WireSends(Tap& tap, Ledger& ledger, EventSink* sink);

  std::int64_t most_told_each_second = 40;

 private:
  struct WireSend {
    std::string label;
    Timestamp timestamp = -1;
    std::int64_t place_in_batch = 0;
    SendIdentity id;
    Offset stored_at;  // Where a leader has said that it is, whether or not the client heard.
  };
  struct WireBatch {
    NodeName client;
    NodeName broker;
    TopicPartition partition;
    bool idempotent = false;
    bool again = false;
    std::vector<WireSend> sends;

    [[nodiscard]] std::vector<std::string> labels() const {
      return transformed(sends, &WireSend::label);
    }
  };
  using Produce = Tap::Call<ProduceRequest>;

  void on_batch(const Produce& call, Acks acks, const TopicPartition& partition, Batch batch);
  void add_sends(WireBatch& noted, Batch batch, Tap::ConnectionId connection);
  void on_stored(WireBatch& batch, Offset offset);
  void tell(const WireBatch& batch, ErrorCode error, Offset offset);
  template <class Request>
  void on_commit(const Tap::Call<Request>& call);
  void on_end(const Tap::Call<EndTxnRequest>& call);
  void narrate(const NodeName& node, auto what,
               std::source_location where = std::source_location::current());

  Ledger& ledger_;
  EventSink* sink_;
  // The sends whose last try has failed.
  std::multimap<std::tuple<TopicPartition, std::string, Timestamp>, WireSend> failed_;
  // Each producer's transaction, until it has been told the end.
  std::map<ProducerIdAndEpoch, std::shared_ptr<SentTransaction>> transactions_;
  std::map<std::pair<std::string, TopicPartition>, Offset> commits_;  // By group and partition.
  std::int64_t records_ = 0;
  std::int64_t label_bytes_ = 0;
  Time second_ends_;
  std::int64_t told_this_second_ = 0;
};

}  // namespace minikafka
