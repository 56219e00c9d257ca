// playground.h: the engine as the playground's page uses it.
//
//   web/main.js --> a worker --> wasm/exports.cpp --> answer() --> what the commands call too
//
// A request and its answer are JSON, which web/engine.js describes. The page and the engine are
// built together, so neither is a public format.
//
// Invariant: a page's data from here has the same bytes as those that `minikafka run --html`
// writes.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace minikafka::playground {

// Told how many runs a search or an explanation has played.
using Progress = std::function<void(std::int64_t runs)>;

// Whatever is wrong with the request or its script is an answer too.
[[nodiscard]] std::string answer(std::string_view request, const Progress& progress);

}  // namespace minikafka::playground
