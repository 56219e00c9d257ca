// What a class can vote for when a script asks a question.
//
// The choices are the right answer of every run, and wrong ones that a student might believe. They
// are the same in every run and in a fixed order, so they do not show which is right.
#include "scenarios/views/pages/pages.h"

namespace minikafka::page {

// Either words, or records.
struct Choice {
  std::string text;
  Labels labels;
  std::string meaning;  // Only for a fate.

  bool operator==(const Choice& other) const {
    return text == other.text && labels == other.labels;
  }
};
BOOST_DESCRIBE_STRUCT(Choice, (), (text, labels, meaning))

namespace {

using Choices = std::vector<Choice>;

constexpr std::size_t most_records_listed = 8;

Choice records_choice(Labels labels) {
  return labels.empty() ? Choice{"nothing"} : Choice{"", std::move(labels)};
}

Choice brokers_choice(const Question& question, const Texts& names) {
  if (names.empty()) return {question.about == About::leader ? "none" : "empty"};
  return {question.about == About::leader ? node_title(names[0]) : join(names, ",")};
}

Choice answer_choice(const Question& question, const Prediction& answer) {
  if (!answer.values) return {question.about == About::fate ? "never sent" : "nobody can tell"};
  if (question.is_list()) return records_choice(*answer.values);
  const Gives gives = question.type().values;
  const bool names_brokers = gives == Gives::broker || gives == Gives::brokers;
  if (names_brokers) return brokers_choice(question, *answer.values);
  return {answer.values->empty() ? "none" : join(*answer.values, " ")};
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

// All the records once; and with one of them missing, twice, late, or the end of all progress.
Choices lists_around(const Labels& all, const Choices& answers, bool order_counts) {
  const auto is_odd = [&](const std::string& label) {
    return std::ranges::any_of(answers, [&](const Choice& answer) {
      return std::ranges::count(answer.labels, label) != 1;
    });
  };
  Choices choices;
  for (const Choice& answer : answers) add_once(choices, answer);
  const auto offer_wrong = [&](const Labels& labels) {
    const auto is_same = [&](const Choice& answer) {
      return !order_counts && std::ranges::is_permutation(answer.labels, labels);
    };
    if (std::ranges::none_of(answers, is_same)) add_once(choices, records_choice(labels));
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

bool sets(const Outcomes& outcomes, std::string_view words) {
  return outcomes.settings.find(words) != std::string::npos;
}

// A fate is offered if the script has what it takes, whether or not any record meets it.
Choices fate_choices(const Outcomes& outcomes) {
  Choices choices;
  const auto offer_if = [&](bool possible, Fate fate, const char* meaning) {
    if (possible) choices.push_back({enum_word(fate), {}, meaning});
  };
  const bool transactional = sets(outcomes, "transactional.id=");
  const bool expires = sets(outcomes, "retention.ms=") || sets(outcomes, "retention.bytes=");
  offer_if(true, Fate::stored, "One copy is in the log.");
  offer_if(true, Fate::duplicated, "More than one copy is in the log.");
  offer_if(true, Fate::lost, "The producer reported success, and there is no copy.");
  offer_if(true, Fate::absent, "There is no copy, and nobody was told that there is one.");
  offer_if(transactional, Fate::aborted, "It is only in an aborted transaction.");
  offer_if(transactional || outcomes.leave_server_down, Fate::uncommitted,
           "It is only above the high watermark, or in an open transaction.");
  offer_if(outcomes.leave_server_down, Fate::unavailable, "Its partition has no leader.");
  offer_if(expires, Fate::expired, "Retention has deleted it.");
  offer_if(sets(outcomes, "compact"), Fate::compacted, "Compaction has removed it.");
  return choices;
}

Choices error_choices(const Question& question, const Outcomes& outcomes) {
  using enum ErrorCode;
  std::vector codes{not_enough_replicas, not_leader_or_follower, request_timed_out};
  const action::AddClient client = declaration_of(question.name, outcomes.script);
  if (client.role == Role::consumer) {
    codes = {offset_out_of_range, rebalance_in_progress, unknown_member_id};
  } else if (!client.name.empty() && sets(outcomes, "transactional.id=")) {
    codes = {invalid_producer_epoch, invalid_txn_state, producer_fenced};
  }
  return transformed(codes, [](ErrorCode code) { return Choice{error_name(code)}; });
}

// Each replica alone. For a set, also every other set, or of many replicas each but one.
Choices broker_choices(const Question& question, const Outcomes& outcomes) {
  BrokerIds ids = value_in(outcomes.replicas, question.partition);
  std::ranges::sort(ids);
  const Texts all = transformed(ids, node_name);
  Choices choices{brokers_choice(question, {})};
  const bool one = question.about == About::leader;
  for (const std::string& name : all) {
    if (one || all.size() <= 3) add_once(choices, brokers_choice(question, {name}));
  }
  if (one) return choices;
  for (const BrokerId id : ids) {
    add_once(choices, brokers_choice(question, transformed(without(ids, id), node_name)));
  }
  add_once(choices, brokers_choice(question, all));
  return choices;
}

// No partition, each alone, and all of them.
Choices share_choices(const Question& question, const Outcomes& outcomes) {
  const std::string topic = declaration_of(question.name, outcomes.script).input;
  Choices choices{{"none"}};
  Texts all;
  for (int i = 0; i < 6 && outcomes.replicas.contains({topic, i}); ++i) {
    choices.push_back({all.emplace_back(fmt::format("{}/{}", topic, i))});
  }
  add_once(choices, {join(all, " ")});
  return choices;
}

// Those that could be in the list, each once, in the order of the script.
Labels records_for(const Question& question, const Choices& answers, const Outcomes& outcomes) {
  const auto clients = actions_in<action::AddClient>(outcomes.script.lines);
  std::string place = question.about == About::log ? question.partition.topic : question.name;
  if (question.about == About::read) place = declaration_of(place, outcomes.script).input;
  const bool one_of_several =
      question.about == About::log && outcomes.replicas.contains({question.partition.topic, 1});
  std::unordered_set<std::string> answered;
  for (const Choice& answer : answers) answered.insert(answer.labels.begin(), answer.labels.end());
  std::unordered_set<std::string> seen;
  Labels labels;
  for (const action::Send* send : actions_in<action::Send>(outcomes.script.lines)) {
    if (!places_fed_by(send->topic, clients).contains(place)) continue;
    const bool goes_there = !one_of_several || send->partition == question.partition.index;
    for (const std::string& label : send->labels) {
      const bool belongs = goes_there || answered.contains(label);
      if (belongs && seen.insert(label).second) labels.push_back(label);
    }
  }
  return labels;
}

JsonObject question_at(int line, const Outcomes& outcomes) {
  const Question& question =
      find_by(outcomes.script.lines, &Line::number, line)->as<action::Ask>()->question;
  const auto& by_run = outcomes.answers.at(line);
  const auto predictions = transformed(by_run, [](const auto& each) { return each.second; });
  Choices answers = transformed(predictions, std::bind_front(answer_choice, question));

  Choices choices;
  switch (question.type().values) {
    case Gives::fate: choices = fate_choices(outcomes); break;
    case Gives::yes_or_no: choices = {{"yes"}, {"no"}}; break;
    case Gives::error: choices = error_choices(question, outcomes); break;
    case Gives::broker:
    case Gives::brokers: choices = broker_choices(question, outcomes); break;
    case Gives::partitions: choices = share_choices(question, outcomes); break;
    case Gives::number:
    case Gives::number_or_none: choices = numbers_around(predictions); break;
    case Gives::labels: {
      const Labels all = records_for(question, answers, outcomes);
      if (all.size() <= most_records_listed) {
        choices = lists_around(all, answers, question.about != About::output);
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

  if (contains(std::array{About::error, About::offset, About::committed}, question.about)) {
    choices.push_back({"none"});
  }
  for (const Choice& answer : answers) add_once(choices, answer);
  if (contains(std::array{About::error, About::isr, About::elr}, question.about)) {
    std::ranges::sort(choices, {}, &Choice::text);  // Or an unusual answer would be the last.
  }
  std::map<std::size_t, std::size_t> right;  // By run, if it came to the question: its answer.
  for (const std::size_t run : by_run | std::views::keys) {
    right.emplace(run, std::ranges::find(choices, answers[right.size()]) - choices.begin());
  }
  for (Choice& choice : choices) choice.labels = transformed(choice.labels, label_json);
  return {{"line", line}, {"choices", choices}, {"right", right}};
}

}  // namespace

void Outcomes::add(std::size_t run, const Recording& recording) {
  for (const Prediction& asked : recording.run.predictions) answers[asked.line][run] = asked;
  for (const Line& line : recording.run.script.lines) {
    if (!line.is_setup()) continue;
    for (const Term& term : introduction(line).terms) {
      if (!term.setting.empty()) settings += term.text + " ";
    }
  }
  const Snapshot& cluster = recording.ending.cluster;
  for (const auto& each : cluster.partitions) replicas[each.name] = each.decided.replicas;
  leave_server_down |= contains(cluster.servers | std::views::values, NodeState::down);
}

json::array questions_json(const Outcomes& outcomes) {
  return json_array(outcomes.answers, [&](auto& ask) { return question_at(ask.first, outcomes); });
}

}  // namespace minikafka::page
