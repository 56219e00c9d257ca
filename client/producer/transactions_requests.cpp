// What a transactional producer asks of its coordinators: one request at a time, each repeated
// until it is answered.
#include "client/producer/transactions.h"
#include "common/events/client_transaction_events.h"
#include "common/protocol/group_offsets.h"
#include "common/protocol/transactions.h"

namespace minikafka {

void Transactions::advance() {
  using Which = Accumulator::Which;
  Accumulator& records = parts_.accumulator;
  if (on_closed_ && (state_ == State::open || state_ == State::spoiled)) state_ = State::aborting;
  if (state_ == State::finished) records.abandon(Which::all, error_);
  if (doomed()) {
    records.abandon(Which::unsent,
                    error_ != ErrorCode::none ? error_ : ErrorCode::operation_not_attempted);
  }
  const bool ending = state_ == State::committing || state_ == State::aborting;
  if (on_closed_ && !ending) return finish_closing();
  if (asking_) return;

  if (state_ == State::initializing) return get_epoch();
  if (state_ == State::open || state_ == State::committing) {
    if (add_partitions()) return;
    if (!offsets_.empty()) return add_offsets();
    if (call_ == Call::send_offsets) conclude({});
  }
  if (ending && records.empty()) end();
}

template <class Request>
void Transactions::ask(CoordinatorLink& link, TransactionStep step, Request request,
                       std::function<void(const typename Request::Response&)> on_success) {
  asking_ = true;
  const auto on_answer = [=, this](ErrorCode error, const typename Request::Response& response) {
    asking_ = false;
    wake_sender_();
    if (state_ == State::finished) return;
    error == ErrorCode::none ? on_success(response) : fail(step, error);
  };
  // An abort must not wait for a topic that has been deleted.
  link.insist(std::move(request), std::nullopt, on_answer, [this](ErrorCode error) {
    return error == ErrorCode::unknown_topic_or_partition && doomed();
  });
}

// A new producer names no epoch, and fences all others. One that names its own may be refused.
void Transactions::get_epoch() {
  const auto [producer, epoch] = parts_.identity.current();
  const auto timeout = static_cast<std::int32_t>(to_millis(config_.transaction_timeout));
  ask(coordinator_, TransactionStep::init, InitProducerIdRequest{id_, timeout, producer, epoch},
      [this](const InitProducerIdResponse& answer) {
        parts_.identity.assign({answer.producer_id, answer.producer_epoch});
        runtime_.events.emit(ProducerInitialized{id_, answer.producer_id, answer.producer_epoch});
        needs_new_epoch_ = false;
        state_ = State::ready;
        conclude({});
      });
}

bool Transactions::add_partitions() {
  std::set<TopicPartition> fresh;
  for (const PartitionQueue& queue : parts_.accumulator.queues()) {
    if (!queue.batches.empty() && !partitions_.contains(queue.partition)) {
      fresh.insert(queue.partition);
    }
  }
  if (fresh.empty()) return false;
  const auto [producer, epoch] = parts_.identity.current();
  const AddPartitionsToTxnRequest request{id_, producer, epoch, by_topic(fresh)};
  ask(coordinator_, TransactionStep::add_partitions, request, [this, fresh](const auto&) {
    partitions_.insert(fresh.begin(), fresh.end());
    started_ = true;
  });
  return true;
}

// Offsets are records in __consumer_offsets, so that partition joins the transaction too.
void Transactions::add_offsets() {
  const Offsets offsets = offsets_.front();
  offsets_.pop_front();
  const auto [producer, epoch] = parts_.identity.current();
  ask(coordinator_, TransactionStep::add_offsets,
      AddOffsetsToTxnRequest{id_, producer, epoch, offsets.group.group_id}, [=, this](const auto&) {
        started_ = true;
        if (state_ == State::open || state_ == State::committing) commit_offsets(offsets);
      });
}

void Transactions::commit_offsets(const Offsets& offsets) {
  const auto& [group, member, generation] = offsets.group;
  const auto [producer, epoch] = parts_.identity.current();
  TxnOffsetCommitRequest request{id_, group, producer, epoch, Generation(generation), member};
  OffsetsSent event{group};
  for (const auto& [partition, offset] : offsets.positions) {
    add_partition(request.topics, partition.topic, {partition.index, Offset(offset)});
    event.positions.push_back({partition, Offset(offset)});
  }
  CoordinatorLink& link =
      group_coordinators_
          .try_emplace(group, runtime_, config_, parts_.brokers, CoordinatorKind::group, group)
          .first->second;
  ask(link, TransactionStep::commit_offsets, request,
      [this, event](const auto&) { runtime_.events.emit(event); });
}

void Transactions::end() {
  if (!started_) return on_ended();
  const bool commit = state_ == State::committing;
  const auto [producer, epoch] = parts_.identity.current();
  runtime_.events.emit(TransactionEndRequested{commit});
  ask(coordinator_, TransactionStep::end, EndTxnRequest{id_, producer, epoch, commit},
      [this](const auto&) { on_ended(); });
}

void Transactions::on_ended() {
  runtime_.events.emit(TransactionEndReported{state_ == State::committing});
  partitions_.clear();
  offsets_.clear();
  started_ = false;
  error_ = ErrorCode::none;
  wake_sender_();
  // A batch that failed may have left a gap in the sequence, or may still be on its way.
  if (needs_new_epoch_) {
    state_ = State::initializing;
    return;
  }
  state_ = State::ready;
  // It does not know the sequences that its predecessor had reached.
  if (std::exchange(resumed_, false)) {
    state_ = State::uninitialized;
    parts_.identity.assign({});
  }
  conclude({});
}

void Transactions::on_record_failed(ErrorCode error) {
  if (!config_.transactional_id) return;
  needs_new_epoch_ = true;
  fail(TransactionStep::record, error);
  wake_sender_();
}

void Transactions::fail(TransactionStep step, ErrorCode error) {
  const Decision<Remedy> remedy = remedy_for(step, error);
  const bool fatal = remedy.value == Remedy::close;
  if (state_ == State::finished || (doomed() && !fatal)) return;
  state_ = fatal ? State::finished : State::spoiled;
  // A group's coordinator uses the older name.
  error_ = fatal && error == ErrorCode::invalid_producer_epoch ? ErrorCode::producer_fenced : error;
  runtime_.events.emit(TransactionFailed{error_, fatal}, remedy.where);
  conclude({error_, remedy.value});
}

}  // namespace minikafka
