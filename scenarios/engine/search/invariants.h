// invariants.h: what must hold under any settings. A violation is a bug in the broker or the
// client.
//
//   one-leader       No two brokers lead a partition in the same epoch.
//   rising-watermark A leader never moves its high watermark back.
//   true-offsets     An acknowledgement names the offset at which a leader has written its records.
//   committed-reads  A consumer is handed nothing above the highest watermark there has been.
//   agreement        What was once below a leader's watermark is in the log of every replica that
//                    could be elected cleanly, and no replica cuts it off.
//   progress         With everything healed and restarted, records flow again. SearchRun checks it.
//
// An unclean election, a loss of power or compaction may take back committed records. After one of
// those, agreement is no longer demanded. Under retention it is, from where each log starts.
#pragma once

#include "scenarios/engine/ledger/observer.h"

namespace minikafka::searching {

struct Violation {
  std::string name;  // An invariant's, or a claim's.
  std::string what;
  Texts evidence;  // Conditions of the scenario language, such as "lost B".
};

class Invariants {
 public:
  void hear(const Event& event);

  // Reads the logs, so it cannot be called from a callback.
  [[nodiscard]] std::optional<Violation> check(Observer& observer);

  bool may_have_forgotten = false;  // Whoever cuts the power must set this too.
  bool records_expired = false;

 private:
  struct History {
    std::map<LeaderEpoch, NodeName> leaders;
    Offset highest_watermark{0};
    Offset start{0};  // What was committed before it, retention removed unseen.
    Offset end{0};
    Offset expired{0};  // How far retention has gone on any replica.
    std::vector<ListedRecord> committed;
    std::set<std::pair<Offset, std::vector<Bytes>>> written;  // By any leader, a batch each.
  };

  [[nodiscard]] std::optional<Violation> check_agreement(Observer& observer,
                                                         const TopicPartition& partition);

  std::map<TopicPartition, History> histories_;
  std::optional<Violation> heard_;
};

}  // namespace minikafka::searching
