// What the fuzzers feed. Each takes any bytes, and must neither crash nor break its own check.
#pragma once

#include <map>

#include "common/base/types.h"

using FuzzTarget = void (*)(minikafka::BytesView input);

[[nodiscard]] const std::map<std::string, FuzzTarget>& fuzz_targets();

// By target: sound inputs, from which a fuzzer starts.
[[nodiscard]] std::map<std::string, std::vector<minikafka::Bytes>> fuzz_seeds();
// The one seed of the target "index".
[[nodiscard]] minikafka::Bytes sound_indexes();
