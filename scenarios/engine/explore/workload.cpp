#include "scenarios/engine/explore/workload.h"

#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/explore/claims.h"
#include "scenarios/engine/script/checker.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka::searching {
namespace {

// Settings are Kafka's defaults, but that a crashed processor is evicted sooner.
std::vector<Workload> all_workloads() {
  const std::string orders = "topic orders replication.factor=3";
  const std::string out = "topic out replication.factor=3";
  const std::string options = " commit=transaction session.timeout.ms=6000";
  const std::vector<Workload::Traffic> processing{
      {"produce", "p"},          {"produce", "app"},
      {"fetch", "app"},          {"fetch", ""},
      {"join-group", "app"},     {"sync-group", "app"},
      {"heartbeat", "app"},      {"offset-fetch", "app"},
      {"offset-commit", "app"},  {"txn-offset-commit", "app"},
      {"end-txn", "app"},        {"add-partitions-to-txn", "app"},
      {"write-txn-markers", ""}, {"add-offsets-to-txn", "app"}};
  std::vector<Workload::Traffic> paying = processing;
  paying.insert(paying.end(), 4, {"charge", "app"});
  return {
      {.name = "a producer",
       .setup = {"brokers 3", orders, "producer p", "consumer c orders"},
       .claims = {"no-loss", "no-duplicates", "in-order"},
       .traffic =
           {{"produce", "p"}, {"produce", "p"}, {"metadata", "p"}, {"fetch", ""}, {"fetch", "c"}}},
      {.name = "a transactional producer",
       .setup = {"brokers 3", orders, "producer p transactional.id=t",
                 "consumer c orders isolation.level=read_committed"},
       .claims = {"atomic", "no-loss", "no-duplicates", "in-order"},
       .traffic = {{"produce", "p"},
                   {"end-txn", "p"},
                   {"end-txn", "p"},
                   {"add-partitions-to-txn", "p"},
                   {"add-partitions-to-txn", ""},
                   {"write-txn-markers", ""},
                   {"fetch", ""}},
       .transactional = true},
      {.name = "a processor",
       .setup = {"brokers 3", orders, out, "producer p", "processor app orders to out" + options},
       .claims = {"exactly-once"},
       .traffic = processing,
       .has_processor = true},
      {.name = "a processor that charges",
       .setup = {"brokers 3", orders, out, "producer p", "service bank",
                 "processor app orders to out charging bank idempotency.key=stable" + options},
       .claims = {"effects-once"},
       .traffic = paying,
       .has_processor = true},
  };
}

KeyValues settings_in(const Line& line) {
  if (const auto* launch = line.as<action::Launch>()) return launch->settings;
  if (const auto* client = line.as<action::AddClient>()) return client->settings;
  if (const auto* application = line.as<action::AddApplication>()) return application->settings;
  const auto& topic = std::get<action::CreateTopic>(line.action);
  KeyValues settings = topic.settings;
  settings["replication.factor"] = std::to_string(*topic.replication_factor);
  return settings;
}

std::string rewritten(const Line& line) {
  std::vector<std::string> words = split(line.text, ' ');
  std::erase_if(words, [](const std::string& word) { return contains(word, '='); });
  for (const auto& [key, value] : settings_in(line)) {
    if (value != printable(value) || value.find_first_of(" \",#") != std::string::npos) {
      throw InputError("a search needs a plain word for " + key + ", not " + in_quotes(value));
    }
    words.push_back(key + "=" + value);
  }
  return join(words, " ");
}

Workload under(Workload workload, const std::vector<Override>& settings) {
  std::vector<Line> lines = parse_script(join(workload.setup, "\n"), workload.name).lines;
  apply_overrides(lines, settings);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    workload.setup[i] = rewritten(lines[i]);
    const auto* client = lines[i].as<action::AddClient>();
    if (client != nullptr && !workload.transactional &&
        client->settings.contains("transactional.id")) {
      throw InputError("transactional.id is for the claim atomic, or for app alone");
    }
  }
  return workload;
}

// Those that test the claim, or any claim. Throws the first refusal if none can take the settings.
std::vector<Workload> willing(const std::string& claim, const std::vector<Override>& settings) {
  std::vector<Workload> found;
  std::optional<std::string> refusal;
  for (const Workload& workload : all_workloads()) {
    if (!claim.empty() && !contains(workload.claims, claim)) continue;
    try {
      found.push_back(under(workload, settings));
    } catch (const InputError& mistake) {
      const std::string what = mistake.what();
      const bool not_its_own = what.find("is not a setting of") != std::string::npos;
      if (!refusal || (refusal->find("is not a setting of") != std::string::npos && !not_its_own)) {
        refusal = what;
      }
    }
  }
  if (found.empty()) throw InputError(claim.empty() ? *refusal : "for " + claim + ", " + *refusal);
  return found;
}

}  // namespace

std::vector<Workload> workloads_for(const std::vector<std::string>& claims,
                                    const std::vector<Override>& settings) {
  if (claims.empty()) return willing("", settings);
  std::vector<Workload> chosen;
  for (const std::string& typed : claims) {
    const std::string& claim = claim_named(typed).name;
    Workload workload = willing(claim, settings).front();
    workload.claims.clear();
    auto same = std::ranges::find(chosen, workload.name, &Workload::name);
    if (same == chosen.end()) same = chosen.insert(same, workload);
    if (!contains(same->claims, claim)) same->claims.push_back(claim);
  }
  return chosen;
}

}  // namespace minikafka::searching
