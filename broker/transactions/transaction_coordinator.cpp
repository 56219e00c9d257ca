// transaction_coordinator.cpp: a two-phase commit whose decision is a replicated record.
//
//   producer         coordinator            __transaction_state      the transaction's partitions
//      | -- EndTxn ----> |                          |                           |
//      |                 | -- PrepareCommit ------> |                           |   (1) store
//      |                 | <-- replicated --------- |                           |   (2) committed
//      | <-- success --- |                          |                           |
//      |                 | -- a marker for each ------------------------------> |   (3) markers
//      |                 | -- CompleteCommit -----> |                           |   (4)
//
// An abort takes the same steps. So does every smaller change, such as adding a partition, without
// (3) and (4). What a crash of the coordinator leaves behind:
//
//   before (2)   The next leader of that partition may or may not have the record. The producer has
//                no answer, and asks the new coordinator. If it never does, the timeout aborts.
//   after (2)    Every replica that a clean election can choose has the decision. The new
//                coordinator finds it, and does (3) and (4) again: see on_loaded.
//
// Invariant: `ids_` changes only by replaying the log, so a new coordinator reaches the same state.
// In Kafka:  TransactionCoordinator.handleEndTransaction, TransactionStateManager.
// Lessons:   atomic-write, coordinator-crash.
#include "broker/transactions/transaction_coordinator.h"

#include "broker/coordinators/coordinator_events.h"

