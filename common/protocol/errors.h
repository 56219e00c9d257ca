// The table behind error_name() and is_retriable().
#pragma once

#include <span>
#include <string_view>

#include "minikafka/error_code.h"

namespace minikafka {

struct ErrorInfo {
  ErrorCode code;
  std::string_view name;
  bool retriable = false;
};

[[nodiscard]] std::span<const ErrorInfo> known_errors();

}  // namespace minikafka
