// The commands that are clients of a cluster, ours or Apache Kafka's, and the one that reads files.
#pragma once

#include "common/native/command.h"
#include "minikafka/types.h"

namespace minikafka {

[[nodiscard]] Command topics_command();
[[nodiscard]] Command produce_command();
[[nodiscard]] Command consume_command();
[[nodiscard]] Command groups_command();
[[nodiscard]] Command perf_command();
[[nodiscard]] Command dump_log_command();

// What those commands share.

// --bootstrap-server, --set and its name in Kafka, --command-config, and then these.
[[nodiscard]] std::vector<Flag> client_flags(const std::vector<Flag>& own);

// The checked settings that those flags give. Throws InputError.
[[nodiscard]] Properties given_properties(const Arguments& arguments, Scope scope);
// The same, which must name the cluster.
[[nodiscard]] Properties client_properties(const Arguments& arguments, Scope scope);
// Puts a flag's value among the settings. Throws InputError if --set has another.
void set_from_flag(Properties& properties, const std::string& setting, const std::string& value,
                   std::string_view flag);

// What --property, or the flag that Kafka 4.2 has in its place, says about the form of lines.
class LineProperties {
 public:
  // These throw InputError.
  LineProperties(const Arguments& arguments, std::string_view newer_flag,
                 const std::vector<std::string>& known);
  [[nodiscard]] bool flag(const std::string& name, bool otherwise = false) const;

  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  // From key.separator, or from --key-separator.
  [[nodiscard]] std::string key_separator() const { return text("key.separator").value_or("\t"); }

 private:
  Properties values_;
};

// For an admin client that asks one question on a command's behalf. It gives up after `timeout`,
// unless default.api.timeout.ms is given.
[[nodiscard]] Properties probe_properties(const Properties& properties,
                                          std::chrono::milliseconds timeout);
// A client would try for a minute in silence. This throws, within seconds, if no broker answers.
void require_cluster(const Properties& properties);

// The one of these flags that was given. Throws InputError unless there is exactly one.
[[nodiscard]] std::string chosen_action(const Arguments& arguments,
                                        const std::vector<std::string>& actions);
// Throws InputError if any of these flags was given, since it would have no effect.
void refuse_flags(const Arguments& arguments, const std::vector<std::string>& flags,
                  std::string_view context);
// The value of --topic or --group. Throws InputError if it is missing, empty or too long.
[[nodiscard]] std::string name_from(const Arguments& arguments, std::string_view flag);
[[nodiscard]] std::string checked_name(std::string name, std::string_view flag);

// Aligns the columns, and makes each cell safe for a terminal.
using TableRows = std::vector<std::vector<std::string>>;
void print_table(const TableRows& rows);

// From the first call on, SIGINT, SIGTERM and SIGHUP make this true. A second one ends the process.
[[nodiscard]] bool stop_requested();

}  // namespace minikafka