namespace minikafka {

TransactionCoordinator::TransactionCoordinator(BrokerContext& broker, Replica& replica,
                                               MarkerSender& markers)
    : broker_(broker),
      markers_(markers),
      log_(broker, replica, *this),
      completion_timer_(broker.clock),
      timeout_timer_(broker.clock),
      expiry_timer_(broker.clock) {}

const TransactionalId& TransactionCoordinator::current(const std::string& id) const {
  static const TransactionalId unknown;
  const auto found = ids_.find(id);
  return found == ids_.end() ? unknown : found->second;
}

void TransactionCoordinator::init(const InitProducerIdRequest& request, ProducerId unused_id,
                                  const std::function<void(const InitProducerIdResponse&)>& reply) {
  const std::string& id = *request.transactional_id;
  const ProducerIdAndEpoch claimed{request.producer_id, request.producer_epoch};
  const Decision<Transition> transition =
      initialise(current(id), claimed, request.transaction_timeout_ms, unused_id,
                 broker_.metadata.transaction_version);
  decide(id, request.api, claimed, transition, [reply, next = transition->next](ErrorCode error) {
    if (error != ErrorCode::none) return reply({error});
    reply({error, next->producer_id, next->epoch});
  });
}

void TransactionCoordinator::add(const std::string& id, ProducerIdAndEpoch producer,
                                 const std::vector<TopicPartition>& partitions,
                                 const OnOutcome& reply) {
  if (!ids_.contains(id)) return reply(ErrorCode::invalid_producer_id_mapping);
  decide(id, AddPartitionsToTxnRequest::api, producer,
         add_partitions(current(id), producer, partitions, broker_.clock.wall_time()), reply);
}

void TransactionCoordinator::end(const EndTxnRequest& request, TransactionVersion version,
                                 ProducerId unused_id,
                                 const std::function<void(const EndTxnResponse&)>& reply) {
  const std::string& id = request.transactional_id;
  if (!ids_.contains(id)) return reply({ErrorCode::invalid_producer_id_mapping});
  const ProducerIdAndEpoch producer{request.producer_id, request.producer_epoch};
  const Decision<Transition> transition =
      version == TransactionVersion::v2
          ? end_transaction_v2(current(id), producer, request.commit, unused_id)
          : end_transaction(current(id), producer, request.commit);
  const ProducerIdAndEpoch next = next_identity(transition->next.value_or(current(id)));
  decide(id, request.api, producer, transition, [reply, next](ErrorCode error) {
    if (error != ErrorCode::none) return reply({error});
    reply({error, next.id, next.epoch});
  });
}

ErrorCode TransactionCoordinator::verify(const std::string& id, ProducerIdAndEpoch producer,
                                         const TopicPartition& partition) const {
  if (!ids_.contains(id)) return ErrorCode::invalid_producer_id_mapping;
  return verify_partition(current(id), producer, partition).value;
}

// Every request ends here, with what the rules of transaction_states.h made of it. Those rules saw
// the state in `ids_`. If a change is still on its way there, they saw an old state, and their
// answer is not used.
void TransactionCoordinator::decide(const std::string& id, const Api& api,
                                    ProducerIdAndEpoch producer,
                                    const Decision<Transition>& transition,
                                    const OnOutcome& reply) {
  if (pending_.contains(id)) return reply(ErrorCode::concurrent_transactions);
  const ErrorCode answer = transition->answer;
  if (!transition->next) {
    if (answer != ErrorCode::none && !is_retriable(answer)) {
      broker_.events.emit(TransactionRefused{id, std::string(api.name), answer, producer.epoch,
                                             current(id).epoch, current(id).state},
                          transition.where);
    }
    return reply(answer);
  }
  if (const ErrorCode error = store(id, transition); error != ErrorCode::none) return reply(error);
  // The producer is answered after (2), without waiting for the markers.
  log_.await_replay(
      std::chrono::milliseconds(transition->next->timeout_ms),
      [reply, answer](ErrorCode error) { reply(error == ErrorCode::none ? answer : error); });
}

// (1) The new state goes to the log, and not yet to `ids_`. Only this broker has it so far.
ErrorCode TransactionCoordinator::store(const std::string& id, Decision<Transition> transition) {
  std::optional<TransactionalId>& next = transition.value.next;
  if (next) next->updated = broker_.clock.wall_time();
  if (next && is_prepared(next->state) && next->started < 0) next->started = next->updated;
  const ErrorCode error = log_.append({TransactionRecord{id, next}});
  if (error == ErrorCode::none) pending_.emplace(id, std::move(transition));
  const bool expected = error == ErrorCode::none || error == ErrorCode::coordinator_not_available;
  return expected ? error : ErrorCode::unknown_server_error;
}

// CoordinatorLog calls this for each batch that is below the high watermark: first for those of
// earlier coordinators, then for our own.
void TransactionCoordinator::replay(Batch batch) {
  RecordReader records(batch);
  while (const RecordView* view = records.next()) {
    const std::optional<InternalRecord> record = read_internal_record(transactions_topic, *view);
    if (record) take_effect(std::get<TransactionRecord>(*record));
  }
}

// (2) The commit point. If this record says PrepareCommit, the transaction is committed, though no
// partition knows it yet. Nothing may act on it sooner. A marker sent at (1) could commit one
// partition, while a new coordinator that never got the record aborts the others.
void TransactionCoordinator::take_effect(const TransactionRecord& record) {
  const std::string& id = record.transactional_id;
  const auto ours = pending_.extract(id);
  if (!record.value) {
    ids_.erase(id);
    if (ours) broker_.events.emit(TransactionalIdExpired{id});
    return;
  }
  if (!ours) {  // An earlier coordinator wrote it. on_loaded acts on the last state of each id.
    ids_[id] = {*record.value};
    return;
  }

  const Decision<Transition>& transition = ours.mapped();
  const TransactionalId& next = *transition->next;
  broker_.events.emit(TransactionChanged{id,
                                         next.producer_id,
                                         next.epoch,
                                         current(id).state,
                                         next.state,
                                         transition->cause,
                                         {next.partitions.begin(), next.partitions.end()},
                                         std::chrono::milliseconds(next.timeout_ms),
                                         next.epoch != current(id).epoch},
                      transition.where);
  ids_[id] = next;
  if (is_prepared(next.state)) send_markers(id);  // (3)
}

void TransactionCoordinator::on_loaded() {
  CoordinatorLoaded loaded{log_.name()};
  for (const auto& [id, transaction] : ids_) loaded.ids.push_back(id);
  broker_.events.emit(std::move(loaded));

  // Nobody knows which markers the last coordinator got out, so all are sent. A second marker ends
  // nothing, since the producer cannot start another transaction until this one is complete.
  for (const auto& [id, transaction] : ids_) {
    if (!is_prepared(transaction.state)) continue;
    broker_.events.emit(
        DecisionRecovered{id, transaction.state == TransactionState::prepare_commit});
    send_markers(id);
  }
  const Settings& settings = broker_.config.settings;
  timeout_timer_.repeat(
      settings.millis("transaction.abort.timed.out.transaction.cleanup.interval.ms"),
      [this] { abort_overdue(); });
  expiry_timer_.repeat(
      settings.millis("transaction.remove.expired.transaction.cleanup.interval.ms"),
      [this] { expire_idle(); });
}

// (3) A marker makes the decision visible in one partition. Readers there wait for it.
void TransactionCoordinator::send_markers(const std::string& id) {
  const TransactionalId& decided = current(id);
  const bool commit = decided.state == TransactionState::prepare_commit;
  markers_.send({decided.producer_id, decided.epoch, commit, log_.epoch()},
                decided.version.value_or(TransactionVersion::v1), decided.partitions,
                lifetime_.watch(), [this, id] {
                  marked_.insert(id);
                  store_completions();
                });
}

// (4) Every marker is replicated, so no later coordinator needs to send them, and the producer may
// begin its next transaction. No request is waiting for this write, so if it is refused it is tried
// again from here.
void TransactionCoordinator::store_completions() {
  std::erase_if(marked_, [this](const std::string& id) {
    return store(id, complete(current(id))) == ErrorCode::none;
  });
  if (!marked_.empty()) completion_timer_.start(100ms, [this] { store_completions(); });
}

// Here and below, a write that is refused is tried again at the next round.
void TransactionCoordinator::abort_overdue() {
  for (const auto& [id, transaction] : ids_) {
    const Decision<Transition> transition =
        check_timeout(transaction, broker_.clock.wall_time(), broker_.metadata.transaction_version);
    if (transition->next && !pending_.contains(id)) std::ignore = store(id, transition);
  }
}

void TransactionCoordinator::expire_idle() {
  const Timestamp idle_since =
      broker_.clock.wall_time() - broker_.config.settings.integer("transactional.id.expiration.ms");
  for (const auto& [id, transaction] : ids_) {
    const bool busy = transaction.state == TransactionState::ongoing ||
                      is_prepared(transaction.state) || pending_.contains(id);
    if (!busy && transaction.updated <= idle_since) std::ignore = store(id, Transition{});
  }
}

}  // namespace minikafka
