// The names of all of Kafka's APIs, so that one that we do not serve can be refused by name.
#pragma once

#include <cstdint>
#include <string>

namespace minikafka {

// "DescribeAcls" for 29, and "API 999" for a key that Kafka does not have.
[[nodiscard]] std::string api_title(std::int16_t key);

}  // namespace minikafka
