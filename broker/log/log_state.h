// What a log knows beyond its bytes: its leader epochs, its producers and their transactions.
//
// All follow from the batches, so they can be rebuilt by reading the log from its start. To spare
// that, they are saved whenever a segment ends and at a clean shutdown, in a file named after the
// log's end offset at that moment: 00000000000000000042.state, a checksum and then the fields.
#pragma once

#include "broker/log/leader_epochs.h"
#include "broker/log/producer_states.h"
#include "common/runtime/disk.h"

namespace minikafka {

struct LogState {
  static constexpr std::string_view suffix = ".state";

  LeaderEpochs epochs;
  ProducerStates producers;
  LogTransactions transactions;

  void observe(Batch batch) {
    epochs.observe(batch.leader_epoch(), batch.base_offset());
    producers.observe(batch);
    transactions.observe(batch);
  }

  void save(Disk& disk, const std::string& path) const;
  // Nothing if the file is missing or damaged.
  [[nodiscard]] static std::optional<LogState> load(const Disk& disk, const std::string& path);
};

}  // namespace minikafka
