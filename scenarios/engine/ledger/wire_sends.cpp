#include "scenarios/engine/ledger/wire_sends.h"

namespace minikafka {

constexpr auto narration_period = 10s;

void WireSends::narrate(const NodeName& node, auto what, std::source_location where) {
  if (!period_.waiting()) period_.repeat(narration_period, [this] { end_period(); });
  only_counts_ |= ++steps_ > most_told_each_second * narration_period.count();
  if (!only_counts_) Events(node, sink_).emit(std::move(what), where);
}

void WireSends::end_period() {
  counted_.period = narration_period;
  if (only_counts_ && counted_.batch_count > 0) Events("network", sink_).emit(counted_);
  only_counts_ = steps_ > most_told_each_second * narration_period.count();
  counted_ = {};
  steps_ = 0;
  std::erase_if(failed_, [&](const auto& send) { return !may_be_retried(send.second); });
}

template <class Request>
void WireSends::on_commit(const Request& request, const Tap::Call<Request>& call) {
  if (is_own(call.frame.from)) return;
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
  tap.read<ProduceRequest>([this](const ProduceRequest& request, const Produce& call) {
    for_each_batch(request, std::bind_front(&WireSends::on_batch, this, call, request.acks));
  });
  tap.read<OffsetCommitRequest>([this](auto& request, auto& call) { on_commit(request, call); });
  tap.read<TxnOffsetCommitRequest>([this](auto& request, auto& call) { on_commit(request, call); });
  tap.read<EndTxnRequest>(std::bind_front(&WireSends::on_end, this));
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
  if (!batch.intact() || batch.record_count() <= 0) return;  // The leader will refuse it.
  LiveRecords* const live = ledger_.live;
  const auto noted = std::make_shared<WireBatch>(
      WireBatch{call.frame.from, call.frame.to, partition, batch.producer_id().known()});
  if (!is_own(noted->client)) add_sends(*noted, batch, call.connection);
  if (live != nullptr) {
    noted->tried = std::make_shared<Try>(
        Try{partition, Bytes(batch.bytes().substr(0, Batch::header_size)), noted->client,
            noted->broker, acks, live->now(),
            transformed(noted->sends, [](const WireSend& send) { return send.id.record; })});
    live->await(noted->tried, batch);
  }
  if (!noted->sends.empty()) {
    counted_.record_count += batch.record_count();
    ++counted_.batch_count;
    narrate(noted->client,
            WireBatchSent{partition, noted->labels(), noted->broker, acks, noted->idempotent,
                          batch.is_transactional(), noted->again});
  }
  if (acks == Acks::none) return live != nullptr ? void() : tell(*noted, ErrorCode::none, Offset());

  call.when_answered([this, noted](const Produce::Answer& answer) {
    const auto entry = entry_for(answer, noted->partition);
    const bool stored = entry.error == ErrorCode::none;
    if (noted->tried) noted->tried->answer = stored ? entry.base_offset : Offset();
    if (stored && !noted->sends.empty()) on_stored(*noted, entry.base_offset);
  });
  call.when_told([this, noted](const Produce::Answer& answer) {
    const auto entry = entry_for(answer, noted->partition);
    if (noted->tried) ledger_.live->tell(*noted->tried, entry.error);
    tell(*noted, entry.error, entry.base_offset);
    if (noted->sends.empty() || entry.error == ErrorCode::none) return;
    ++counted_.failed;
    if (!answer) return;
    const std::string text =
        fmt::format("gets {} as the answer for {}", entry.error, name_values(noted->labels()));
    narrate(noted->client, Noted<>{text, noted->labels(), entry.error});
  });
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

void WireSends::tell(WireBatch& batch, ErrorCode error, Offset offset) {
  if (error != ErrorCode::none && !batch.unopened.empty()) {
    ledger_.tell(batch.sends.front().id, batch.partition.index, Offset(), error);
    if (std::ssize(failed_) >= LiveRecords::most_awaiting_retry) return;
    open_failed(batch);
  }
  if (batch.tried) batch.tried->may_be_retried = error != ErrorCode::none;
  const bool has_offset = error == ErrorCode::none && offset.known();
  for (const WireSend& send : batch.sends) {
    ledger_.tell(send.id, batch.partition.index,
                 has_offset ? offset + send.place_in_batch : Offset(), error);
    if (error != ErrorCode::none) failed_.emplace(send.likeness, send);
  }
}

// After an error the client may ask again, so only a success ends the transaction here.
void WireSends::on_end(const EndTxnRequest& end, const Tap::Call<EndTxnRequest>& call) {
  if (is_own(call.frame.from)) return;
  const std::string wish = end.commit ? "commit" : "abort";
  narrate(call.frame.from, Noted<Importance::background, Subject::transaction>{"asks to " + wish +
                                                                               " its transaction"});
  call.when_told([this, end, wish, client = call.frame.from](const auto& answer) {
    const ErrorCode error = error_of(answer);
    const Ending ending = end.commit ? Ending::committed : Ending::aborted;
    const std::string told = error == ErrorCode::none
                                 ? "is told that its transaction has " + enum_word(ending)
                                 : fmt::format("gets {} as the answer to its {}", error, wish);
    if (answer) narrate(client, Noted<Importance::notable, Subject::transaction>{told, {}, error});
    if (error != ErrorCode::none) ledger_.last_error[client] = error;
    const auto open = transactions_.find({end.producer_id, end.producer_epoch});
    if (open == transactions_.end()) return;
    open->second->told = error == ErrorCode::none ? ending : Ending::failed;
    if (error == ErrorCode::none) transactions_.erase(open);
  });
}

}  // namespace minikafka
