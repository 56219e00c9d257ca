// `minikafka groups`, with the flags of kafka-consumer-groups.
#include <fmt/format.h>

#include "client/commands/client_commands.h"
#include "common/base/format.h"
#include "common/base/text.h"
#include "minikafka/admin.h"

namespace minikafka {
namespace {

// Lag is how far the committed offset is behind the high watermark.
void describe_group(Admin& admin, const std::string& name) {
  const Admin::Group group = admin.describe_group(name);
  const Positions committed = admin.committed_offsets(name);
  std::map<TopicPartition, std::string> owners;
  for (const auto& [partition, offset] : committed) owners[partition] = "-";
  for (const Admin::Member& member : group.members) {
    for (const TopicPartition& partition : member.partitions) owners[partition] = member.client_id;
  }

  TableRows rows{{"", "partition", "committed", "end", "lag", "member"}};
  for (const auto& [partition, owner] : owners) {
    std::vector<std::string> row{"", fmt::format("{}", partition), "-", "-", "-", owner};
    const auto position = committed.find(partition);
    if (position != committed.end()) row[2] = std::to_string(position->second);
    try {
      const std::int64_t end = admin.list_offset(partition, Admin::latest);
      row[3] = std::to_string(end);
      if (position != committed.end()) row[4] = std::to_string(end - position->second);
    } catch (const KafkaError& error) {
      fmt::print(stderr, "{}\n", printable(error.what()));
    }
    rows.push_back(row);
  }
  fmt::print("{}: {}, {}\n", printable(name), printable(group.state),
             count_of(std::ssize(group.members), "member"));
  print_table(rows);
}

int run_groups(const Arguments& arguments) {
  const std::string action = chosen_action(arguments, {"list", "describe", "delete"});
  if (action == "list") refuse_flags(arguments, {"group"}, action);
  const bool all = action != "delete" && !arguments.has("group");
  const std::string named = all ? "" : name_from(arguments, "group");
  const Properties properties = client_properties(arguments, Scope::admin);
  require_cluster(properties);

  Admin admin(properties);
  for (const std::string& group : all ? admin.list_groups() : std::vector{named}) {
    if (action == "list") {
      fmt::print("{}\n", printable(group));
    } else if (action == "describe") {
      describe_group(admin, group);
    } else {
      admin.delete_group(group);
      fmt::print("Deleted group {}.\n", printable(group));
    }
  }
  return 0;
}

}  // namespace

Command groups_command() {
  return {"groups",
          "",
          "List, describe or delete consumer groups.",
          client_flags({
              {"list", "", "Print every group's name."},
              {"describe", "", "Print committed offsets, lag and members, of one group or of all."},
              {"delete", "", "Delete a group that has no members, and its offsets."},
              {"group", "NAME", "The group."},
          }),
          {Scope::admin},
          run_groups};
}

}  // namespace minikafka
