#include "scenarios/engine/ledger/wire_record.h"

#include "common/protocol/topics.h"
#include "common/records/record.h"
#include "scenarios/engine/ledger/wire_events.h"

namespace minikafka {
namespace {

template <class Request>
Result<typename Request::Response> answer_in(const FrameInfo& frame) {
  auto response = parse_response<Request>(frame.frame, frame.version);
  if (!response) return ErrorCode::unknown_server_error;
  return std::move(*response);
}

template <class Request>
ErrorCode error_answered(const FrameInfo& frame) {
  const auto response = answer_in<Request>(frame);
  return response ? error_in(*response) : response.error();
}

}  // namespace

std::vector<std::string> WireRecord::WireBatch::labels() const {
  std::vector<std::string> all;
  for (const WireSend& send : sends) all.push_back(send.label);
  return all;
}

void WireRecord::narrate(const NodeName& node, auto what, std::source_location where) {
  if (clock_.now() >= second_ends_) {
    second_ends_ = clock_.now() + 1s;
    told_this_second_ = 0;
  }
  if (++told_this_second_ <= most_told_each_second) {
    Events(node, sink_).emit(std::move(what), where);
  } else if (told_this_second_ - 1 == most_told_each_second) {
    Events("network", sink_).emit(WireTooBusy{"carries more in this second than is told here"});
  }
}

SendOutcome& WireRecord::outcome(const WireSend& send) {
  return history_.outcome(send.record, send.send);
}

WireListener::ConnectionId WireRecord::opened(NodeName& caller) {
  if (caller.empty()) caller = "unnamed";
  return is_outside(caller) ? open(caller) : 0;
}

bool WireRecord::is_outside(const NodeName& caller) const {
  return !broker_named(caller).known() && caller != controller_name && caller != runner_name &&
         !history_.starts.contains(caller);
}

WireListener::ConnectionId WireRecord::open(const NodeName& caller) {
  callers_[next_id_] = {caller};
  return next_id_++;
}

void WireRecord::arrived(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id) {
  if (!callers_.contains(id)) return;
  Caller& caller = callers_.at(id);
  if (frame.direction == Direction::response) {
    if (frame.api_key == DeleteTopicsRequest::api.key) {
      const auto deleted = answer_in<DeleteTopicsRequest>(frame);
      if (!deleted) return;
      for (const auto& topic : deleted->topics) {
        if (topic.error == ErrorCode::none) history_.forget(topic.name);
      }
    }
    const auto request = caller.awaited.find(correlation_id);
    if (request != caller.awaited.end()) on_answer(caller, frame, request->second);
  } else if (frame.api_key == ProduceRequest::api.key) {
    on_produce(id, frame, correlation_id);
  } else if (frame.api_key == OffsetCommitRequest::api.key) {
    on_commit<OffsetCommitRequest>(caller, frame, correlation_id);
  } else if (frame.api_key == TxnOffsetCommitRequest::api.key) {
    on_commit<TxnOffsetCommitRequest>(caller, frame, correlation_id);
  } else if (frame.api_key == EndTxnRequest::api.key) {
    const auto end = parse_request<EndTxnRequest>(frame.frame, frame.version);
    if (!end) return;
    caller.awaited[correlation_id] = {.end = end};
    narrate(caller.name, WireEndRequested{end->commit});
  }
}

void WireRecord::on_produce(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id) {
  if (!history_.incomplete.empty()) return;
  Caller& caller = callers_.at(id);
  const auto request =
      parse_request<ProduceRequest>(frame.frame, frame.version).value_or(ProduceRequest{});
  for (const auto& topic : request.topics) {
    for (const auto& partition : topic.partitions) {
      BytesView bytes = partition.records.bytes;
      const std::optional<Batch> batch = take_batch(bytes);
      if (!batch || !batch->intact()) continue;  // The leader will refuse it.
      bool again = false;
      WireBatch noted = note_batch(id, {topic.name, partition.index}, *batch, again);
      if (!history_.incomplete.empty()) {
        return Events("network", sink_)
            .emit(WireTooBusy{"stops noting records: " + history_.incomplete});
      }
      if (noted.sends.empty()) continue;
      narrate(caller.name,
              WireBatchSent{noted.partition, noted.labels(), frame.to, request.acks,
                            batch->producer_id().known(), batch->is_transactional(), again});
      if (request.acks == Acks::none) {
        tell_batch(caller.name, noted, ErrorCode::none, Offset());
      } else {
        caller.awaited[correlation_id].batches.push_back(std::move(noted));
      }
    }
  }
}

WireRecord::WireBatch WireRecord::note_batch(ConnectionId id, const TopicPartition& partition,
                                             Batch batch, bool& again) {
  std::shared_ptr<SentTransaction> transaction;
  if (batch.is_transactional()) {
    auto& open = transactions_[{batch.producer_id(), batch.producer_epoch()}];
    if (!open) open = std::make_shared<SentTransaction>();
    transaction = open;
  }
  history_.outside_topics.insert(partition.topic);
  WireBatch noted{partition};
  RecordReader reader(batch);
  for (std::int64_t place = 0; const RecordView* record = reader.next(); ++place) {
    for (std::string& label : labels_of(*record, history_.find_labels)) {
      WireSend send{std::move(label), record->timestamp};
      label_bytes_ += std::ssize(send.label);
      if (++records_ > most_records || label_bytes_ > most_label_bytes) {
        history_.incomplete = fmt::format("outside clients have sent over {} records or {} MB",
                                          most_records, most_label_bytes / 1'000'000);
        return noted;
      }
      // Tries with the same key are in the order of their failures.
      const std::tuple key{partition, send.label, send.timestamp};
      const auto earlier = failed_.lower_bound(key);
      if (earlier != failed_.end() && earlier->first == key &&
          outcome(earlier->second).transaction == transaction) {
        send = failed_.extract(earlier).mapped();
        again = true;
      } else {
        const RecordView named{record->key,
                               record->value ? NullableBytes(send.label) : std::nullopt};
        std::tie(send.record, send.send) =
            history_.add_send(callers_.at(id).name, partition.topic, named, transaction);
        // Many programs may share a client id, and they promise no order among them.
        outcome(send).incarnation = static_cast<int>(id);
      }
      send.place_in_batch = place;
      outcome(send).told = Told::pending;
      outcome(send).error = ErrorCode::none;
      outcome(send).partition = partition.index;
      noted.sends.push_back(std::move(send));
    }
  }
  noted.is_idempotent_retry = again && batch.producer_id().known();
  return noted;
}

template <class Request>
void WireRecord::on_commit(Caller& caller, const FrameInfo& frame, std::int32_t correlation_id) {
  const auto request = parse_request<Request>(frame.frame, frame.version).value_or(Request{});
  caller.awaited[correlation_id] = {.group = request.group_id, .offsets = offsets_in(request)};
}

// What the node has done, whether or not the client will hear of it.
void WireRecord::on_answer(Caller& caller, const FrameInfo& frame, Awaited& request) {
  // A sink that hears routine events has this from the broker itself.
  const bool told_by_broker = Events("", sink_).traced();
  for (WireBatch& batch : request.batches) {
    const auto answer = entry_for(answer_in<ProduceRequest>(frame), batch.partition);
    if (answer.error != ErrorCode::none) continue;
    const WireSend& first = batch.sends.front();
    if (!told_by_broker) {
      narrate(frame.from, WireBatchStored{batch.partition, batch.labels(), caller.name,
                                          answer.base_offset + first.place_in_batch,
                                          first.stored_at, batch.is_idempotent_retry});
    }
    for (WireSend& send : batch.sends) send.stored_at = answer.base_offset + send.place_in_batch;
  }
  if (request.offsets.empty()) return;
  const bool pending = frame.api_key == TxnOffsetCommitRequest::api.key;
  const ErrorCode error = pending ? error_answered<TxnOffsetCommitRequest>(frame)
                                  : error_answered<OffsetCommitRequest>(frame);
  if (error != ErrorCode::none) return;
  // Automatic commits repeat the same offsets.
  std::erase_if(request.offsets, [&](const PartitionPosition& position) {
    return !pending && std::exchange(commits_[{request.group, position.partition}],
                                     position.offset) == position.offset;
  });
  if (request.offsets.empty()) return;
  narrate(frame.from, WireOffsetsStored{request.group, request.offsets, caller.name, pending});
}

void WireRecord::delivered(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id) {
  if (!callers_.contains(id)) return;
  Caller& caller = callers_.at(id);
  const auto request = caller.awaited.extract(correlation_id);
  if (request.empty() || !caller.listens) return;
  for (const WireBatch& batch : request.mapped().batches) {
    const auto answer = entry_for(answer_in<ProduceRequest>(frame), batch.partition);
    tell_batch(caller.name, batch, answer.error, answer.base_offset);
    if (answer.error == ErrorCode::none) continue;
    narrate(caller.name, WireBatchFailed{batch.partition, batch.labels(), answer.error});
  }
  if (const std::optional<EndTxnRequest>& end = request.mapped().end) {
    const ErrorCode error = error_answered<EndTxnRequest>(frame);
    tell_end(caller.name, *end, error);
    narrate(caller.name, WireEndReported{end->commit, error});
  }
}

void WireRecord::closed(ConnectionId id, bool finished) {
  if (!callers_.contains(id)) return;
  Caller& caller = callers_.at(id);
  if (std::exchange(caller.listens, false)) {
    for (const auto& [correlation_id, request] : caller.awaited) {
      for (const WireBatch& batch : request.batches) {
        tell_batch(caller.name, batch, ErrorCode::network_exception, Offset());
      }
      if (request.end) tell_end(caller.name, *request.end, ErrorCode::network_exception);
    }
  }
  if (finished) callers_.erase(id);
}

void WireRecord::tell_batch(const NodeName& client, const WireBatch& batch, ErrorCode error,
                            Offset offset) {
  for (const WireSend& send : batch.sends) {
    outcome(send).error = error;
    if (error == ErrorCode::none) {
      outcome(send).told = Told::acked;
      outcome(send).offset = offset.known() ? offset + send.place_in_batch : offset;
    } else {
      outcome(send).told = Told::failed;
      history_.last_error[client] = error;
      failed_.emplace(std::tuple{batch.partition, send.label, send.timestamp}, send);
    }
  }
}

// After an error the client may ask again, so only a success ends the transaction here.
void WireRecord::tell_end(const NodeName& client, const EndTxnRequest& end, ErrorCode error) {
  if (error != ErrorCode::none) history_.last_error[client] = error;
  const auto open = transactions_.find({end.producer_id, end.producer_epoch});
  if (open == transactions_.end()) return;
  open->second->told = Ending::failed;
  if (error != ErrorCode::none) return;
  open->second->told = end.commit ? Ending::committed : Ending::aborted;
  transactions_.erase(open);
}

}  // namespace minikafka
