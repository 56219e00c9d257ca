#include "scenarios/engine/search/script_workload.h"

#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/script/parser.h"

namespace minikafka::searching {
namespace {

class WorkloadReader {
 public:
  WorkloadReader(const Script& script, bool loses_power) : loses_power_(loses_power) {
    workload.name = script.name;
    workload.traffic = {{"fetch", ""}};
    workload.senders.clear();
    workload.built_in = false;
    for (const Line& line : script.lines) {
      if (line.is_setup()) workload.setup.push_back(rewritten(line));
      if (line.as<action::AddPartitions>() != nullptr) workload.setup.push_back(line.text);
      std::visit([this](const auto& action) { read(action); }, line.action);
    }
    if (workload.senders.empty()) {
      throw InputError(script.name + " has no line that sends a record");
    }
    remove_unused_traffic(workload);
  }

  // Empty if the workload could break the claim.
  [[nodiscard]] std::string why_it_cannot_break(const std::string& claim) const {
    const auto any_sender = [&](const auto& test) {
      return std::ranges::any_of(workload.senders, test);
    };
    const auto feeds = [&](const std::set<std::string>& topics) {
      return any_sender([&](const Workload::Sender& sender) {
        return std::ranges::any_of(
            topics_fed_by(sender.topic, flows_),
            [&](const std::string& topic) { return topics.contains(topic); });
      });
    };
    const auto can_lose = [&](const Workload::Sender& sender) {
      return loses_power_ || replicated_.contains(sender.topic) ||
             clients_.at(sender.producer).text("acks") == "0";
    };
    if (claim == "no-loss" && !any_sender(can_lose)) {
      return "its records have one replica, whose files only the fault power-off can damage";
    }
    if (claim == "atomic" && !any_sender(&Workload::Sender::transactional)) {
      return "no producer with a transactional.id sends a record";
    }
    if (claim == "exactly-once" && !feeds(processed_)) {
      return "no processor or job reads what it sends";
    }
    if (claim == "effects-once" && !feeds(charged_)) {
      return "no processor charges for what it sends";
    }
    return "";
  }

  Workload workload;

 private:
  void read(const auto& /*other_action*/) {}

  void read(const action::Launch& launch) {
    workload.brokers = launch.brokers;
    brokers_ = Settings(Scope::broker, launch.settings);
  }

  void read(const action::CreateTopic& topic) {
    if (may_be_cleaned(TopicConfig(topic.settings, brokers_))) {
      throw InputError("retention or compaction may remove the records of " + topic.name +
                       ", and a search cannot judge a record that is meant to go");
    }
    const std::int64_t factor =
        topic.replication_factor.value_or(brokers_.integer("default.replication.factor"));
    if ((topic.replicas.empty() ? factor : std::ssize(topic.replicas)) > 1) {
      replicated_.insert(topic.name);
    }
  }

  void read(const action::AddClient& client) {
    clients_.emplace(client.name, Settings(client.kind, client.settings));
    if (client.kind == Scope::consumer) return add_traffic("fetch", client.name);
    add_traffic("produce produce metadata", client.name);
    if (!client.settings.contains("transactional.id")) return;
    add_traffic("end-txn end-txn add-partitions-to-txn", client.name);
    add_traffic("add-partitions-to-txn write-txn-markers", "");
  }

  void read(const action::AddApplication& added) {
    if (added.role == Role::service) workload.services.push_back({added.name, {"charged"}});
    if (added.input.empty()) return;
    processed_.insert(added.input);
    flows_.emplace(added.input, added.output);
    if (added.role == Role::job) {
      workload.applications.push_back({added.name, {"pre-committed", "checkpointed"}, true});
      return add_traffic("fetch produce end-txn", added.name);
    }
    workload.applications.push_back(
        {added.name,
         split(added.database.empty() ? "read halfway halfway" : "read halfway saved sent", ' ')});
    std::ranges::copy(traffic_of_processor(added.name), std::back_inserter(workload.traffic));
    if (added.service.empty()) return;
    add_traffic("charge charge charge charge", added.name);
    charged_.insert(added.input);
  }

  void read(const action::Send& send) {
    std::vector<std::string> options;
    if (send.key) options.push_back(plain_setting("key", *send.key));
    if (send.partition) options.push_back("partition=" + std::to_string(*send.partition));
    if (send.resends > 0) options.push_back("resends=" + std::to_string(send.resends));
    const Workload::Sender sender{send.producer, send.topic,
                                  clients_.at(send.producer).is_given("transactional.id"),
                                  join(options, " "), send.key || send.partition};
    if (!contains(workload.senders, sender)) workload.senders.push_back(sender);
  }

  void add_traffic(std::string_view apis, const NodeName& sender) {
    for (const std::string& api : split(apis, ' ')) workload.traffic.push_back({api, sender});
  }

  bool loses_power_;
  Settings brokers_{Scope::broker};
  std::map<NodeName, Settings> clients_;
  std::set<std::string> replicated_;  // These three hold topics.
  std::set<std::string> processed_;
  std::set<std::string> charged_;
  Flows flows_;
};

}  // namespace

Workload workload_of_script(const Script& script, const std::vector<std::string>& claims,
                            const std::vector<std::string>& fault_kinds) {
  if (program_in(script) != nullptr) {
    throw InputError(
        "a search runs in the simulator, which cannot run a program; try \"minikafka check\"");
  }
  WorkloadReader reader(script, contains(fault_kinds, "power-off"));
  std::set<std::string> wanted;
  for (const std::string& typed : claims) wanted.insert(claim_named(typed).name);
  for (const Claim& claim : all_claims()) {
    if (wanted.empty() && claim.name.starts_with("at-")) continue;  // The others cover these.
    const std::string obstacle = reader.why_it_cannot_break(claim.name);
    if (!wanted.empty() && !wanted.contains(claim.name)) continue;
    if (obstacle.empty()) {
      reader.workload.claims.push_back(claim.name);
    } else if (!wanted.empty()) {
      throw InputError(script.name + " cannot break " + claim.name + ": " + obstacle);
    }
  }
  return reader.workload;
}

}  // namespace minikafka::searching
