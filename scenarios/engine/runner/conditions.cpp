#include "scenarios/engine/runner/conditions.h"

#include <fmt/ranges.h>

#include "common/base/format.h"
#include "common/base/text.h"
#include "scenarios/engine/faults/apis.h"

namespace minikafka {
namespace {

using About = Question::About;
using Relation = AnswerIs::Relation;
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

bool is_of_output(const RecordsAre& statement) {
  return statement.state == RecordsAre::State::skipped ||
         statement.state == RecordsAre::State::repeated;
}

std::optional<bool> is_so_anywhere(const RecordsAre& statement, const SentRecord& record,
                                   Judge& judge) {
  for (const Reading& reading : judge.readings(record)) {
    const bool meant = statement.topic.empty() || statement.topic == reading.consumer;
    if (meant && reading.skipped && statement.state == RecordsAre::State::skipped) return true;
  }
  std::optional<bool> found = false;
  for (const Arrivals& output : judge.arrivals(record)) {
    if (!statement.topic.empty() && output.place != statement.topic) continue;
    if (statement.state == RecordsAre::State::skipped ? output.skipped : output.repeated) {
      return true;
    }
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

const RecordList* Evaluator::list(const Question& question) {
  if (question.about == About::read) return &history_.read.at(question.name).records;
  if (question.about == About::output) {
    Judge judge(observer_, history_);
    const Judge::Output& output = judge.output(question.name);
    return output.known ? &(output_ = output.committed) : nullptr;
  }
  const BrokerId broker =
      question.replica.known() ? question.replica : observer_.leader(question.partition);
  return broker.known() ? &observer_.log(question.partition, broker).data() : nullptr;
}

// Null until that send has an outcome.
const SendOutcome* Evaluator::last_send(const std::string& label) const {
  if (history_.find(label).empty()) return nullptr;
  const SendOutcome& send = history_.records()[history_.find(label).back()].sends.back();
  return send.told == Told::pending ? nullptr : &send;
}

Evaluator::Answer Evaluator::answer(const Question& question) {
  const Faults& faults = observer_.stage().faults();
  switch (question.about) {
    case About::error:
      if (history_.find(question.name).empty() && history_.last_error.contains(question.name)) {
        return value_of(history_.last_error.at(question.name));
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
    case About::committed:
    case About::lag: {
      const std::optional<Offset> committed =
          observer_.committed(history_.read.at(question.name).group, question.partition);
      if (!committed) return {};
      if (question.about == About::committed || !committed->known()) return value_of(*committed);
      const std::optional<BrokerBelief> leader = observer_.ask_leader(question.partition);
      if (!leader) return {};
      return Values{std::to_string(leader->high_watermark - *committed)};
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

bool Evaluator::holds(const Condition& condition) {
  return std::visit([&](const auto& statement) { return holds(statement); }, condition);
}

bool Evaluator::holds(const AnswerIs& statement) {
  const Values& wanted = statement.values;
  if (!statement.question.is_list()) {
    const Answer found = answer(statement.question);
    return found && (*found == wanted) == (statement.relation == Relation::is);
  }
  const RecordList* found = list(statement.question);
  if (found == nullptr) return false;
  if (statement.relation == Relation::has) {
    return all_pass(wanted.size(), [&](auto i) { return found->copies(wanted[i]).count > 0; });
  }
  // Output may span partitions, which have no order among them.
  if (statement.question.about == About::output) {
    return sorted_labels(found->labels()) == sorted_labels(wanted);
  }
  return found->records().size() == wanted.size() &&
         all_pass(wanted.size(), [&](auto i) { return found->records()[i].label == wanted[i]; });
}

bool Evaluator::concerns(const RecordsAre& statement, const SentRecord& record) const {
  if (record.topic.empty()) return false;
  if (!is_of_output(statement)) return statement.topic.empty() || record.topic == statement.topic;
  const auto is_its_reader = [&](const auto& entry) {
    return entry.second.topic == record.topic &&
           (statement.topic.empty() || statement.topic == entry.first);
  };
  if (std::ranges::any_of(history_.read, is_its_reader)) return true;
  return std::ranges::any_of(history_.downstream_of(record.topic), [&](const NodeName& name) {
    const Flow& flow = history_.flows.at(name);
    return contains(std::array{flow.output, flow.service, flow.database}, statement.topic);
  });
}

// Nothing if nobody can tell, as when a partition has no leader. Then `lost A` and `lost none` are
// both false.
std::optional<bool> Evaluator::is_so(const RecordsAre& statement, std::size_t place, Judge& judge) {
  using enum RecordsAre::State;
  const RecordsAre::State state = statement.state;
  const SentRecord& record = history_.records()[place];
  if (state == acked) return record.was_told(Told::acked);
  if (state == failed) return record.was_told(Told::failed);
  if (state == pending) return record.was_told(Told::pending);
  if (!judge.obstacle(record.topic).empty()) return std::nullopt;
  if (state == torn) return judge.is_torn(record);
  if (is_of_output(statement)) return is_so_anywhere(statement, record, judge);
  if (state == lost && !record.promised()) return false;

  const Copies copies = judge.copies(record);
  if (state == duplicated && copies.live() > 1) return true;
  if (!copies.known) return std::nullopt;
  if (state == lost) return copies.live() == 0 && judge.fate(record) == Fate::lost;
  if (state == duplicated) return false;
  if (state == reordered) return copies.live() > 0 && judge.is_reordered(place);
  const Fate fate = judge.fate(record);
  if (fate == Fate::unavailable) return std::nullopt;
  if (state == expired) return fate == Fate::expired;
  if (state == compacted) return fate == Fate::compacted;
  return fate == (state == aborted ? Fate::aborted : Fate::uncommitted);
}

bool Evaluator::is_so(const RecordsAre& statement, const std::string& label, Judge& judge) {
  bool sent = false;
  for (const std::size_t place : history_.find(label)) {
    if (!concerns(statement, history_.records()[place])) continue;
    if (is_so(statement, place, judge) != true) return false;
    sent = true;
  }
  return sent;
}

bool Evaluator::is_not_so(const RecordsAre& statement, std::size_t place, Judge& judge) {
  return !concerns(statement, history_.records()[place]) || is_so(statement, place, judge) == false;
}

bool Evaluator::holds(const RecordsAre& statement) {
  Judge judge(observer_, history_);
  if (statement.labels.empty()) {
    return history_.incomplete.empty() && all_pass(history_.records().size(), [&](auto i) {
             return is_not_so(statement, i, judge);
           });
  }
  return all_pass(statement.labels.size(),
                  [&](auto i) { return is_so(statement, statement.labels[i], judge); });
}

namespace {

// The rest puts into words what a question finds, and what holds instead of a false condition.

std::string listed(const std::vector<std::string>& values, std::string_view if_none) {
  if (values.empty()) return std::string(if_none);
  if (values.size() <= 12) return join(values, " ");
  return fmt::format("{} ... {} ({} records)", join({values.begin(), values.begin() + 6}, " "),
                     join({values.end() - 3, values.end()}, " "), values.size());
}

std::string subject(const Question& question) {
  switch (question.about) {
    case About::error: return "the error of " + question.name;
    case About::offset: return "the offset reported for " + question.name;
    case About::read: return "what " + question.name + " has read";
    case About::output: return "the output of " + question.name;
    case About::log:
      if (!question.replica.known()) return fmt::format("the log of {}", question.partition);
      return fmt::format("the log of {} on broker {}", question.partition, question.replica);
    case About::leader: return fmt::format("the leader of {}", question.partition);
    case About::isr: return fmt::format("the ISR of {}", question.partition);
    case About::elr: return fmt::format("the ELR of {}", question.partition);
    case About::requests:
      return fmt::format("the number of {} requests", find_api(*question.api_key)->name);
    case About::high_watermark: return fmt::format("the high watermark of {}", question.partition);
    case About::committed:
      return fmt::format("the committed offset of {} in {}", question.name, question.partition);
    case About::lag: return fmt::format("the lag of {} in {}", question.name, question.partition);
    default: return fmt::format("the last stable offset of {}", question.partition);
  }
}

// "; 2 times in the output of receipts; charged 2 times by bank"
std::string describe_outputs(const RecordVerdict& record) {
  std::string text;
  for (const Arrivals& output : record.outputs) {
    const std::string times = output.times == 1 ? "once" : count_of(output.times, "time");
    if (!output.known) {
      text += "; nobody can tell how often it is in " + output.place;
    } else if (output.is_service) {
      text += fmt::format("; {} has charged for it {}", output.place, times);
    } else {
      text += fmt::format("; it is in the output of {} {}", output.place, times);
    }
  }
  for (const Reading& reading : record.readings) {
    if (reading.skipped) text += "; " + reading.consumer + " has skipped it";
  }
  return text;
}

// "B is lost (told: acked; 0 copies)"
std::string describe_record(const RecordVerdict& record, bool name_topic) {
  std::vector<std::string_view> told;
  for (const SendOutcome& send : record.sends) told.push_back(told_word(send.told));
  return fmt::format("{}{} is {}{}{} (told: {}; copies: {}){}", record.label,
                     name_topic ? " in " + record.topic : "", fate_word(record.fate),
                     record.reordered ? " and reordered" : "",
                     record.torn ? ", and its transaction is torn" : "", fmt::join(told, ", "),
                     record.copies, describe_outputs(record));
}

std::string describe_record(const std::string& label, const ClientHistory& history, Judge& judge) {
  std::vector<std::string> parts;
  for (const std::size_t place : history.find(label)) {
    const std::string& obstacle = judge.obstacle(history.records()[place].topic);
    parts.push_back(obstacle.empty()
                        ? describe_record(judge.judge(place), history.find(label).size() > 1)
                        : label + " cannot be judged: " + obstacle);
  }
  if (parts.empty() && !history.incomplete.empty()) {
    return label + " cannot be judged: " + history.incomplete;
  }
  return parts.empty() ? label + " has not been sent" : join(parts, "; ");
}

}  // namespace

std::string Evaluator::describe(const Question& question) {
  if (question.about == About::fate) {
    Judge judge(observer_, history_);
    return describe_record(question.name, history_, judge);
  }
  const Answer found = answer(question);
  if (question.about == About::held) {
    return found->front() == "yes" ? "a frame is held" : "no such frame is held";
  }
  if (!found) {
    const bool of_record = question.about == About::error || question.about == About::offset;
    if (of_record) return question.name + " has no outcome yet";
    return fmt::format("nobody can tell {}: no leader answers", subject(question));
  }
  if (question.about == About::leader && !found->empty()) {
    return subject(question) + " is " + node_title(found->front());
  }
  if (question.about == About::read) {
    return question.name + " has read " + listed(*found, "nothing");
  }
  if (question.about == About::output && history_.services.contains(question.name)) {
    return question.name + " has charged for " + listed(*found, "nothing");
  }
  const bool single =
      contains(std::array{About::leader, About::error, About::offset, About::committed, About::lag},
               question.about);
  return subject(question) + " is " + listed(*found, single ? "none" : "empty");
}

std::string Evaluator::value(const Question& question) {
  if (question.about == About::fate) {
    const std::vector<std::size_t>& places = history_.find(question.name);
    if (places.empty()) return "unknown";
    return std::string(
        fate_word(Judge(observer_, history_).fate(history_.records()[places.back()])));
  }
  const Answer found = answer(question);
  return found ? listed(*found, "none") : "unknown";
}

std::string Evaluator::describe(const RecordsAre& statement) {
  if (statement.labels.empty() && !history_.incomplete.empty()) {
    return "that cannot be judged: " + history_.incomplete;
  }
  constexpr std::size_t most_named = 3;
  Judge judge(observer_, history_);
  Labels against;
  for (const std::string& label : statement.labels) {
    if (!is_so(statement, label, judge)) against.push_back(label);
  }
  for (std::size_t i = 0; statement.labels.empty() && i < history_.records().size(); ++i) {
    if (!is_not_so(statement, i, judge)) against.push_back(history_.records()[i].label);
  }
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < std::min(against.size(), most_named); ++i) {
    parts.push_back(describe_record(against[i], history_, judge));
  }
  if (against.size() > most_named) {
    parts.push_back(fmt::format("and {} more", against.size() - most_named));
  }
  return join(parts, "; ");
}

std::string Evaluator::describe(const Condition& condition) {
  if (const auto* records = std::get_if<RecordsAre>(&condition)) return describe(*records);
  const auto& statement = std::get<AnswerIs>(condition);
  std::string text = describe(statement.question);
  const Answer found = answer(statement.question);
  if (!found || std::max(found->size(), statement.values.size()) <= 12) return text;

  // A long list is shown cut short, so say where it is wrong.
  if (statement.relation == AnswerIs::Relation::has) {
    const RecordList& records = *list(statement.question);
    const auto missing = std::ranges::find(
        statement.values, 0, [&](const std::string& label) { return records.copies(label).count; });
    return missing == statement.values.end() ? text : text + "; it lacks " + *missing;
  }
  if (statement.question.about == About::output) {  // Its order does not count.
    std::map<std::string, int> surplus;
    for (const std::string& label : *found) ++surplus[label];
    for (const std::string& label : statement.values) --surplus[label];
    for (const auto& [label, count] : surplus) {
      if (count != 0) return text + (count > 0 ? "; it has an extra " : "; it lacks ") + label;
    }
    return text;
  }
  const auto differs = std::ranges::mismatch(*found, statement.values).in1;
  if (differs == found->end()) return text;
  return fmt::format("{}; the first to differ is number {}, {}", text, differs - found->begin() + 1,
                     *differs);
}

}  // namespace minikafka
