// The clues to how a record came to be in its partition's log once, twice or not at all.
#include "broker/controller/controller_events.h"
#include "broker/log/log_events.h"
#include "broker/replication/partition_events.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"
#include "common/records/batch.h"
#include "scenarios/engine/explain/clues.h"
#include "scenarios/engine/faults/frame_events.h"

namespace minikafka {
namespace {

bool elects_someone(const Trace& trace) {
  return is_a<LeaderElected>(trace) && trace.event->as<LeaderElected>()->leader.known();
}

class Detective {
 public:
  Detective(const Trail& trail, const RecordVerdict& record, Clues& clues)
      : trail_(trail), record_(record), clues_(clues) {}

  void investigate() {
    for (const Trace& trace : trail_.traces()) {
      if (trace.names_record) follow(trace);
    }
    const Trace* written = trail_.last_before(story_end, is_our<Appended>);
    for (const Trace& trace : trail_.traces()) {
      if (is_our<Appended>(trace)) find_transaction_clues(trail_, trace, clues_);
    }
    if (written != nullptr && record_.sends.back().transaction) follow_ending(*written);
    if (written != nullptr && record_.copies == 0) blame_disappearance(*written);
    if (written != nullptr && record_.fate == Fate::stored) credit_survival(*written);
    if (written != nullptr && record_.reordered) blame_overtaking(*written);
    const Trace* queued = trail_.last_before(story_end, is_our<RecordQueued>);
    if (queued != nullptr && record_.sends.back().told == Told::pending) {
      clues_.keep(trail_.fault_between(queued->event->node, "", queued->place(), story_end),
                  Weight::decisive);
    }
  }

 private:
  void follow(const Trace& trace) {
    const Trace* like = trail_.last_before(trace.place(), [&](const Trace& other) {
      return other.names_record && other.event->body->type() == trace.event->body->type();
    });
    if (is_a<RecordQueued>(trace) && like != nullptr) {
      clues_.keep(trail_.fault_between(like->event->node, "", like->place(), trace.place()),
                  Weight::decisive);
      clues_.keep_again(trace, ": the application has sent it again");
    } else if (is_a<RecordQueued, BatchSent, Replicated>(trace)) {
      const bool late = trail_.last_before(trace.place(), is_our<WatermarkMoved>) != nullptr;
      if (like == nullptr && !late) clues_.keep(&trace, Weight::routine);
    } else if (is_a<Appended, DuplicateSkipped, AppendRefused>(trace)) {
      follow_arrival(trace);
    } else if (is_a<BatchWillRetry, BatchFailed>(trace)) {
      if (like == nullptr || is_a<BatchFailed>(trace)) follow_setback(trace);
    } else if (is_a<WatermarkMoved>(trace)) {
      if (like == nullptr) follow_commit(trace);
    } else if (is_a<RecordsConsumed, AbortedBatchSkipped>(trace)) {
      clues_.keep(&trace, record_.was_told(Told::failed) ? Weight::context : Weight::routine);
    } else if (is_a<BatchAcked>(trace)) {
      clues_.keep(&trace, record_.fate == Fate::duplicated || record_.sends.back().transaction
                              ? Weight::routine
                              : Weight::decisive);
    } else if (is_a<Truncated>(trace)) {
      clues_.keep(&trace, record_.copies == 0 ? Weight::decisive : Weight::routine);
    } else if (is_a<FrameDropped, FrameRejected, RecordRefused>(trace)) {
      clues_.keep(&trace, Weight::decisive);
    }
  }

  // A leader takes the record, knows it already, or refuses it.
  void follow_arrival(const Trace& arrival) {
    clues_.keep(&arrival, Weight::decisive);
    const NodeName& broker = arrival.event->node;
    const Trace* sent = trail_.first_after(0, is_our<BatchSent>);
    const Trace* election = trail_.last_before(arrival.place(), elects_someone);
    // Either the leader has changed since the record set out, or this one has been replaced.
    if (election != nullptr && sent != nullptr &&
        (election->place() > sent->place() ||
         node_name(election->event->as<LeaderElected>()->leader) != broker)) {
      blame_election(*election);
    }
    if (trail_.last_before(arrival.place(), is_our<Appended>) != nullptr) return;
    const bool went_well =
        record_.copies > 0 && record_.fate != Fate::uncommitted && !record_.was_told(Told::failed);
    const Trace* created = trail_.first_after(0, is_a<PartitionCreated>);
    if (created == nullptr) return;
    for (const BrokerId replica : created->event->as<PartitionCreated>()->replicas) {
      clues_.keep(
          trail_.fault_between(broker, node_name(replica), arrival.place(), arrival.place()),
          went_well ? Weight::context : Weight::decisive);
    }
  }

  // An attempt ends badly, for a reason that lies between it and its sending.
  void follow_setback(const Trace& setback) {
    clues_.keep(&setback, is_a<BatchFailed>(setback) ? Weight::decisive : Weight::context);
    const NodeName& producer = setback.event->node;
    const Trace* sent = trail_.last_before(setback.place(), is_our<BatchSent>);
    if (sent == nullptr) return blame_outage(setback.place());
    const NodeName broker = node_name(sent->event->as<BatchSent>()->broker);
    clues_.keep(trail_.fault_between(producer, broker, sent->place(), setback.place()),
                Weight::decisive);
    const Trace* lost = trail_.first_after(sent->place(), [&](const Trace& trace) {
      const auto* dropped = trace.event->as<FrameDropped>();
      return dropped != nullptr &&
             (dropped->frame.to == producer || dropped->frame.from == producer);
    });
    if (lost != nullptr && lost->place() < setback.place()) clues_.keep(lost, Weight::decisive);
  }

