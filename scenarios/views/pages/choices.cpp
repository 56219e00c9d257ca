#include "scenarios/views/pages/choices.h"

namespace minikafka::page {
namespace {

using Asked = Question::About;
using Gives = Question::Values;
using Choices = std::vector<Choice>;

constexpr std::size_t most_records_listed = 8;

void offer(Choices& choices, const Choice& choice) {
  if (!contains(choices, choice)) choices.push_back(choice);
}

Choice records_choice(Labels labels) {
  return labels.empty() ? Choice{"nothing"} : Choice{"", std::move(labels)};
}

Choice brokers_choice(const Question& question, const std::vector<std::string>& names) {
  if (names.empty()) return {question.about == Asked::leader ? "none" : "empty"};
  return {question.about == Asked::leader ? node_title(names[0]) : join(names, ",")};
}

Choice answer_choice(const Question& question, const Prediction& answer) {
  if (question.about == Asked::fate) {
    return {answer.value == "unknown" ? "never sent" : answer.value};
  }
  if (!answer.values) return {"nobody can tell"};
  if (question.is_list()) return records_choice(*answer.values);
  const Gives gives = question.type().values;
  return gives == Gives::broker || gives == Gives::brokers
             ? brokers_choice(question, *answer.values)
             : Choice{answer.value};
}

// Eight numbers in a row. Where they start says little about the answer.
Choices numbers_around(const std::vector<Prediction>& answers) {
  std::set<std::int64_t> numbers;
  for (const Prediction& answer : answers) {
    if (answer.values && !answer.values->empty()) numbers.insert(std::stoll(answer.values->at(0)));
  }
  const std::int64_t first = numbers.empty() ? 0 : *numbers.begin() / 4 * 4 - 4;
  for (std::int64_t i = 0; numbers.size() < 8; ++i) {
    if (first + i >= 0) numbers.insert(first + i);
  }
  return transformed(numbers, [](std::int64_t number) { return Choice{std::to_string(number)}; });
}

// One without a name if the script has none.
action::AddClient client_named(const Script& script, const NodeName& name) {
  const auto clients = actions_in<action::AddClient>(script.lines);
  const auto* found = find_by(clients, &action::AddClient::name, name);
  return found != nullptr ? **found : action::AddClient{};
}

// All the records once; and with one of them missing, twice, late, or the end of all progress.
Choices lists_around(const Labels& all, const Choices& answers, bool order_counts) {
  const auto is_odd = [&](const std::string& label) {
    return std::ranges::any_of(answers, [&](const Choice& answer) {
      return std::ranges::count(answer.labels, label) != 1;
    });
  };
  Choices choices;
  for (const Choice& answer : answers) offer(choices, answer);
  const auto offer_wrong = [&](const Labels& labels) {
    const auto is_same = [&](const Choice& answer) {
      return !order_counts && std::ranges::is_permutation(answer.labels, labels);
    };
    if (std::ranges::none_of(answers, is_same)) offer(choices, records_choice(labels));
  };
  offer_wrong(all);
  if (all.empty()) return choices;

  const auto at = std::min(std::ranges::find_if(all, is_odd), all.end() - 1) - all.begin();
  Labels changed = all;
  changed.erase(changed.begin() + at);
  offer_wrong(changed);
  changed.insert(changed.begin() + at, 2, all[at]);
  offer_wrong(changed);
  offer_wrong({all.begin(), all.begin() + at});
  if (order_counts && all.size() > 1) {
    changed = all;
    std::swap(changed[at], changed[at + 1 < std::ssize(all) ? at + 1 : at - 1]);
    offer_wrong(changed);
  }
  if (choices.size() < 4) offer_wrong({});
  std::ranges::sort(choices, {}, [](const Choice& choice) {
    return std::tuple(choice.labels.size(), choice.labels, choice.text);
  });
  return choices;
}

// A long list is asked about by its length.
Choice length_choice(std::size_t length, std::size_t sent) {
  const std::string_view relation = length < sent   ? "fewer than"
                                    : length > sent ? "more than"
                                                    : "exactly";
  return {fmt::format("{} {}", relation, count_of(static_cast<std::int64_t>(sent), "record"))};
}

}  // namespace

void ChoiceMaker::add(const Recording& recording) {
  runs_.push_back(recording.run.predictions);
  for (const Line& line : recording.run.script.lines) {
    if (!line.is_setup()) continue;
    for (const Term& term : introduction(line).terms) {
      if (!term.setting.empty()) settings_.insert(term.text);
    }
  }
  for (const Snapshot::Partition& partition : recording.ending.cluster.partitions) {
    replicas_[partition.name] = partition.decided.replicas;
  }
  leaves_server_down_ |=
      contains(recording.ending.cluster.servers | std::views::values, NodeState::down);
}

bool ChoiceMaker::sets(std::string_view words) const {
  return std::ranges::any_of(settings_, [&](const std::string& setting) {
    return setting.find(words) != std::string::npos;
  });
}

// A fate is offered if the script has what it takes, whether or not any record meets it.
Choices ChoiceMaker::fates() const {
  const bool transactional = sets("transactional.id=");
  const std::vector<std::tuple<Fate, bool, std::string>> all{
      {Fate::stored, true, "One copy is in the log."},
      {Fate::duplicated, true, "More than one copy is in the log."},
      {Fate::lost, true, "The producer reported success, and there is no copy."},
      {Fate::absent, true, "There is no copy, and nobody was told that there is one."},
      {Fate::aborted, transactional, "It is only in an aborted transaction."},
      {Fate::uncommitted, transactional || leaves_server_down_,
       "It is only above the high watermark, or in an open transaction."},
      {Fate::unavailable, leaves_server_down_, "Its partition has no leader."},
      {Fate::expired, sets("retention.ms=") || sets("retention.bytes="),
       "Retention has deleted it."},
      {Fate::compacted, sets("compact"), "Compaction has removed it."}};
  Choices choices;
  for (const auto& [fate, possible, meaning] : all) {
    if (possible) choices.push_back({std::string(fate_word(fate)), {}, meaning});
  }
  return choices;
}

Choices ChoiceMaker::errors(const Question& question) const {
  using enum ErrorCode;
  std::vector codes{not_enough_replicas, not_leader_or_follower, request_timed_out};
  const action::AddClient client = client_named(script_, question.name);
  if (client.role == Role::consumer) {
    codes = {offset_out_of_range, rebalance_in_progress, unknown_member_id};
  } else if (!client.name.empty() && sets("transactional.id=")) {
    codes = {invalid_producer_epoch, invalid_txn_state, producer_fenced};
  }
  return transformed(codes, [](ErrorCode code) { return Choice{error_name(code)}; });
}

// Each replica alone. For a set, also every other set, or of many replicas each but one.
Choices ChoiceMaker::brokers(const Question& question) const {
  BrokerIds ids =
      replicas_.contains(question.partition) ? replicas_.at(question.partition) : BrokerIds();
  std::ranges::sort(ids);
  const std::vector<std::string> all = transformed(ids, node_name);
  Choices choices{brokers_choice(question, {})};
  const bool one = question.about == Asked::leader;
  for (const std::string& name : all) {
    if (one || all.size() <= 3) offer(choices, brokers_choice(question, {name}));
  }
  if (one) return choices;
  for (const BrokerId id : ids) {
    offer(choices, brokers_choice(question, transformed(without(ids, id), node_name)));
  }
  offer(choices, brokers_choice(question, all));
  return choices;
}

// No partition, each alone, and all of them.
Choices ChoiceMaker::shares(const std::string& topic) const {
  Choices choices{{"none"}};
  std::vector<std::string> all;
  for (TopicPartition name{topic, 0}; replicas_.contains(name) && name.index < 6; ++name.index) {
    choices.push_back({all.emplace_back(fmt::format("{}", name))});
  }
  offer(choices, {join(all, " ")});
  return choices;
}

// Those that could be in the list, each once, in the order of the script.
Labels ChoiceMaker::records_for(const Question& question, const Choices& answers) const {
  const auto clients = actions_in<action::AddClient>(script_.lines);
  std::string place = question.about == Asked::log ? question.partition.topic : question.name;
  if (question.about == Asked::read) place = client_named(script_, place).input;
  const bool one_of_several =
      question.about == Asked::log && replicas_.contains({question.partition.topic, 1});
  std::unordered_set<std::string> answered;
  for (const Choice& answer : answers) answered.insert(answer.labels.begin(), answer.labels.end());
  std::unordered_set<std::string> seen;
  Labels labels;
  for (const action::Send* send : actions_in<action::Send>(script_.lines)) {
    if (!places_fed_by(send->topic, clients).contains(place)) continue;
    const bool goes_there = !one_of_several || send->partition == question.partition.index;
    for (const std::string& label : send->labels) {
      if ((goes_there || answered.contains(label)) && seen.insert(label).second) {
        labels.push_back(label);
      }
    }
  }
  return labels;
}

MultipleChoice ChoiceMaker::at(int line) const {
  const Question& question =
      std::ranges::find(script_.lines, line, &Line::number)->as<action::Ask>()->question;
  std::vector<std::size_t> runs;
  std::vector<Prediction> predictions;
  Choices answers;
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    const auto found = std::ranges::find(runs_[run], line, &Prediction::line);
    if (found == runs_[run].end()) continue;
    runs.push_back(run);
    predictions.push_back(*found);
    answers.push_back(answer_choice(question, *found));
  }

