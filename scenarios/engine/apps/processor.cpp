// processor.cpp: one record's way through a transaction.
//
//   processor     transaction coordinator    output partition    group coordinator
//      |-- init ------------>|                      |                   |      (1) once, at its
//      start
//      |-- the output ----------------------------->|                   |      (2) hidden so far
//      |-- the input's offset ----------------------------------------->|      (3) hidden so far
//      |-- commit ---------->|                      |                   |      (4) the commit point
//      |                     |-- markers ---------->|------------------>|
//
// After a crash before (4), the successor's (1) aborts both (2) and (3), and it reads the record
// again. After (4), the coordinator finishes alone, and the successor starts behind the record.
#include "scenarios/engine/apps/processor.h"

#include "scenarios/engine/apps/application_events.h"

namespace minikafka {

Processor::Processor(Runtime runtime, ApplicationHooks& hooks, Options options)
    : runtime_(runtime),
      hooks_(hooks),
      options_(std::move(options)),
      consumer_(runtime, options_.consumer),
      producer_(runtime, options_.producer),
      backoff_(runtime.clock) {
  if (options_.payments) payments_.emplace(runtime, *options_.payments);
  if (options_.commit != Commit::transaction) {
    subscribe();
    return;
  }
  // (1) This fences an earlier run and aborts what it left open, so it must come before any
  // reading.
  until_answered([this](auto done) { producer_.init_transactions(done); },
                 [this](TransactionResult result) {
                   result.error == ErrorCode::none ? subscribe() : stop(result.error);
                 });
}

void Processor::subscribe() {
  consumer_.subscribe({options_.input}, {.on_assigned = [this](const auto&) { joined_ = true; },
                                         .on_revoked = [this](const auto&) { joined_ = false; }});
  consumer_.on_available([this] { poll(); });
  finish();
}

void Processor::poll() {
  if (state_ != State::idle) return;
  const Result<std::vector<ConsumerRecord>> records = consumer_.poll();
  if (records.error() == ErrorCode::fenced_instance_id) return stop(records.error());
  if (!records) return hooks_.note_error(records.error());
  if (records->empty()) return;

  state_ = State::busy;
  record_ = records->front();
  done_ = {{record_.partition, record_.offset + 1}};
  hooks_.note_progress({{record_.partition, record_.offset}});  // A reset may have brought it here.
  hooks_.note_read(record_);
  hooks_.reach(Point::read, value_of(record_), [this] { process(); });
}

// The three guarantees are three orders of the same steps. A crash may come at `halfway`.
void Processor::process() {
  using P = Processor;
  switch (options_.commit) {
    case Commit::before: return take_steps({&P::commit_offset, &P::halfway, &P::work});
    case Commit::after: return take_steps({&P::work, &P::halfway, &P::commit_offset});
    case Commit::transaction:
      return take_steps({&P::begin_transaction, &P::work, &P::halfway, &P::commit_transaction});
  }
}

void Processor::take_steps(std::vector<Step> steps) {
  if (steps.empty()) {
    hooks_.note_progress(done_);
    return finish();
  }
  const Step first = steps.front();
  steps.erase(steps.begin());
  (this->*first)([this, steps] { take_steps(steps); });
}

void Processor::halfway(const Task& next) { hooks_.reach(Point::halfway, value_of(record_), next); }

void Processor::begin_transaction(const Task& next) {
  unless_failed(next)(producer_.begin_transaction());
}

// (2) The charge is outside Kafka. No abort takes it back, and a successor asks for it again.
void Processor::work(const Task& next) {
  const Task produce = [this, next] {
    producer_.send(transform(record_, options_.output), [this, next](const Delivery& delivery) {
      unless_failed(next)({delivery.error});
    });
  };
  payments_ ? payments_->charge(record_, produce) : produce();
}

void Processor::commit_offset(const Task& next) {
  consumer_.commit(done_, [this, next](ErrorCode error) { unless_failed(next)({error}); });
}

// (3) and (4). The offset goes with the consumer's membership, so it is refused if the group has
// given this partition to another.
void Processor::commit_transaction(const Task& next) {
  until_answered([this](auto done) { producer_.send_offsets(done_, consumer_.membership(), done); },
                 unless_failed([this, next] {
                   until_answered([this](auto done) { producer_.commit_transaction(done); },
                                  unless_failed(next));
                 }));
}

void Processor::finish() {
  state_ = State::idle;
  on_closed_ ? close(on_closed_) : poll();
}

OnTransactionResult Processor::unless_failed(Task next) {
  return [this, next = std::move(next)](TransactionResult result) {
    result.error == ErrorCode::none ? next() : recover(result);
  };
}

void Processor::recover(TransactionResult failure) {
  // A fenced producer must not go on: its successor is doing this work now.
  if (failure.remedy == Remedy::close) return stop(failure.error);
  if (options_.commit != Commit::transaction) return abandon(failure.error);
  until_answered([this](auto done) { producer_.abort_transaction(done); },
                 [this, failure](TransactionResult abort) {
                   abort.error == ErrorCode::none ? abandon(failure.error) : stop(abort.error);
                 });
}

void Processor::abandon(ErrorCode error) {
  hooks_.note_error(error);
  runtime_.events.emit(WorkAbandoned{value_of(record_), error, options_.rewind});
  // poll() moved the consumer past the record, and no abort moves it back. Unless this does, the
  // next commit covers a record that was never done.
  if (options_.rewind) consumer_.seek_to_committed();
  backoff_.start(1s, [this] { finish(); });
}

void Processor::stop(ErrorCode error) {
  hooks_.note_error(error);
  runtime_.events.emit(ApplicationStopped{error});
  state_ = State::stopped;
  consumer_.close(on_closed_);
}

void Processor::close(Task on_closed) {
  on_closed_ = std::move(on_closed);
  if (state_ == State::stopped) return on_closed_();
  if (state_ == State::busy) return;
  state_ = State::stopped;
  consumer_.close(on_closed_);
}

bool Processor::ready() const {
  return state_ == State::stopped ||
         (joined_ && producer_.ready() && (consumer_.assignment().empty() || consumer_.ready()));
}

std::optional<Positions> Processor::positions() const {
  return state_ == State::stopped ? std::nullopt : std::optional(consumer_.positions());
}

}  // namespace minikafka
