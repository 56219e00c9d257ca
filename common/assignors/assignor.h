// What an assignor is given, and what it returns. An assignor shares out a group's partitions.
#pragma once

#include <map>

#include "common/base/types.h"

namespace minikafka {

using Subscriptions = std::map<std::string, std::vector<std::string>>;   // Topics, by member id.
using PartitionCounts = std::map<std::string, std::size_t>;              // By topic.
using Assignments = std::map<std::string, std::vector<TopicPartition>>;  // By member id.
using InstanceIds = std::map<std::string, std::string>;                  // By member id.

}  // namespace minikafka
