// The workloads of a search that is given no script: the files in scenarios/workloads.
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/embedded.h"
#include "scenarios/engine/search/workload.h"
#include "scenarios/engine/words/script_reader.h"

namespace minikafka::searching {
namespace {

// The workload is the first file as it is written. Its alternatives are that file's variants, and
// the other files with theirs.
struct BuiltIn {
  Texts files;
  Texts claims;
};

const std::vector<BuiltIn> built_ins{
    {{"producer"}, {"no-loss", "no-duplicates", "in-order"}},
    {{"transactional-producer"}, {"atomic", "no-loss", "no-duplicates", "in-order"}},
    {{"processor", "two-processors"}, {"exactly-once"}},
    {{"charging-processor", "two-charging-processors"}, {"effects-once"}},
};

// A feature is left out if the user's settings have one of these in them. The known faults of
// transactions v1 can be recognised for one transactional client only.
const std::map<std::string, Texts> deciding_settings{
    {"retention", {"retention", "segment.ms", "roll.ms", "cleanup.policy"}},
    {"static members", {"group.id", "group.instance.id"}},
    {"a group of two",
     {"group.id", "group.instance.id", "transactional.id", "transaction.version=1"}},
};

bool is_left_open(const std::string& feature, const Overrides& settings) {
  return std::ranges::none_of(deciding_settings.at(feature), [&](const std::string& part) {
    return overrides_text(settings).find(part) != std::string::npos;
  });
}

// Under KIP-848 it is the brokers that set the workloads' short session.
void give_session_to_brokers(Script& script) {
  for (Line& line : script.lines) {
    if (auto* client = std::any_cast<action::AddClient>(&line.action.facts)) {
      client->settings.erase("session.timeout.ms");
    } else if (auto* launch = std::any_cast<action::Launch>(&line.action.facts)) {
      launch->settings["group.consumer.session.timeout.ms"] = "6000";
    }
  }
}

Workload with_settings(Script script, const action::Variant& variant, const Overrides& settings) {
  if (lower_case(overrides_text(settings)).find("group.protocol=consumer") != std::string::npos) {
    give_session_to_brokers(script);
  }
  Workload workload = read_workload(configure(script, variant.name, settings));
  refuse_if(workload.senders[0].transactional && !read_workload(script).senders[0].transactional,
            "transactional.id is for the claim atomic, or for app alone");
  workload.built_in = true;
  workload.added_settings = variant.overrides;
  return workload;
}

Workload load(const BuiltIn& built_in, const Overrides& settings) {
  std::vector<Workload> all;
  for (const std::string& file : built_in.files) {
    Script script = parse_script(content_of(lab_files(), file + ".scenario"), file);
    script.name = all.empty() ? script.title : all.front().name;
    std::vector<action::Variant> variants = script.variants;
    variants.insert(variants.begin(), action::Variant{});
    for (const action::Variant& variant : variants) {
      Texts features{script.title, variant.name};
      std::erase_if(features,
                    [&](const auto& each) { return each.empty() || each == script.name; });
      const auto is_open = [&](const std::string& each) { return is_left_open(each, settings); };
      if (!std::ranges::all_of(features, is_open)) continue;
      all.emplace_back(with_settings(script, variant, settings)).features = features;
    }
  }
  all.front().alternatives.assign(all.begin() + 1, all.end());
  return all.front();
}

// Those that test the claim, or with none, their own. Throws the first refusal if no workload can
// take the settings.
std::vector<Workload> suitable_workloads(const std::string& claim, const Overrides& settings) {
  std::vector<Workload> found;
  std::optional<std::string> wrong_value;
  std::optional<std::string> wrong_name;  // It may be right for another workload, so it says less.
  for (const BuiltIn& built_in : built_ins) {
    if (!claim.empty() && !is_joint(claim) && !contains(built_in.claims, claim)) continue;
    try {
      found.emplace_back(load(built_in, settings)).claims =
          claim.empty() ? built_in.claims : std::vector{claim};
      // One workload is enough, but for a claim that is about both logs and work.
      if (!claim.empty() && !is_joint(claim)) break;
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

std::vector<Workload> workloads_for(const Texts& claims, const Overrides& settings) {
  std::vector<Workload> chosen;
  if (claims.empty()) chosen = suitable_workloads("", settings);
  for (const std::string& typed : claims) {
    const std::string& claim = claim_named(typed).name;
    for (const Workload& workload : suitable_workloads(claim, settings)) {
      add_once(find_or_add(chosen, &Workload::name, workload).claims, claim);
    }
  }
  for (Workload& workload : chosen) {
    for (Workload& alternative : workload.alternatives) alternative.claims = workload.claims;
  }
  return chosen;
}

}  // namespace minikafka::searching
