// Settings in a script: its own, and those that a variant or --set puts in their place.
// All of these throw InputError.
#pragma once

#include "common/base/result.h"
#include "scenarios/engine/script/script.h"

namespace minikafka {

// Each setting is valid, but Kafka does not allow them together.
struct ForbiddenSettings : InputError {
  using InputError::InputError;
};

// Nothing in the script has the setting that an override names.
struct UnusedOverride : InputError {
  using InputError::InputError;
};

// Those of the table, and what a `topic` line has besides.
[[nodiscard]] std::vector<std::string> setting_names(Scope scope);
// The values in their plain form. Refuses what Kafka would, and what the runner must set itself.
[[nodiscard]] KeyValues checked_settings(Scope scope, const KeyValues& values);

// Reads and writes "[WHO:]KEY=VALUE".
[[nodiscard]] Override parse_override(std::string_view text);
[[nodiscard]] std::string overrides_text(const std::vector<Override>& overrides);
// Those of `earlier` that `later` does not set again.
[[nodiscard]] std::vector<Override> not_replaced(std::vector<Override> earlier,
                                                 const std::vector<Override>& later);

// Changes the set-up lines. An override that applies to none of them is refused.
void apply_overrides(std::vector<Line>& lines, const std::vector<Override>& overrides);

// The script as it will run: under a variant, if one is named, and then under `overrides`. Only the
// notes and expectations that were written for those settings remain.
[[nodiscard]] Script configure(Script script, const std::string& variant = "",
                               const std::vector<Override>& overrides = {});

// A setting that a set-up line gives, or an option that an application has.
struct SettingInScript {
  Scope scope;
  std::string who;  // Empty for the brokers.
  std::string key;
  std::string value;
  std::string by_default;
  std::vector<std::string> choices;  // Only for an option.
};
// Without those whose values are names, such as group.id.
[[nodiscard]] std::vector<SettingInScript> settings_in_script(Script script);
// False if the script has no use for the override, or has its value everywhere already.
[[nodiscard]] bool would_change(Script script, const Override& override);

// An application's line mixes three kinds of settings: its own, its producer's and its consumer's.

// Kafka Connect's name, like errors.tolerance.
constexpr std::string_view dead_letters_option = "errors.deadletterqueue.topic.name";

// All that its line may set.
[[nodiscard]] const std::vector<std::string>& application_setting_names(Role role);
// The values that one of its own can take, the default first. Empty if they are no list.
[[nodiscard]] std::vector<std::string> option_choices(std::string_view name);
// The values in their plain form. Throws InputError.
[[nodiscard]] KeyValues checked_settings(const action::AddApplication& application);

// One of its own, as given or by default.
[[nodiscard]] std::string option_of(const action::AddApplication& application,
                                    std::string_view name);
// What its producer or its consumer is made with, the application's defaults included.
[[nodiscard]] KeyValues client_settings_of(const action::AddApplication& application, Scope scope);

}  // namespace minikafka
