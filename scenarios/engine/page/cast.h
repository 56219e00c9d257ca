// The nodes of a story, as its entries have shown them so far. A Snapshot has the logs; this has
// what no file does, such as a producer's accumulator, and who is telling whom what.
#pragma once

#include <deque>

#include "scenarios/engine/page/card.h"
#include "scenarios/engine/runner/story.h"

namespace minikafka::page {

class Cast {
 public:
  struct Partition {
    std::optional<PartitionState> decided;
    // How far each consumer has read, and each group has committed, which is `true`.
    std::map<std::pair<bool, std::string>, Offset> readers;
    std::map<std::pair<LeaderEpoch, Offset>, Sequence> sequences;  // Of each batch's first record.
  };

  void hear(const Entry& entry);

  std::deque<Card> cards;
  std::map<std::string, std::string> topic_terms;
  std::map<TopicPartition, Partition> partitions;
  std::vector<Arrow> held;    // Frames that a `hold` has caught.
  std::vector<Arrow> arrows;  // The messages that the last entry stood for.
  NodeName actor;             // The card that the last event came from.
  bool sequences_mattered = false;

 private:
  // In cast.cpp.
  void hear_setup(const Line& line);
  void hear_fault(const action::NodeFault& fault);
  void hear_cluster(const Event& event);
  void hear_frame(const Event& event);
  // In cast_clients.cpp.
  void hear_producer(const Event& event);
  void hear_consumer(const Event& event);
  void hear_outcome(const Event& event, const Labels& labels, ErrorCode error);
  // In cast_coordinators.cpp.
  void hear_transactions(const Event& event);
  void hear_groups(const Event& event);
  void set_row(const NodeName& coordinator, const std::string& id,
               const std::vector<std::string>& facts);
  // In cast_applications.cpp.
  void hear_payments(const Event& event);
  void hear_job(const Event& event);

  // A node that no line has introduced gets a card that nobody sees.
  [[nodiscard]] Card& card(const NodeName& name);
  [[nodiscard]] NodeName leader_of(const TopicPartition& partition);

  Card stranger_;
  std::map<std::string, Arrow> last_sent_;  // By the label of the batch's first record.
  NodeName last_to_charge_;
  std::map<std::pair<NodeName, std::string>, std::string> balances_;  // By service and account.
  std::map<std::string, Labels> sink_records_;                        // By transaction.
};

}  // namespace minikafka::page
