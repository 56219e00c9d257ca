#include "broker/transactions/transaction_states.h"

#include <doctest/doctest.h>

#include <map>

#include "broker/coordinators/coordinator_events.h"
#include "common/runtime/random.h"

namespace minikafka {
namespace {

using enum TransactionVersion;
const TopicPartition orders{"orders", 0};

ProducerIdAndEpoch holder_of(const TransactionalId& id) { return {id.producer_id, id.epoch}; }

TransactionalId open_transaction() {
  const TransactionalId fresh = *initialise({}, {}, 60'000, ProducerId(7), v1)->next;
  return *add_partitions(fresh, holder_of(fresh), {orders}, 1000)->next;
}

TEST_CASE("a successor aborts the open transaction, and the old producer cannot commit") {
  const TransactionalId open = open_transaction();
  const Transition takeover = initialise(open, {}, 60'000, {}, v1).value;
  CHECK(takeover.answer == ErrorCode::concurrent_transactions);
  CHECK(takeover.next->state == TransactionState::prepare_abort);
  CHECK(end_transaction(*takeover.next, holder_of(open), true)->answer ==
        ErrorCode::producer_fenced);
}

TEST_CASE("a decision to commit is overruled neither by a successor nor by the timeout") {
  const TransactionalId open = open_transaction();
  const TransactionalId decided = *end_transaction(open, holder_of(open), true)->next;
  CHECK(!initialise(decided, {}, 60'000, {}, v1)->next);
  CHECK(!check_timeout(decided, INT64_MAX, v1)->next);
}

TEST_CASE("a transaction's clock runs from its first partition, not from its last") {
  const TransactionalId open = open_transaction();
  const TransactionalId wider =
      *add_partitions(open, holder_of(open), {{"audit", 0}}, 50'000)->next;
  CHECK(!check_timeout(wider, 61'000, v1)->next);
  CHECK(check_timeout(wider, 61'001, v1)->next->epoch == open.epoch + 1);
}

TEST_CASE("an id whose epochs have run out gets a new producer id, once") {
  TransactionalId old = *initialise({}, {}, 60'000, ProducerId(7), v1)->next;
  old.epoch = ProducerEpoch(INT16_MAX - 1);
  const TransactionalId rotated = *initialise(old, holder_of(old), 60'000, ProducerId(8), v1)->next;
  CHECK(holder_of(rotated) == ProducerIdAndEpoch{ProducerId(8), ProducerEpoch(0)});
  CHECK(holder_of(*initialise(rotated, holder_of(old), 60'000, {}, v1)->next) ==
        holder_of(rotated));
}

TEST_CASE("after a timeout, only transactions v2 let the producer go on") {
  const TransactionalId open = open_transaction();
  const auto aborted = [&](TransactionVersion cluster) {
    return *complete(*check_timeout(open, INT64_MAX, cluster)->next)->next;
  };
  CHECK(initialise(aborted(v1), holder_of(open), 10, {}, v1)->answer == ErrorCode::producer_fenced);
  CHECK(initialise(aborted(v2), holder_of(open), 10, {}, v2)->answer == ErrorCode::none);
  CHECK(end_transaction_v2(aborted(v2), holder_of(open), false, {})->answer == ErrorCode::none);
}

TEST_CASE("under v2 the last epoch's markers go to the old id, and the producer gets a new one") {
  TransactionalId last = open_transaction();
  last.epoch = ProducerEpoch(INT16_MAX - 1);
  const ProducerIdAndEpoch fresh{ProducerId(8), ProducerEpoch(0)};
  const TransactionalId decided = *end_transaction_v2(last, holder_of(last), true, fresh.id)->next;
  CHECK(holder_of(decided) == ProducerIdAndEpoch{last.producer_id, ProducerEpoch(INT16_MAX)});
  CHECK(next_identity(decided) == fresh);

  // A new coordinator has only what was stored.
  BatchBuilder builder;
  add_internal_record(builder, TransactionRecord{"t", decided}, 0);
  const Bytes batch = builder.finish();
  const auto stored = read_internal_record(transactions_topic, *RecordReader(Batch(batch)).next());
  const TransactionalId done = *complete({*std::get<TransactionRecord>(*stored).value})->next;
  CHECK(holder_of(done) == fresh);
  const Transition retry = end_transaction_v2(done, holder_of(last), true, {}).value;
  CHECK((retry.answer == ErrorCode::none && !retry.next));
}

TEST_CASE("nobody is given the epoch that is kept for fencing") {
  TransactionalId last = open_transaction();
  last.epoch = ProducerEpoch(INT16_MAX - 1);
  const TransactionalId fenced = *complete(*check_timeout(last, INT64_MAX, v2)->next)->next;
  const ProducerId unused(8);
  CHECK(end_transaction_v2(fenced, holder_of(last), false, unused)->answer ==
        ErrorCode::producer_fenced);
  CHECK(initialise(fenced, holder_of(last), 10, unused, v2)->answer == ErrorCode::producer_fenced);
  CHECK(initialise(fenced, {}, 10, unused, v2)->next->producer_id == unused);
}

TEST_CASE(
    "whatever is asked in whatever order, a decision stands and a fenced producer stays out") {
  std::map<TransactionState, int> visits;
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    TransactionalId current = *initialise({}, {}, 10, ProducerId(0), v1)->next;
    if (seed % 2 == 0) current.epoch = ProducerEpoch(INT16_MAX - 4);
    std::vector<ProducerIdAndEpoch> holders{holder_of(current)};
    for (Timestamp now = 0; now < 200; ++now) {
      const ProducerIdAndEpoch asker =
          random.below(3) > 0 ? holders.back() : holders[random.below(holders.size())];
      const std::size_t kind = random.below(8);
      const ProducerId unused = current.producer_id + 1;
      const TransactionVersion version = seed % 4 < 2 ? v1 : v2;
      const Transition transition =
          kind < 2                    ? add_partitions(current, asker, {orders}, now).value
          : kind < 4 && version == v1 ? end_transaction(current, asker, kind == 2).value
          : kind < 4                  ? end_transaction_v2(current, asker, kind == 2, unused).value
          : kind == 4 ? initialise(current, random.below(2) == 0 ? asker : ProducerIdAndEpoch{}, 10,
                                   unused, version)
                            .value
          : kind == 5 || !is_prepared(current.state) ? check_timeout(current, now, version).value
                                                     : complete(current).value;
      if (kind < 4 && asker != holder_of(current)) {
        const bool is_retry = version == v2 && kind >= 2 && has_just_ended(current, asker);
        REQUIRE((transition.answer != ErrorCode::none || is_retry));
        REQUIRE(!transition.next);
      }
      if (!transition.next) continue;

      const TransactionalId& next = *transition.next;
      REQUIRE(holder_of(next) >= holder_of(current));
      if (current.state == TransactionState::prepare_commit) {
        REQUIRE(next.state == TransactionState::complete_commit);
      } else if (current.state == TransactionState::prepare_abort) {
        REQUIRE(next.state == TransactionState::complete_abort);
      } else if (current.state == TransactionState::ongoing) {
        REQUIRE(next.partitions.contains(orders));  // Or it would never get its marker.
      }
      const bool ended_v2 = version == v2 && transition.cause == TransactionCause::ended;
      if (ended_v2) REQUIRE(next_identity(next) > holder_of(current));
      if (ended_v2 || transition.cause == TransactionCause::initialised) {
        holders.push_back(next_identity(next));
      }
      current = next;
      ++visits[current.state];
    }
  }
  CHECK(visits.size() == 6);
}

}  // namespace
}  // namespace minikafka
