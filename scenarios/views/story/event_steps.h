// event_steps.h: from one event to at most one step.
//
// An event knows only its own moment. These two classes remember the events before it: one to name
// its records, and the other to leave out what a reader knows already.
#pragma once

#include "broker/partition/partition_events.h"
#include "scenarios/views/story/step.h"

namespace minikafka {

// Which record is at which offset on each broker, as far as its events have shown. With this a step
// can say "commits B" where the event knows only an offset.
class KnownLogs {
 public:
  void learn(const Event& event);

  // Empty unless all are known. Only recent records are.
  [[nodiscard]] Labels between(const NodeName& broker, const TopicPartition& partition, Offset from,
                               Offset to) const;
  // The records that an event concerns.
  [[nodiscard]] Labels records_in(const Event& event) const;
  // The event in words, with its records named.
  [[nodiscard]] Step step_of(const Event& event, Duration time, const Focus& focus) const;
  // Whether some leader has committed the last record in this log.
  [[nodiscard]] bool was_committed(const NodeName& broker, const TopicPartition& partition);
  // Notes a commit. False if an earlier leader had committed the same records.
  bool commit(const NodeName& broker, const WatermarkMoved& moved);
  // Whether it is a new leader's start from a lower high watermark than the last leader had.
  [[nodiscard]] bool lowers_watermark(const Event& event) const;
  // Whether it is that leader's way back up, over records that were committed already.
  [[nodiscard]] bool restores_watermark(const Event& event) const;

 private:
  using Records = std::map<Offset, std::string>;
  // The broker that has led a partition in the highest epoch so far.
  struct LatestLeader {
    NodeName broker;
    LeaderEpoch epoch;
    Offset high_watermark;
    Offset committed_before;  // The high watermark of the leader before it.
    Offset inherited;         // As much of that as its own log had.
  };

  void learn_watermark(const Event& event);
  [[nodiscard]] const LatestLeader* as_latest_leader(const Event& event) const;

  static void put(Records& records, Offset offset, std::string_view label);

  std::map<std::pair<NodeName, TopicPartition>, Records> logs_;
  std::map<TopicPartition, Records> committed_;
  std::map<TopicPartition, LatestLeader> leaders_;
};

// Which events are worth a line. That depends on what the script is about: a lesson on replication
// follows each copy of a record, and a lesson on transactions leaves all that out.
class EventFilter {
 public:
  explicit EventFilter(Focus focus) : focus_(std::move(focus)) {}

  // Ask about each event in turn, after `logs` has learned of it.
  [[nodiscard]] bool is_worth_telling(const Event& event, KnownLogs& logs);

 private:
  [[nodiscard]] bool of_replication(const Event& event, KnownLogs& logs);
  [[nodiscard]] bool of_coordination(const Event& event) const;
  [[nodiscard]] bool is_outside_focus(const Event& event) const;
  [[nodiscard]] bool is_repeated(const Event& event);

  Focus focus_;
  std::map<NodeName, std::string> last_said_;
  std::set<std::pair<NodeName, TopicPartition>> may_think_it_leads_;
  std::map<std::pair<NodeName, TopicPartition>, BrokerId> known_leaders_;
};

}  // namespace minikafka
