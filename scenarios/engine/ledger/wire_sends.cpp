#include "scenarios/engine/ledger/wire_sends.h"

#include "scenarios/engine/ledger/wire_events.h"

namespace minikafka {

bool is_outside(const NodeName& caller, const Ledger& ledger) {
  return !is_server(caller) && caller != runner_name && !ledger.starts.contains(caller);
}

void WireSends::narrate(const NodeName& node, auto what, std::source_location where) {
  if (const Time now = ledger_.observer.stage().clock().now(); now >= second_ends_) {
    second_ends_ = now + 1s;
    told_this_second_ = 0;
  }
  if (++told_this_second_ <= most_told_each_second) {
    Events(node, sink_).emit(std::move(what), where);
  } else if (told_this_second_ - 1 == most_told_each_second) {
    Events("network", sink_).emit(WireTooBusy{"carries more in this second than is told here"});
  }
}

template <class Request>
void WireSends::on_commit(const Tap::Call<Request>& call) {
  const Request request = call.request().value_or(Request{});
  WireOffsetsStored stored{request.group_id, offsets_in(request), call.frame.from,
                           std::same_as<Request, TxnOffsetCommitRequest>};
  call.when_answered([this, stored, broker = call.frame.to](const auto& answer) mutable {
    if (error_of(answer) != ErrorCode::none) return;
    // Automatic commits repeat the same offsets.
    std::erase_if(stored.offsets, [&](const PartitionPosition& position) {
      return !stored.pending && std::exchange(commits_[{stored.group, position.partition}],
                                              position.offset) == position.offset;
    });
    if (!stored.offsets.empty()) narrate(broker, stored);
  });
}

WireSends::WireSends(Tap& tap, Ledger& ledger, EventSink* sink) : ledger_(ledger), sink_(sink) {
  tap.listen<ProduceRequest>([this](const Produce& call) {
    const auto request = ledger_.incomplete.empty() ? call.request() : std::nullopt;
    if (!request) return;
    for_each_batch(*request, std::bind_front(&WireSends::on_batch, this, call, request->acks));
  });
  tap.listen<OffsetCommitRequest>([this](const auto& call) { on_commit(call); });
  tap.listen<TxnOffsetCommitRequest>([this](const auto& call) { on_commit(call); });
  tap.listen<EndTxnRequest>([this](const auto& call) { on_end(call); });
  tap.listen<DeleteTopicsRequest>([this](const auto& call) {
    call.when_answered([this](const auto& deleted) {
      if (!deleted) return;
      for (const auto& topic : deleted->topics) {
        if (topic.error == ErrorCode::none) ledger_.forget(topic.name);
      }
    });
  });
}

void WireSends::on_batch(const Produce& call, Acks acks, const TopicPartition& partition,
                         Batch batch) {
  if (!ledger_.incomplete.empty() || !batch.intact()) return;  // The leader will refuse the latter.
  const auto noted = std::make_shared<WireBatch>(
      WireBatch{call.frame.from, call.frame.to, partition, batch.producer_id().known()});
  add_sends(*noted, batch, call.connection);
  if (!ledger_.incomplete.empty()) {
    return Events("network", sink_)
        .emit(WireTooBusy{"stops noting records: " + ledger_.incomplete});
  }
  if (noted->sends.empty()) return;
  narrate(noted->client, WireBatchSent{partition, noted->labels(), noted->broker, acks,
                                       noted->idempotent, batch.is_transactional(), noted->again});
  if (acks == Acks::none) return tell(*noted, ErrorCode::none, Offset());

  call.when_answered([this, noted](const Produce::Answer& answer) {
    const auto entry = entry_for(answer, noted->partition);
    if (entry.error == ErrorCode::none) on_stored(*noted, entry.base_offset);
  });
  call.when_told([this, noted](const Produce::Answer& answer) {
    const auto entry = entry_for(answer, noted->partition);
    tell(*noted, entry.error, entry.base_offset);
    if (!answer || entry.error == ErrorCode::none) return;
    narrate(noted->client, WireBatchFailed{noted->partition, noted->labels(), entry.error});
  });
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
  ledger_.outside_topics.insert(noted.partition.topic);
  RecordReader reader(batch);
  for (std::int64_t place = 0; const RecordView* record = reader.next(); ++place) {
    for (std::string& label : ledger_.labels_in(*record)) {
      label_bytes_ += std::ssize(label);
      if (++records_ > most_records || label_bytes_ > most_label_bytes) {
        ledger_.incomplete = fmt::format("outside clients have sent over {} records or {} MB",
                                         most_records, most_label_bytes / 1'000'000);
        return;
      }
      // Tries with the same key are in the order of their failures.
      const auto [earlier, end] = failed_.equal_range({noted.partition, label, record->timestamp});
      SendOutcome* tried = earlier != end ? ledger_.outcome(earlier->second.id) : nullptr;
      if (tried != nullptr && tried->transaction == pending.transaction) {
        tried->told = Told::pending;
        tried->error = ErrorCode::none;
        noted.sends.push_back(failed_.extract(earlier).mapped());
        noted.again = true;
      } else {
        const RecordView named{record->key, record->value ? NullableBytes(label) : std::nullopt};
        const SendIdentity id = ledger_.add_send(noted.partition.topic, named, pending);
        noted.sends.push_back({.label = label, .timestamp = record->timestamp, .id = id});
      }
      noted.sends.back().place_in_batch = place;
    }
  }
}

// What the leader has done, whether or not the client will hear of it.
void WireSends::on_stored(WireBatch& batch, Offset offset) {
  // A sink that hears routine events has this from the broker itself.
  if (const WireSend& first = batch.sends.front(); !Events("", sink_).traced()) {
    narrate(batch.broker, WireBatchStored{batch.partition, batch.labels(), batch.client,
                                          offset + first.place_in_batch, first.stored_at,
                                          batch.again && batch.idempotent});
  }
  for (WireSend& send : batch.sends) send.stored_at = offset + send.place_in_batch;
}

void WireSends::tell(const WireBatch& batch, ErrorCode error, Offset offset) {
  const bool has_offset = error == ErrorCode::none && offset.known();
  for (const WireSend& send : batch.sends) {
    ledger_.tell(send.id, batch.partition.index,
                 has_offset ? offset + send.place_in_batch : Offset(), error);
    if (error == ErrorCode::none) continue;
    failed_.emplace(std::tuple{batch.partition, send.label, send.timestamp}, send);
  }
}

// After an error the client may ask again, so only a success ends the transaction here.
void WireSends::on_end(const Tap::Call<EndTxnRequest>& call) {
  const std::optional<EndTxnRequest> end = call.request();
  if (!end) return;
  narrate(call.frame.from, WireEndRequested{end->commit});
  call.when_told([this, end, client = call.frame.from](const auto& answer) {
    const ErrorCode error = error_of(answer);
    if (answer) narrate(client, WireEndReported{end->commit, error});
    if (error != ErrorCode::none) ledger_.last_error[client] = error;
    const auto open = transactions_.find({end->producer_id, end->producer_epoch});
    if (open == transactions_.end()) return;
    open->second->told = Ending::failed;
    if (error != ErrorCode::none) return;
    open->second->told = end->commit ? Ending::committed : Ending::aborted;
    transactions_.erase(open);
  });
}

}  // namespace minikafka
