// application_settings.h: the settings on the line of a processor, a job, a service or a database.
//
// Such a line mixes three kinds: its producer's, its consumer's, and its own, which are called
// options. The table of options is in application_settings.cpp.
#pragma once

#include "scenarios/engine/script/script.h"

namespace minikafka {

// Kafka Connect's name, like errors.tolerance.
constexpr std::string_view dead_letters_option = "errors.deadletterqueue.topic.name";

// These also take a producer's or a consumer's line.
//
// All that its line may set.
[[nodiscard]] std::vector<std::string> setting_names(const action::AddClient& application);
// The values in their plain form. Throws InputError.
[[nodiscard]] KeyValues checked_settings(const action::AddClient& application);

[[nodiscard]] bool is_option(std::string_view name);
// The values that an option can take, the default first. Empty if they are no list.
[[nodiscard]] std::vector<std::string> option_choices(std::string_view name);
// As given, or by default.
[[nodiscard]] std::string option_of(const action::AddClient& application, std::string_view name);
// The same as an enum, whose names are in the order of the option's choices.
template <class Enum>
[[nodiscard]] Enum choice_of(const action::AddClient& application, std::string_view name) {
  const std::vector<std::string> choices = option_choices(name);
  return Enum(std::ranges::find(choices, option_of(application, name)) - choices.begin());
}

// What its producer or its consumer is made with, the script's defaults included. Empty if it has
// no such client.
[[nodiscard]] KeyValues client_settings_of(const action::AddClient& application, Scope scope);

}  // namespace minikafka
