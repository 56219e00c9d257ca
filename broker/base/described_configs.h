// The settings of a topic or a node as clients are shown them, each with where its value is from.
// In Kafka: ConfigHelper.
#pragma once

#include "common/protocol/configs.h"
#include "common/settings/settings.h"

namespace minikafka {

[[nodiscard]] inline ConfigType config_type(const Setting::Values& values) {
  using Kind = Setting::Values::Kind;
  if (values.kind == Kind::integer) {
    return values.most > INT32_MAX ? ConfigType::int64 : ConfigType::int32;
  }
  if (values.kind == Kind::ratio) return ConfigType::ratio;
  if (values.kind == Kind::list) return ConfigType::list;
  return values.choices == "true|false" ? ConfigType::flag : ConfigType::text;
}

// `topic` is what was set on the topic. With none, these are the node's own settings.
[[nodiscard]] inline std::vector<DescribeConfigsResponse::Config> described_configs(
    const KeyValues* topic, const Settings& node) {
  const Scope scope = topic == nullptr ? Scope::broker : Scope::topic;
  std::vector<DescribeConfigsResponse::Config> configs;
  for (const Setting& setting : all_settings()) {
    const std::string name(setting.name_in(scope));
    const std::string node_name(setting.name_in(Scope::broker));
    if (name.empty()) continue;
    std::vector<DescribeConfigsResponse::Synonym> places;
    if (topic != nullptr && topic->contains(name)) {
      places.push_back({name, topic->at(name), ConfigSource::topic});
    }
    if (node.is_given(node_name)) {
      places.push_back({node_name, node.text(node_name), ConfigSource::broker_file});
    }
    places.push_back({node_name, std::string(setting.default_value), ConfigSource::built_in});
    configs.push_back({{name, places[0].value, scope == Scope::broker, places[0].source},
                       places,
                       config_type(setting.values),
                       std::string(setting.help)});
  }
  return configs;
}

}  // namespace minikafka
