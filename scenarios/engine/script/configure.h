// configure.h: settings in a script: its own, and those that a variant or --set puts in their
// place.
//
// An override goes to each set-up line that has a use for its key, or only to the one that it
// names. Each changed line must then still make sense as a whole.
//
// Invariant: an override that changes no line is refused. All of these throw InputError.
#pragma once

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
[[nodiscard]] Texts setting_names(Scope scope);
// The values in their plain form. Refuses what Kafka would, and what the runner must set itself.
[[nodiscard]] KeyValues checked_settings(Scope scope, const KeyValues& values);

// The line of a processor, a job, a service or a database mixes three kinds of settings: its
// producer's, its consumer's, and its own, which are called options. The table of options is in
// application_settings.cpp.

// Kafka Connect's name, like errors.tolerance.
constexpr std::string_view dead_letters_option = "errors.deadletterqueue.topic.name";

// These also take a producer's or a consumer's line.
//
// All that its line may set.
[[nodiscard]] Texts setting_names(const action::AddClient& application);
// The values in their plain form. Throws InputError.
[[nodiscard]] KeyValues checked_settings(const action::AddClient& application);

[[nodiscard]] bool is_option(std::string_view name);
// The values that an option can take, the default first. Empty if they are no list.
[[nodiscard]] Texts option_choices(std::string_view name);
// As given, or by default.
[[nodiscard]] std::string option_of(const action::AddClient& application, std::string_view name);
// The same as an enum, whose names are in the order of the option's choices.
template <class Enum>
[[nodiscard]] Enum choice_of(const action::AddClient& application, std::string_view name) {
  const Texts choices = option_choices(name);
  return Enum(std::ranges::find(choices, option_of(application, name)) - choices.begin());
}

// What its producer or its consumer is made with, the script's defaults included. Empty if it has
// no such client.
[[nodiscard]] KeyValues client_settings_of(const action::AddClient& application, Scope scope);

// Reads and writes "[WHO:]KEY=VALUE".
[[nodiscard]] Override parse_override(std::string_view text);
[[nodiscard]] std::string overrides_text(const Overrides& overrides);
// Those of `earlier` that `later` does not set again.
[[nodiscard]] Overrides not_replaced(Overrides earlier, const Overrides& later);

// Changes the set-up lines. An override that applies to none of them is refused.
void apply_overrides(std::vector<Line>& lines, const Overrides& overrides);

// The script as it will run: under a variant, if one is named, and then under `overrides`. Only the
// notes and expectations that were written for those settings remain.
[[nodiscard]] Script configure(Script script, const std::string& variant = "",
                               const Overrides& overrides = {});

// A setting that a set-up line gives, or an option that an application has.
struct SettingInScript {
  Scope scope;
  std::string who;  // Empty for the brokers.
  std::string key;
  std::string value;
  std::string by_default;
  Texts choices;  // Only for an option.
};
// Without those whose values are names, such as group.id.
[[nodiscard]] std::vector<SettingInScript> settings_in_script(Script script);
// False if the script has no use for the override, or has its value everywhere already.
[[nodiscard]] bool would_change(Script script, const Override& override);

// The few settings for which a script's default is not Kafka's.
//
// A reader takes a setting that a script does not name to have Kafka's default. Where that is not
// so, a run would teach something false, unless it says so.
//
// Invariant: the sentence in a run's heading is made from the same functions that configure the
// run's clients and brokers, so no default can be added to those and stay untold.
//
// What the brokers are started with. A user's program runs in real time, so it gets short timeouts.
[[nodiscard]] KeyValues broker_settings_of(const action::Launch& launch, bool for_program);

// "Defaults that are not Kafka's: auto.offset.reset=earliest for c." Empty if the script has none.
[[nodiscard]] std::string own_defaults_text(const Script& script);

}  // namespace minikafka
