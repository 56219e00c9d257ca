#include "scenarios/engine/runner/conditions.h"

namespace minikafka {
namespace {

using About = Question::About;
using Relation = Comparison::Relation;
using Values = std::vector<std::string>;

Values broker_set(BrokerIds brokers) {
  std::ranges::sort(brokers);
  Values names;
  for (const BrokerId broker : brokers) {
    if (broker.known()) names.push_back(node_name(broker));
  }
  return names;
}

Values value_of(Offset offset) {
  return offset.known() ? Values{std::to_string(offset.value)} : Values{};
}

Values value_of(ErrorCode error) {
  return error != ErrorCode::none ? Values{error_name(error)} : Values{};
}

bool is_of_output(const RecordsAre& claim) {
  return claim.state == RecordsAre::State::skipped || claim.state == RecordsAre::State::repeated;
}

std::optional<bool> is_so_anywhere(const RecordsAre& claim, const std::vector<Arrivals>& outputs) {
  std::optional<bool> found = false;
  for (const Arrivals& output : outputs) {
    if (!claim.topic.empty() && output.place != claim.topic) continue;
    if (claim.state == RecordsAre::State::skipped ? output.skipped : output.repeated) return true;
    if (!output.known) found.reset();
  }
  return found;
}

Values sorted_labels(Values labels) {
  std::ranges::sort(labels);
  return labels;
}

}  // namespace

NodeName resolve(const NodeRef& node, Observer& observer) {
  if (!node.leader_of && node.coordinator_of.empty()) return node.name;
  const BrokerId leader =
      observer.leader(node.leader_of ? *node.leader_of : observer.coordinated[node.coordinator_of]);
  return leader.known() ? node_name(leader) : "";
}

const RecordList* Examiner::list(const Question& question) {
  if (question.about == About::read) return &ledger_.read.at(question.name).records;
  if (question.about == About::output) {
    Judge judge(observer_, ledger_);
    const Judge::Output& output = judge.output(question.name);
    return output.known ? &(output_ = output.committed) : nullptr;
  }
  const BrokerId broker =
      question.replica.known() ? question.replica : observer_.leader(question.partition);
  return broker.known() ? &observer_.log(question.partition, broker).data() : nullptr;
}

// Null until that send has an outcome.
const SendOutcome* Examiner::last_send(const std::string& label) const {
  if (ledger_.find(label).empty()) return nullptr;
  const SendOutcome& send = ledger_.records()[ledger_.find(label).back()].sends.back();
  return send.told == Told::pending ? nullptr : &send;
}

Examiner::Answer Examiner::answer(const Question& question) {
  const Faults& faults = observer_.stage().faults();
  switch (question.about) {
    case About::error:
      if (ledger_.find(question.name).empty() && ledger_.last_error.contains(question.name)) {
        return value_of(ledger_.last_error.at(question.name));
      }
      [[fallthrough]];
    case About::offset: {
      const SendOutcome* send = last_send(question.name);
      if (send == nullptr) return {};
      return question.about == About::error ? value_of(send->error) : value_of(send->offset);
    }
    case About::log:
    case About::output:
    case About::read: {
      const RecordList* records = list(question);
      return records != nullptr ? Answer(records->labels()) : Answer();
    }
    case About::leader:
    case About::isr:
    case About::elr: {
      const std::optional<PartitionState> state = observer_.decided(question.partition);
      if (!state) return {};
      if (question.about == About::leader) return broker_set({state->leader});
      return broker_set(question.about == About::isr ? state->isr : state->elr);
    }
    case About::high_watermark:
    case About::last_stable_offset: {
      const std::optional<BrokerBelief> leader = observer_.ask_leader(question.partition);
      if (!leader) return {};
      const bool stable = question.about == About::last_stable_offset;
      return value_of(stable ? leader->last_stable_offset : leader->high_watermark);
    }
    case About::requests: {
      const NodeName sender = resolve(question.sender, observer_);
      if (sender.empty()) return {};
      return Values{std::to_string(faults.requests_sent(sender, *question.api_key))};
    }
    case About::held: return Values{faults.holds_frame(question.api_key) ? "yes" : "no"};
    case About::fate: break;
  }
  return {};
}

bool Examiner::holds(const Condition& condition) {
  return std::visit([&](const auto& claim) { return holds(claim); }, condition.claim);
}

bool Examiner::holds(const Comparison& claim) {
  const Values& wanted = claim.values;
  if (!claim.question.is_list()) {
    const Answer found = answer(claim.question);
    return found && (*found == wanted) == (claim.relation == Relation::is);
  }
  const RecordList* found = list(claim.question);
  if (found == nullptr) return false;
  if (claim.relation == Relation::has) {
    return all_pass(wanted.size(), [&](auto i) { return found->copies(wanted[i]).count > 0; });
  }
  // Output may span partitions, which have no order among them.
  if (claim.question.about == About::output) {
    return sorted_labels(found->labels()) == sorted_labels(wanted);
  }
  return found->records().size() == wanted.size() &&
         all_pass(wanted.size(), [&](auto i) { return found->records()[i].label == wanted[i]; });
}

bool Examiner::concerns(const RecordsAre& claim, const SentRecord& record) const {
  if (!is_of_output(claim)) return claim.topic.empty() || record.topic == claim.topic;
  return std::ranges::any_of(ledger_.flows, [&](const auto& entry) {
    const Flow& flow = entry.second;
    return flow.input == record.topic &&
           (claim.topic.empty() || claim.topic == flow.output || claim.topic == flow.service);
  });
}

std::optional<bool> Examiner::is_so(const RecordsAre& claim, std::size_t place, Judge& judge) {
  using enum RecordsAre::State;
  const RecordsAre::State state = claim.state;
  const SentRecord& record = ledger_.records()[place];
  if (state == acked) return record.was_told(Told::acked);
  if (state == failed) return record.was_told(Told::failed);
  if (state == pending) return record.was_told(Told::pending);
  if (state == torn) return judge.is_torn(record);
  if (is_of_output(claim)) return is_so_anywhere(claim, judge.arrivals(record));
  if (state == lost && !record.promised()) return false;

  const Judge::Copies copies = judge.copies(record);
  if (state == duplicated && copies.live() > 1) return true;
  if (!copies.known) return std::nullopt;
  if (state == lost) return copies.live() == 0;
  if (state == duplicated) return false;
  if (state == reordered) return copies.live() > 0 && judge.is_reordered(place);
  const Fate fate = judge.fate(record);
  if (fate == Fate::unavailable) return std::nullopt;
  return fate == (state == aborted ? Fate::aborted : Fate::uncommitted);
}

bool Examiner::is_so(const RecordsAre& claim, const std::string& label, Judge& judge) {
  bool sent = false;
  for (const std::size_t place : ledger_.find(label)) {
    if (!concerns(claim, ledger_.records()[place])) continue;
    if (is_so(claim, place, judge) != true) return false;
    sent = true;
  }
  return sent;
}

bool Examiner::is_not_so(const RecordsAre& claim, std::size_t place, Judge& judge) {
  return !concerns(claim, ledger_.records()[place]) || is_so(claim, place, judge) == false;
}

bool Examiner::holds(const RecordsAre& claim) {
  Judge judge(observer_, ledger_);
  if (claim.labels.empty()) {
    return all_pass(ledger_.records().size(), [&](auto i) { return is_not_so(claim, i, judge); });
  }
  return all_pass(claim.labels.size(),
                  [&](auto i) { return is_so(claim, claim.labels[i], judge); });
}

}  // namespace minikafka
