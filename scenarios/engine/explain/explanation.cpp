// How the steps are chosen:
//
//   1. RecordHistory keeps the events that touch the record, and the faults that were in force.
//   2. Each such event is a possible cause, and so is the fault or the decision behind it.
//      The rules below find them, and give each a weight.
//   3. The causes of least weight are left out, until about five remain.
#include "scenarios/engine/explain/explanation.h"

#include "broker/controller/controller_events.h"
#include "broker/coordinators/coordinator_events.h"
#include "broker/log/log_events.h"
#include "broker/partition/partition_events.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"
#include "common/protocol/transactions.h"
#include "common/records/batch.h"
#include "scenarios/engine/apps/application_events.h"
#include "scenarios/engine/explain/record_history.h"
#include "scenarios/engine/faults/frame_events.h"
#include "scenarios/engine/narration/verdict_table.h"

namespace minikafka {
namespace {

enum class Weight : std::uint8_t { routine, context, decisive };

// The steps that an explanation might use, and the choice among them.
class Causes {
 public:
  // Null is ignored, and what has been said once is not said again.
  void keep(const Step* step, Weight weight);
  void keep(const Occurrence* item, Weight weight) {
    keep(item != nullptr ? &item->step : nullptr, weight);
  }
  // The same words for a second time, because that it happened twice is the point.
  void keep_again(const Occurrence& item, std::string_view remark);

  // In the order in which they happened.
  [[nodiscard]] std::vector<Step> most_important();

 private:
  struct Cause {
    Step step;
    Weight weight;
  };

