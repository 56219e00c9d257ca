#include "client/producer/batch_readiness.h"

#include <doctest/doctest.h>

namespace minikafka {

TEST_CASE("a batch lingers only while more records could join it") {
  WaitingBatch batch{.created = Time(1s)};
  CHECK(when_to_send(batch, 5ms)->when == Time(1005ms));
  CHECK(may_send_early(when_to_send(batch, 5ms).value));

  SUBCASE("it is full") { batch.full = true; }
  SUBCASE("the producer flushes") { batch.flushing = true; }
  SUBCASE("memory is used up") { batch.out_of_memory = true; }
  CHECK(when_to_send(batch, 5ms)->when == batch.created);
}

TEST_CASE("only a new leader ends a retry's backoff early") {
  WaitingBatch batch{.created = Time(1s), .full = true, .retry_at = Time(2s), .flushing = true};
  CHECK(when_to_send(batch, 5ms)->when == Time(2s));
  CHECK(!may_send_early(when_to_send(batch, 5ms).value));
  batch.leader_changed = true;
  CHECK(when_to_send(batch, 5ms)->when == batch.created);
}

}  // namespace minikafka
