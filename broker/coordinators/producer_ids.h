// Hands out producer ids, from blocks that the controller has reserved for this broker.
// No id is ever given twice, so a restarted producer is a new producer: what it sends again is
// not recognised.
//
// In Kafka: RPCProducerIdManager.
// Lesson:   idempotence-limits.
#pragma once

#include "broker/base/context.h"
#include "common/protocol/controller.h"

namespace minikafka {

class ProducerIds {
 public:
  explicit ProducerIds(BrokerContext& broker) : broker_(broker) {}

  // Fails with COORDINATOR_LOAD_IN_PROGRESS if a new block is needed and the controller is silent.
  void next(const std::function<void(Result<ProducerId>)>& on_id) {
    if (left_ > 0) {
      --left_;
      return on_id(std::exchange(next_, next_ + 1));
    }
    broker_.controller.call(AllocateProducerIdsRequest{broker_.as_follower()}, 2s,
                            [this, on_id](const auto& block) {
                              if (!block) return on_id(ErrorCode::coordinator_load_in_progress);
                              next_ = block->first;
                              left_ = block->count;
                              next(on_id);
                            });
  }

 private:
  BrokerContext& broker_;
  ProducerId next_;
  std::int32_t left_ = 0;
};

}  // namespace minikafka
