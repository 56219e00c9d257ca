// All that a broker, a controller or a client can touch of the world, apart from its Disk.
//
// The simulator and the real machine each supply these, and the logic cannot tell which it has.
// Everything that shares a Runtime runs on one thread.
#pragma once

#include "common/events/event.h"
#include "common/runtime/clock.h"
#include "common/runtime/network.h"
#include "common/runtime/random.h"

namespace minikafka {

struct Runtime {
  Clock& clock;
  Network& network;
  Random& random;
  Events& events;
};

}  // namespace minikafka
