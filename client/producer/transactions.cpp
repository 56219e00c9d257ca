// transactions.cpp: the producer's side of a transaction.
//
//   application     producer                        to
//   init            InitProducerId                  transaction coordinator            (1)
//   begin           (sends nothing)
//   send            AddPartitionsToTxn *            transaction coordinator            (2)
//                   Produce                         the partition's leader             (3)
//   send_offsets    AddOffsetsToTxn *               transaction coordinator            (4)
//                   TxnOffsetCommit                 group coordinator
//   commit, abort   EndTxn                          transaction coordinator            (5)
//                   InitProducerId *, if a record   transaction coordinator            (6)
//                   has failed
//
//   * Only under transactions v1. Under v2, the broker that gets a write adds its partition, and
//     the answer to (5) always brings a new epoch. The cluster says which version it has.
//
//   uninitialized -> initializing -> ready -> in_transaction -> committing -> ready
//                                                |      |           |
//                                                |      v           v
//                                                |    abortable_error
//                                                v      v
//                                                aborting -> ready, or initializing for (6)
//
// Any state can go to fatal_error, which has no way out. transaction_errors.h chooses between the
// two error states. The sender does (3). If the producer dies before (5), the coordinator aborts
// the transaction at its timeout, or at the next producer's (1).
//
// Invariant: it asks to commit only when every record and offset has been acknowledged.
// In Kafka:  TransactionManager.
// Lessons:   atomic-write, zombie-producer, late-commit, consume-transform-produce.
#include "client/producer/transactions.h"

#include "client/cluster/commit_epoch.h"
#include "client/producer/producer_events.h"
#include "common/protocol/group_offsets.h"
#include "common/protocol/transactions.h"

