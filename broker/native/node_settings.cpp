#include "broker/native/node_settings.h"

#include <fmt/format.h>

#include "broker/base/config.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "common/native/properties.h"
#include "common/settings/left_out.h"

namespace minikafka {
namespace {

// Kafka's other names for settings of ours. Ours wins over them, and an earlier over a later.
struct OtherName {
  std::string_view name;
  std::string_view ours;
  std::int64_t unit_ms = 0;  // For a time.
};
constexpr OtherName other_names[] = {{"broker.id", "node.id"},
                                     {"log.dir", "log.dirs"},
                                     {"log.retention.minutes", "log.retention.ms", 60'000},
                                     {"log.retention.hours", "log.retention.ms", 3'600'000},
                                     {"log.roll.hours", "log.roll.ms", 3'600'000}};

std::string in_our_unit(const OtherName& other, const std::string& value) {
  if (other.unit_ms == 0) return value;
  const std::int64_t least = find_setting(Scope::broker, other.ours)->values.least;
  const std::optional<std::int64_t> count = parse_integer(value);
  if (!count || *count < least || *count > INT32_MAX) {
    throw InputError(fmt::format("{} must be a whole number from {} to {}, not \"{}\"", other.name,
                                 least, INT32_MAX, shorten(printable(value), 80)));
  }
  return std::to_string(*count < 0 ? -1 : *count * other.unit_ms);
}

// "PLAINTEXT" for PLAINTEXT://host:9092, and for host:9092.
std::string listener_name(const std::string& listener) {
  const std::size_t end = listener.find("://");
  return end == std::string::npos ? "PLAINTEXT" : listener.substr(0, end);
}

class NodeSettingsReader {
 public:
  explicit NodeSettingsReader(std::string role) : role_(std::move(role)) {
    if (role_ == "controller") settings_.set("listeners", "CONTROLLER://127.0.0.1:9093");
  }

  void take(const std::string& name, const std::string& value) {
    if (name == "process.roles" && lower_case(value) != role_) {
      throw InputError(fmt::format(
          "process.roles is {0}, and this command starts only a {1}: each node has one role; add "
          "--set process.roles={1}",
          shorten(printable(value), 80), role_));
    }
    const auto* other = std::ranges::find(other_names, name, &OtherName::name);
    const std::optional<LeftOut> left_out = find_setting(Scope::broker, name) == nullptr
                                                ? find_left_out(Scope::broker, name)
                                                : std::nullopt;
    if (other != std::end(other_names)) {
      unused_[name] =
          Settings(Scope::broker, {{std::string(other->ours), in_our_unit(*other, value)}})
              .text(other->ours);
    } else if (!left_out) {
      settings_.set(name, kafka_spelling(name, value));
    } else {
      if (!left_out->only_tunes) left_out->require_true_value(name, value);
      unused_[name] = value;
    }
  }

  // The steps below follow the last take(). Each may throw InputError.

  void use_other_names() {
    for (const OtherName& other : other_names) {
      const auto given = unused_.find(other.name);
      if (given == unused_.end() || settings_.is_given(other.ours)) continue;
      settings_.set(other.ours, given->second);
      unused_.erase(given);
    }
  }

  void use_voters() {
    if (!settings_.is_given("controller.quorum.voters")) return;
    const std::string voter = settings_.text("controller.quorum.voters");  // 1@localhost:9093
    if (contains(voter, ',')) {
      throw InputError(
          "controller.quorum.voters names several, and minikafka has one controller; write "
          "controller.quorum.voters=" +
          printable(voter.substr(0, voter.find(','))));
    }
    const std::string address = voter.substr(voter.find('@') + 1);
    constexpr std::string_view servers = "controller.quorum.bootstrap.servers";
    if (settings_.is_given(servers) && settings_.text(servers) != address) {
      throw InputError(fmt::format("controller.quorum.voters contradicts {}", servers));
    }
    settings_.set(servers, address);
  }

  // Of a broker's listeners, the one that stays is the one on which the other brokers call it.
  void refuse_further_listeners() {
    std::vector<std::string> further;
    for (const std::string& listener : split(settings_.text("listeners"), ',')) {
      if (is_own(listener)) further.push_back(listener_name(listener));
    }
    const auto chosen = unused_.find("inter.broker.listener.name");
    const std::string preferred = chosen == unused_.end() ? "PLAINTEXT" : chosen->second;
    if (further.size() < 2) return;
    const std::string kept = contains(further, preferred) ? preferred : further[0];
    if (std::erase(further, kept) > 1) return;  // check_addresses_and_times() refuses that.

    std::vector<std::string> lines;
    for (const std::string setting : {"listeners", "advertised.listeners"}) {
      std::vector<std::string> listeners = split(settings_.text(setting), ',');
      const auto is_further = [&](const auto& each) {
        return contains(further, listener_name(each));
      };
      if (std::erase_if(listeners, is_further) == 0) continue;
      settings_.set(setting, join(listeners, ","));
      lines.push_back("  " + setting + "=" + printable(settings_.text(setting)));
    }
    throw InputError(
        fmt::format("a {} has one listener, so it cannot serve {} beside {}; write\n{}", role_,
                    printable(join(further, ", ")), printable(kept), join(lines, "\n")));
  }

  // The file of a node with both roles lists a listener for each.
  void keep_own_listeners() {
    for (const char* setting : {"listeners", "advertised.listeners"}) {
      std::vector<std::string> listeners = split(settings_.text(setting), ',');
      std::erase_if(listeners, [&](const std::string& listener) { return !is_own(listener); });
      if (!listeners.empty()) settings_.set(setting, join(listeners, ","));
    }
  }

  // A listener's name stands for a protocol. Nobody may think that a plaintext one is secured.
  void check_protocols() {
    const auto given = unused_.find("listener.security.protocol.map");
    const std::vector<std::string> map = split(given == unused_.end() ? "" : given->second, ',');
    std::vector<std::string> names = split(settings_.text("controller.listener.names"), ',');
    for (const std::string& listener : split(settings_.text("listeners"), ',')) {
      names.push_back(listener_name(listener));
    }
    for (const std::string& name : names) {
      std::string protocol = lower_case(name);
      for (const std::string& entry : map) {
        const std::vector<std::string> pair = split(lower_case(entry), ':');
        if (pair.size() == 2 && pair[0] == lower_case(name)) protocol = pair[1];
      }
      if (protocol != "ssl" && !protocol.starts_with("sasl_")) continue;
      throw InputError(fmt::format("the listener {} is not plaintext: minikafka has no {}",
                                   printable(name), protocol == "ssl" ? "TLS" : "SASL"));
    }
  }

  void check_folder() {
    const std::string folder = settings_.text("log.dirs");
    if (!folder.empty() && !contains(folder, ',')) return;
    throw InputError("log.dirs must name one folder for the data, as in --set log.dirs=data/" +
                     role_);
  }

  void check_addresses_and_times() { (void)NodeConfig(settings_); }

  // What only the other role reads is not refused, so that all nodes can have the same settings.
  [[nodiscard]] NodeSettings result() const {
    const bool broker = role_ == "broker";
    const auto other_role = broker ? Setting::Readers::controller : Setting::Readers::brokers;
    std::vector<std::string> unused;
    std::vector<std::string> for_others;
    for (const auto& [name, value] : unused_) unused.push_back(printable(name));
    for (const auto& [name, value] : settings_.given()) {
      if (find_setting(Scope::broker, name)->readers != other_role) continue;
      (name == "advertised.listeners" ? unused : for_others).push_back(name);
    }
    NodeSettings node{settings_};
    if (!unused.empty()) node.notes.push_back("accepted, with no effect: " + join(unused, ", "));
    if (!for_others.empty()) {
      node.notes.push_back(fmt::format("no effect on a {}, so give these to {} too: {}", role_,
                                       broker ? "the controller" : "the brokers",
                                       join(for_others, ", ")));
    }
    return node;
  }

 private:
  [[nodiscard]] bool is_own(const std::string& listener) const {
    return contains(split(settings_.text("controller.listener.names"), ','),
                    listener_name(listener)) == (role_ == "controller");
  }

  std::string role_;
  Settings settings_{Scope::broker};
  KeyValues unused_;
};

}  // namespace

NodeSettings read_node_settings(const std::string& role, const std::optional<std::string>& file,
                                const KeyValues& overrides) {
  NodeSettingsReader reader(role);
  std::vector<std::string> mistakes;
  if (file) {
    mistakes = read_properties(*file, [&](const std::string& name, const std::string& value) {
      if (!overrides.contains(name)) reader.take(name, value);
    });
  }
  const auto attempt = [&](auto step, const auto&... arguments) {
    try {
      (reader.*step)(arguments...);
    } catch (const InputError& wrong) {
      mistakes.emplace_back(wrong.what());
    }
  };
  for (const auto& [name, value] : overrides) attempt(&NodeSettingsReader::take, name, value);
  for (const auto step :
       {&NodeSettingsReader::use_other_names, &NodeSettingsReader::use_voters,
        &NodeSettingsReader::refuse_further_listeners, &NodeSettingsReader::keep_own_listeners,
        &NodeSettingsReader::check_protocols, &NodeSettingsReader::check_folder,
        &NodeSettingsReader::check_addresses_and_times}) {
    attempt(step);
  }
  if (!mistakes.empty()) throw InputError(join(mistakes, "\n"));
  return reader.result();
}

}  // namespace minikafka
