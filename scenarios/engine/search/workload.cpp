#include "scenarios/engine/search/workload.h"

#include "scenarios/engine/ledger/observer.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka::searching {
namespace {

std::string plain_setting(const std::string& key, const std::string& value) {
  refuse_if(value != printable(value) || value.find_first_of(" \"#") != std::string::npos,
            "a search needs a plain word for " + key + ", not " + in_quotes(value));
  return key + "=" + value;
}

Settings broker_settings(const Script& script) {
  return Settings(Scope::broker, actions_in<action::Launch>(script.lines).front()->settings);
}

// An API that is named twice is aimed at twice as often.
void add_traffic(Workload& workload, std::string_view apis, const NodeName& sender) {
  for (const std::string& api : split(apis, ' ')) workload.traffic.push_back({api, sender});
}

void add_client(Workload& workload, const action::AddClient& client) {
  if (client.role == Role::consumer) return add_traffic(workload, "fetch", client.name);
  if (!client.settings.contains("transactional.id")) {
    return add_traffic(workload, "produce produce metadata", client.name);
  }
  add_traffic(workload, "produce end-txn end-txn add-partitions-to-txn", client.name);
  add_traffic(workload, "add-partitions-to-txn write-txn-markers", "");
}

void add_application(Workload& workload, const action::AddClient& added) {
  if (added.role == Role::service) workload.services.push_back({added.name, {"charged"}});
  if (added.role == Role::job) {
    workload.applications.push_back({added.name, {"pre-committed", "checkpointed"}, true});
    add_traffic(workload, "fetch produce end-txn", added.name);
  }
  if (added.role != Role::processor) return;
  const char* points = added.database.empty() ? "read halfway halfway" : "read halfway saved sent";
  workload.applications.push_back(
      {added.name, split(points, ' '), false, option_of(added, "commit") == "transaction"});
  const bool classic =
      !contains(added.settings, KeyValues::value_type("group.protocol", "consumer"));
  const char* joins = classic ? "join-group sync-group heartbeat" : "consumer-group-heartbeat";
  add_traffic(workload, fmt::format("produce fetch {} offset-fetch", joins), added.name);
  add_traffic(workload, "offset-commit txn-offset-commit end-txn", added.name);
  add_traffic(workload, "add-partitions-to-txn add-offsets-to-txn", added.name);
  add_traffic(workload, "add-partitions-to-txn write-txn-markers", "");
  if (!added.service.empty()) add_traffic(workload, "charge charge charge charge", added.name);
}

Workload::Sender sender_of(const action::Send& send, const Script& script) {
  Texts options;
  if (send.key) options.push_back(plain_setting("key", *send.key));
  if (send.partition) options.push_back("partition=" + std::to_string(*send.partition));
  if (send.resends > 0) options.push_back("resends=" + std::to_string(send.resends));
  const auto& producer = declaration_of(send.producer, script);
  return {send.producer, send.topic, producer.settings.contains("transactional.id"),
          join(options, " "), send.key || send.partition};
}

// For each claim that the workload could not break, why not.
std::map<std::string, std::string> obstacles(const Workload& workload, const Script& script,
                                             bool loses_power) {
  std::map<std::string, std::string> why{
      {"no-loss", "its records have one replica, whose files only the fault power-off can damage"},
      {"atomic", "no producer with a transactional.id sends a record"},
      {"exactly-once", "no processor or job reads what it sends"},
      {"effects-once", "no processor charges for what it sends"}};
  const auto clients = actions_in<action::AddClient>(script.lines);
  for (const Workload::Sender& sender : workload.senders) {
    const auto& topic = declaration_of<action::CreateTopic>(sender.topic, script);
    const auto& producer = declaration_of(sender.producer, script);
    const std::int64_t factor = topic.replication_factor.value_or(
        broker_settings(script).integer("default.replication.factor"));
    const bool is_replicated = (topic.replicas.empty() ? factor : std::ssize(topic.replicas)) > 1;
    const bool awaits_no_ack = Settings(Scope::producer, producer.settings).text("acks") == "0";
    if (loses_power || is_replicated || awaits_no_ack) why.erase("no-loss");
    if (sender.transactional) why.erase("atomic");
    for (const action::AddClient* client : clients) {
      if (!places_fed_by(sender.topic, clients).contains(client->input)) continue;
      if (client->is_application()) why.erase("exactly-once");
      if (!client->service.empty()) why.erase("effects-once");
    }
  }
  if (why.contains("no-loss") && why.contains("exactly-once")) {
    why["at-least-once"] = why["no-loss"] + ", and " + why["exactly-once"];
  }
  return why;
}

}  // namespace

