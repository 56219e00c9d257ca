// What a topic may be called. The name becomes a folder's, so it must not hold a path.
#pragma once

#include <string>
#include <string_view>

namespace minikafka {

// Why the name is refused, or nothing if it is fine. In Kafka: Topic.validate.
[[nodiscard]] std::string topic_name_problem(std::string_view name);

// Topics that the brokers keep for themselves. Clients may read them, but not write.
[[nodiscard]] bool is_internal_topic(std::string_view name);

constexpr std::string_view metadata_topic = "__cluster_metadata";

}  // namespace minikafka
