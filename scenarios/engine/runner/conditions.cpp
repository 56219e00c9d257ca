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

bool is_in(const SentRecord& record, const std::string& topic) {
  return topic.empty() || record.topic == topic;
}

}  // namespace

NodeName resolve(const NodeRef& node, Observer& observer) {
  if (!node.leader_of) return node.name;
  const BrokerId leader = observer.leader(*node.leader_of);
  return leader.known() ? node_name(leader) : "";
}

const RecordList* Examiner::list(const Question& question) {
  if (question.about == About::read) return &ledger_.read.at(question.name).records;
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
  if (claim.question.about != About::log && claim.question.about != About::read) {
    const Answer found = answer(claim.question);
    return found && (*found == wanted) == (claim.relation == Relation::is);
  }
  const RecordList* found = list(claim.question);
  if (found == nullptr) return false;
  if (claim.relation == Relation::has) {
    return all_pass(wanted.size(), [&](auto i) { return found->copies(wanted[i]).count > 0; });
  }
  return found->records().size() == wanted.size() &&
         all_pass(wanted.size(), [&](auto i) { return found->records()[i].label == wanted[i]; });
}

std::optional<bool> Examiner::is_so(RecordsAre::State state, std::size_t place, Judge& judge) {
  using enum RecordsAre::State;
  const SentRecord& record = ledger_.records()[place];
  if (state == acked) return record.was_told(Told::acked);
  if (state == failed) return record.was_told(Told::failed);
  if (state == pending) return record.was_told(Told::pending);
  if (state == lost && !record.was_told(Told::acked)) return false;

  const Judge::Copies copies = judge.copies(record);
  if (!copies.known) return std::nullopt;
  if (state == lost) return copies.count == 0;
  if (state == duplicated) return copies.count > 1;
  return copies.count > 0 && judge.is_reordered(place);
}

bool Examiner::is_so(const RecordsAre& claim, const std::string& label, Judge& judge) {
  bool sent = false;
  for (const std::size_t place : ledger_.find(label)) {
    if (!is_in(ledger_.records()[place], claim.topic)) continue;
    if (is_so(claim.state, place, judge) != true) return false;
    sent = true;
  }
  return sent;
}

bool Examiner::is_not_so(const RecordsAre& claim, std::size_t place, Judge& judge) {
  return !is_in(ledger_.records()[place], claim.topic) || is_so(claim.state, place, judge) == false;
}

bool Examiner::holds(const RecordsAre& claim) {
  Judge judge(observer_, ledger_);
  if (claim.labels.empty()) {
    return all_pass(ledger_.records().size(), [&](auto i) { return is_not_so(claim, i, judge); });
  }
  return all_pass(claim.labels.size(), [&](auto i) { return is_so(claim, claim.labels[i], judge); });
}

}  // namespace minikafka
