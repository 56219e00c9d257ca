// known_faults.h: the violations that Apache Kafka has too, recognised by their causes.
//
// A search that stopped at each of these could never look past them. So it names them, counts
// them and goes on. Each test is narrow, since whatever it accepts is hidden.
//
// Invariant: a record is excused only if the run shows the cause of a known fault acting on it.
#pragma once

#include "broker/partition/partition_events.h"
#include "client/producer/producer_events.h"
#include "scenarios/engine/search/claims.h"

namespace minikafka::searching {

// What goes wrong, in a sentence.
[[nodiscard]] std::string_view known_fault_summary(std::string_view name);

class KnownFaults {
 public:
  void hear(const Event& event, const Faults& faults);
  // The name of the fault that explains how this record breaks this claim, or an empty one.
  [[nodiscard]] std::string explain(const Claim& claim, const RecordVerdict& record,
                                    Observer& observer) const;

 private:
  void hear_emptied_logs(const Event& event);
  void hear_transaction(const Event& event, const Faults& faults);
  [[nodiscard]] Bytes whole_log(Observer& observer, const TopicPartition& partition) const;
  [[nodiscard]] bool written_despite_refusal(const std::string& label) const;
  [[nodiscard]] std::string cause_of_refusal(const std::string& label,
                                             const TopicPartition& partition, BytesView log) const;

  // What the leaders have appended, without what a later one replaced. Retention leaves it alone.
  std::map<TopicPartition, std::map<Offset, Bytes>> appended_;

  // The brokers that may have forgotten a producer's earlier batches, and where one then refused a
  // retry.
  struct Forgetting {
    std::set<NodeName> brokers;
    std::set<TopicPartition> refused;
  };
  Forgetting by_shutdown_;
  // A crash, a truncation or a new start forgets only what lies before a log's newest segment.
  Forgetting by_rebuild_;

  // The logs that have started again and are still empty, and what a leader first put into one.
  std::set<std::pair<NodeName, TopicPartition>> emptied_;
  std::set<Bytes> into_emptied_;

  // The batches that the producer gave up, and those that were refused as out of order.
  struct Refusal {
    AppendRefused event;
    bool by_replaced_leader = false;
    Bytes written = {};  // What was appended afterwards in that epoch, from the refused batch on.

    [[nodiscard]] bool is_for_gap() const {
      return Batch(event.batch).first_sequence() > event.expected_sequence;
    }
  };
  std::vector<BatchFailed> given_up_;
  std::vector<Refusal> refusals_;
  std::map<TopicPartition, std::pair<LeaderEpoch, NodeName>> newest_leaders_;

  // A workload has one transactional client at most. These are about its current transaction.
  NodeName client_;
  std::int64_t earlier_end_requests_ = 0;
  bool commit_wanted_ = false;
  bool undecided_ = false;
  std::set<std::string> sent_;  // Its records, also those that the producer refused.
  std::string late_message_;    // The fault, if a message of an earlier transaction has ended it.

  // The transaction whose markers are on their way. Its client may have begun the next one.
  struct Decided {
    bool commit = false;
    std::set<std::string> records;
  };
  Decided decided_;

  // The records of all the transactions that a late message has ended, and the fault of each.
  std::map<std::string, std::string> ended_late_;
};

}  // namespace minikafka::searching