  std::vector<Cause> causes_;
};

constexpr std::size_t story_end = SIZE_MAX;

template <class... Whats>
bool is_a(const Occurrence& item) {
  return item.event->is<Whats...>();
}

template <class... Whats>
bool is_for_record(const Occurrence& item) {
  return item.names_record && is_a<Whats...>(item);
}

void Causes::keep(const Step* step, Weight weight) {
  if (step == nullptr) return;
  const auto same = std::ranges::find_if(causes_, [&](const Cause& cause) {
    return cause.step.who == step->who && cause.step.text == step->text;
  });
  if (same == causes_.end()) return causes_.push_back({*step, weight});
  same->weight = std::max(same->weight, weight);
}

void Causes::keep_again(const Occurrence& item, std::string_view remark) {
  Step step = item.step;
  step.text += remark;
  keep(&step, Weight::decisive);
}

std::vector<Step> Causes::most_important() {
  constexpr std::array<std::size_t, 3> room{5, 6, 8};  // The steps that each weight may fill.
  std::ranges::sort(causes_, {}, [](const Cause& cause) { return cause.step.entry; });
  for (const Weight weight : {Weight::routine, Weight::context, Weight::decisive}) {
    while (causes_.size() > room.at(static_cast<std::size_t>(weight))) {
      const auto least = std::ranges::find(causes_, weight, &Cause::weight);
      if (least == causes_.end()) break;
      causes_.erase(least);
    }
  }
  std::vector<Step> steps;
  for (const Cause& cause : causes_) steps.push_back(cause.step);
  return steps;
}

using enum Weight;

// A test for the events of one kind of which `holds` is true.
template <class What>
RecordHistory::Test such_that(auto holds) {
  return [holds](const Occurrence& item) {
    return is_a<What>(item) && holds(*item.event->as<What>());
  };
}

// The same for the events of one node.
template <class... Whats>
RecordHistory::Test from(const NodeName& node) {
  return
      [node](const Occurrence& item) { return is_a<Whats...>(item) && item.event->node == node; };
}

// A request to end a transaction, held since before this one began, is what ended it.
void explain_stale_request(const RecordHistory& history, const Occurrence& written,
                           const Occurrence& decision, Causes& causes) {
  const auto ends = [](const auto& fault) { return fault.frame.api_key == EndTxnRequest::api.key; };
  const Occurrence* held = history.last_before(written.place(), such_that<FrameHeld>(ends));
  const Occurrence* released = history.first_after(written.place(), such_that<FrameReleased>(ends));
  if (held == nullptr || released == nullptr || released->place() > decision.place()) return;
  causes.keep(held, decisive);
  causes.keep(released, decisive);
}

// It is read a second time, because its reader's progress was not kept.
void explain_rereading(const RecordHistory& history, const Occurrence& before,
                       const Occurrence& again, Causes& causes) {
  causes.keep(history.fault_between(before.event->node, "", before.place(), again.place()),
              decisive);
  const Occurrence* restart = history.last_before(
      again.place(), from<StartedAtCommit, CheckpointRestored>(again.event->node));
  if (restart != nullptr && restart->place() > before.place()) causes.keep(restart, context);
  const Occurrence* eviction = history.first_after(before.place(), is_a<MemberRemoved>);
  if (eviction != nullptr && eviction->place() < again.place()) causes.keep(eviction, routine);
  causes.keep_again(again, ", a second time");
}

// Its group's offset has moved past it.
void explain_skipping(const RecordHistory& history, const RecordVerdict& record,
                      const Occurrence& read, Causes& causes) {
  const TopicPartition partition = read.event->as<RecordsConsumed>()->partition;
  const auto passes = [&](const auto& commit) {
    return std::ranges::any_of(commit.positions, [&](const PartitionPosition& position) {
      return position.partition == partition && position.offset > record.sends.back().offset;
    });
  };
  const Occurrence* abandoned = history.last_before(story_end, is_for_record<WorkAbandoned>);
  const std::size_t since = abandoned != nullptr ? abandoned->place() : read.place();
  const Occurrence* commit = history.first_after(since, such_that<CommitAnswered>(passes));
  causes.keep(
      commit != nullptr ? commit : history.first_after(since, such_that<OffsetsSent>(passes)),
      decisive);
  const Step* fault = history.fault_between(read.event->node, "", read.place(), story_end);
  causes.keep(fault, decisive);
  if (fault != nullptr) {
    causes.keep(history.first_after(fault->entry, is_a<StartedAtCommit, CheckpointRestored>),
                decisive);
  }
}

// After a restart, a sink knows its transactions only by their names.
void follow_sink(const RecordHistory& history, const Occurrence& wrote, Causes& causes) {
  const std::string& name = wrote.event->as<SinkWrote>()->transaction;
  causes.keep(&wrote, context);
  const auto ends_it = [&](const SinkStepped& sink) {
    return sink.transaction == name && sink.step != SinkStep::begun &&
           sink.step != SinkStep::pre_committed;
  };
  const Occurrence* end = history.first_after(wrote.place(), such_that<SinkStepped>(ends_it));
  if (end == nullptr) return;
  causes.keep(end, decisive);
  causes.keep(history.fault_between(wrote.event->node, "", wrote.place(), end->place()), decisive);
  const auto holds_it = [&](const CheckpointCompleted& done) { return done.transaction == name; };
  const Occurrence* stored =
      history.first_after(wrote.place(), such_that<CheckpointCompleted>(holds_it));
  if (stored != nullptr && stored->place() < end->place()) causes.keep(stored, decisive);
}

// A service is asked again because its answer did not come.
void explain_second_request(const RecordHistory& history, const Occurrence& again, Causes& causes) {
  const Occurrence* first = history.last_before(again.place(), is_for_record<ChargeRequested>);
  if (first == nullptr) return;
  const NodeName& service = again.event->as<ChargeRequested>()->service;
  causes.keep(history.fault_between(service, again.event->node, first->place(), again.place()),
              decisive);
  const Occurrence* lost = history.first_after(first->place(), is_a<FrameDropped>);
  if (lost != nullptr && lost->place() < again.place()) causes.keep(lost, decisive);
  causes.keep(&again, context);
}

// How the transaction ended in which a batch was `written`, if it was in one.
void find_transaction_causes(const RecordHistory& history, const Occurrence& written,
                             Causes& causes) {
  const Appended& appended = *written.event->as<Appended>();
  const Batch batch(appended.batch);
  const Occurrence* sent = history.last_before(written.place(), is_for_record<BatchSent>);
  if (!batch.is_transactional() || sent == nullptr) return;
  const Occurrence* decision =
      history.first_after(written.place(), such_that<TransactionChanged>([&](const auto& changed) {
                            return changed.producer_id == batch.producer_id() &&
                                   changed.to != TransactionState::ongoing;
                          }));
  const std::size_t end = decision != nullptr ? decision->place() : story_end;
  causes.keep(history.fault_between(sent->event->node, "", written.place(), end), decisive);
  if (decision == nullptr) return;

  const TransactionChanged& decided = *decision->event->as<TransactionChanged>();
  const bool as_asked = decided.cause == TransactionCause::ended;
  causes.keep(decision,
              as_asked && decided.to == TransactionState::prepare_commit ? context : decisive);
  if (as_asked) explain_stale_request(history, written, *decision, causes);
  const Occurrence* marker = history.first_after(
      end, such_that<MarkerWritten>([&](const auto& wrote) {
        return wrote.producer_id == batch.producer_id() && wrote.partition == appended.partition;
      }));
  causes.keep(marker, context);
  const Occurrence* recovered =
      history.first_after(end, such_that<DecisionRecovered>([&](const auto& found) {
                            return found.transactional_id == decided.transactional_id;
                          }));
  if (recovered == nullptr || (marker != nullptr && marker->place() < recovered->place())) return;
  causes.keep(history.fault_between(decision->event->node, "", end, recovered->place()), decisive);
  causes.keep(recovered, decisive);
}

// What the applications that read it did with it.
void find_application_causes(const RecordHistory& history, const RecordVerdict& record,
                             Causes& causes) {
  const Occurrence* read = nullptr;
  for (const Occurrence& item : history.items()) {
    if (!item.names_record) continue;
    const TopicPartition* partition = item.event->body->partition();
    const bool in_input = partition != nullptr && partition->topic == record.topic;
    if (is_a<RecordsConsumed>(item) && in_input && history.is_application(item.event->node)) {
      read != nullptr ? explain_rereading(history, *read, item, causes)
                      : causes.keep(&item, context);
      read = &item;
    } else if (is_a<Appended>(item) && !in_input) {
      causes.keep(&item,
                  std::ranges::any_of(record.outputs, &Arrivals::is_service) ? routine : decisive);
      find_transaction_causes(history, item, causes);
    } else if (is_a<Charged, ChargeDeduplicated, WorkAbandoned>(item) ||
               (is_a<BatchFailed>(item) && !in_input)) {
      causes.keep(&item, decisive);
    } else if (is_a<SinkWrote>(item)) {
      follow_sink(history, item, causes);
    } else if (const auto* request = item.event->as<ChargeRequested>()) {
      if (request->again) explain_second_request(history, item, causes);
      if (!request->key.empty()) causes.keep(&item, context);
    }
  }
  if (read != nullptr && std::ranges::any_of(record.outputs, &Arrivals::skipped)) {
    explain_skipping(history, record, *read, causes);
  }
}

bool elects_someone(const Occurrence& item) {
  return is_a<LeaderElected>(item) && item.event->as<LeaderElected>()->leader.known();
}

// How a record came to be in its partition's log once, twice or not at all.
class LogCauses {
 public:
  LogCauses(const RecordHistory& history, const RecordVerdict& record, Causes& causes)
      : history_(history), record_(record), causes_(causes) {}

