// Each event that touches the record is a clue, and so is the fault or the decision behind that
// event. The clues that say least about its fate are then left out.
#include "scenarios/engine/views/explanation.h"

#include "common/events/all_events.h"
#include "common/records/batch.h"
#include "scenarios/engine/views/log_memory.h"
#include "scenarios/engine/views/report.h"
#include "scenarios/engine/views/trail.h"

namespace minikafka {
namespace {

enum class Weight : std::uint8_t { routine, context, decisive };

constexpr std::size_t story_end = SIZE_MAX;

template <class... Whats>
bool is_a(const Trace& trace) {
  return is_one_of<Whats...>(*trace.event);
}

template <class... Whats>
bool is_our(const Trace& trace) {
  return trace.names_record && is_a<Whats...>(trace);
}

bool elects_someone(const Trace& trace) {
  return is_a<LeaderElected>(trace) && trace.event->as<LeaderElected>()->leader.known();
}

class Detective {
 public:
  Detective(const Run& run, const RecordVerdict& record) : record_(record), trail_(run, record) {}

  std::vector<Step> investigate() {
    // If the log is as it should be, the question is what the applications made of it.
    if (!record_.outputs.empty() && record_.fate == Fate::stored && !record_.torn) {
      follow_applications();
      if (!clues_.empty()) return weightiest();
    }
    for (const Trace& trace : trail_.traces()) {
      if (trace.names_record) follow(trace);
    }
    const Trace* written = trail_.last_before(story_end, is_our<Appended>);
    if (written != nullptr && record_.copies == 0) blame_disappearance(*written);
    if (written != nullptr && record_.fate == Fate::stored) credit_survival(*written);
    if (written != nullptr && record_.reordered) blame_overtaking(*written);
    if (written != nullptr && record_.sends.back().transaction) follow_transactions();
    const Trace* queued = trail_.last_before(story_end, is_our<RecordQueued>);
    if (queued != nullptr && record_.sends.back().told == Told::pending) {
      keep(trail_.fault_between(queued->event->node, "", queued->place(), story_end),
           Weight::decisive);
    }
    return weightiest();
  }

 private:
  struct Clue {
    Step step;
    Weight weight;
  };

  void follow(const Trace& trace) {
    const Trace* like = trail_.last_before(trace.place(), [&](const Trace& other) {
      return other.names_record && other.event->what.type() == trace.event->what.type();
    });
    if (is_a<RecordQueued>(trace) && like != nullptr) {
      keep(trail_.fault_between(like->event->node, "", like->place(), trace.place()),
           Weight::decisive);
      Step again = trace.step;
      again.text += ": the application has sent it again";
      keep(&again, Weight::decisive);
    } else if (is_a<RecordQueued, BatchSent, Replicated>(trace)) {
      const bool late = trail_.last_before(trace.place(), is_our<WatermarkMoved>) != nullptr;
      if (like == nullptr && !late) keep(&trace.step, Weight::routine);
    } else if (is_a<Appended, DuplicateSkipped, AppendRefused>(trace)) {
      follow_arrival(trace);
    } else if (is_a<BatchWillRetry, BatchFailed>(trace)) {
      if (like == nullptr || is_a<BatchFailed>(trace)) follow_setback(trace);
    } else if (is_a<WatermarkMoved>(trace)) {
      if (like == nullptr) follow_commit(trace);
    } else if (is_a<RecordsConsumed>(trace)) {
      keep(&trace.step, record_.was_told(Told::failed) ? Weight::context : Weight::routine);
    } else if (is_a<BatchAcked>(trace)) {
      keep(&trace.step, record_.fate == Fate::duplicated ? Weight::routine : Weight::decisive);
    } else if (is_a<Truncated>(trace)) {
      keep(&trace.step, record_.copies == 0 ? Weight::decisive : Weight::routine);
    } else if (is_a<FrameDropped, FrameRejected, RecordRefused>(trace)) {
      keep(&trace.step, Weight::decisive);
    }
  }

