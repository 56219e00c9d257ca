// When is a cluster at rest? When all that can happen without a dead node has happened.
#pragma once

#include "scenarios/engine/runner/clients.h"
#include "scenarios/engine/verdict/observer.h"

namespace minikafka {

// The first thing that is still going on, or nothing at rest. No node may be paused or cut off.
[[nodiscard]] std::optional<std::string> unrest(Observer& observer, const ScriptedClients& clients,
                                                const Settings& broker_settings);

}  // namespace minikafka
