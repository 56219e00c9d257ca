// Reads a node's settings from a file like Kafka's server.properties, as java.util.Properties does.
//
// It differs in three ways. The file is UTF-8. A comment may follow a value, where Java would take
// it for more of the value. And a backslash before a letter or digit is refused, where Java would
// turn data\broker-1 into databroker-1.
#pragma once

#include "common/settings/settings.h"

namespace minikafka {

// Throws InputError, which names each mistake with its file and line.
void read_properties(const std::string& path, Settings& settings);

}  // namespace minikafka