  void find() {
    for (const Occurrence& item : history_.items()) {
      if (item.names_record) follow(item);
    }
    const Occurrence* written = history_.last_before(story_end, is_for_record<Appended>);
    for (const Occurrence& item : history_.items()) {
      if (is_for_record<Appended>(item)) find_transaction_causes(history_, item, causes_);
    }
    if (written != nullptr && record_.sends.back().transaction) follow_ending(*written);
    if (written != nullptr && record_.copies == 0) explain_disappearance(*written);
    if (written != nullptr && record_.fate == Fate::stored) explain_survival(*written);
    if (written != nullptr && record_.reordered) explain_reordering(*written);
    const Occurrence* queued = history_.last_before(story_end, is_for_record<RecordQueued>);
    if (queued != nullptr && record_.sends.back().told == Told::pending) {
      causes_.keep(history_.fault_between(queued->event->node, "", queued->place(), story_end),
                   Weight::decisive);
    }
  }

 private:
  void follow(const Occurrence& item) {
    const Occurrence* like = history_.last_before(item.place(), [&](const Occurrence& other) {
      return other.names_record && other.event->body->type() == item.event->body->type();
    });
    if (is_a<RecordQueued>(item) && like != nullptr) {
      causes_.keep(history_.fault_between(like->event->node, "", like->place(), item.place()),
                   Weight::decisive);
      causes_.keep_again(item, ": the application has sent it again");
    } else if (is_a<RecordQueued, BatchSent, Replicated>(item)) {
      const bool late =
          history_.last_before(item.place(), is_for_record<WatermarkMoved>) != nullptr;
      if (like == nullptr && !late) causes_.keep(&item, Weight::routine);
    } else if (is_a<Appended, DuplicateSkipped, AppendRefused>(item)) {
      follow_arrival(item);
    } else if (is_a<BatchWillRetry, BatchFailed>(item)) {
      if (like == nullptr || is_a<BatchFailed>(item)) follow_failure(item);
    } else if (is_a<WatermarkMoved>(item)) {
      if (like == nullptr) follow_commit(item);
    } else if (is_a<RecordsConsumed, AbortedBatchSkipped>(item)) {
      causes_.keep(&item, record_.was_told(Told::failed) ? Weight::context : Weight::routine);
    } else if (is_a<BatchAcked>(item)) {
      causes_.keep(&item, record_.fate == Fate::duplicated || record_.sends.back().transaction
                              ? Weight::routine
                              : Weight::decisive);
    } else if (is_a<Truncated>(item)) {
      causes_.keep(&item, record_.copies == 0 ? Weight::decisive : Weight::routine);
    } else if (is_a<FrameDropped, FrameRejected, RecordRefused>(item)) {
      causes_.keep(&item, Weight::decisive);
    }
  }

