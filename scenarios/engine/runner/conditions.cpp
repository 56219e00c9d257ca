#include "scenarios/engine/runner/conditions.h"

#include "broker/log/log_store.h"
#include "scenarios/engine/ledger/live_records.h"

namespace minikafka {
namespace {

Texts broker_set(BrokerIds brokers) {
  std::ranges::sort(brokers);
  return transformed(without(brokers, BrokerId()), node_name);
}

Texts value_of(Offset offset) {
  return offset.known() ? Texts{std::to_string(offset.value)} : Texts{};
}

Texts value_of(ErrorCode error) {
  return error != ErrorCode::none ? Texts{error_name(error)} : Texts{};
}

BrokerId broker_asked(const Question& question, Observer& observer) {
  return question.replica.known() ? question.replica : observer.leader(question.partition);
}

// Nothing until that send has an outcome.
std::optional<SendOutcome> last_send(const std::string& label, const Ledger& ledger) {
  const std::vector<RecordId> ids = ledger.named(label);
  if (ids.empty()) return std::nullopt;
  const SentRecord& record = ledger.records().at(ids.back());
  SendOutcome send = record.sends.back();
  for (std::int64_t i = 0; record.count > 1 && send.offset.known() && i < record.count; ++i) {
    if (record.trace->names[i].label == label) send.offset = record.sends.back().offset + i;
  }
  return send.told == Told::pending ? std::nullopt : std::optional(send);
}

bool concerns(const RecordsAre& statement, const std::string& topic, const Ledger& ledger) {
  const std::string& place = statement.place;
  if (!statement.is_about_readers()) return place.empty() || topic == place;
  const auto is_its_reader = [&](const auto& entry) {
    return entry.second.reads(topic) && (place.empty() || place == entry.first);
  };
  if (std::ranges::any_of(ledger.read, is_its_reader)) return true;
  return std::ranges::any_of(ledger.downstream_of(topic), [&](const NodeName& name) {
    const Flow& flow = ledger.flows.at(name);
    return contains(std::array{flow.output, flow.service, flow.database}, place);
  });
}

}  // namespace

NodeName resolve(const NodeRef& node, Observer& observer) {
  if (!node.leader_of && node.coordinator_of.empty()) return node.name;
  const BrokerId leader =
      observer.leader(node.leader_of ? *node.leader_of : observer.coordinated[node.coordinator_of]);
  return leader.known() ? node_name(leader) : "";
}

const RecordList* Evaluator::list(const Question& question) {
  if (question.about == About::read) return &ledger_.read.at(question.name).records;
  if (question.about == About::output) {
    output_ = Judge(ledger_).output(question.name);
    return output_.known ? &output_.committed : nullptr;
  }
  using enum ReplicaLog::Extent;
  const BrokerId broker = broker_asked(question, observer_);
  if (!broker.known()) return nullptr;
  return &observer_.log(question.partition, broker, is_too_long(question) ? tail : whole).data();
}

// A live cluster would stand still while it read such a log.
bool Evaluator::is_too_long(const Question& question) {
  constexpr std::int64_t most_records = 20'000;
  if (question.about != About::log || !observer_.is_live()) return false;
  const BrokerId broker = broker_asked(question, observer_);
  if (!broker.known()) return false;
  LogFiles files(observer_.stage().disk(broker), partition_folder(question.partition));
  return files.end() - files.start() > most_records;
}

Evaluator::Answer Evaluator::answer(const Question& question) {
  const Faults& faults = observer_.stage().faults();
  switch (question.about) {
    case About::error:
      if (ledger_.named(question.name).empty() && ledger_.last_error.contains(question.name)) {
        return value_of(ledger_.last_error.at(question.name));
      }
      [[fallthrough]];
    case About::offset: {
      const std::optional<SendOutcome> send = last_send(question.name, ledger_);
      if (!send) return {};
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
    case About::committed:
    case About::lag: {
      const std::optional<Offset> committed =
          observer_.committed(ledger_.read.at(question.name).group, question.partition);
      if (!committed) return {};
      if (question.about == About::committed || !committed->known()) return value_of(*committed);
      const std::optional<BrokerBelief> leader = observer_.ask_leader(question.partition);
      if (!leader) return {};
      return Texts{std::to_string(leader->high_watermark - *committed)};
    }
    case About::assigned:
      return transformed(ledger_.read.at(question.name).assigned,
                         [](const auto& each) { return fmt::format("{}", each); });
    case About::rebalances: return Texts{std::to_string(ledger_.read.at(question.name).rebalances)};
    case About::requests: {
      const NodeName sender = resolve(question.sender, observer_);
      if (sender.empty()) return {};
      return Texts{std::to_string(faults.requests_sent(sender, *question.api_key))};
    }
    case About::held: return Texts{faults.holds_frame(question.api_key) ? "yes" : "no"};
    case About::fate: break;
  }
  Judge judge(ledger_);
  const std::vector<RecordId> ids = ledger_.named(question.name);
  if (ids.empty()) return {};
  return Texts{enum_word(judge.judge(ids.back(), Evidence::own_copies).fate)};
}

bool Evaluator::holds(const AnswerIs& statement) {
  const Texts& wanted = statement.values;
  if (!statement.question.is_list()) {
    const Answer found = answer(statement.question);
    return found && (*found == wanted) == (statement.relation == Relation::is);
  }
  const RecordList* found = list(statement.question);
  if (found == nullptr) return false;
  if (statement.relation == Relation::has) {
    return all_pass(wanted.size(), [&](auto i) { return found->count(wanted[i]) > 0; });
  }
  if (is_too_long(statement.question)) return false;
  // Output may span partitions, which have no order among them.
  if (statement.question.about == About::output) {
    const Labels labels = found->labels();
    return std::multiset(labels.begin(), labels.end()) ==
           std::multiset(wanted.begin(), wanted.end());
  }
  return found->records().size() == wanted.size() &&
         all_pass(wanted.size(), [&](auto i) { return found->records()[i].label == wanted[i]; });
}

// Nothing if nobody can tell, as when a partition has no leader. Then `lost A` and `lost none` are
// both false.
std::optional<bool> Evaluator::is_so(const RecordsAre& statement, RecordId id, Judge& judge) {
  const SentRecord& record = ledger_.records().at(id);
  for (const Told told : {Told::acked, Told::failed, Told::pending}) {
    if (statement.state == enum_word(told)) return record.was_told(told);
  }
  if (!judge.obstacle(record.topic).empty()) return std::nullopt;
  if (const AnomalyType* type = anomaly_named(statement.state)) {
    return is_known_to_have(judge.judge(id, type->evidence), *type,
                            statement.is_about_readers() ? statement.place : "");
  }
  const RecordVerdict found = judge.judge(id, Evidence::own_copies);
  if (found.fate == Fate::unavailable || !found.copies_known) return std::nullopt;
  return statement.state == enum_word(found.fate);
}

bool Evaluator::is_so(const RecordsAre& statement, const std::string& label, Judge& judge) {
  bool sent = false;
  for (const RecordId id : ledger_.named(label)) {
    if (!concerns(statement, ledger_.records().at(id).topic, ledger_)) continue;
    if (is_so(statement, id, judge) != true) return false;
    sent = true;
  }
  return sent;
}

bool Evaluator::is_not_so(const RecordsAre& statement, RecordId id, Judge& judge) {
  if (!concerns(statement, ledger_.records().at(id).topic, ledger_)) return true;
  return is_so(statement, id, judge) == false;
}

bool Evaluator::holds(const RecordsAre& statement) {
  Judge judge(ledger_);
  if (!statement.labels.empty()) {
    return all_pass(statement.labels.size(),
                    [&](auto i) { return is_so(statement, statement.labels[i], judge); });
  }
  // Like all_pass(), but most ids are not in use.
  const std::map<RecordId, SentRecord>& records = ledger_.records();
  auto next = records.lower_bound(last_against_);
  for (std::size_t left = records.size(); left > 0; --left, ++next) {
    if (next == records.end()) next = records.begin();
    if (!is_not_so(statement, last_against_ = next->first, judge)) return false;
  }
  return blind_spot(statement).empty();
}

// Why nobody can say that no record is so, if nobody can. A topic that has been made again under
// the same name is a new one, and the statement may name it.
std::string Evaluator::blind_spot(const RecordsAre& statement) {
  for (const std::string& topic : ledger_.deleted_topics) {
    if (statement.place == topic && !observer_.partitions(topic).empty()) continue;
    if (concerns(statement, topic, ledger_)) return topic + " was deleted with its records";
  }
  return ledger_.incomplete;
}

}  // namespace minikafka