  void follow_commit(const Trace& commit) {
    const Trace* written = trail_.last_before(commit.place(), is_our<Appended>);
    const Trace* change = trail_.last_before(commit.place(), is_a<IsrChanged>);
    const bool waited =
        written != nullptr && change != nullptr && change->place() > written->place();
    if (waited) clues_.keep(change, record_.copies == 1 ? Weight::context : Weight::routine);
    clues_.keep(&commit, record_.fate == Fate::stored && !record_.sends.back().transaction
                             ? Weight::context
                             : Weight::routine);
  }

  // What its producer was told of the transaction.
  void follow_ending(const Trace& written) {
    const Trace* told = trail_.first_after(written.place(), [&](const Trace& trace) {
      return is_a<TransactionEndReported, TransactionFailed>(trace) &&
             trace.event->node == record_.sends.back().producer;
    });
    clues_.keep(told, Weight::decisive);
  }

  // It was written, and no leader has it now.
  void blame_disappearance(const Trace& written) {
    const Offset offset = Batch(written.event->as<Appended>()->batch).base_offset();
    const Trace* forgot = trail_.first_after(written.place(), [&](const Trace& trace) {
      const auto* loaded = trace.event->as<LogLoaded>();
      return loaded != nullptr && trace.event->node == written.event->node &&
             loaded->log_end <= offset;
    });
    if (forgot != nullptr) {
      clues_.keep(trail_.fault_between(forgot->event->node, "", written.place(), forgot->place()),
                  Weight::decisive);
      clues_.keep_again(*forgot, ", and " + record_.label + " is gone");
    }
    if (record_.fate == Fate::unavailable) return blame_outage(story_end);
    const Trace* cleaned = trail_.first_after(written.place(), [&](const Trace& trace) {
      const auto* deleted = trace.event->as<SegmentDeleted>();
      const auto* compacted = trace.event->as<LogCompacted>();
      return (deleted != nullptr && deleted->new_start > offset) ||
             (compacted != nullptr && compacted->end > offset);
    });
    const Trace* cut = trail_.first_after(written.place(), is_our<Truncated>);
    if (cleaned != nullptr && forgot == nullptr && cut == nullptr) {
      return clues_.keep_again(*cleaned, ", and " + record_.label + " is gone");
    }
    const Trace* election = cut != nullptr ? trail_.last_before(cut->place(), elects_someone)
                                           : trail_.first_after(written.place(), elects_someone);
    if (election != nullptr) blame_election(*election);
  }

  // It was written, and outlived its leader.
  void credit_survival(const Trace& written) {
    const Trace* election = trail_.first_after(written.place(), elects_someone);
    if (election == nullptr || trail_.first_after(election->place(), is_our<DuplicateSkipped>)) {
      return;
    }
    blame_election(*election);
    const Trace* synced = trail_.last_before(election->place(), is_our<LogSynced>);
    clues_.keep(synced, Weight::decisive);
  }

  void blame_outage(std::size_t place) {
    const Trace* election = trail_.last_before(place, is_a<LeaderElected>);
    if (election != nullptr && !elects_someone(*election)) blame_election(*election);
  }

  // The election, and what had befallen the leader before.
  void blame_election(const Trace& election) {
    clues_.keep(&election, Weight::decisive);
    const Trace* earlier = trail_.last_before(election.place(), [](const Trace& trace) {
      return elects_someone(trace) || is_a<PartitionCreated>(trace);
    });
    if (earlier == nullptr) return;
    const auto* created = earlier->event->as<PartitionCreated>();
    const BrokerId leader = created != nullptr ? created->replicas.front()
                                               : earlier->event->as<LeaderElected>()->leader;
    clues_.keep(trail_.fault_between(node_name(leader), controller_name, earlier->place(),
                                     election.place()),
                Weight::decisive);
  }

  // The record that it overtook had to be sent again.
  void blame_overtaking(const Trace& written) {
    const Trace* sent = trail_.last_before(written.place(), is_our<BatchSent>);
    const Trace* retry = trail_.first_after(sent->place(), is_a<BatchWillRetry>);
    if (retry == nullptr) return;
    const Trace* cause =
        trail_.last_before(retry->place(), is_a<FrameRejected, FrameDropped, AppendRefused>);
    const Trace* late =
        trail_.first_after(std::max(retry->place(), written.place()), is_a<Appended>);
    clues_.keep(sent, Weight::decisive);
    for (const Trace* trace : {cause, retry, late}) {
      clues_.keep(trace, Weight::decisive);
    }
  }

  const Trail& trail_;
  const RecordVerdict& record_;
  Clues& clues_;
};

}  // namespace

void find_log_clues(const Trail& trail, const RecordVerdict& record, Clues& clues) {
  Detective(trail, record, clues).investigate();
}

}  // namespace minikafka
