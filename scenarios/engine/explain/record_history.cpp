#include "scenarios/engine/explain/record_history.h"

#include "broker/partition/partition_events.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"
#include "scenarios/engine/faults/frame_events.h"
#include "scenarios/engine/narration/event_steps.h"

namespace minikafka {
namespace {

bool may_concern(const Event& event, const RecordVerdict& record, bool outputs) {
  if (const auto* refused = event.as<RecordRefused>()) return refused->topic == record.topic;
  const TopicPartition* partition = event.body->partition();
  if (partition == nullptr) return true;
  if (partition->topic != record.topic) {
    return outputs && std::ranges::count(record.outputs, partition->topic, &Arrivals::place) > 0;
  }
  return std::ranges::any_of(record.sends, [&](const SendOutcome& send) {
    return send.partition < 0 || send.partition == partition->index;
  });
}

}  // namespace

RecordHistory::RecordHistory(const Run& run, const RecordVerdict& record, bool outputs)
    : focus_(focus_of(run.script)) {
  KnownLogs logs;
  for (std::size_t place = 0; place < run.story.size(); ++place) {
    const Entry& entry = run.story[place];
    if (const auto* line = entry.as<Line>()) note_faults(*line, entry.time, place);
    const Event* event = entry.as<Event>();
    if (event == nullptr || !may_concern(*event, record, outputs)) continue;
    logs.learn(*event);
    const bool named = contains(logs.records_in(*event), record.label);
    // Under load, nearly all events are the routine of other records.
    const bool routine =
        event->is<RecordQueued, BatchSent, Appended, Replicated, WatermarkMoved, LogSynced,
                  AckDecided, BatchAcked, RecordsConsumed, FramePassed>();
    if (!named && routine && !(record.reordered && event->is<Appended>())) continue;
    Step step = logs.step_of(*event, entry.time, focus_);
    step.first_entry = step.entry = place;
    items_.push_back({event, std::move(step), named});
  }
}

// A fault lasts from its line until the `heal`, `start` or `resume` that ends it.
void RecordHistory::note_faults(const Line& line, Duration time, std::size_t place) {
  using Kind = action::NodeFault::Kind;
  const auto begin = [&](const NodeRef& one, const NodeRef& other, bool of_network) {
    Step step = step_of(line, time).value();
    step.first_entry = step.entry = place;
    faults_.push_back({std::move(step), one.name, other.name, of_network});
  };
  const auto end = [&](const auto& is_over) {
    for (Fault& fault : faults_) {
      fault.until = std::min(fault.until, is_over(fault) ? place : SIZE_MAX);
    }
  };
  if (const auto* cut = line.as<action::Cut>()) {
    for (const NodeRef& one : cut->these) {
      for (const NodeRef& other : cut->those) begin(one, other, true);
    }
  }
  if (const auto* delay = line.as<action::Delay>()) begin(delay->from, delay->to, true);
  if (line.as<action::Heal>() != nullptr) end([](const Fault& fault) { return fault.of_network; });
  const auto* node_fault = line.as<action::NodeFault>();
  if (node_fault == nullptr || node_fault->kind == Kind::sync) return;
  for (const NodeRef& node : node_fault->nodes) {
    if (node_fault->kind == Kind::start || node_fault->kind == Kind::resume) {
      end([&](const Fault& fault) { return !fault.of_network && fault.one == node.name; });
    } else {
      begin(node, {}, node_fault->kind == Kind::isolate);
    }
  }
}

const Occurrence* RecordHistory::first_after(std::size_t place, const Test& test) const {
  const auto found = std::ranges::find_if(
      items_, [&](const Occurrence& item) { return item.place() > place && test(item); });
  return found != items_.end() ? &*found : nullptr;
}

const Occurrence* RecordHistory::last_before(std::size_t place, const Test& test) const {
  const auto found = std::find_if(items_.rbegin(), items_.rend(), [&](const Occurrence& item) {
    return item.place() < place && test(item);
  });
  return found != items_.rend() ? &*found : nullptr;
}

const Step* RecordHistory::fault_between(const NodeName& one, const NodeName& other,
                                         std::size_t from, std::size_t to) const {
  const auto found = std::find_if(faults_.rbegin(), faults_.rend(), [&](const Fault& fault) {
    const auto separates = [&](const NodeName& a, const NodeName& b) {
      return fault.one == a && (fault.other.empty() || fault.other == b);
    };
    return fault.step.entry <= to && fault.until >= from &&
           (separates(one, other) || separates(other, one));
  });
  return found != faults_.rend() ? &found->step : nullptr;
}

}  // namespace minikafka
