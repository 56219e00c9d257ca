#include "scenarios/engine/search/variants.h"

#include "common/base/text.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka::searching {
namespace {

std::string& line_starting(Workload& workload, const std::string& start) {
  return *std::ranges::find_if(workload.setup,
                               [&](const std::string& line) { return line.starts_with(start); });
}

void add_setting(Workload& workload, const std::string& start, const std::string& setting) {
  line_starting(workload, start) += " " + setting;
  workload.added_settings.push_back(setting);
}

// Short enough that a follower or a reader which was away finds its place deleted.
Workload with_retention(Workload workload) {
  workload.features.emplace_back("retention");
  add_setting(workload, "brokers", "log.retention.check.interval.ms=1000");
  add_setting(workload, "topic orders", "retention.ms=15000");
  add_setting(workload, "topic orders", "segment.ms=3000");
  return workload;
}

Workload with_second_member(Workload workload) {
  workload.features.emplace_back("a group of two");
  const std::string first = line_starting(workload, "processor app ");
  workload.setup.push_back("processor app2" + first.substr(first.find(" orders")) +
                           " group.id=app");
  workload.applications.push_back({"app2", workload.applications.front().points});
  for (const Workload::Traffic& traffic : std::vector(workload.traffic)) {
    workload.traffic.push_back({traffic.api, traffic.sender == "app" ? "app2" : traffic.sender});
  }
  return workload;
}

Workload with_static_members(Workload workload) {
  workload.features.emplace_back("static members");
  for (const Workload::Target& member : workload.applications) {
    add_setting(workload, "processor " + member.name + " ", "group.instance.id=" + member.name);
  }
  return workload;
}

}  // namespace

std::vector<Workload> variants_of(const Workload& workload, const std::vector<Override>& settings) {
  const std::string given = overrides_text(settings);
  const auto mentions = [&](std::string_view parts) {
    return std::ranges::any_of(split(parts, ' '), [&](const std::string& part) {
      return given.find(part) != std::string::npos;
    });
  };
  // A processor whose input has expired skips it, and rightly so.
  if (workload.applications.empty()) {
    if (mentions("retention segment.ms roll.ms cleanup.policy")) return {};
    return {with_retention(workload)};
  }
  if (mentions("group.")) return {};
  // The known faults of transactions v1 can be recognised for one transactional client only.
  if (mentions("transactional.id transaction.version=1")) return {with_static_members(workload)};
  const Workload two = with_second_member(workload);
  return {with_static_members(workload), two, with_static_members(two)};
}

}  // namespace minikafka::searching
