// Finding one partition's part of a response.
#pragma once

#include "common/base/result.h"
#include "common/protocol/message.h"

namespace minikafka {

// If the request failed, or the response leaves the partition out, an entry with only an error.
template <class Response>
[[nodiscard]] auto entry_for(const Result<Response>& response, const TopicPartition& partition) {
  typename decltype(decltype(Response::topics)::value_type::partitions)::value_type missing;
  missing.error = response ? ErrorCode::unknown_server_error : response.error();
  if (!response) return missing;
  for (const auto& topic : response->topics) {
    if (topic.name != partition.topic) continue;
    for (const auto& entry : topic.partitions) {
      if (entry.index == partition.index) return entry;
    }
  }
  return missing;
}

}  // namespace minikafka
