// wire_retries.cpp: is a record on the wire a new send, or another try of one that has failed?
//
// In a script, a record's label is its value, and a retry has the same partition, label and
// timestamp. On a live cluster, values may repeat. There a retry is from the same client and to the
// same partition, with the same key and value. If it has the same producer id and epoch, it must
// have the same sequence too.
//
// Invariant: a send that its client was told is a success is never repeated.
#include "scenarios/engine/ledger/live_records.h"
#include "scenarios/engine/ledger/wire_sends.h"

namespace minikafka {

// Under load, a live cluster opens only the batches that hold a retry.
bool WireSends::must_open(const WireBatch& noted, Batch batch) {
  constexpr Duration per_record = 500us;
  constexpr std::int64_t most_at_once = 5000;
  if (ledger_.live == nullptr) return true;
  const Time now = ledger_.observer.stage().clock().now();
  const Time until =
      std::max(opened_until_, now - most_at_once * per_record) + batch.record_count() * per_record;
  if (until <= now) {
    opened_until_ = until;
    return true;
  }
  const auto failed = failed_.lower_bound({{noted.partition, noted.client, ""}, {}, {}});
  if (failed == failed_.end()) return false;
  const auto& [partition, client, content] = get<Content>(failed->first);
  if (partition != noted.partition || client != noted.client) return false;
  RecordReader reader(batch);
  for (std::int64_t place = 0; const RecordView* record = reader.next(); ++place) {
    const WireSend send = send_of(noted, batch, *record, ledger_.labels_in(*record)[0], place);
    if (earlier_try(send.likeness) != failed_.end()) return true;
  }
  return false;
}

WireSends::WireSend WireSends::send_of(const WireBatch& noted, Batch batch,
                                       const RecordView& record, std::string label,
                                       std::int64_t place) const {
  const std::string tells_apart = ledger_.live == nullptr ? std::to_string(record.timestamp)
                                  : record.key            ? std::to_string(crc32c(*record.key))
                                                          : "";
  Likeness likeness{{noted.partition, noted.client, tells_apart + " " + label}, {}, {}};
  if (ledger_.live != nullptr && noted.idempotent) {
    get<1>(likeness) = {batch.producer_id(), batch.producer_epoch()};
    get<Sequence>(likeness) = advance(batch.first_sequence(), place);
  }
  return {std::move(label), std::move(likeness), place};
}

bool WireSends::may_be_retried(const WireSend& send) const {
  const auto record = ledger_.records().find(send.id.record);
  return record != ledger_.records().end() &&
         !(record->second.trace && record->second.trace->folded);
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
  if (!must_open(noted, batch)) {
    only_counts_ = true;
    noted.unopened = batch.bytes();
    return noted.sends.push_back({.id = {live->enter(topic, pending, batch.record_count())}});
  }
  RecordReader reader(batch);
  for (std::int64_t place = 0; const RecordView* record = reader.next(); ++place) {
    for (const std::string& label : ledger_.labels_in(*record)) {
      WireSend& send = noted.sends.emplace_back(send_of(noted, batch, *record, label, place));
      const auto earlier = earlier_try(send.likeness);
      SendOutcome* tried = earlier != failed_.end() ? ledger_.outcome(earlier->second.id) : nullptr;
      if (tried != nullptr && tried->transaction == pending.transaction) {
        tried->told = Told::pending;
        tried->error = ErrorCode::none;
        send.id = earlier->second.id;
        send.stored_at = failed_.extract(earlier).mapped().stored_at;
        noted.again = true;
      } else if (live != nullptr) {
        send.id = {live->enter(topic, pending, 1)};
        live->name_first(send.id.record, *record);
      } else {
        const RecordView named{record->key, record->value ? NullableBytes(label) : std::nullopt};
        send.id = ledger_.add_send(topic, named, pending);
      }
    }
  }
}

// Its client may send its records again in other batches, so each now needs an entry.
void WireSends::open_failed(WireBatch& noted) {
  const Bytes bytes = std::exchange(noted.unopened, {});
  const WireSend whole = std::exchange(noted.sends, {}).front();
  noted.tried->entries.clear();
  RecordReader reader{Batch(bytes)};
  for (RecordId id = whole.id.record; const RecordView* record = reader.next();) {
    WireSend& send = noted.sends.emplace_back(send_of(
        noted, Batch(bytes), *record, ledger_.labels_in(*record).front(), std::ssize(noted.sends)));
    if (whole.stored_at.known()) send.stored_at = whole.stored_at + send.place_in_batch;
    noted.tried->entries.push_back(send.id.record = id);
    id = ledger_.live->name_first(id, *record);
  }
}

}  // namespace minikafka