  Choices choices;
  switch (question.type().values) {
    case Gives::fate: choices = fates(); break;
    case Gives::yes_or_no: choices = {{"yes"}, {"no"}}; break;
    case Gives::error: choices = errors(question); break;
    case Gives::broker:
    case Gives::brokers: choices = brokers(question); break;
    case Gives::partitions: choices = shares(client_named(script_, question.name).input); break;
    case Gives::number:
    case Gives::number_or_none: choices = numbers_around(predictions); break;
    case Gives::labels: {
      const Labels all = records_for(question, answers);
      if (all.size() <= most_records_listed) {
        choices = lists_around(all, answers, question.about != Asked::output);
        break;
      }
      for (const std::size_t length : {all.size() - 1, all.size(), all.size() + 1}) {
        choices.push_back(length_choice(length, all.size()));
      }
      for (std::size_t i = 0; i < answers.size(); ++i) {
        const auto& values = predictions[i].values;
        if (values) answers[i] = length_choice(values->size(), all.size());
      }
    }
  }

  if (contains(std::array{Asked::error, Asked::offset, Asked::committed}, question.about)) {
    choices.push_back({"none"});
  }
  for (const Choice& answer : answers) offer(choices, answer);
  if (contains(std::array{Asked::error, Asked::isr, Asked::elr}, question.about)) {
    std::ranges::sort(choices, {}, &Choice::text);  // Or an unusual answer would be the last.
  }
  MultipleChoice offered{choices};
  for (std::size_t i = 0; i < answers.size(); ++i) {
    offered.right[runs[i]] = std::ranges::find(choices, answers[i]) - choices.begin();
  }
  return offered;
}

}  // namespace minikafka::page
