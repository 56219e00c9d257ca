// Where the controller's log is kept. Each broker has a copy of it, which can take its place.
#pragma once

#include "broker/base/config.h"
#include "common/base/format.h"
#include "common/runtime/disk.h"

namespace minikafka {

// Each has one segment, which holds one MetadataChange in each batch.
inline const std::string metadata_log_folder = "__cluster_metadata-0";
inline const std::string metadata_copy_folder = "metadata";

[[nodiscard]] inline TopicConfig one_segment_config() {
  return {{{"segment.bytes", std::to_string(INT32_MAX)}, {"segment.ms", std::to_string(INT64_MAX)}},
          Settings(Scope::broker)};
}

// The way to go on without the controller's log. A backup of it would lack the newest decisions.
[[nodiscard]] inline std::string how_to_replace_metadata_log(
    const std::string& broker = "the broker where that is largest") {
  return fmt::format("Replace the controller's folder {} with a copy of the folder \"{}\" of {}",
                     metadata_log_folder, metadata_copy_folder, broker);
}

}  // namespace minikafka
