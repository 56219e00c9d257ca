// scene_tracker.h: keeps a Scene up to date with a story.
//
// The logs, the ISR and the watermarks are not its concern: cluster_watcher.h reads those from the
// nodes. Each event changes the cards a little. For example, a record moves along its producer's
// lists:
//
//   RecordQueued        BatchSent          BatchAcked or BatchFailed
//   ---> accumulator -----------> in flight -----------> was told
//             ^----------------------'
//                  BatchWillRetry
#pragma once

#include "broker/coordinators/coordinator_events.h"
#include "broker/partition/partition_events.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"
#include "scenarios/engine/runner/program.h"
#include "scenarios/views/pages/scene.h"

namespace minikafka::page {

class SceneTracker {
 public:
  // Takes each entry of a story in turn, with the cluster of the step that shows it.
  void apply(const Entry& entry, const Snapshot& cluster);

  Scene scene;
  std::vector<Arrow> arrows;  // The messages that the last entry stood for.
  NodeName actor;             // The card that the last event came from.
  bool sequences_mattered = false;

 private:
  // A client or a broker, a partition, and the label of a batch's first record.
  using BatchAt = std::tuple<NodeName, TopicPartition, std::string>;
  struct Senders {
    std::vector<NodeName> on_their_way;
    NodeName last_to_arrive;
  };
  struct Membership {
    std::vector<NodeName> members;
    std::string round;
  };
  struct Commit {
    Duration time;
    OffsetsStored stored;
  };

  // A consumer's events do not say which broker has answered it.
  static constexpr const char* from_leader = "the leader";

  void apply_fault(const action::NodeFault& fault);
  void take_down(Card& affected);
  static Badge error_badge(ErrorCode error) { return {"✗ " + error_name(error), true}; }
  void apply_cluster(const Event& event);
  // These are in scene_tracker_clients.cpp.
  void apply_producer(const Event& event);
  void apply_consumer(const Event& event);
  void apply_outcome(const Event& event, const Labels& labels, ErrorCode error);
  void send_batch(const Arrow& arrow);
  // These are in scene_tracker_coordinators.cpp.
  void apply_transactions(const Event& event);
  void apply_groups(const Event& event);
  void apply_offsets(const Event& event, Duration time);
  void show_commits(const Entry& entry);
  void set_row(const NodeName& coordinator, const std::string& id, const std::string& state,
               const std::string& round);
  // These are in scene_tracker_applications.cpp.
  void apply_payments(const Event& event);
  void apply_database(const Event& event);
  void apply_job(const Event& event);
  void apply_program(const Event& event);

  void move_reader(const Scene::Reader& reader, const std::vector<PartitionPosition>& to) {
    for (const auto& [partition, offset] : to) scene.readers[partition][reader] = offset;
  }
  // A node that no line has introduced gets a card that nobody sees.
  [[nodiscard]] Card& card(const NodeName& name);

  Card unseen_card_;
  std::vector<NodeName> stopping_;
  std::map<BatchAt, NodeName> asked_;  // The broker that a producer has last sent it to.
  std::map<BatchAt, Senders> senders_;
  std::map<std::string, Membership> groups_;
  std::vector<Commit> unanswered_;
  std::map<NodeName, Database> databases_;
  std::map<NodeName, Database::Session> sessions_;
  std::map<NodeName, std::set<std::string>> outboxes_;  // The tables, by database.
  NodeName last_to_charge_;
  std::map<std::pair<NodeName, std::string>, std::string> balances_;  // By service and account.
  std::map<std::string, Labels> sink_records_;                        // By transaction.
};

}  // namespace minikafka::page
