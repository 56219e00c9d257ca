// Reads settings from a file like Kafka's server.properties, as java.util.Properties does.
//
// It differs in three ways. The file is UTF-8. A comment may follow a value, where Java would take
// it for more of the value. And a backslash before a letter or digit is refused, where Java would
// turn data\broker-1 into databroker-1.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace minikafka {

// May throw InputError, which counts as a mistake on that line.
using TakeProperty = std::function<void(const std::string& key, const std::string& value)>;

// Returns the mistakes, each with its file and line. Throws InputError if the file is unreadable.
[[nodiscard]] std::vector<std::string> read_properties(const std::string& path,
                                                       const TakeProperty& take);

}  // namespace minikafka
