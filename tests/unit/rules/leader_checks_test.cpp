// What a leader asks of a batch besides its sequence: batch_check.h and write_check.h.
#include <doctest/doctest.h>

#include "broker/log/log_state.h"
#include "broker/partition/batch_check.h"
#include "broker/partition/write_check.h"
#include "common/records/record.h"

namespace minikafka {
namespace {

Bytes one_record(const RecordView& record, const ProducerStamp& producer = {}) {
  BatchBuilder builder;
  builder.add(record);
  return builder.finish(Compression::none, producer);
}

Bytes from_producer_7(int sequence, bool transactional) {
  return one_record({.value = "x"},
                    {ProducerId(7), ProducerEpoch(3), Sequence(sequence), transactional});
}

Bytes marker_of_7(std::int16_t producer_epoch, int coordinator_epoch) {
  return marker_batch(
      {ProducerId(7), ProducerEpoch(producer_epoch), true, CoordinatorEpoch(coordinator_epoch)}, 0);
}

ErrorCode checked(Bytes batch, const KeyValues& topic) {
  return check_batch(batch, {topic, Settings(Scope::broker)}, 0)->error;
}

TEST_CASE("a producer may send one whole batch for a partition, and never a marker") {
  const Bytes batch = one_record({.value = "x"});
  CHECK(check_framing(batch, 8) == ErrorCode::none);
  CHECK(check_framing(batch + batch, 8) == ErrorCode::invalid_record);
  CHECK(check_framing(batch.substr(0, batch.size() - 1), 8) == ErrorCode::invalid_record);
  CHECK(check_framing(marker_of_7(0, 0), 8) == ErrorCode::invalid_record);
}

TEST_CASE(
    "a batch that is damaged, too large, from the future or without a needed key is refused") {
  Bytes batch = one_record({.value = "x"});
  CHECK(checked(batch, {}) == ErrorCode::none);
  CHECK(checked(batch, {{"max.message.bytes", "10"}}) == ErrorCode::message_too_large);
  CHECK(checked(batch, {{"cleanup.policy", "compact"}}) == ErrorCode::invalid_record);
  CHECK(checked(one_record({.timestamp = 3'600'001}), {}) == ErrorCode::invalid_timestamp);
  batch.back() ^= 1;
  CHECK(checked(batch, {}) == ErrorCode::corrupt_message);
}

TEST_CASE("a producer cannot write outside its transaction until the marker has come") {
  LogState log;
  const auto plain_write = [&] {
    const Bytes batch = from_producer_7(1, false);
    return check_against_transaction(log.producers, log.transactions, Batch(batch)).value;
  };
  const Bytes first = from_producer_7(0, true);
  log.observe(Batch(first));
  CHECK(plain_write() == ErrorCode::invalid_txn_state);
  const Bytes marker = marker_of_7(3, 0);
  log.observe(Batch(marker));
  CHECK(plain_write() == ErrorCode::none);
}

TEST_CASE("no batch overtakes one that is being verified, and a marker ends the verification") {
  LogState log;
  log.producers.start_verifying(ProducerId(7), {ProducerEpoch(3), Sequence(0), Offset(0)});
  const Bytes second = from_producer_7(1, true);
  CHECK(check_against_transaction(log.producers, log.transactions, Batch(second)).value ==
        ErrorCode::out_of_order_sequence_number);
  const Bytes marker = marker_of_7(3, 0);
  log.observe(Batch(marker));
  CHECK(log.producers.verification(ProducerId(7)) == nullptr);
}

TEST_CASE("under v2 a marker spares the next transaction, which has the marker's own epoch") {
  LogState log;
  log.producers.start_verifying(ProducerId(7), {ProducerEpoch(3), Sequence(0), Offset(0), 0, true});
  const Bytes marker = marker_of_7(3, 0);
  log.observe(Batch(marker));
  CHECK(log.producers.verification(ProducerId(7)) != nullptr);
  const auto answer = [&](bool in_transaction, TransactionVersion version) {
    return check_coordinator_batch(log.producers.find(ProducerId(7)), in_transaction, Batch(marker),
                                   version)
        .value;
  };
  CHECK(answer(true, TransactionVersion::v2) == ErrorCode::invalid_producer_epoch);
  CHECK(answer(false, TransactionVersion::v2) == ErrorCode::none);
  CHECK(answer(true, TransactionVersion::v1) == ErrorCode::none);
}

TEST_CASE("a marker from an older producer epoch or an older coordinator is refused") {
  const ProducerState known{.epoch = ProducerEpoch(3), .coordinator_epoch = LeaderEpoch(5)};
  const auto answer = [&](const Bytes& marker) {
    return check_coordinator_batch(&known, false, Batch(marker), TransactionVersion::v1).value;
  };
  CHECK(answer(marker_of_7(3, 5)) == ErrorCode::none);
  CHECK(answer(marker_of_7(2, 5)) == ErrorCode::invalid_producer_epoch);
  CHECK(answer(marker_of_7(3, 4)) == ErrorCode::transaction_coordinator_fenced);
}

}  // namespace
}  // namespace minikafka
