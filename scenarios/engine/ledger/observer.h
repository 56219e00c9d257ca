// observer.h: looks at a cluster from outside.
//
//   who leads, who is in sync    from the controller's own log, also while it is dead
//   what a replica holds         from its segment files, likewise
//   groups and transactions      from the segment files of their coordinators
//   the high watermark           from the leader, asked behind the proxy
//
// A run has one observer, so all who ask share what it has read.
//
// Invariant: it changes nothing, and never listens to events. So it can watch Apache Kafka too.
#pragma once

#include "broker/base/config.h"
#include "common/records/internal_records.h"
#include "scenarios/engine/ledger/replica_log.h"
#include "scenarios/engine/stages/stage.h"

namespace minikafka {

inline const std::string offsets_topic_name{offsets_topic};
inline const std::string transactions_topic_name{transactions_topic};
inline const std::vector internal_topic_names{offsets_topic_name, transactions_topic_name};

// The cluster at one moment, with as much of each log as a picture can show.
struct Snapshot {
  struct Replica {
    BrokerId broker;
    NodeState state = NodeState::running;
    bool thinks_it_leads = false;
    Offset end;
    std::vector<ListedRecord> tail;  // With the markers.
  };
  struct Partition {
    TopicPartition name;
    PartitionState decided;
    Offset high_watermark;  // None if no leader can say.
    std::vector<Replica> replicas;
    Offset last_stable_offset;
    std::map<std::string, Offset> committed;  // By group. Only the runner adds these.

    // Of the longest log.
    [[nodiscard]] Offset end() const {
      return replicas.empty() ? Offset(0) : std::ranges::max(replicas, {}, &Replica::end).end;
    }
  };

  std::vector<Partition> partitions;
  std::map<NodeName, NodeState> servers;
  std::vector<LinkFault> links;
};

// What coordinators have stored.
struct Coordinated {
  struct Group {
    StoredGroup stored;
    std::map<TopicPartition, Offset> commits;
  };

  std::map<std::string, Group> groups;
  std::map<std::string, Transaction> transactions;
};

// One place where a record is in a leader's log, or was until it was cleaned.
struct Copy {
  enum class State : std::uint8_t { in_log, expired, compacted };

  TopicPartition partition;
  Offset offset;
  TransactionStatus status = TransactionStatus::plain;
  State state = State::in_log;
};

// False if a topic keeps its records for Kafka's default time or longer.
[[nodiscard]] bool may_be_cleaned(const TopicConfig& config);

class Observer {
 public:
  explicit Observer(Stage& stage) : stage_(stage) {}
  Observer(const Observer&) = delete;

  [[nodiscard]] Stage& stage() { return stage_; }
  [[nodiscard]] bool is_live() const { return is_asked_for != nullptr; }
  [[nodiscard]] bool is_running(const NodeName& node) const {
    return stage_.state(node) == NodeState::running;
  }

  // These go by the controller's latest decisions. The first leaves out the internal topics.
  [[nodiscard]] std::vector<TopicPartition> partitions();
  [[nodiscard]] std::vector<TopicPartition> partitions(const std::string& topic);
  [[nodiscard]] std::vector<TopicPartition> partitions(const Texts& topics) {
    return flattened(topics, [this](const std::string& topic) { return partitions(topic); });
  }
  [[nodiscard]] std::optional<PartitionState> decided(const TopicPartition& partition) {
    const PartitionState* state = stage_.decisions().partition(partition);
    return state != nullptr ? std::optional(*state) : std::nullopt;
  }
  [[nodiscard]] BrokerId leader(const TopicPartition& partition) {
    const PartitionState* state = stage_.decisions().partition(partition);
    return state != nullptr ? state->leader : BrokerId{};
  }

  [[nodiscard]] BrokerIds replicas(const TopicPartition& partition) {
    return decided(partition).value_or(PartitionState{}).replicas;
  }

