// cleaning_watch.h: which records have retention and compaction removed?
//
// The last state of the files cannot say. If a record was acknowledged at offset 1 and the log
// starts at offset 5, it may have expired; or it was lost, and another record at offset 1 expired.
// So the files are watched as time passes, and two looks are compared:
//
//   the leader's log had the record, and then a replica's log     so the record
//   ---------------------------------------------------------     -------------
//   starts after its offset                                       expired
//   has a gap at its offset                                       was compacted
//   ends before its offset, or has another record there           was not cleaned
//
// Invariant: two looks are compared only within one leader epoch, in which a leader never cuts its
//            log. So a record that was lost is never taken for one that was cleaned.
#pragma once

#include "broker/base/config.h"
#include "scenarios/engine/ledger/replica_log.h"
#include "scenarios/engine/stages/stage.h"

namespace minikafka {

struct CleanedRecord : ListedRecord {
  TopicPartition partition;
  bool compacted = false;  // If not, it expired.
};

class CleaningWatch {
 public:
  explicit CleaningWatch(Stage& stage) : stage_(stage) {}

  // False if a topic keeps its records for Kafka's default time or longer. It is then not watched.
  [[nodiscard]] static bool may_be_cleaned(const TopicConfig& config);
  void watch(const std::string& topic, const TopicConfig& config);
  // Call it after each thing that happens. With many files to read, it leaves some calls out.
  void look();
  void look_now();

  // The copies of a record that some replica has removed. The leader may still have them.
  [[nodiscard]] const std::vector<CleanedRecord>& cleaned(const std::string& topic,
                                                          const std::string& label) const;

 private:
  struct Watched {
    LeaderEpoch epoch;
    BrokerId leader;  // While there is none, the last.
    std::map<BrokerId, ReplicaLog> logs;
  };

  void look_at(const TopicPartition& partition, const PartitionState& state);
  void note(const TopicPartition& partition, const ListedRecord& record, const ReplicaLog& log);

  Stage& stage_;
  std::set<std::string> topics_;
  std::map<TopicPartition, Watched> partitions_;
  std::map<std::pair<std::string, std::string>, std::vector<CleanedRecord>> cleaned_;
  Time next_look_;
  SeenRevision seen_;
};

}  // namespace minikafka