  // A leader takes the record, knows it already, or refuses it.
  void follow_arrival(const Occurrence& arrival) {
    causes_.keep(&arrival, Weight::decisive);
    const NodeName& broker = arrival.event->node;
    const Occurrence* sent = history_.first_after(0, is_for_record<BatchSent>);
    const Occurrence* election = history_.last_before(arrival.place(), elects_someone);
    // Either the leader has changed since the record was first sent, or this one has been replaced.
    if (election != nullptr && sent != nullptr &&
        (election->place() > sent->place() ||
         node_name(election->event->as<LeaderElected>()->leader) != broker)) {
      explain_election(*election);
    }
    if (history_.last_before(arrival.place(), is_for_record<Appended>) != nullptr) return;
    const bool went_well =
        record_.copies > 0 && record_.fate != Fate::uncommitted && !record_.was_told(Told::failed);
    const Occurrence* created = history_.first_after(0, is_a<PartitionCreated>);
    if (created == nullptr) return;
    for (const BrokerId replica : created->event->as<PartitionCreated>()->replicas) {
      causes_.keep(
          history_.fault_between(broker, node_name(replica), arrival.place(), arrival.place()),
          went_well ? Weight::context : Weight::decisive);
    }
  }

  // An attempt ends badly, for a reason that lies between it and its sending.
  void follow_failure(const Occurrence& failure) {
    causes_.keep(&failure, is_a<BatchFailed>(failure) ? Weight::decisive : Weight::context);
    const NodeName& producer = failure.event->node;
    const Occurrence* sent = history_.last_before(failure.place(), is_for_record<BatchSent>);
    if (sent == nullptr) return explain_outage(failure.place());
    const NodeName broker = node_name(sent->event->as<BatchSent>()->broker);
    causes_.keep(history_.fault_between(producer, broker, sent->place(), failure.place()),
                 Weight::decisive);
    const Occurrence* lost = history_.first_after(sent->place(), [&](const Occurrence& item) {
      const auto* dropped = item.event->as<FrameDropped>();
      return dropped != nullptr &&
             (dropped->frame.to == producer || dropped->frame.from == producer);
    });
    if (lost != nullptr && lost->place() < failure.place()) causes_.keep(lost, Weight::decisive);
  }

  void follow_commit(const Occurrence& commit) {
    const Occurrence* written = history_.last_before(commit.place(), is_for_record<Appended>);
    const Occurrence* change = history_.last_before(commit.place(), is_a<IsrChanged>);
    const bool waited =
        written != nullptr && change != nullptr && change->place() > written->place();
    if (waited) causes_.keep(change, record_.copies == 1 ? Weight::context : Weight::routine);
    causes_.keep(&commit, record_.fate == Fate::stored && !record_.sends.back().transaction
                              ? Weight::context
                              : Weight::routine);
  }

  // What its producer was told of the transaction.
  void follow_ending(const Occurrence& written) {
    const Occurrence* told = history_.first_after(written.place(), [&](const Occurrence& item) {
      return is_a<TransactionEndReported, TransactionFailed>(item) &&
             item.event->node == record_.sends.back().producer;
    });
    causes_.keep(told, Weight::decisive);
  }

