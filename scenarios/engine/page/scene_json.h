// One picture for the page, from what was observed and what the cast holds.
#pragma once

#include <boost/json/value.hpp>

#include "scenarios/engine/page/cast.h"

namespace minikafka::page {

namespace json = boost::json;

// What fits on a projector.
constexpr std::size_t most_partitions_shown = 6;
constexpr std::size_t most_cells_shown = 12;

// Text that JSON can hold and a reader can see, whatever bytes it was.
[[nodiscard]] json::string text_json(std::string_view text);
[[nodiscard]] json::array texts_json(const std::vector<std::string>& texts);
// A record's value, cut to a length that still tells it from others.
[[nodiscard]] json::string label_json(std::string_view label);

[[nodiscard]] json::value arrow_json(const Arrow& arrow);
// A Scene, as web/data.js describes it.
[[nodiscard]] json::object scene_json(const Snapshot& snapshot, const Cast& cast);

}  // namespace minikafka::page
