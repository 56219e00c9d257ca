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
  void apply_setup(const Line& line);
  void apply_fault(const action::NodeFault& fault);
  void take_down(Card& affected);
  static void wipe_memory(Card& client);
  static Badge error_badge(ErrorCode error) { return {"✗ " + error_name(error), true}; }
  void apply_cluster(const Event& event);
  void apply_frame(const FrameCaught& caught);
  void apply_producer(const Event& event);
  void apply_consumer(const Event& event);
  void apply_outcome(const Event& event, const Labels& labels, ErrorCode error);
  void send_batch(Arrow arrow);
  void move_reader(const Scene::Reader& reader, const std::vector<PartitionPosition>& to);
  void apply_transactions(const Event& event);
  void apply_groups(const Event& event);
  void set_row(const NodeName& coordinator, const std::string& id,
               const std::vector<std::string>& facts);
  // These are in scene_tracker_applications.cpp.
  void apply_payments(const Event& event);
  void apply_database(const Event& event);
  void apply_job(const Event& event);
  void apply_program(const Event& event);

  // A node that no line has introduced gets a card that nobody sees.
  [[nodiscard]] Card& card(const NodeName& name);

  Card unseen_card_;
  std::vector<NodeName> stopping_;
  std::map<std::string, Arrow> last_sent_;  // By the label of the batch's first record.
  std::map<NodeName, Database> databases_;
  std::map<NodeName, Database::Session> sessions_;
  std::map<NodeName, std::set<std::string>> outboxes_;  // The tables, by database.
  NodeName last_to_charge_;
  std::map<std::pair<NodeName, std::string>, std::string> balances_;  // By service and account.
  std::map<std::string, Labels> sink_records_;                        // By transaction.
};

}  // namespace minikafka::page
