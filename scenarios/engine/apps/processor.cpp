// processor.cpp: one record's way through a transaction.
//
//   processor     transaction coordinator    output partition    group coordinator
//      |-- init ------------>|                      |                   |      (1) at its start
//      |-- the output ----------------------------->|                   |      (2) hidden so far
//      |-- the input's offset ----------------------------------------->|      (3) hidden so far
//      |-- commit ---------->|                      |                   |      (4) the commit point
//      |                     |-- markers ---------->|------------------>|
//
// After a crash before (4), the successor's (1) aborts both (2) and (3), and it reads the record
// again. After (4), the coordinator finishes alone, and the successor starts behind the record.
#include "scenarios/engine/apps/processor.h"

#include "common/events/noted.h"

namespace minikafka {

Processor::Processor(Runtime runtime, ApplicationHooks& hooks, Options options)
    : Application(runtime, hooks), options_(std::move(options)) {
  if (options_.payments) payments_.emplace(runtime, *options_.payments);
  if (options_.database != nullptr) database_.emplace(runtime, *options_.database);
  if (options_.outbox) {
    outbox_.emplace(runtime.clock, hooks, *database_, producer_, options_.output).relay();
  }
  if (options_.commit != Commit::transaction) {
    subscribe();
    return;
  }
  // (1) This fences an earlier run and aborts what it left open, so it comes before any reading.
  until_answered([this](auto done) { producer_.init_transactions(done); },
                 [this](TransactionResult result) {
                   result.error == ErrorCode::none ? subscribe() : stop(result.error);
                 });
}

void Processor::subscribe() {
  join_group(consumer_, options_.input, [this](bool joined) { joined_ = joined; });
  consumer_.on_available([this] { poll(); });
  finish();
}

// With automatic commits it polls on while it works, like a program that hands its records to
// another thread. But to the consumer, each poll says that the earlier records are done.
void Processor::poll() {
  const bool polls_on =
      options_.commit == Commit::automatic && state_ == State::busy && !on_closed_;
  if (state_ != State::idle && !polls_on) return;
  const Result<std::vector<ConsumerRecord>> records = consumer_.poll();
  if (consumer_.fatal_error() != ErrorCode::none && !polls_on) return stop(consumer_.fatal_error());
  if (!records) return hooks_.note_error(records.error());
  done_.clear();
  has_committed_ = false;
  for (const ConsumerRecord& record : *records) {
    hooks_.note_read(record);
    done_[record.partition] = record.offset + 1;
    waiting_.push_back(record);
  }
  if (state_ == State::idle && !waiting_.empty()) take_next();
}

void Processor::take_next() {
  state_ = State::busy;
  record_ = std::move(waiting_.front());
  waiting_.pop_front();
  // A reset may have brought it here.
  if (!in_transaction_) hooks_.note_progress({{record_.partition, record_.offset}});
  hooks_.reach(Point::read, label_of(record_), [this] { process(); });
}

// The three guarantees are three orders of the same steps. A crash may come at `halfway`.
void Processor::process() {
  using P = Processor;
  switch (options_.commit) {
    case Commit::before: return take_steps({&P::commit_offset, &P::halfway, &P::work});
    case Commit::after: return take_steps({&P::work, &P::halfway, &P::commit_offset});
    case Commit::transaction:
      return take_steps({&P::begin_transaction, &P::work, &P::halfway, &P::commit_transaction});
    case Commit::automatic: return take_steps({&P::work, &P::halfway});
  }
}

void Processor::take_steps(const std::vector<Step>& steps, std::size_t taken) {
  if (taken == steps.size()) {
    if (!in_transaction_) hooks_.note_progress({{record_.partition, record_.offset + 1}});
    return finish();
  }
  const Step step = steps[taken];
  (this->*step)([this, steps, taken] { take_steps(steps, taken + 1); });
}

void Processor::halfway(const Task& next) { hooks_.reach(Point::halfway, label_of(record_), next); }

void Processor::begin_transaction(const Task& next) {
  if (std::exchange(in_transaction_, true)) return next();
  unless_failed(next)(producer_.begin_transaction());
}

// (2) The charge and the row are outside Kafka. No abort takes them back, and a successor does them
// again.
void Processor::work(const Task& next) {
  if (hooks_.is_poison(record_)) return handle_poison(next);
  const Task write = [this, next] { database_ ? save(next) : produce(options_.output, next); };
  const Task charge = [this, write] { payments_ ? payments_->charge(record_, write) : write(); };
  options_.work_time > 0us ? backoff_.start(options_.work_time, charge) : charge();
}

// A retry would fail in the same way. An offset says that all before it is done, so it can get past
// this record only by leaving it out.
void Processor::handle_poison(const Task& next) {
  const ErrorCode error = options_.tolerates_poison ? ErrorCode::none : ErrorCode::invalid_record;
  std::string choice = "writes it to the dead-letter topic " + options_.dead_letters;
  if (options_.dead_letters.empty()) choice = "leaves it out (errors.tolerance=all)";
  if (!options_.tolerates_poison) choice = "may not leave it out (errors.tolerance=none)";
  const std::vector<Bytes> values{label_of(record_)};
  runtime_.events.emit(
      Noted<>{"cannot handle " + name_values(values) + ", and " + choice, values, error});
  options_.tolerates_poison ? produce(options_.dead_letters, next) : stop(error);
}

// Without an outbox these are two writes, and nothing remembers the second if a crash prevents it.
void Processor::save(const Task& next) {
  const DatabaseRow row{record_.key, record_.value};
  outbox_ ? outbox_->save(row) : database_->save(row);
  hooks_.reach(Point::saved, label_of(record_), [this, next] {
    if (!outbox_) return produce(options_.output, next);
    outbox_->relay();
    next();
  });
}

void Processor::produce(const std::string& topic, const Task& next) {
  if (topic.empty()) return next();
  const Task sent = [this, next] { hooks_.reach(Point::sent, label_of(record_), next); };
  producer_.send(transform(record_, topic),
                 [this, sent](const Delivery& delivery) { unless_failed(sent)({delivery.error}); });
}

void Processor::commit_offset(const Task& next) {
  const bool is_due = options_.commit == Commit::before ? !has_committed_ : waiting_.empty();
  if (!is_due) return next();
  has_committed_ = true;
  consumer_.commit(done_, [this, next](ErrorCode error) { unless_failed(next)({error}); });
}

// (3) and (4). The offset goes with the consumer's membership, so it is refused if the group has
// given this partition to another.
void Processor::commit_transaction(const Task& next) {
  if (!waiting_.empty()) return next();
  in_transaction_ = false;
  until_answered([this](auto done) { producer_.send_offsets(done_, consumer_.membership(), done); },
                 unless_failed([this, next] {
                   until_answered([this](auto done) { producer_.commit_transaction(done); },
                                  unless_failed(next));
                 }));
}

void Processor::finish() {
  // Work that needs no answer would otherwise go through all the waiting records in one call.
  if (!waiting_.empty()) return backoff_.start(0s, [this] { take_next(); });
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
  in_transaction_ = false;
  hooks_.note_error(error);
  runtime_.events.emit(WorkAbandoned{label_of(record_), error, options_.rewind});
  // poll() moved the consumer past the record, and no abort moves it back. Unless this does, the
  // next commit covers a record that was never done.
  if (options_.rewind) {
    consumer_.seek_to_committed();
    waiting_.clear();
  }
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

Obstacles Processor::obstacles() const {
  if (state_ == State::stopped) return {};
  Obstacles found = consumer_.obstacles();
  if (state_ == State::busy) found.merge(producer_.obstacles());
  return found;
}

}  // namespace minikafka
