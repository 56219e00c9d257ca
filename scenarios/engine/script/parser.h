// The nouns of the language: nodes, partitions, labels, settings and conditions. Each is read from
// a line, and must fit what earlier lines have declared. Mistakes throw InputError.
#pragma once

#include "scenarios/engine/script/script.h"

namespace minikafka {

// What the lines so far have declared.
struct Declarations {
  struct Client {
    Role role = Role::producer;
    bool has_coordinator = false;
    NodeState state = NodeState::running;
  };
  // What counts against the limits.
  struct Size {
    std::int64_t partitions = 0;
    std::int64_t records = 0;
    std::int64_t labels = 0;
    std::int64_t padded_bytes = 0;
    Duration time{};
  };

  int brokers = 0;
  int default_partitions = 1;
  std::map<std::string, int> partitions;  // How many each topic has.
  std::map<NodeName, Client> clients;
  std::set<std::string> outputs;  // The topics and databases that applications write.
  std::vector<action::AddClient> applications;
  std::optional<action::AddProgram> program;
  std::string title;
  std::optional<std::uint64_t> seed;
  std::vector<action::Variant> variants;
  Size size;
  // On a live cluster, other people's clients and topics may be named without being declared.
  bool live = false;

  [[nodiscard]] bool is(const NodeName& name, Role role) const {
    return clients.contains(name) && clients.at(name).role == role;
  }
  // Of the clients that have one of these roles.
  [[nodiscard]] std::vector<NodeName> names(std::initializer_list<Role> roles) const {
    return filtered(keys_of(clients),
                    [&](const NodeName& name) { return contains(roles, clients.at(name).role); });
  }
  // Whether it shares its name space with the topics.
  [[nodiscard]] bool is_place(const NodeName& name) const {
    return is(name, Role::service) || is(name, Role::database) ||
           (is(name, Role::program) && program->role == Role::consumer);
  }
};

// A name that a later line may bring in. So only the whole script can show that none does.
struct Mention {
  enum class Of : std::uint8_t { label, label_or_client, variant };

  Of of = Of::label;
  std::string name;
};

class Parser : public Words {
 public:
  Parser(std::string_view line, Declarations& known) : Words(line), declared(known) {}

  BrokerId broker() { return to_broker(take("a broker's number").text); }
  NodeRef node();
  // At least one, up to the end of the line or to `from` or `at`.
  std::vector<NodeRef> nodes();
  // One of the script's own.
  NodeName client(std::initializer_list<Role> roles);
  std::string topic() { return to_topic(take("a topic", Word::Noun::topic).text); }
  // A topic, a service or a database.
  std::string destination();
  TopicPartition partition();
  std::int16_t api();
  ErrorCode error() {
    return known_errors()[choose("one of Kafka's errors", names_of(known_errors()))].code;
  }
  // At least one, up to the end of the line, a setting, `in` or `within`.
  Labels labels();
  // The same, and a single one, for records that some line must send.
  Labels sent_labels();
  std::string sent_label(Mention::Of of = Mention::Of::label);
  // The rest of the line. The keys are in lower case.
  KeyValues settings();

  Duration take_duration() { return to_duration(take("a duration").text, script_limits::time); }
  // `within DURATION`, if that follows.
  Duration time_limit() { return skip("within") ? take_duration() : line_timeout; }

  Question question();
  Condition condition();

  [[nodiscard]] BrokerId to_broker(std::string_view text) const {
    return BrokerId(static_cast<std::int32_t>(to_number("a broker", text, 1, declared.brokers)));
  }
  [[nodiscard]] std::string to_topic(const std::string& name) const;
  [[nodiscard]] std::int32_t to_partition(const std::string& topic, std::string_view text) const;

  Declarations& declared;  // A command adds what its line declares.
  std::vector<Mention> mentions;
};

// Throws InputError unless Kafka allows a topic this name; or unless it allows it to a new one.
void require_topic_name(const std::string& name, bool is_new);

// The keywords that can start a condition or a question, and the names of the APIs.
[[nodiscard]] Texts condition_words();
[[nodiscard]] Texts api_words();

}  // namespace minikafka
