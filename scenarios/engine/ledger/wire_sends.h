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
#pragma once

#include "common/protocol/group_offsets.h"
#include "common/protocol/transactions.h"
#include "scenarios/engine/ledger/live_records.h"
#include "scenarios/engine/ledger/wire_events.h"

namespace minikafka {

// Neither a node of the cluster, nor a client that the script has started.
[[nodiscard]] inline bool is_outside(const NodeName& caller, const Ledger& ledger) {
  return !is_server(caller) && caller != runner_name && !ledger.starts.contains(caller);
}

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
  WireSends(Tap& tap, Ledger& ledger, EventSink* sink);

  std::int64_t most_told_each_second = 6;  // On average. Beyond that, it only counts.

 private:
  // What a retry has in common with its earlier try. Of its client and partition, and of the
  // record, only hashes are kept, so that a flood of failures takes little memory.
  using Content = std::pair<std::size_t, std::size_t>;
  using Likeness = std::tuple<Content, std::pair<ProducerId, ProducerEpoch>, Sequence>;
  struct Sent {
    SendIdentity id;
    Offset stored_at;  // Where a leader has said that it is, whether or not the client heard.
  };
  struct WireSend : Sent {
    std::string label;
    Likeness likeness;
    std::int64_t place_in_batch = 0;
  };
  struct WireBatch {
    NodeName client;
    NodeName broker;
    TopicPartition partition;
    bool idempotent = false;
    bool again = false;
    std::vector<WireSend> sends;
    std::shared_ptr<Try> tried;  // On a live cluster.
    Bytes unopened;              // The whole batch, while one entry stands for all its records.

    [[nodiscard]] Texts labels() const { return transformed(sends, &WireSend::label); }
  };
  using Failed = std::multimap<Likeness, Sent>;
  using Produce = Tap::Call<ProduceRequest>;

  // These are in wire_retries.cpp.
  void add_sends(WireBatch& noted, Batch batch, Tap::ConnectionId connection);
  [[nodiscard]] bool has_time_for(Batch batch);
  [[nodiscard]] bool holds_retry(const WireBatch& noted, Batch batch);
  void each_send(const WireBatch& noted, Batch batch,
                 const std::function<void(WireSend, const RecordView&)>& visit) const;
  [[nodiscard]] Failed::iterator earlier_try(const Likeness& likeness);
  [[nodiscard]] bool may_be_retried(const Sent& send) const;
  void open_failed(WireBatch& batch);

  void on_batch(const Produce& call, Acks acks, const TopicPartition& partition, Batch batch);
  void on_stored(WireBatch& batch, Offset offset);
  void tell(WireBatch& batch, ErrorCode error, Offset offset);
  template <class Request>
  void on_commit(const Request& request, const Tap::Call<Request>& call);
  void on_end(const EndTxnRequest& end, const Tap::Call<EndTxnRequest>& call);
  void narrate(const NodeName& node, auto what,
               std::source_location where = std::source_location::current());
  void end_period();
  // A live cluster's own clients tell of themselves. Only their copies must be found.
  [[nodiscard]] bool is_own(const NodeName& client) const {
    return ledger_.live != nullptr && !is_outside(client, ledger_);
  }

  Ledger& ledger_;
  EventSink* sink_;
  // The sends whose last try has failed.
  Failed failed_;
  // Each producer's transaction, until it has been told the end.
  std::map<ProducerIdAndEpoch, std::shared_ptr<SentTransaction>> transactions_;
  std::map<std::pair<std::string, TopicPartition>, Offset> commits_;  // By group and partition.
  Time opened_until_ = Time::min();
  Timer period_{ledger_.observer.stage().clock()};
  WireCounted counted_;     // In this period.
  std::int64_t steps_ = 0;  // Likewise.
  bool only_counts_ = false;
};

}  // namespace minikafka