  // What ended each transaction that holds a copy.
  void follow_transactions() {
    for (const Trace& written : trail_.traces()) {
      if (!is_our<Appended>(written)) continue;
      const ProducerId producer = Batch(written.event->as<Appended>()->batch).producer_id();
      const Trace* decision = trail_.first_after(written.place(), [&](const Trace& trace) {
        const auto* changed = trace.event->as<TransactionChanged>();
        return changed != nullptr && changed->producer_id == producer &&
               changed->to != TransactionState::ongoing;
      });
      if (decision == nullptr) continue;
      keep(&decision->step, Weight::decisive);
      const Trace* late = trail_.last_before(decision->place(), is_a<FrameReleased>);
      if (late != nullptr && late->place() > written.place()) keep(&late->step, Weight::decisive);
      const Trace* marker = trail_.first_after(decision->place(), [&](const Trace& trace) {
        return is_a<MarkerWritten>(trace) &&
               trace.event->as<MarkerWritten>()->producer_id == producer;
      });
      if (marker == nullptr) continue;
      keep(&marker->step, Weight::context);
      const Trace* recovery = trail_.last_before(marker->place(), is_a<DecisionRecovered>);
      if (recovery != nullptr && recovery->place() > decision->place()) {
        keep(&recovery->step, Weight::decisive);
      }
    }
  }

  // Here a step that happens twice is the whole point, so it is told twice.
  void follow_applications() {
    std::int64_t checkpoint = 0;  // The one for which it is pre-committed, until that is settled.
    for (const Trace& trace : trail_.traces()) {
      Step step = trace.step;
      if (const auto* sink = trace.event->as<SinkStepped>()) {
        if (!trace.names_record && sink->checkpoint != checkpoint) continue;
        checkpoint = sink->step == SinkStep::pre_committed ? sink->checkpoint : 0;
      } else if (is_our<PointReached>(trace) || (checkpoint > 0 && is_a<PointReached>(trace))) {
        const std::size_t next = trace.place() + 1;
        const Step* fault = trail_.fault_between(trace.event->node, "", next, next);
        if (fault != nullptr) step.text += ", and " + fault->text;
      } else if (!is_our<RecordsConsumed, Charged, ChargeDeduplicated, WorkAbandoned>(trace)) {
        continue;
      }
      clues_.push_back({step, Weight::decisive});
    }
  }

  // A leader takes the record, knows it already, or refuses it.
  void follow_arrival(const Trace& arrival) {
    keep(&arrival.step, Weight::decisive);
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
    for (const BrokerId replica : created->event->as<PartitionCreated>()->replicas) {
      keep(trail_.fault_between(broker, node_name(replica), arrival.place(), arrival.place()),
           went_well ? Weight::context : Weight::decisive);
    }
  }

  // An attempt ends badly, for a reason that lies between it and its sending.
  void follow_setback(const Trace& setback) {
    keep(&setback.step, is_a<BatchFailed>(setback) ? Weight::decisive : Weight::context);
    const NodeName& producer = setback.event->node;
    const Trace* sent = trail_.last_before(setback.place(), is_our<BatchSent>);
    if (sent == nullptr) return blame_outage(setback.place());
    const NodeName broker = node_name(sent->event->as<BatchSent>()->broker);
    keep(trail_.fault_between(producer, broker, sent->place(), setback.place()), Weight::decisive);
    const Trace* lost = trail_.first_after(sent->place(), [&](const Trace& trace) {
      const auto* dropped = trace.event->as<FrameDropped>();
      return dropped != nullptr &&
             (dropped->frame.to == producer || dropped->frame.from == producer);
    });
    if (lost != nullptr && lost->place() < setback.place()) keep(&lost->step, Weight::decisive);
  }