std::string setup_text(const Line& line) {
  KeyValues settings;
  if (const auto* launch = line.as<action::Launch>()) settings = launch->settings;
  if (const auto* client = line.as<action::AddClient>()) settings = client->settings;
  if (const auto* topic = line.as<action::CreateTopic>()) {
    settings = topic->settings;
    if (topic->partitions) settings["partitions"] = std::to_string(*topic->partitions);
    if (topic->replication_factor) {
      settings["replication.factor"] = std::to_string(*topic->replication_factor);
    }
    if (!topic->replicas.empty()) settings["replicas"] = comma_list(topic->replicas);
  }
  const auto is_setting = [](const Word& word) { return contains(word.text, '='); };
  std::vector<Word> words(line.words.begin(),
                          std::ranges::find_if(line.words | std::views::drop(2), is_setting));
  words[0].text = line.word();
  for (const auto& [key, value] : settings) words.push_back({plain_setting(key, value)});
  return text_of(words);
}

Workload read_workload(const Script& script) {
  Workload workload{script.name, actions_in<action::Launch>(script.lines).front()->brokers};
  const Settings brokers = broker_settings(script);
  add_traffic(workload, "fetch", "");
  for (const Line& line : script.lines) {
    if (line.is_setup() || line.as<action::AddPartitions>() != nullptr) {
      workload.setup.emplace_back(line).text = setup_text(line);
    }
    if (const auto* topic = line.as<action::CreateTopic>()) {
      workload.is_cleaned |= may_be_cleaned(TopicConfig(topic->settings, brokers));
    } else if (const auto* client = line.as<action::AddClient>()) {
      client->is_application() ? add_application(workload, *client) : add_client(workload, *client);
    } else if (const auto* send = line.as<action::Send>()) {
      add_once(workload.senders, sender_of(*send, script));
    }
  }
  refuse_if(workload.senders.empty(), script.name + " has no line that sends a record");
  // Under transactions v2, only brokers add to a transaction.
  const bool v2 = brokers.integer("transaction.version") == 2;
  std::erase_if(workload.traffic, [&](const Workload::Traffic& traffic) {
    return v2 && traffic.api.starts_with("add-") && !traffic.sender.empty();
  });
  return workload;
}

Workload workload_of_script(const Script& script, const Texts& claims, const Texts& fault_kinds) {
  refuse_if(program_in(script) != nullptr,
            "a search runs in the simulator, which cannot run a program; try \"minikafka check\"");
  Workload workload = read_workload(script);
  refuse_if(workload.is_cleaned, "retention or compaction may remove the records of " +
                                     script.name +
                                     ", and a search cannot judge a record that is meant to go");
  const auto why_not = obstacles(workload, script, contains(fault_kinds, "power-off"));
  const auto named = transformed(claims, [](const auto& typed) { return claim_named(typed).name; });
  for (const std::string& claim : names_of(all_claims())) {
    refuse_if(contains(named, claim) && why_not.contains(claim), "{} cannot break {}: {}",
              script.name, claim, value_in(why_not, claim));
    const bool by_default = named.empty() && !is_joint(claim) && !why_not.contains(claim);
    if (by_default || contains(named, claim)) workload.claims.push_back(claim);
  }
  return workload;
}

}  // namespace minikafka::searching