namespace minikafka {

Transactions::Transactions(Runtime runtime, const ProducerConfig& config, Brokers& brokers,
                           Accumulator& accumulator, ProducerIdAndEpoch& identity,
                           Callbacks& callbacks, Task wake_sender)
    : runtime_(runtime),
      config_(config),
      brokers_(brokers),
      accumulator_(accumulator),
      identity_(identity),
      callbacks_(callbacks),
      wake_sender_(std::move(wake_sender)),
      id_(config.transactional_id.value_or("")),
      coordinator_(runtime, config, brokers, CoordinatorKind::transaction, id_),
      call_timer_(runtime.clock),
      close_timer_(runtime.clock) {}

void Transactions::init(OnTransactionResult on_result) {
  if (start_call(Call::init, {State::uninitialized}, std::move(on_result))) {
    state_ = State::initializing;
  }
}

TransactionResult Transactions::begin() {
  const TransactionResult result = check_state({State::ready});
  if (result.error != ErrorCode::none) return result;
  state_ = State::in_transaction;
  under_v2_ = coordinator_.transaction_version() == TransactionVersion::v2;
  runtime_.events.emit(TransactionBegun{id_});
  return {};
}

void Transactions::resume(ProducerIdAndEpoch identity) {
  if (check_state({State::uninitialized}).error != ErrorCode::none) {
    throw InputError("only a new producer with a transactional.id can resume a transaction");
  }
  identity_ = identity;
  state_ = State::resumed;
  started_ = resumed_ = true;
  runtime_.events.emit(TransactionAdopted{id_, identity.id, identity.epoch});
}

void Transactions::send_offsets(const Positions& positions, const GroupMembership& group,
                                OnTransactionResult on_result) {
  if (!start_call(Call::send_offsets, {State::in_transaction}, std::move(on_result))) return;
  if (!positions.empty()) offsets_.push_back({positions, group});
}

void Transactions::commit(OnTransactionResult on_result) {
  if (!start_call(Call::commit, {State::in_transaction, State::resumed}, std::move(on_result))) {
    return;
  }
  state_ = State::committing;
  accumulator_.flush([] {});
}

void Transactions::abort(OnTransactionResult on_result) {
  if (!start_call(Call::abort, {State::in_transaction, State::resumed, State::abortable_error},
                  std::move(on_result))) {
    return;
  }
  state_ = State::aborting;
}

// Closing aborts an open transaction, or read_committed consumers would wait for its timeout.
void Transactions::close(Task on_closed) {
  on_closed_ = [earlier = std::move(on_closed_), on_closed = std::move(on_closed)] {
    if (earlier) earlier();
    on_closed();
  };
  close_timer_.start_no_later_than(config_.max_block, [this] { finish_closing(); });
  wake_sender_();
}

void Transactions::finish_closing() {
  close_timer_.cancel();
  coordinator_.disconnect();
  for (auto& [group, link] : group_coordinators_) link.disconnect();
  if (state_ != State::fatal_error) error_ = ErrorCode::operation_not_attempted;
  state_ = State::fatal_error;
  finish_call({error_, Remedy::close});
  std::exchange(on_closed_, nullptr)();
}

TransactionResult Transactions::check_state(std::initializer_list<State> allowed) const {
  if (state_ == State::fatal_error) return {error_, Remedy::close};
  if (!config_.transactional_id || call_ != Call::none) return {ErrorCode::invalid_txn_state};
  if (contains(allowed, state_)) return {};
  if (state_ == State::abortable_error) return {error_, Remedy::abort};
  return {ErrorCode::invalid_txn_state};
}

// Returns whether this is a new call, which the caller must now start. A call that has timed out is
// still running, and only the same call may follow it: the application could otherwise abort, and
// do its work again, while the commit succeeds.
bool Transactions::start_call(Call call, std::initializer_list<State> allowed,
                              OnTransactionResult on_result) {
  if (!on_result) on_result = [](TransactionResult) {};
  const bool again = call == call_ && !on_result_;
  if (const TransactionResult refused = check_state(allowed);
      !again && refused.error != ErrorCode::none) {
    callbacks_.add([=] { on_result(refused); });
    return false;
  }
  call_ = call;
  on_result_ = std::move(on_result);
  call_timer_.start(config_.max_block, [this] {
    // Offsets decide nothing by themselves, so the application is free to abort instead.
    if (call_ == Call::send_offsets) call_ = Call::none;
    answer_call({ErrorCode::request_timed_out, Remedy::retry});
  });
  if (outcome_) finish_call(*outcome_);
  wake_sender_();
  return !again;
}

// If the call has timed out, its result is kept until the application repeats the call.
void Transactions::finish_call(TransactionResult result) {
  if (call_ == Call::none) return;
  outcome_ = result;
  if (!on_result_) return;
  call_ = Call::none;
  outcome_.reset();
  answer_call(result);
}

void Transactions::answer_call(TransactionResult result) {
  call_timer_.cancel();
  callbacks_.add([result, on_result = std::exchange(on_result_, nullptr)] { on_result(result); });
}

void Transactions::advance() {
  using Which = Accumulator::Which;
  if (on_closed_ && (state_ == State::in_transaction || state_ == State::abortable_error)) {
    state_ = State::aborting;
  }
  if (state_ == State::fatal_error) accumulator_.fail_records(Which::all, error_);
  // Batches that were sent already get their outcome from the sender, and the abort waits for that.
  if (must_abort()) {
    accumulator_.fail_records(
        Which::unsent, error_ != ErrorCode::none ? error_ : ErrorCode::operation_not_attempted);
  }
  const bool ending = state_ == State::committing || state_ == State::aborting;
  if (on_closed_ && !ending) return finish_closing();
  if (in_flight_) return;

  if (state_ == State::initializing) return init_producer_id();
  if (state_ == State::in_transaction || state_ == State::committing) {
    if (add_partitions()) return;
    if (!offsets_.empty()) return add_offsets();
    if (call_ == Call::send_offsets) finish_call({});
  }
  // (5) waits until every record has its outcome. Otherwise one could fail after the commit, which
  // would then hold only a part of the transaction.
  if (ending && accumulator_.empty()) end();
}

// One request at a time, repeated without a time limit until its answer is not a retriable error.
template <class Request>
void Transactions::ask(CoordinatorLink& link, TransactionStep step, Request request,
                       std::function<void(const typename Request::Response&)> on_success) {
  in_flight_ = true;
  const auto on_answer = [=, this](ErrorCode error, const typename Request::Response& response) {
    in_flight_ = false;
    wake_sender_();
    if (state_ == State::fatal_error) return;
    error == ErrorCode::none ? on_success(response) : fail(step, error);
  };
  // An abort must not wait for a topic that has been deleted.
  link.call_with_retries(std::move(request), std::nullopt, on_answer, [this](ErrorCode error) {
    return error == ErrorCode::unknown_topic_or_partition && must_abort();
  });
}

// (1) A new producer names no epoch: the coordinator aborts what earlier producers left open, and
// fences them. After an abort it names its own epoch, so that a zombie cannot fence its successor.
void Transactions::init_producer_id() {
  const auto timeout = static_cast<std::int32_t>(to_millis(config_.transaction_timeout));
  ask(coordinator_, TransactionStep::init,
      InitProducerIdRequest{id_, timeout, identity_.id, identity_.epoch},
      [this](const InitProducerIdResponse& answer) {
        identity_ = {answer.producer_id, answer.producer_epoch};
        runtime_.events.emit(ProducerInitialized{id_, answer.producer_id, answer.producer_epoch});
        needs_new_epoch_ = false;
        state_ = State::ready;
        finish_call({});
      });
}

// (2) Until the answer comes, may_write_to() keeps these partitions' batches back. The coordinator
// writes markers only where it was told, and a record without a marker would stay undecided.
bool Transactions::add_partitions() {
  std::set<TopicPartition> added;
  for (const PartitionQueue& queue : accumulator_.queues()) {
    if (!queue.batches.empty() && !partitions_.contains(queue.partition)) {
      added.insert(queue.partition);
    }
  }
  if (added.empty()) return false;
  const auto on_added = [this, added](const AddPartitionsToTxnResponse&) {
    partitions_.insert(added.begin(), added.end());
    started_ = true;
  };
  const AddPartitionsToTxnRequest request{id_, identity_.id, identity_.epoch, by_topic(added)};
  under_v2_ ? on_added({}) : ask(coordinator_, TransactionStep::add_partitions, request, on_added);
  return in_flight_;
}

// (4) Offsets are records in __consumer_offsets, so that partition joins the transaction too.
void Transactions::add_offsets() {
  const Offsets offsets = offsets_.front();
  offsets_.pop_front();
  const auto on_added = [=, this](const AddOffsetsToTxnResponse&) {
    started_ = true;
    if (state_ == State::in_transaction || state_ == State::committing) commit_offsets(offsets);
  };
  const AddOffsetsToTxnRequest request{id_, identity_.id, identity_.epoch, offsets.group.group_id};
  under_v2_ ? on_added({}) : ask(coordinator_, TransactionStep::add_offsets, request, on_added);
}

// The member id and generation let the group refuse a consumer whose partitions another has taken.
void Transactions::commit_offsets(const Offsets& offsets) {
  const auto& [group, member, generation] = offsets.group;
  TxnOffsetCommitRequest request{
      id_, group, identity_.id, identity_.epoch, Generation(generation), member};
  request.group_instance_id = offsets.group.instance_id;
  OffsetsSent event{group};
  for (const auto& [partition, offset] : offsets.positions) {
    add_partition(
        request.topics, partition.topic,
        {partition.index, Offset(offset), commit_epoch(offsets.group.read, partition, offset)});
    event.positions.push_back({partition, Offset(offset)});
  }
  CoordinatorLink& link =
      group_coordinators_
          .try_emplace(group, runtime_, config_, brokers_, CoordinatorKind::group, group)
          .first->second;
  ask(link, TransactionStep::commit_offsets, request,
      [this, event](const auto&) { runtime_.events.emit(event); });
}

// (5) The answer means that the decision is in the coordinator's log. The markers may come later.
void Transactions::end() {
  if (!started_) return on_ended();
  const bool commit = state_ == State::committing;
  runtime_.events.emit(TransactionEndRequested{commit});
  ask(coordinator_, commit ? TransactionStep::commit : TransactionStep::abort,
      EndTxnRequest{id_, identity_.id, identity_.epoch, commit},
      [this](const EndTxnResponse& answer) {
        if (answer.producer_id.known()) identity_ = {answer.producer_id, answer.producer_epoch};
        on_ended();
      });
}

void Transactions::on_ended() {
  runtime_.events.emit(TransactionEndReported{state_ == State::committing});
  partitions_.clear();
  offsets_.clear();
  started_ = false;
  error_ = ErrorCode::none;
  wake_sender_();
  // (6) A batch that failed may have left a gap in the sequence, or may still be on its way. Under
  // the same epoch, it could become a part of the next transaction.
  if (needs_new_epoch_) {
    state_ = State::initializing;
    return;
  }
  state_ = State::ready;
  // It does not know the sequences that its predecessor had reached.
  if (std::exchange(resumed_, false)) {
    state_ = State::uninitialized;
    identity_ = {};
  }
  finish_call({});
}

void Transactions::on_record_failed(ErrorCode error) {
  if (!config_.transactional_id) return;
  needs_new_epoch_ = !under_v2_;
  fail(TransactionStep::record, error);
  wake_sender_();
}

void Transactions::fail(TransactionStep step, ErrorCode error) {
  const Decision<Remedy> remedy = after_failed_step(step, error);
  const bool fatal = remedy.value == Remedy::close;
  if (state_ == State::fatal_error || (must_abort() && !fatal)) return;
  state_ = fatal ? State::fatal_error : State::abortable_error;
  // A group's coordinator says INVALID_PRODUCER_EPOCH where it means PRODUCER_FENCED.
  error_ = fatal && error == ErrorCode::invalid_producer_epoch ? ErrorCode::producer_fenced : error;
  runtime_.events.emit(TransactionFailed{error_, fatal}, remedy.where);
  finish_call({error_, remedy.value});
}

}  // namespace minikafka
