// Which calls the application may make when, and how it is told their end.
#include "client/producer/transactions.h"

#include "common/events/client_transaction_events.h"

namespace minikafka {

Transactions::Transactions(Runtime runtime, const ProducerConfig& config, Parts parts,
                           Task wake_sender)
    : runtime_(runtime),
      config_(config),
      parts_(parts),
      wake_sender_(std::move(wake_sender)),
      id_(config.transactional_id.value_or("")),
      coordinator_(runtime, config, parts.brokers, CoordinatorKind::transaction, id_),
      call_timer_(runtime.clock),
      close_timer_(runtime.clock) {}

void Transactions::init(OnTransactionResult on_result) {
  if (enter(Call::init, {State::uninitialized}, std::move(on_result))) state_ = State::initializing;
}

TransactionResult Transactions::begin() {
  const TransactionResult result = refusal({State::ready});
  if (result.error != ErrorCode::none) return result;
  state_ = State::open;
  runtime_.events.emit(TransactionBegun{id_});
  return {};
}

void Transactions::resume(ProducerIdentity identity) {
  if (refusal({State::uninitialized}).error != ErrorCode::none) {
    throw InputError("only a new producer with a transactional.id can resume a transaction");
  }
  parts_.identity.assign(identity);
  state_ = State::resumed;
  started_ = resumed_ = true;
  runtime_.events.emit(TransactionAdopted{id_, identity.id, identity.epoch});
}

TransactionResult Transactions::refusal_of_records() const {
  return state_ == State::open ? TransactionResult{} : refusal({});
}

void Transactions::send_offsets(const Positions& positions, const GroupMembership& group,
                                OnTransactionResult on_result) {
  if (!enter(Call::send_offsets, {State::open}, std::move(on_result))) return;
  if (!positions.empty()) offsets_.push_back({positions, group});
}

void Transactions::commit(OnTransactionResult on_result) {
  if (!enter(Call::commit, {State::open, State::resumed}, std::move(on_result))) return;
  state_ = State::committing;
  parts_.accumulator.flush([] {});
}

void Transactions::abort(OnTransactionResult on_result) {
  if (!enter(Call::abort, {State::open, State::resumed, State::spoiled}, std::move(on_result))) {
    return;
  }
  state_ = State::aborting;
}

// An open transaction would hold up every read_committed consumer until it timed out.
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
  coordinator_.hang_up();
  for (auto& [group, link] : group_coordinators_) link.hang_up();
  if (state_ != State::finished) error_ = ErrorCode::operation_not_attempted;
  state_ = State::finished;
  conclude({error_, Remedy::close});
  std::exchange(on_closed_, nullptr)();
}

TransactionResult Transactions::refusal(std::initializer_list<State> allowed) const {
  if (state_ == State::finished) return {error_, Remedy::close};
  if (!config_.transactional_id || call_ != Call::none) return {ErrorCode::invalid_txn_state};
  if (contains(allowed, state_)) return {};
  if (state_ == State::spoiled) return {error_, Remedy::abort};
  return {ErrorCode::invalid_txn_state};
}

// Returns whether this is a new call, which the caller must now set going.
bool Transactions::enter(Call call, std::initializer_list<State> allowed,
                         OnTransactionResult on_result) {
  if (!on_result) on_result = [](TransactionResult) {};
  const bool again = call == call_ && !on_result_;
  if (const TransactionResult refused = refusal(allowed);
      !again && refused.error != ErrorCode::none) {
    parts_.callbacks.add([=] { on_result(refused); });
    return false;
  }
  call_ = call;
  on_result_ = std::move(on_result);
  call_timer_.start(config_.max_block, [this] {
    // Offsets decide nothing by themselves, so the application is free to abort instead.
    if (call_ == Call::send_offsets) call_ = Call::none;
    tell({ErrorCode::request_timed_out, Remedy::retry});
  });
  if (outcome_) conclude(*outcome_);
  wake_sender_();
  return !again;
}

void Transactions::conclude(TransactionResult result) {
  if (call_ == Call::none) return;
  outcome_ = result;
  if (!on_result_) return;
  call_ = Call::none;
  outcome_.reset();
  tell(result);
}

void Transactions::tell(TransactionResult result) {
  call_timer_.cancel();
  parts_.callbacks.add(
      [result, on_result = std::exchange(on_result_, nullptr)] { on_result(result); });
}

}  // namespace minikafka