  void follow_commit(const Trace& commit) {
    const Trace* written = trail_.last_before(commit.place(), is_our<Appended>);
    const Trace* change = trail_.last_before(commit.place(), is_a<IsrChanged>);
    const bool waited =
        written != nullptr && change != nullptr && change->place() > written->place();
    if (waited) keep(&change->step, record_.copies == 1 ? Weight::context : Weight::routine);
    keep(&commit.step, record_.fate == Fate::stored ? Weight::context : Weight::routine);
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
      keep(trail_.fault_between(forgot->event->node, "", written.place(), forgot->place()),
           Weight::decisive);
      Step step = forgot->step;
      step.text += ", and " + record_.label + " is gone";
      keep(&step, Weight::decisive);
    }
    if (record_.fate == Fate::unavailable) return blame_outage(story_end);
    const Trace* cut = trail_.first_after(written.place(), is_our<Truncated>);
    const Trace* election = cut != nullptr ? trail_.last_before(cut->place(), elects_someone)
                                           : trail_.first_after(written.place(), elects_someone);
    if (election != nullptr) blame_election(*election);
  }

  // It was written, and outlived its leader.
  void credit_survival(const Trace& written) {
    const Trace* election = trail_.first_after(written.place(), elects_someone);
    if (election == nullptr || trail_.first_after(election->place(), is_our<DuplicateSkipped>))
      return;
    blame_election(*election);
    const Trace* synced = trail_.last_before(election->place(), is_our<LogSynced>);
    if (synced != nullptr) keep(&synced->step, Weight::decisive);
  }

  void blame_outage(std::size_t place) {
    const Trace* election = trail_.last_before(place, is_a<LeaderElected>);
    if (election != nullptr && !elects_someone(*election)) blame_election(*election);
  }

  // The election, and what had befallen the leader before.
  void blame_election(const Trace& election) {
    keep(&election.step, Weight::decisive);
    const Trace* earlier = trail_.last_before(election.place(), [](const Trace& trace) {
      return elects_someone(trace) || is_a<PartitionCreated>(trace);
    });
    const auto* created = earlier->event->as<PartitionCreated>();
    const BrokerId leader = created != nullptr ? created->replicas.front()
                                               : earlier->event->as<LeaderElected>()->leader;
    keep(trail_.fault_between(node_name(leader), controller_name, earlier->place(),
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
    keep(&sent->step, Weight::decisive);
    for (const Trace* trace : {cause, retry, late}) {
      if (trace != nullptr) keep(&trace->step, Weight::decisive);
    }
  }

  // What has been said once is not said again.
  void keep(const Step* step, Weight weight) {
    if (step == nullptr) return;
    const auto same = std::ranges::find_if(clues_, [&](const Clue& clue) {
      return clue.step.who == step->who && clue.step.text == step->text;
    });
    if (same == clues_.end()) return clues_.push_back({*step, weight});
    same->weight = std::max(same->weight, weight);
  }

  std::vector<Step> weightiest() {
    constexpr std::array<std::size_t, 3> room{5, 6, 8};  // The steps that each weight may fill.
    std::ranges::sort(clues_, {}, [](const Clue& clue) { return clue.step.entry; });
    for (const Weight weight : {Weight::routine, Weight::context, Weight::decisive}) {
      while (clues_.size() > room.at(static_cast<std::size_t>(weight))) {
        const auto slight = std::ranges::find(clues_, weight, &Clue::weight);
        if (slight == clues_.end()) break;
        clues_.erase(slight);
      }
    }
    std::vector<Step> steps;
    for (const Clue& clue : clues_) steps.push_back(clue.step);
    return steps;
  }

  const RecordVerdict& record_;
  Trail trail_;
  std::vector<Clue> clues_;
};

}  // namespace

Explanation explain(const Run& run, const RecordVerdict& record) {
  const std::string surprise = meaning(record);
  return {Detective(run, record).investigate(),
          record.label + " is " +
              (surprise.empty() ? "stored once, as its producer was told." : surprise)};
}

}  // namespace minikafka
