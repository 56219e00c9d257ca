#include "client/producer/sequences.h"

#include <doctest/doctest.h>

using namespace minikafka;

TEST_CASE("a batch is overtaken once a later one is acknowledged, also where sequences wrap") {
  const ProducerIdentity producer{ProducerId(7), ProducerEpoch(0)};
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
