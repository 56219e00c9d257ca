// An application's line mixes three kinds of settings: its own, its producer's and its consumer's.
#pragma once

#include "scenarios/engine/script/script.h"

namespace minikafka {

// All that its line may set.
[[nodiscard]] const std::vector<std::string>& application_setting_names(Role role);
// The values in their plain form. Throws InputError.
[[nodiscard]] KeyValues checked_settings(const action::AddApplication& application);

// One of its own, as given or by default.
[[nodiscard]] std::string option_of(const action::AddApplication& application,
                                    std::string_view name);
// What its producer or its consumer is made with, the application's defaults included.
[[nodiscard]] KeyValues client_settings_of(const action::AddApplication& application, Scope scope);

}  // namespace minikafka
