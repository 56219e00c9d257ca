// wire_record.h: what did a client send, and what was it told, if it is somebody else's program?
//
// A script's own clients write that in the ClientHistory themselves. For any other client, this
// class writes the same from the frames at the proxy, so that one verdict covers both.
//
//   the proxy sees                                   the history gets
//   ----------------------------------------------   --------------------------------------
//   a record in a Produce request                    a send, which is pending
//   the same record, after a try that failed         that send, pending again: it is a retry
//   the answer go to the client, or acks=0           acked, or failed
//   the connection end before the answer             failed, with NETWORK_EXCEPTION
//   the answer to EndTxn go to the client            the end of the send's transaction
//
// A record's label is its value. A retry is known by its partition, label and timestamp.
//
// Invariant: a client was told only what passed every fault. An answer that is lost tells nothing.
#pragma once

#include "common/protocol/group_offsets.h"
#include "common/protocol/transactions.h"
#include "scenarios/engine/ledger/client_history.h"

namespace minikafka {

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

class WireRecord final : public WireListener {
 public:
  // The record ends at either, so that a cluster under load stays small and quick.
  static constexpr std::int64_t most_records = 100'000;
  static constexpr std::int64_t most_label_bytes = 2'000'000;

  WireRecord(Clock& clock, ClientHistory& history, EventSink* sink)
      : clock_(clock), history_(history), sink_(sink) {}

  ConnectionId opened(NodeName& caller) override;
  void arrived(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id) override;
  void delivered(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id) override;
  void closed(ConnectionId id, bool finished) override;

  // The two halves of opened().
  [[nodiscard]] bool is_outside(const NodeName& caller) const;
  ConnectionId open(const NodeName& caller);

  std::int64_t most_told_each_second = 40;

 private:
  struct WireSend {
    std::string label;
    Timestamp timestamp = -1;
    std::int64_t place_in_batch = 0;
    std::size_t record = 0;  // Its place in the history, and which send of that record it is.
    std::size_t send = 0;
    Offset stored_at;  // Where a leader has said that it is, whether or not the client heard.
  };
  struct WireBatch {
    TopicPartition partition;
    std::vector<WireSend> sends;
    bool is_idempotent_retry = false;

    [[nodiscard]] std::vector<std::string> labels() const;
  };
  // A request whose answer has yet to reach the client.
  struct Awaited {
    std::vector<WireBatch> batches;
    std::string group;
    std::vector<PartitionPosition> offsets;
    std::optional<EndTxnRequest> end;
  };
  struct Caller {
    NodeName name;
    bool listens = true;
    std::map<std::int32_t, Awaited> awaited;  // By correlation id.
  };

  void on_produce(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id);
  WireBatch note_batch(ConnectionId id, const TopicPartition& partition, Batch batch, bool& again);
  template <class Request>
  void on_commit(Caller& caller, const FrameInfo& frame, std::int32_t correlation_id);
  void on_answer(Caller& caller, const FrameInfo& frame, Awaited& request);
  void tell_batch(const NodeName& client, const WireBatch& batch, ErrorCode error, Offset offset);
  void tell_end(const NodeName& client, const EndTxnRequest& end, ErrorCode error);
  [[nodiscard]] SendOutcome& outcome(const WireSend& send);
  void narrate(const NodeName& node, auto what,
               std::source_location where = std::source_location::current());

  Clock& clock_;
  ClientHistory& history_;
  EventSink* sink_;
  std::map<ConnectionId, Caller> callers_;
  ConnectionId next_id_ = 1;
  // The sends whose last try has failed.
  std::multimap<std::tuple<TopicPartition, std::string, Timestamp>, WireSend> failed_;
  // Each producer's transaction, until it has been told the end.
  std::map<std::pair<ProducerId, ProducerEpoch>, std::shared_ptr<SentTransaction>> transactions_;
  std::map<std::pair<std::string, TopicPartition>, Offset> commits_;  // By group and partition.
  std::int64_t records_ = 0;
  std::int64_t label_bytes_ = 0;
  Time second_ends_;
  std::int64_t told_this_second_ = 0;
};

}  // namespace minikafka
