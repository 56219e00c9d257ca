#include "scenarios/engine/search/claims.h"

#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/script/checker.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/words.h"
#include "scenarios/engine/search/variants.h"

namespace minikafka::searching {
namespace {

// Settings are a script's defaults, but that a crashed processor is evicted sooner.
std::vector<Workload> all_workloads() {
  const std::string brokers = "brokers 3";
  const std::string orders = "topic orders replication.factor=3";
  const std::string out = "topic out replication.factor=3";
  const std::string options = " commit=transaction session.timeout.ms=6000";
  std::vector<Workload::Traffic> processing = traffic_of_processor("app");
  processing.insert(processing.begin(), {"produce", "p"});
  const Workload::Target app{"app", {"read", "halfway", "halfway"}};
  std::vector<Workload::Traffic> paying = processing;
  paying.insert(paying.end(), 4, {"charge", "app"});
  return {
      {.name = "a producer",
       .setup = {brokers, orders, "producer p", "consumer c orders"},
       .claims = {"no-loss", "no-duplicates", "in-order"},
       .traffic =
           {{"produce", "p"}, {"produce", "p"}, {"metadata", "p"}, {"fetch", ""}, {"fetch", "c"}}},
      {.name = "a transactional producer",
       .setup = {brokers, orders, "producer p transactional.id=t",
                 "consumer c orders isolation.level=read_committed"},
       .claims = {"atomic", "no-loss", "no-duplicates", "in-order"},
       .traffic = {{"produce", "p"},
                   {"end-txn", "p"},
                   {"end-txn", "p"},
                   {"add-partitions-to-txn", "p"},
                   {"add-partitions-to-txn", ""},
                   {"write-txn-markers", ""},
                   {"fetch", ""}},
       .senders = {{"p", "orders", true}}},
      {.name = "a processor",
       .setup = {brokers, orders, out, "producer p", "processor app orders to out" + options},
       .claims = {"exactly-once"},
       .traffic = processing,
       .applications = {app}},
      {.name = "a processor that charges",
       .setup = {brokers, orders, out, "producer p", "service bank",
                 "processor app orders to out charging bank idempotency.key=stable" + options},
       .claims = {"effects-once"},
       .traffic = paying,
       .applications = {app},
       .services = {{"bank", {"charged"}}}},
  };
}

KeyValues settings_in(const Line& line) {
  if (const auto* launch = line.as<action::Launch>()) return launch->settings;
  if (const auto* client = line.as<action::AddClient>()) return client->settings;
  if (const auto* application = line.as<action::AddApplication>()) return application->settings;
  const auto& topic = std::get<action::CreateTopic>(line.action);
  KeyValues settings = topic.settings;
  if (topic.partitions) settings["partitions"] = std::to_string(*topic.partitions);
  if (topic.replication_factor) {
    settings["replication.factor"] = std::to_string(*topic.replication_factor);
  }
  if (!topic.replicas.empty()) settings["replicas"] = comma_list(topic.replicas);
  return settings;
}

Workload with_settings(Workload workload, const std::vector<Override>& settings) {
  std::vector<Line> lines = parse_script(join(workload.setup, "\n"), workload.name).lines;
  apply_overrides(lines, settings);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    workload.setup[i] = rewritten(lines[i]);
    const auto* client = lines[i].as<action::AddClient>();
    if (client != nullptr && !workload.senders[0].transactional &&
        client->settings.contains("transactional.id")) {
      throw InputError("transactional.id is for the claim atomic, or for app alone");
    }
  }
  remove_unused_traffic(workload);
  return workload;
}

// Those that test the claim, or any claim. Throws the first refusal if none can take the settings.
std::vector<Workload> suitable_workloads(const std::string& claim,
                                         const std::vector<Override>& settings) {
  std::vector<Workload> found;
  std::optional<std::string> wrong_value;
  std::optional<std::string> wrong_name;  // It may be right for another workload, so it says less.
  for (const Workload& workload : all_workloads()) {
    if (!claim.empty() && !contains(workload.claims, claim)) continue;
    try {
      Workload chosen = with_settings(workload, settings);
      for (const Workload& variant : variants_of(workload, settings)) {
        chosen.variants.push_back(with_settings(variant, settings));
      }
      found.push_back(std::move(chosen));
    } catch (const UnusedOverride& mistake) {
      wrong_name = wrong_name.value_or(mistake.what());
    } catch (const InputError& mistake) {
      wrong_value = wrong_value.value_or(mistake.what());
    }
  }
  if (!found.empty()) return found;
  throw InputError((claim.empty() ? "" : "for " + claim + ", ") +
                   (wrong_value ? *wrong_value : *wrong_name));
}

}  // namespace

std::vector<Workload::Traffic> traffic_of_processor(const NodeName& name) {
  return {{"produce", name},
          {"fetch", name},
          {"fetch", ""},
          {"join-group", name},
          {"sync-group", name},
          {"heartbeat", name},
          {"offset-fetch", name},
          {"offset-commit", name},
          {"txn-offset-commit", name},
          {"end-txn", name},
          {"add-partitions-to-txn", name},
          {"write-txn-markers", ""},
          {"add-offsets-to-txn", name},
          {"add-partitions-to-txn", ""}};
}

void remove_unused_traffic(Workload& workload) {
  if (contains(split(workload.setup.front(), ' '), "transaction.version=1")) return;
  std::erase_if(workload.traffic, [](const Workload::Traffic& traffic) {
    return traffic.api.starts_with("add-") && !traffic.sender.empty();
  });
}

std::string plain_setting(const std::string& key, const std::string& value) {
  if (value != printable(value) || value.find_first_of(" \"#") != std::string::npos) {
    throw InputError("a search needs a plain word for " + key + ", not " + in_quotes(value));
  }
  return key + "=" + value;
}

std::string rewritten(const Line& line) {
  std::vector<std::string> words = split(line.text, ' ');
  const auto is_setting = [](const std::string& word) { return contains(word, '='); };
  words.erase(std::ranges::find_if(words, is_setting), words.end());
  words[0] = lower_case(words[0]);
  for (const auto& [key, value] : settings_in(line)) words.push_back(plain_setting(key, value));
  return join(words, " ");
}

std::vector<Workload> workloads_for(const std::vector<std::string>& claims,
                                    const std::vector<Override>& settings) {
  if (claims.empty()) return suitable_workloads("", settings);
  std::vector<Workload> chosen;
  for (const std::string& typed : claims) {
    const std::string& claim = claim_named(typed).name;
    Workload workload = suitable_workloads(claim, settings).front();
    workload.claims.clear();
    auto same = std::ranges::find(chosen, workload.name, &Workload::name);
    if (same == chosen.end()) same = chosen.insert(same, workload);
    if (!contains(same->claims, claim)) same->claims.push_back(claim);
    for (Workload& variant : same->variants) variant.claims = same->claims;
  }
  return chosen;
}

}  // namespace minikafka::searching
