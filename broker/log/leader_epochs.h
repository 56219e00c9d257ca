// leader_epochs.h: which leader wrote which part of a log?
//
// Two replicas can hold different records at the same offset, if different leaders wrote them.
// But each epoch has one leader, so the same offset in the same epoch is the same record. Comparing
// where epochs end therefore finds where two logs diverge, without comparing any records.
//
//   offset    0  1  2  3  4
//   epoch     0  0  0  2  2      epoch 0 ends at 3; so does epoch 1, which wrote nothing here
//
// In Kafka: LeaderEpochFileCache (KIP-101, KIP-279).
// Lesson:   diverging-logs.
#pragma once

#include "common/protocol/fetch.h"

namespace minikafka {

class LeaderEpochs {
 public:
  // Called for each batch, and by a new leader before it has written any.
  void observe(LeaderEpoch epoch, Offset offset);

  void truncate(Offset log_end);

  [[nodiscard]] LeaderEpoch latest() const {
    return starts_.empty() ? LeaderEpoch{} : starts_.back().epoch;
  }

  [[nodiscard]] LeaderEpoch epoch_at(Offset offset) const;

  // The newest epoch here that is not newer than `asked`, and where it ends. Both are none if
  // `asked` is newer than anything here.
  [[nodiscard]] EpochEnd end_of(LeaderEpoch asked, Offset log_end) const;

  static void fields(auto& self, auto& field) { field("starts", self.starts_); }

 private:
  struct Start {
    LeaderEpoch epoch;
    Offset offset;

    static void fields(auto& self, auto& field) {
      field("epoch", self.epoch);
      field("offset", self.offset);
    }
  };

  std::vector<Start> starts_;  // Both members rise.
};

}  // namespace minikafka
