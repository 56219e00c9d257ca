// invariants.h: what must hold under any settings. A violation is a bug in minikafka.
//
//   one-leader       No two brokers lead a partition in the same epoch.
//   committed-reads  A consumer is handed nothing above the highest watermark there has been.
//   agreement        What was once below a leader's watermark is in the log of every replica that
//                    could be elected cleanly.
//   progress         With everything healed and restarted, records flow again. SearchRun checks it.
//
// An unclean election or a loss of power may take back committed records, as may retention. After
// one of those, agreement is no longer demanded.
#pragma once

#include "scenarios/engine/explore/claims.h"

namespace minikafka::searching {

struct Violation {
  std::string name;  // An invariant's, or a claim's.
  std::string what;
  ConditionTexts evidence;
};

class Invariants {
 public:
  void hear(const Event& event);
  void note_power_loss() { may_have_forgotten_ = true; }
  [[nodiscard]] bool may_have_forgotten() const { return may_have_forgotten_; }

  // Reads the logs, so it cannot be called from a callback.
  [[nodiscard]] std::optional<Violation> check(Observer& observer);

 private:
  struct History {
    std::map<LeaderEpoch, NodeName> leaders;
    Offset highest_watermark{0};
    std::vector<ListedRecord> committed;
  };

  [[nodiscard]] std::optional<Violation> check_agreement(Observer& observer,
                                                         const TopicPartition& partition);

  std::map<TopicPartition, History> histories_;
  std::optional<Violation> heard_;
  bool may_have_forgotten_ = false;
};

}  // namespace minikafka::searching