  // It was written, and no leader has it now.
  void explain_disappearance(const Occurrence& written) {
    const Offset offset = Batch(written.event->as<Appended>()->batch).base_offset();
    const Occurrence* forgot = history_.first_after(written.place(), [&](const Occurrence& item) {
      const auto* loaded = item.event->as<LogLoaded>();
      return loaded != nullptr && item.event->node == written.event->node &&
             loaded->log_end <= offset;
    });
    if (forgot != nullptr) {
      causes_.keep(
          history_.fault_between(forgot->event->node, "", written.place(), forgot->place()),
          Weight::decisive);
      causes_.keep_again(*forgot, ", and " + record_.label + " is gone");
    }
    if (record_.fate == Fate::unavailable) return explain_outage(story_end);
    const Occurrence* cleaned = history_.first_after(written.place(), [&](const Occurrence& item) {
      const auto* deleted = item.event->as<SegmentDeleted>();
      const auto* compacted = item.event->as<LogCompacted>();
      return (deleted != nullptr && deleted->new_start > offset) ||
             (compacted != nullptr && compacted->end > offset);
    });
    const Occurrence* cut = history_.first_after(written.place(), is_for_record<Truncated>);
    if (cleaned != nullptr && forgot == nullptr && cut == nullptr) {
      return causes_.keep_again(*cleaned, ", and " + record_.label + " is gone");
    }
    const Occurrence* election = cut != nullptr
                                     ? history_.last_before(cut->place(), elects_someone)
                                     : history_.first_after(written.place(), elects_someone);
    if (election != nullptr) explain_election(*election);
  }

  // It was written, and is still there after its leader was replaced.
  void explain_survival(const Occurrence& written) {
    const Occurrence* election = history_.first_after(written.place(), elects_someone);
    if (election == nullptr ||
        history_.first_after(election->place(), is_for_record<DuplicateSkipped>)) {
      return;
    }
    explain_election(*election);
    const Occurrence* synced = history_.last_before(election->place(), is_for_record<LogSynced>);
    causes_.keep(synced, Weight::decisive);
  }

  void explain_outage(std::size_t place) {
    const Occurrence* election = history_.last_before(place, is_a<LeaderElected>);
    if (election != nullptr && !elects_someone(*election)) explain_election(*election);
  }

  // The election, and the fault of the leader before it.
  void explain_election(const Occurrence& election) {
    causes_.keep(&election, Weight::decisive);
    const Occurrence* earlier = history_.last_before(election.place(), [](const Occurrence& item) {
      return elects_someone(item) || is_a<PartitionCreated>(item);
    });
    if (earlier == nullptr) return;
    const auto* created = earlier->event->as<PartitionCreated>();
    const BrokerId leader = created != nullptr ? created->replicas.front()
                                               : earlier->event->as<LeaderElected>()->leader;
    causes_.keep(history_.fault_between(node_name(leader), controller_name, earlier->place(),
                                        election.place()),
                 Weight::decisive);
  }

  // The record that it passed had to be sent again.
  void explain_reordering(const Occurrence& written) {
    const Occurrence* sent = history_.last_before(written.place(), is_for_record<BatchSent>);
    const Occurrence* retry = history_.first_after(sent->place(), is_a<BatchWillRetry>);
    if (retry == nullptr) return;
    const Occurrence* cause =
        history_.last_before(retry->place(), is_a<FrameRejected, FrameDropped, AppendRefused>);
    const Occurrence* late =
        history_.first_after(std::max(retry->place(), written.place()), is_a<Appended>);
    causes_.keep(sent, Weight::decisive);
    for (const Occurrence* item : {cause, retry, late}) {
      causes_.keep(item, Weight::decisive);
    }
  }

  const RecordHistory& history_;
  const RecordVerdict& record_;
  Causes& causes_;
};

}  // namespace

Explanation explain(const Run& run, const RecordVerdict& record) {
  // Once an input is safely in its log, the question is what the applications did with it.
  const bool is_input = record.fate == Fate::stored && !record.outputs.empty();
  Causes causes;
  if (is_input) find_application_causes(RecordHistory(run, record, true), record, causes);
  if (causes.most_important().empty()) {
    LogCauses(RecordHistory(run, record, false), record, causes).find();
  }

  std::string conclusion = meaning(record);
  if (conclusion.empty()) {
    conclusion = "stored once, as its producer was told.";
    for (const Arrivals& output : record.outputs) {
      if (!output.known || output.times != 1) continue;
      conclusion += output.is_service
                        ? " " + output.place + " has charged for it once."
                        : " The committed output in " + output.place + " has it once.";
    }
  }
  return {causes.most_important(), record.label + " is " + conclusion};
}

}  // namespace minikafka
