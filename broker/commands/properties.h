// Reads a node's settings from a file like Kafka's server.properties.
#pragma once

#include "common/settings/settings.h"

namespace minikafka {

// Throws InputError, with the file and the line.
void read_properties(const std::string& path, Settings& settings);

}  // namespace minikafka
