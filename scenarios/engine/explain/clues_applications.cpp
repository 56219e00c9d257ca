// The clues that lie beyond a partition's log: in transactions, groups and applications.
#include "broker/coordinators/coordinator_events.h"
#include "broker/replication/partition_events.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"
#include "common/protocol/transactions.h"
#include "common/records/batch.h"
#include "scenarios/engine/apps/application_events.h"
#include "scenarios/engine/explain/clues.h"
#include "scenarios/engine/faults/frame_events.h"

namespace minikafka {
namespace {

using enum Weight;

// A test for the events of one kind of which `holds` is true.
template <class What>
Trail::Test such_that(auto holds) {
  return
      [holds](const Trace& trace) { return is_a<What>(trace) && holds(*trace.event->as<What>()); };
}

// The same for the events of one node.
template <class... Whats>
Trail::Test from(const NodeName& node) {
  return [node](const Trace& trace) { return is_a<Whats...>(trace) && trace.event->node == node; };
}

// A request to end a transaction, held up since before this one began, is what ended it.
void blame_stale_request(const Trail& trail, const Trace& written, const Trace& decision,
                         Clues& clues) {
  const auto ends = [](const auto& fault) { return fault.frame.api_key == EndTxnRequest::api.key; };
  const Trace* held = trail.last_before(written.place(), such_that<FrameHeld>(ends));
  const Trace* released = trail.first_after(written.place(), such_that<FrameReleased>(ends));
  if (held == nullptr || released == nullptr || released->place() > decision.place()) return;
  clues.keep(held, decisive);
  clues.keep(released, decisive);
}

// It is read a second time, because its reader's progress was not kept.
void blame_rereading(const Trail& trail, const Trace& before, const Trace& again, Clues& clues) {
  clues.keep(trail.fault_between(before.event->node, "", before.place(), again.place()), decisive);
  const Trace* restart = trail.last_before(
      again.place(), from<StartedAtCommit, CheckpointRestored>(again.event->node));
  if (restart != nullptr && restart->place() > before.place()) clues.keep(restart, context);
  const Trace* eviction = trail.first_after(before.place(), is_a<MemberRemoved>);
  if (eviction != nullptr && eviction->place() < again.place()) clues.keep(eviction, routine);
  clues.keep_again(again, ", a second time");
}

// Its group's offset has moved past it.
void blame_skipping(const Trail& trail, const RecordVerdict& record, const Trace& read,
                    Clues& clues) {
  const TopicPartition partition = read.event->as<RecordsConsumed>()->partition;
  const auto passes = [&](const auto& commit) {
    return std::ranges::any_of(commit.positions, [&](const PartitionPosition& position) {
      return position.partition == partition && position.offset > record.sends.back().offset;
    });
  };
  const Trace* abandoned = trail.last_before(story_end, is_our<WorkAbandoned>);
  const std::size_t since = abandoned != nullptr ? abandoned->place() : read.place();
  const Trace* commit = trail.first_after(since, such_that<CommitAnswered>(passes));
  clues.keep(commit != nullptr ? commit : trail.first_after(since, such_that<OffsetsSent>(passes)),
             decisive);
  const Step* fault = trail.fault_between(read.event->node, "", read.place(), story_end);
  clues.keep(fault, decisive);
  if (fault != nullptr) {
    clues.keep(trail.first_after(fault->entry, is_a<StartedAtCommit, CheckpointRestored>),
               decisive);
  }
}

// After a restart, a sink knows its transactions only by their names.
void follow_sink(const Trail& trail, const Trace& wrote, Clues& clues) {
  const std::string& name = wrote.event->as<SinkWrote>()->transaction;
  clues.keep(&wrote, context);
  const auto ends_it = [&](const SinkStepped& sink) {
    return sink.transaction == name && sink.step != SinkStep::begun &&
           sink.step != SinkStep::pre_committed;
  };
  const Trace* end = trail.first_after(wrote.place(), such_that<SinkStepped>(ends_it));
  if (end == nullptr) return;
  clues.keep(end, decisive);
  clues.keep(trail.fault_between(wrote.event->node, "", wrote.place(), end->place()), decisive);
  const auto holds_it = [&](const CheckpointCompleted& done) { return done.transaction == name; };
  const Trace* stored = trail.first_after(wrote.place(), such_that<CheckpointCompleted>(holds_it));
  if (stored != nullptr && stored->place() < end->place()) clues.keep(stored, decisive);
}

// A service is asked again because its answer did not come.
void blame_silence(const Trail& trail, const Trace& again, Clues& clues) {
  const Trace* first = trail.last_before(again.place(), is_our<ChargeRequested>);
  if (first == nullptr) return;
  const NodeName& service = again.event->as<ChargeRequested>()->service;
  clues.keep(trail.fault_between(service, again.event->node, first->place(), again.place()),
             decisive);
  const Trace* lost = trail.first_after(first->place(), is_a<FrameDropped>);
  if (lost != nullptr && lost->place() < again.place()) clues.keep(lost, decisive);
  clues.keep(&again, context);
}

}  // namespace

void find_transaction_clues(const Trail& trail, const Trace& written, Clues& clues) {
  const Appended& appended = *written.event->as<Appended>();
  const Batch batch(appended.batch);
  const Trace* sent = trail.last_before(written.place(), is_our<BatchSent>);
  if (!batch.is_transactional() || sent == nullptr) return;
  const Trace* decision =
      trail.first_after(written.place(), such_that<TransactionChanged>([&](const auto& changed) {
                          return changed.producer_id == batch.producer_id() &&
                                 changed.to != TransactionState::ongoing;
                        }));
  const std::size_t end = decision != nullptr ? decision->place() : story_end;
  clues.keep(trail.fault_between(sent->event->node, "", written.place(), end), decisive);
  if (decision == nullptr) return;

  const TransactionChanged& decided = *decision->event->as<TransactionChanged>();
  const bool as_asked = decided.cause == TransactionCause::ended;
  clues.keep(decision,
             as_asked && decided.to == TransactionState::prepare_commit ? context : decisive);
  if (as_asked) blame_stale_request(trail, written, *decision, clues);
  const Trace* marker = trail.first_after(end, such_that<MarkerWritten>([&](const auto& wrote) {
                                            return wrote.producer_id == batch.producer_id() &&
                                                   wrote.partition == appended.partition;
                                          }));
  clues.keep(marker, context);
  const Trace* recovered =
      trail.first_after(end, such_that<DecisionRecovered>([&](const auto& found) {
                          return found.transactional_id == decided.transactional_id;
                        }));
  if (recovered == nullptr || (marker != nullptr && marker->place() < recovered->place())) return;
  clues.keep(trail.fault_between(decision->event->node, "", end, recovered->place()), decisive);
  clues.keep(recovered, decisive);
}

void find_application_clues(const Trail& trail, const RecordVerdict& record, Clues& clues) {
  const Trace* read = nullptr;
  for (const Trace& trace : trail.traces()) {
    if (!trace.names_record) continue;
    const TopicPartition* partition = trace.event->body->partition();
    const bool in_input = partition != nullptr && partition->topic == record.topic;
    if (is_a<RecordsConsumed>(trace) && in_input && trail.is_application(trace.event->node)) {
      read != nullptr ? blame_rereading(trail, *read, trace, clues) : clues.keep(&trace, context);
      read = &trace;
    } else if (is_a<Appended>(trace) && !in_input) {
      clues.keep(&trace,
                 std::ranges::any_of(record.outputs, &Arrivals::is_service) ? routine : decisive);
      find_transaction_clues(trail, trace, clues);
    } else if (is_a<Charged, ChargeDeduplicated, WorkAbandoned>(trace) ||
               (is_a<BatchFailed>(trace) && !in_input)) {
      clues.keep(&trace, decisive);
    } else if (is_a<SinkWrote>(trace)) {
      follow_sink(trail, trace, clues);
    } else if (const auto* request = trace.event->as<ChargeRequested>()) {
      if (request->again) blame_silence(trail, trace, clues);
      if (!request->key.empty()) clues.keep(&trace, context);
    }
  }
  if (read != nullptr && std::ranges::any_of(record.outputs, &Arrivals::skipped)) {
    blame_skipping(trail, record, *read, clues);
  }
}

}  // namespace minikafka
