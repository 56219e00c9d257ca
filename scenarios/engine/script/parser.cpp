#include "scenarios/engine/script/parser.h"

#include "broker/base/topic_name.h"
#include "common/protocol/controller.h"

namespace minikafka {
namespace {

// "m12" is the stem "m" and the digits "12".
std::pair<std::string_view, std::string_view> stem_and_digits(std::string_view label) {
  const std::size_t stem = label.find_last_not_of("0123456789") + 1;
  return {label.substr(0, stem), label.substr(stem)};
}

void add_range(Labels& labels, std::string_view range) {
  const std::size_t dots = range.find("..");
  const auto [stem, first_digits] = stem_and_digits(range.substr(0, dots));
  const auto [last_stem, last_digits] = stem_and_digits(range.substr(dots + 2));
  const std::optional<std::int64_t> first = parse_integer(first_digits);
  const std::optional<std::int64_t> last = parse_integer(last_digits);
  refuse_if(!first || !last || stem != last_stem || *last < *first,
            in_quotes(range) + " is not a range; write one that counts up, as m1..m500");
  refuse_if(*last - *first >= script_limits::records - std::ssize(labels),
            "{} is past the limit of {} records for a script", in_quotes(range),
            script_limits::records);
  for (std::int64_t step = 0; step <= *last - *first; ++step) {
    labels.push_back(fmt::format("{}{:0{}}", stem, *first + step, first_digits.size()));
  }
}

}  // namespace

void require_topic_name(const std::string& name, bool is_new) {
  refuse_if(!topic_name_problem(name).empty(), topic_name_problem(name));
  refuse_if(is_new && name.starts_with("__"), "names that start with __ are Kafka's own");
}

std::set<std::string> places_fed_by(const std::string& topic,
                                    const std::vector<const action::AddClient*>& clients) {
  std::set<std::string> places{topic};
  for (std::size_t known = 0; std::exchange(known, places.size()) < places.size();) {
    for (const action::AddClient* client : clients) {
      if (client->input.empty() || !places.contains(client->input)) continue;
      places.insert({client->output, client->service, client->database});
    }
  }
  places.erase("");
  return places;
}

std::string Parser::to_topic(const std::string& name) const {
  if (declared.live) require_topic_name(name, false);
  if (declared.live || declared.partitions.contains(name)) return name;
  throw InputError(fmt::format("no earlier line creates a topic {}{}", in_quotes(name),
                               did_you_mean(name, keys_of(declared.partitions))));
}

std::int32_t Parser::to_partition(const std::string& topic, std::string_view text) const {
  const std::int64_t last = declared.live ? INT32_MAX : declared.partitions.at(topic) - 1;
  return static_cast<std::int32_t>(to_number("a partition of " + topic, text, 0, last));
}

NodeRef Parser::node() {
  if (at_number()) return {node_name(broker())};
  if (skip("controller")) return {controller_name};
  if (skip("leader")) {
    require("of");
    return {.leader_of = partition()};
  }
  if (skip("coordinator")) {
    require("of");
    const NodeName name = client({Role::producer, Role::consumer, Role::processor, Role::program});
    if (declared.clients.at(name).has_coordinator) return {.coordinator_of = name};
    throw InputError(name +
                     " has no coordinator: it has neither a transactional.id nor a group.id");
  }
  const bool keyword = at("from") || at("to") || at("with") || at("broker");
  const std::string name = take("a node").text;
  refuse_if(declared.is(name, Role::database),
            name + " is a database, which no fault can reach; try one of its writers");
  if (declared.clients.contains(name)) return {name};
  if (declared.live && !keyword && !name.empty()) return {name};
  Texts known = keys_of(declared.clients);
  known.insert(known.end(), {"controller", "leader", "coordinator"});
  throw InputError(fmt::format(
      "{} is not a broker's number, the controller, a client, \"leader of PARTITION\" or "
      "\"coordinator of CLIENT\"{}",
      in_quotes(name), keyword ? "" : did_you_mean(name, known)));
}

std::vector<NodeRef> Parser::nodes() {
  std::vector<NodeRef> list{node()};
  while (!done() && !at("from") && !at("at")) list.push_back(node());
  return list;
}

NodeState action::NodeFault::state_after(NodeState before) const {
  switch (kind) {
    case NodeAction::crash:
    case NodeAction::power_off: return NodeState::down;
    case NodeAction::stop: return before == NodeState::running ? NodeState::down : before;
    case NodeAction::start: return before == NodeState::down ? NodeState::running : before;
    case NodeAction::pause: return before == NodeState::running ? NodeState::paused : before;
    case NodeAction::resume: return before == NodeState::paused ? NodeState::running : before;
    default: return before;
  }
}

NodeName Parser::client(std::initializer_list<Role> roles) {
  const std::string role = enum_word(*roles.begin());
  const std::string name = take(fmt::format("a {}'s name", role)).text;
  const std::vector<NodeName> known = declared.names(roles);
  if (contains(known, name)) return name;
  throw InputError(fmt::format("no earlier line declares a {} {}{}", role, in_quotes(name),
                               did_you_mean(name, known)));
}

std::string Parser::destination() {
  std::string name = take("a topic or a service", Word::Noun::topic).text;
  return declared.is_place(name) ? name : to_topic(name);
}

TopicPartition Parser::partition() {
  const std::string word = take("a partition", Word::Noun::topic).text;
  const std::size_t slash = word.find('/');
  const std::string name = to_topic(word.substr(0, slash));
  return {name, slash == std::string::npos ? 0 : to_partition(name, word.substr(slash + 1))};
}

Texts api_words() {
  const auto is_public = [](const Api& api) { return api.key < controller_api(0, "").key; };
  return names_of(filtered(all_apis(), is_public));
}

std::int16_t Parser::api() {
  const Texts names = api_words();
  const std::string& name = names[choose("an API's name", names)];
  return std::ranges::find(all_apis(), name, &Api::name)->key;
}

Labels Parser::labels() {
  Labels list;
  while (!done() && !at_setting() && !at("in") && !at("within")) {
    refuse_if(at("none"), "\"none\" stands alone; a label of that name needs quotes");
    const Word word = take("a label", Word::Noun::label);
    refuse_if(word.text.empty() || std::ssize(word.text) > script_limits::label_bytes,
              "a label must have 1 to {} bytes", script_limits::label_bytes);
    if (word.quoted || word.text.find("..") == std::string::npos) {
      list.push_back(word.text);
    } else {
      add_range(list, word.text);
    }
  }
  if (list.empty()) throw UnfinishedLine("a label, such as A, is missing");
  declared.size.labels += std::ssize(list);
  return list;
}

Labels Parser::sent_labels() {
  Labels list = labels();
  for (const std::string& label : list) mentions.push_back({Mention::Of::label, label});
  return list;
}

std::string Parser::sent_label(Mention::Of of) {
  mentions.push_back({of, take("a label", Word::Noun::label).text});
  return mentions.back().name;
}

KeyValues Parser::settings() {
  KeyValues values;
  while (!done()) {
    auto [key, value] = parse_assignment(take("a setting").text);
    key = lower_case(key);
    value = kafka_spelling(key, value);
    while (key == "replicas" && at_number()) value += "," + take("a broker").text;
    refuse_if(!values.emplace(key, value).second, in_quotes(key) + " is set twice");
  }
  return values;
}

}  // namespace minikafka
