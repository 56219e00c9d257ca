// Clients for a person who has none: producers that write steadily, and the members of a group that
// read. They run for ever, so they keep no labels, and the tap hears them as it does any program.
#pragma once

#include "scenarios/engine/runner/actions.h"

namespace minikafka {

class SteadyClients {
 public:
  static constexpr std::int64_t most_members = 8;
  using Rates = std::map<std::string, std::int64_t>;  // By acks.

  explicit SteadyClients(RunContext& run);
  ~SteadyClients();

  // The lines `traffic` and `members`, without their first word. Both throw InputError.
  void set_traffic(std::string_view line);
  void set_members(std::string_view line);

  [[nodiscard]] static bool is_one(const NodeName& client) { return client.starts_with(prefix); }

  std::map<std::string, Rates> rates;  // Both by topic.
  std::map<std::string, std::int64_t> members;

 private:
  static constexpr std::string_view prefix = "steady-";
  struct Client;

  Client& start(const NodeName& name);
  void close(const NodeName& name);

  RunContext& run_;
  std::int64_t orders_ = 0;
  std::map<NodeName, std::unique_ptr<Client>> clients_;
  std::vector<std::unique_ptr<Client>> closing_;
};

}  // namespace minikafka
