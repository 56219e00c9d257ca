// conditions_in_words.cpp: what a question finds, and what holds instead of a false condition.
#include "scenarios/engine/runner/conditions.h"

namespace minikafka {
namespace {

std::string listed(const Texts& values, std::string_view if_none) {
  if (values.empty()) return std::string(if_none);
  if (values.size() <= 12) return join(values, " ");
  return fmt::format("{} ... {} ({} records)", join({values.begin(), values.begin() + 6}, " "),
                     join({values.end() - 3, values.end()}, " "), values.size());
}

std::string subject(const Question& question) {
  const std::string on =
      question.replica.known() ? fmt::format(" on broker {}", question.replica) : "";
  return fmt::format(fmt::runtime(question.type().subject), fmt::arg("name", question.name),
                     fmt::arg("partition", question.partition), fmt::arg("on", on),
                     fmt::arg("api", find_api(question.api_key.value_or(0))->name));
}

// "; bank has charged for it 2 times; c has skipped it"
std::string describe_outputs(const RecordVerdict& record) {
  std::string text;
  for (const Arrivals& output : record.outputs) text += "; " + output.fact();
  for (const Reading& reading : record.readings) {
    if (reading.passed) text += "; " + reading.consumer + " has skipped it";
  }
  return text;
}

// "B is lost (told: acked; copies: 0)"
std::string describe_record(const RecordVerdict& record, bool name_topic) {
  return fmt::format(
      "{}{}{} is {}{} (told: {}; copies: {}){}", record.label,
      record.count > 1 ? fmt::format(", like {} more that are counted with it,", record.count - 1)
                       : "",
      name_topic ? " in " + record.topic : "", enum_word(record.fate), record.besides_fate(),
      record.told_words(), record.can_count_copies() ? std::to_string(record.copies) : "unknown",
      describe_outputs(record));
}

std::string describe_record(const std::string& label, const Ledger& ledger, Judge& judge) {
  Texts parts;
  const std::vector<RecordId> ids = ledger.named(label);
  for (const RecordId id : ids) {
    const std::string& obstacle = judge.obstacle(ledger.records().at(id).topic);
    RecordVerdict record = judge.judge(id);
    record.label = label;
    parts.push_back(obstacle.empty() ? describe_record(record, ids.size() > 1)
                                     : label + " cannot be judged: " + obstacle);
  }
  if (!parts.empty()) return join(parts, "; ");
  const auto is_unnamed = [](const auto& each) { return each.second.label == unnamed_label; };
  return label + (std::ranges::any_of(ledger.records(), is_unnamed)
                      ? " is not among the records whose names are kept; use find"
                      : " has not been sent");
}

}  // namespace

std::string Evaluator::describe(const Question& question) {
  if (question.about == About::fate) {
    Judge judge(ledger_);
    return describe_record(question.name, ledger_, judge);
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
  if (question.about == About::output && ledger_.services.contains(question.name)) {
    return question.name + " has charged for " + listed(*found, "nothing");
  }
  const bool is_set = question.is_list() || question.type().values == Gives::brokers;
  return subject(question) + " is " + listed(*found, is_set ? "empty" : "none");
}

std::string Evaluator::describe(const RecordsAre& statement) {
  const std::string why = blind_spot(statement);
  if (statement.labels.empty() && !why.empty()) return "that cannot be judged: " + why;
  constexpr std::size_t most_named = 3;
  Judge judge(ledger_);
  Texts parts;
  std::int64_t more = 0;
  const auto add = [&](std::int64_t count, const auto& text) {
    parts.size() < most_named ? parts.push_back(text()) : void(more += count);
  };
  for (const std::string& label : statement.labels) {
    if (is_so(statement, label, judge)) continue;
    add(1, [&] { return describe_record(label, ledger_, judge); });
  }
  for (const auto& entry : ledger_.records()) {
    if (!statement.labels.empty() || is_not_so(statement, entry.first, judge)) continue;
    add(entry.second.count, [&] {
      return entry.second.trace ? describe_record(judge.judge(entry.first), false)
                                : describe_record(entry.second.label, ledger_, judge);
    });
  }
  if (more > 0) parts.push_back(fmt::format("and {} more", more));
  return join(parts, "; ");
}

std::string Evaluator::describe(const Condition& condition) {
  if (const auto* records = std::get_if<RecordsAre>(&condition)) return describe(*records);
  const auto& statement = std::get<AnswerIs>(condition);
  if (is_too_long(statement.question)) {
    return subject(statement.question) + " is so long that only its end is looked at; use find";
  }
  std::string text = describe(statement.question);
  const Answer found = answer(statement.question);
  if (!found || std::max(found->size(), statement.values.size()) <= 12) return text;

  // A long list is shown cut short, so say where it is wrong.
  if (statement.relation == Relation::has) {
    const RecordList& records = *list(statement.question);
    const auto missing = std::ranges::find(
        statement.values, 0, [&](const std::string& label) { return records.count(label); });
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
