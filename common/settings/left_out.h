// The settings that Kafka has and minikafka does not, each with the reason.
#pragma once

#include <optional>

#include "common/settings/settings.h"

namespace minikafka {

struct LeftOut {
  std::string reason;
  bool only_tunes = false;               // No value of it changes what a client can rely on.
  std::vector<std::string> true_values;  // Those that describe what minikafka does anyway.

  // Throws InputError, with the reason, unless the value is one of those.
  void require_true_value(std::string_view name, std::string_view value) const;
};

// Nothing if Kafka has no such setting either. Ask only about names that find_setting() lacks.
[[nodiscard]] std::optional<LeftOut> find_left_out(Scope scope, std::string_view name);
// Whether a topic may be given this one, although nothing comes of it.
[[nodiscard]] bool has_no_effect_on_topic(std::string_view name, std::string_view value);
// Whether it is left out, in any scope.
[[nodiscard]] bool is_left_out(std::string_view name);
// For suggesting a spelling. Families such as ssl.* are not among them.
[[nodiscard]] std::vector<std::string> left_out_names(Scope scope);

}  // namespace minikafka
