// wire_retries.cpp: is a record on the wire a new send, or another try of one that has failed?
//
// In a script, a record's label is its value, and a retry has the same partition, label and
// timestamp. On a live cluster, values may repeat. There a retry is from the same client and to the
// same partition, with the same key and value. If it has the same producer id and epoch, it must
// have the same sequence too.
//
// Invariant: a send that its client was told is a success is never repeated.
#include "scenarios/engine/ledger/wire_sends.h"

namespace minikafka {

namespace {

// Beyond this many failures, a record that goes wrong gets its name from a log.
constexpr std::size_t most_named_failures = 10'000;

std::size_t hash_of(const auto& first, const auto& second) {
  const auto hash = []<class Part>(const Part& part) { return std::hash<Part>()(part); };
  return 31 * hash(first) + hash(second);
}

std::size_t route_of(const auto& batch) {
  return hash_of(batch.client, fmt::format("{}", batch.partition));
}

}  // namespace

// Under load, a live cluster opens only the batches that hold a retry.
bool WireSends::has_time_for(Batch batch) {
  constexpr Duration per_record = 500us;
  constexpr std::int64_t most_at_once = 5000;
  const Time now = ledger_.observer.stage().clock().now();
  const Time until =
      std::max(opened_until_, now - most_at_once * per_record) + batch.record_count() * per_record;
  if (until <= now) opened_until_ = until;
  return until <= now;
}

bool WireSends::holds_retry(const WireBatch& noted, Batch batch) {
  const auto failed = failed_.lower_bound({{route_of(noted), 0}, {}, {}});
  if (failed == failed_.end() || get<0>(failed->first).first != route_of(noted)) return false;
  bool found = false;
  each_send(noted, batch, [&](const WireSend& send, const RecordView&) {
    found = found || earlier_try(send.likeness) != failed_.end();
  });
  return found;
}

// A record of the user's program is a send for each label in it.
void WireSends::each_send(const WireBatch& noted, Batch batch,
                          const std::function<void(WireSend, const RecordView&)>& visit) const {
  const bool is_live = ledger_.live != nullptr;
  const std::size_t route = route_of(noted);
  RecordReader reader(batch);
  for (std::int64_t place = 0; const RecordView* record = reader.next(); ++place) {
    for (const std::string& label : ledger_.labels_in(*record)) {
      const std::size_t content =
          is_live ? hash_of(record->key, record->value) : hash_of(label, record->timestamp);
      Likeness likeness{{route, content}, {}, {}};
      if (is_live && noted.idempotent) {
        get<1>(likeness) = {batch.producer_id(), batch.producer_epoch()};
        get<Sequence>(likeness) = advance(batch.first_sequence(), place);
      }
      visit({{}, label, likeness, place}, *record);
    }
  }
}

bool WireSends::may_be_retried(const Sent& send) const {
  const SentRecord* record = ledger_.entry(send.id.record);
  return record != nullptr && !(record->trace && record->trace->folded);
}

// Tries that are alike are in the order of their failures.
WireSends::Failed::iterator WireSends::earlier_try(const Likeness& likeness) {
  const auto& [content, producer, sequence] = likeness;
  auto earlier = failed_.lower_bound(likeness);
  if (earlier == failed_.end() || earlier->first != likeness) {
    earlier = failed_.lower_bound({content, {}, {}});
    if (earlier == failed_.end() || get<0>(earlier->first) != content) return failed_.end();
    if (get<1>(earlier->first) == producer) return failed_.end();  // It has another sequence.
  }
  return may_be_retried(earlier->second) ? earlier : failed_.end();
}

void WireSends::add_sends(WireBatch& noted, Batch batch, Tap::ConnectionId connection) {
  // Many programs may share a client id, and they promise no order among them.
  SendOutcome pending{.producer = noted.client,
                      .partition = noted.partition.index,
                      .incarnation = static_cast<int>(connection)};
  if (batch.is_transactional()) {
    auto& open = transactions_[{batch.producer_id(), batch.producer_epoch()}];
    if (!open) open = std::make_shared<SentTransaction>();
    pending.transaction = open;
  }
  const std::string& topic = noted.partition.topic;
  LiveRecords* const live = ledger_.live;
  if (live == nullptr) ledger_.outside_topics.insert(topic);
  const bool has_time = live == nullptr || has_time_for(batch);
  if (!has_time && !holds_retry(noted, batch)) {
    only_counts_ = true;
    noted.unopened = batch.bytes();
    return noted.sends.push_back({{{live->enter(topic, pending, batch.record_count())}}});
  }
  each_send(noted, batch, [&](WireSend send, const RecordView& record) {
    const auto earlier = earlier_try(send.likeness);
    SendOutcome* tried = earlier != failed_.end() ? ledger_.outcome(earlier->second.id) : nullptr;
    if (tried != nullptr && tried->transaction == pending.transaction) {
      tried->told = Told::pending;
      tried->error = ErrorCode::none;
      static_cast<Sent&>(send) = failed_.extract(earlier).mapped();
      noted.again = true;
    } else if (live != nullptr) {
      send.id = {live->enter(topic, pending, 1)};
      const bool is_named = has_time || failed_.size() < most_named_failures;
      if (is_named) live->take_first(send.id.record, &record);
    } else {
      const RecordView named{record.key, record.value ? NullableBytes(send.label) : std::nullopt};
      send.id = ledger_.add_send(topic, named, pending);
    }
    noted.sends.push_back(std::move(send));
  });
}

// Its client may send its records again in other batches, so each now needs an entry.
void WireSends::open_failed(WireBatch& noted) {
  const Bytes bytes = std::exchange(noted.unopened, {});
  Sent rest = std::exchange(noted.sends, {}).front();
  noted.tried->entries.clear();
  each_send(noted, Batch(bytes), [&](WireSend send, const RecordView& record) {
    static_cast<Sent&>(send) = rest;
    const bool is_named = failed_.size() + noted.sends.size() < most_named_failures;
    rest.id.record = ledger_.live->take_first(send.id.record, is_named ? &record : nullptr);
    if (rest.stored_at.known()) rest.stored_at = rest.stored_at + 1;
    noted.tried->entries.push_back(send.id.record);
    noted.sends.push_back(std::move(send));
  });
}

}  // namespace minikafka
