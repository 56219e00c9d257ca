// Settings, under Kafka's names. One is either honoured or refused, never silently ignored.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "common/base/types.h"

namespace minikafka {

// Who a setting is for. The controller takes a broker's settings, so one file can serve both.
enum class Scope : std::uint8_t { broker = 1, topic = 2, producer = 4, consumer = 8, admin = 16 };
constexpr Scope all_scopes[] = {Scope::broker, Scope::topic, Scope::producer, Scope::consumer,
                                Scope::admin};

[[nodiscard]] std::string_view scope_name(Scope scope);

struct Setting {
  struct Values {
    enum class Kind : std::uint8_t { integer, ratio, choice, list, text } kind;
    std::int64_t least = 0;
    std::int64_t most = 0;
    std::string_view choices;  // With a bar between each two. A list takes any number of them.
  };

  std::string_view name;
  unsigned scopes;  // Scope values, added up.
  std::string_view default_value;
  Values values;
  std::string_view help;
  // For a topic's setting: its name on a broker, where it gives the default for all topics.
  std::string_view broker_name;
  // For a setting of nodes: which of them act on it.
  enum class Readers : std::uint8_t { brokers, controller, both } readers = Readers::brokers;

  // Its name for that scope, or empty if it does not apply there.
  [[nodiscard]] std::string_view name_in(Scope scope) const;
};

// The table, in table.cpp.
[[nodiscard]] std::span<const Setting> all_settings();
[[nodiscard]] const Setting* find_setting(Scope scope, std::string_view name);

using KeyValues = std::map<std::string, std::string, std::less<>>;

// Splits "key=value". Throws InputError.
[[nodiscard]] std::pair<std::string, std::string> parse_assignment(std::string_view text);

// A value that a person has typed, as Kafka spells it: acks "ALL" as "all". Kafka itself refuses
// other spellings, and so does Settings, which also judges what programs pass in.
[[nodiscard]] std::string kafka_spelling(std::string_view name, std::string_view value);

// The age in a value such as "by_duration:P1DT2H30M0.5S". Nothing for any other text.
[[nodiscard]] std::optional<Duration> reset_age(std::string_view value);

// Checked values for one scope. Asking for a name that is not in the table is a bug.
class Settings {
 public:
  // Both throw InputError for a value out of range, and for a name that is not in the table. They
  // say why it is left out if Kafka has it, and otherwise name the nearest. A client also takes
  // a left-out setting whose value asks for what it does anyway.
  explicit Settings(Scope scope, const KeyValues& values = {});
  void set(std::string_view name, std::string_view value);

  // Only those that were set.
  [[nodiscard]] const KeyValues& given() const { return given_; }
  [[nodiscard]] bool is_given(std::string_view name) const;

  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] std::int64_t integer(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const { return text(name) == "true"; }
  // Kafka writes "forever" as the largest integer. It is capped, so a time can be added to it.
  [[nodiscard]] Duration millis(std::string_view name) const;

 private:
  Scope scope_;
  KeyValues given_;
};

}  // namespace minikafka
