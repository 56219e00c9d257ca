// Follows one record through a run's events, and says which part each has in its story.
// record_story.h has the three parts.
#pragma once

#include "scenarios/engine/runner/story.h"
#include "scenarios/views/story/step.h"

namespace minikafka {

enum class Part : std::uint8_t { none, routine, turn, own };

class RecordFollower {
 public:
  RecordFollower(const Run& run, const RecordVerdict& record, const Focus& focus);

  // Give it each event in turn, with the records that the event names.
  [[nodiscard]] Part follow(const Event& event, const Labels& named);

 private:
  // Where the record is in one partition.
  struct Place {
    Offset offset;               // Of its latest copy.
    std::set<NodeName> holders;  // The brokers that have it.
    bool awaited = false;        // Its producer is waiting for the outcome.
    bool held_back = false;      // By an open transaction.
  };

  // False for an event in a topic to which the record cannot come.
  [[nodiscard]] bool may_concern(const Event& event) const;
  void note_place(const Event& event);
  [[nodiscard]] Part of_record(const Event& event);
  [[nodiscard]] std::optional<Part> of_transaction(const Event& event);
  [[nodiscard]] Part of_partition(const Event& event, const TopicPartition& partition);
  [[nodiscard]] Part of_client(const Event& event);
  [[nodiscard]] Part of_commit(const Event& event, const std::vector<PartitionPosition>& positions);
  [[nodiscard]] Part of_coordinator(const Event& event) const;
  // Own where the trouble is, and routine in a topic where all went well.
  [[nodiscard]] Part part_in(const std::string& topic) const;

  const RecordVerdict& record_;
  const Focus& focus_;
  std::string partner_;           // The record that it overtook, or that its transaction lost.
  std::set<std::string> topics_;  // Its own, and those that applications carry it to.
  std::set<NodeName> readers_;    // Those that have trouble with it.
  std::set<NodeName> clients_;    // Those, and its producers if they have trouble.
  std::set<std::string> ids_;     // Their groups and transactional ids.

  std::map<TopicPartition, Place> places_;
  bool sent_ = false;
  bool cleaned_ = false;
  std::set<NodeName> committed_past_;  // Since they last had to do with it.
  // Its transactions: by client, by producer id until the decision, and then by transactional id.
  std::map<NodeName, Part> unreported_;
  std::map<ProducerId, Part> undecided_;
  std::map<std::string, Part> incomplete_;
};

}  // namespace minikafka
