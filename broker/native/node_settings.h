// What a node makes of its .properties file and its flags. A file that was written for Kafka works,
// unless it asks for something that would not happen.
#pragma once

#include <optional>

#include "common/settings/settings.h"

namespace minikafka {

struct NodeSettings {
  Settings settings{Scope::broker};
  std::vector<std::string> notes;  // Lines that name what was given and has no effect here.
};

// `role` is "broker" or "controller". Throws InputError, which names every mistake.
[[nodiscard]] NodeSettings read_node_settings(const std::string& role,
                                              const std::optional<std::string>& file,
                                              const KeyValues& overrides);

}  // namespace minikafka
