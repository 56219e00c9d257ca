// known_faults.h: the violations that Apache Kafka has too, recognised by their causes.
//
// A search that stopped at each of these could never look past them. So it names them, counts
// them and goes on. Each is one function in known_faults.cpp, and each is narrow, since whatever it
// accepts is hidden.
//
// Invariant: a record is excused only if the run shows the cause of a known fault acting on it.
#pragma once

#include "broker/partition/partition_events.h"
#include "client/producer/producer_events.h"
#include "scenarios/engine/ledger/observer.h"
#include "scenarios/engine/verdict/verdict.h"

namespace minikafka::searching {

// What a run's events show of the causes of known faults. See fault_history.cpp.
class FaultHistory {
 public:
  struct Write : Appended {
    bool into_emptied_log = false;  // That log had started again, and was still empty.
  };
  // A batch that was refused as out of order.
  struct Refusal : AppendRefused {
    std::size_t writes_before = 0;
    bool by_replaced_leader = false;
    bool after_shutdown = false;  // Its broker has been shut down cleanly at some time,
    bool after_rebuild = false;   // or has rebuilt its state after a crash or a truncation.

    [[nodiscard]] bool is_for_gap() const {
      return Batch(batch).first_sequence() > expected_sequence;
    }
  };
  enum class LateMessage : std::uint8_t { end_txn, marker };

  void hear(const Event& event, const Faults& faults);

  std::vector<Write> writes;  // All that leaders have appended, in order.
  std::vector<Refusal> refusals;
  std::vector<BatchFailed> given_up;
  // The records of each transaction that a message of an earlier one has ended.
  std::map<std::string, LateMessage> ended_late;

 private:
  void hear_transaction(const Event& event, const Faults& faults);

  std::set<NodeName> shut_down_;
  std::set<NodeName> rebuilt_;
  std::set<std::pair<NodeName, TopicPartition>> emptied_;
  std::map<TopicPartition, std::pair<LeaderEpoch, NodeName>> newest_leaders_;

  // A workload has one transactional client at most. These are about its current transaction.
  NodeName client_;
  std::int64_t earlier_end_requests_ = 0;
  bool commit_wanted_ = false;
  bool undecided_ = false;
  std::set<std::string> sent_;  // Its records, also those that the producer refused.
  std::optional<LateMessage> late_message_;

  // The transaction whose markers are on their way. Its client may have begun the next one.
  bool decided_to_commit_ = false;
  std::set<std::string> decided_;  // Its records.
};

// The name of the fault that explains this anomaly of this record, or an empty one.
[[nodiscard]] std::string known_fault_behind(const Anomaly& anomaly, const RecordVerdict& record,
                                             const FaultHistory& history, Observer& observer);

// What goes wrong, in a sentence.
[[nodiscard]] std::string_view known_fault_summary(std::string_view name);

}  // namespace minikafka::searching
