// What the fuzzers feed. Each takes any bytes, and must neither crash nor break its own check.
#pragma once

#include <map>

#include "common/base/types.h"

using FuzzTarget = void (*)(minikafka::BytesView input);

[[nodiscard]] const std::map<std::string, FuzzTarget>& fuzz_targets();
