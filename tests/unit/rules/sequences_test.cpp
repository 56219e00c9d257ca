#include "client/producer/sequences.h"

#include <doctest/doctest.h>

using namespace minikafka;

TEST_CASE("a batch is overtaken once a later one is acknowledged, also where sequences wrap") {
  const ProducerIdAndEpoch producer{ProducerId(7), ProducerEpoch(0)};
  for (const std::int32_t earlier_records : {1, INT32_MAX - 3}) {
    Sequences sequences;
    sequences.on_acked(sequences.number(producer, earlier_records), earlier_records);
    const Sequence first = sequences.number(producer, 3);
    const Sequence second = sequences.number(producer, 3);
    const Sequence third = sequences.number(producer, 3);
    CHECK(!sequences.is_overtaken(first));

    sequences.on_acked(second, 3);
    CHECK(sequences.is_overtaken(first));
    CHECK(!sequences.is_overtaken(third));

    sequences.on_acked(third, 3);
    sequences.on_acked(first, 3);  // A late answer takes nothing back.
    CHECK(sequences.is_overtaken(second));
  }
}

TEST_CASE("after a batch is given up, the epoch rises unless a later batch shows that it arrived") {
  const ProducerIdAndEpoch producer{ProducerId(7), ProducerEpoch(0)};
  Sequences sequences;
  CHECK(sequences.number(producer, 3) == Sequence(0));
  const Sequence later = sequences.number(producer, 3);
  sequences.on_given_up();
  CHECK(!sequences.may_number(producer, {}));
  // The later batch may be in the log, so it keeps its number.
  CHECK(!sequences.resolve({.numbered = 1}).value);

  SUBCASE("the later batch is stored") {
    sequences.on_acked(later, 3);
    CHECK(!sequences.resolve({}).value);
    CHECK(sequences.number(producer, 1) == Sequence(6));
  }
  SUBCASE("the later batch is refused as out of order") {
    sequences.on_gap_reported();
    CHECK(!sequences.may_retry({.numbered = 1}));
    CHECK(!sequences.resolve({.numbered = 1, .in_flight = 1}).value);
    CHECK(sequences.resolve({.numbered = 1}).value);
    CHECK(sequences.number({producer.id, producer.epoch + 1}, 3) == Sequence(0));
  }
  CHECK(sequences.may_number(producer, {}));
}
