#include "broker/partition/duplicate_check.h"

#include <doctest/doctest.h>

#include "common/records/record.h"

using namespace minikafka;

namespace {

SequenceCheck verdict_on(const ProducerState& producer, int epoch, int first, int records) {
  BatchBuilder builder;
  for (int i = 0; i < records; ++i) builder.add({.value = "x"});
  const Bytes batch = builder.finish(
      Compression::none,
      {ProducerId(7), ProducerEpoch(static_cast<std::int16_t>(epoch)), Sequence(first)});
  return check_sequence(producer, Batch(batch)).value;
}

}  // namespace

TEST_CASE("a lost answer does not write the batch twice") {
  // Sequences 0..2 landed at offset 40, but the producer never heard back.
  const ProducerState producer{ProducerEpoch(1), {{Sequence(0), Sequence(2), Offset(40)}}};

  CHECK(verdict_on(producer, 1, 0, 3).original_offset == Offset(40));
  CHECK(verdict_on(producer, 1, 3, 1).kind == SequenceCheck::Kind::append);
  CHECK(verdict_on(producer, 1, 4, 1).error == ErrorCode::out_of_order_sequence_number);
  CHECK(verdict_on(producer, 1, 0, 2).error == ErrorCode::out_of_order_sequence_number);
  CHECK(verdict_on(producer, 0, 3, 1).error == ErrorCode::invalid_producer_epoch);
  CHECK(verdict_on(producer, 2, 3, 1).error == ErrorCode::out_of_order_sequence_number);
  CHECK(verdict_on(producer, 2, 0, 3).kind == SequenceCheck::Kind::append);
}

TEST_CASE("sequences wrap") {
  const ProducerState producer{ProducerEpoch(0), {{Sequence(9), Sequence(INT32_MAX), Offset(0)}}};
  CHECK(verdict_on(producer, 0, 0, 1).kind == SequenceCheck::Kind::append);
}
