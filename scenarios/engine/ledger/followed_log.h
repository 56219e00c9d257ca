// followed_log.h: is a record still in its partition's log, without a list of all the records?
//
// A leader writes each offset at most once in its epoch. So an offset and an epoch name one copy of
// a record for ever, and a few pairs say which copies a log has:
//
//   epoch 0 from offset 0, epoch 1 from 90, the end at 200    has (89, 0), and lacks (90, 0)
//
// This class keeps those pairs for whoever leads a partition, as a follower does. After an election
// it cuts them back to where the new leader's files agree. Then it reads on, and only headers.
//
// Invariant: what it knows of an offset outlasts retention and compaction. So a record that was
//            lost is never taken for one that was cleaned.
// In Kafka:  LeaderEpochFileCache.
// Lesson:    diverging-logs.
#pragma once

#include "scenarios/engine/ledger/log_files.h"
#include "scenarios/engine/verdict/record_list.h"

namespace minikafka {

// Where a leader has appended some records.
struct Place {
  std::int32_t partition = 0;
  Offset offset;
  Offset end;
  LeaderEpoch epoch;  // None if its leader had deleted them again before anybody looked.
  ProducerId producer;
  TransactionStatus status = TransactionStatus::plain;  // While it is open, ask the log.
  bool compacted = false;
};

class FollowedLog {
 public:
  struct Election {
    Duration time{};
    BrokerId leader;
    LeaderEpoch epoch;
    Offset agrees_below;  // With the leader before it.
  };

  // It knows nothing of what is before this offset.
  explicit FollowedLog(Offset from = Offset(0)) : end_(from) {}

  void follow(Election election, LogFiles& files);
  void read_on(LogFiles& files, const std::function<void(Batch header)>& visit);

  [[nodiscard]] LeaderEpoch leader_epoch() const {
    return elections.empty() ? LeaderEpoch() : elections.back().epoch;
  }
  [[nodiscard]] bool has(Offset offset, LeaderEpoch epoch) const;
  // Its log now starts here. What was before has expired, whoever leads later.
  void expire_below(Offset start);
  [[nodiscard]] bool has_expired(Offset offset, LeaderEpoch epoch) const {
    return expired_below_.contains(epoch) && offset < expired_below_.at(epoch);
  }
  [[nodiscard]] TransactionStatus status(const Place& place) const;

  // It keeps the markers from here on. The status of an older place must have been noted by now.
  [[nodiscard]] Offset horizon() const { return end_ - 10'000; }
  void forget_old_markers();

  std::vector<Election> elections;

 private:
  std::map<Offset, LeaderEpoch> epochs_;  // By the first offset of each.
  Offset end_;
  std::map<LeaderEpoch, Offset> expired_below_;
  std::map<std::pair<ProducerId, Offset>, bool> commits_;  // What each marker says.
};

}  // namespace minikafka