  // Nothing unless the leader is up, and knows that it leads.
  [[nodiscard]] std::optional<BrokerBelief> ask_leader(const TopicPartition& partition);
  // What a leader last said. While none answers, that still shows what is committed for certain.
  [[nodiscard]] BrokerBelief last_answer(const TopicPartition& partition) {
    return last_answers_[key_of(partition)];
  }
  // The reference lasts as long as the observer.
  const ReplicaLog& log(const TopicPartition& partition, BrokerId broker,
                        ReplicaLog::Extent extent);
  // In a script these two are whole too.
  const ReplicaLog& log(const TopicPartition& partition, BrokerId broker) {
    return log(partition, broker,
               is_live() ? ReplicaLog::Extent::thinned : ReplicaLog::Extent::whole);
  }
  // Null while it has no leader.
  const ReplicaLog* leaders_log(const TopicPartition& partition) {
    const BrokerId broker = leader(partition);
    return broker.known() ? &log(partition, broker) : nullptr;
  }
  const ReplicaLog& log_end(const TopicPartition& partition, BrokerId broker) {
    return log(partition, broker, is_live() ? ReplicaLog::Extent::tail : ReplicaLog::Extent::whole);
  }

  // The partition of this internal topic that has a group, or a transactional id.
  [[nodiscard]] TopicPartition home_of(const std::string& id, const std::string& topic) {
    return {topic, coordinator_partition(id, static_cast<std::int32_t>(partitions(topic).size()))};
  }
  // Adds what one partition of an internal topic holds below this leader's high watermark.
  void read_coordinator(const TopicPartition& partition, const BrokerBelief& leader,
                        Coordinated& all);
  // None without a commit; nothing if nobody can tell.
  [[nodiscard]] std::optional<Offset> committed(const std::string& group,
                                                const TopicPartition& partition);

  [[nodiscard]] Snapshot snapshot();
  [[nodiscard]] Snapshot::Partition snapshot(const TopicPartition& name);

  // These tell cleaning from loss. cleaning.cpp says how.
  void watch_cleaning(const std::string& topic) { watched_.insert(topic); }
  // Call it after each thing that happens. With many files to read, it leaves some calls out.
  void keep_up();
  void look_for_cleaning();
  // The copies of a record that some replica has removed. The leader may still have them.
  [[nodiscard]] std::vector<Copy> cleaned(const std::string& topic,
                                          const std::string& label) const {
    return cleaned_.empty() ? std::vector<Copy>() : value_in(cleaned_, {topic, label});
  }

  // For each client that has a coordinator, the partition whose leader that is.
  std::map<NodeName, TopicPartition> coordinated;
  LabelFinder find_labels;
  // LiveRecords sets these two. It follows most topics itself, since they may be too long to read.
  LabelTest is_asked_for;  // Such a record is never thinned out.
  std::function<bool(const std::string& topic)> is_endless = [](const auto&) { return false; };

 private:
  struct Replica {
    ReplicaLog log;
    LeaderEpoch epoch;  // The partition's, at the last look.
  };

  // A topic that is made again under its name is another topic.
  [[nodiscard]] std::pair<Uuid, std::int32_t> key_of(const TopicPartition& partition) {
    const TopicState* topic = stage_.decisions().topic(partition.topic);
    return {topic != nullptr ? topic->id : Uuid{}, partition.index};
  }
  void note_cleaning(const TopicPartition& partition, BrokerId broker, Replica& replica);

  Stage& stage_;
  std::map<std::tuple<TopicPartition, BrokerId, ReplicaLog::Extent>, Replica> replicas_;
  std::map<std::pair<Uuid, std::int32_t>, BrokerBelief> last_answers_;

  std::set<std::string> watched_;
  std::map<TopicPartition, BrokerId> last_leaders_;
  std::map<std::pair<std::string, std::string>, std::vector<Copy>> cleaned_;  // By topic and label.
  Time next_look_;
  SeenRevision seen_;
};

}  // namespace minikafka
