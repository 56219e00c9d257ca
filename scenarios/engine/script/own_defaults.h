// own_defaults.h: the few settings for which a script's default is not Kafka's.
//
// A reader takes a setting that a script does not name to have Kafka's default. Where that is not
// so, a run would teach something false, unless it says so.
//
// Invariant: the sentence in a run's heading is made from the same functions that configure the
// run's clients and brokers, so no default can be added to those and stay untold.
#pragma once

#include "scenarios/engine/script/script.h"

namespace minikafka {

// What a producer or a consumer is made with. A consumer without a group reads from the beginning.
[[nodiscard]] KeyValues client_settings_of(const action::AddClient& client);

// What the brokers are started with. A user's program runs in real time, so it gets short timeouts.
[[nodiscard]] KeyValues broker_settings_of(const action::Launch& launch, bool for_program);

// "Defaults that are not Kafka's: auto.offset.reset=earliest for c." Empty if the script has none.
[[nodiscard]] std::string own_defaults_text(const Script& script);

}  // namespace minikafka
