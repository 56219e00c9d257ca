// The list of every API that we speak, for code that must handle them all.
#pragma once

#include <span>

#include "common/protocol/message.h"

namespace minikafka {

[[nodiscard]] std::span<const Api> all_apis();
[[nodiscard]] const Api* find_api(std::int16_t key);

enum class Direction : std::uint8_t { request, response };

// A whole frame's fields as text: a line for each struct, indented by its depth.
[[nodiscard]] std::vector<std::string> describe_frame(BytesView frame, Direction direction,
                                                      const Api& api, Version version);

}  // namespace minikafka
