#include "client/producer/producer_config.h"

#include <doctest/doctest.h>

#include "common/base/result.h"

namespace minikafka {

TEST_CASE("acks=1 turns idempotence off without a word, unless both were asked for") {
  const auto idempotent = [](const KeyValues& given) {
    return ProducerConfig(Settings(Scope::producer, given)).idempotent;
  };
  CHECK(idempotent({}));
  CHECK(!idempotent({{"acks", "1"}}));
  CHECK(!idempotent({{"retries", "0"}}));
  CHECK_THROWS_AS(idempotent({{"acks", "1"}, {"enable.idempotence", "true"}}), InputError);
  CHECK_THROWS_AS(idempotent({{"acks", "1"}, {"transactional.id", "t"}}), InputError);
  CHECK_THROWS_AS(idempotent({{"max.in.flight.requests.per.connection", "6"}}), InputError);
}

}  // namespace minikafka
