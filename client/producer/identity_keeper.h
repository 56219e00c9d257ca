// A producer's id and epoch. Without a transactional.id, any broker hands out a fresh id, so a
// restarted producer is a stranger to the log, and what it sends again is stored again.
//
// Lesson: idempotence-limits.
#pragma once

#include "client/cluster/brokers.h"
#include "client/producer/producer_config.h"
#include "client/producer/sequences.h"

namespace minikafka {

class IdentityKeeper {
 public:
  IdentityKeeper(Runtime runtime, const ProducerConfig& config, Brokers& brokers, Task on_change);

  // None while there is none to use.
  [[nodiscard]] ProducerIdentity current() const { return current_; }
  void assign(ProducerIdentity identity) { current_ = identity; }
  // Only a transactional producer needs its coordinator for this, and leaves it to its next abort.
  void bump_epoch(std::source_location where);
  void close() { timer_.cancel(); }

 private:
  void fetch();

  Runtime runtime_;
  const ProducerConfig& config_;
  Brokers& brokers_;
  Task on_change_;
  ProducerIdentity current_;
  std::int64_t failures_ = 0;
  Timer timer_;
};

}  // namespace minikafka
