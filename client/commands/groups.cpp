// `minikafka groups`, with the flags of kafka-consumer-groups.
#include <fmt/ranges.h>

#include "client/commands/reset_offsets.h"
#include "client/commands/watchdog.h"
#include "client/library/admin_shell.h"
#include "common/base/format.h"
#include "common/base/text.h"
#include "minikafka/consumer.h"

namespace minikafka {
namespace {

// Lag is how far the committed offset is behind the high watermark.
void print_lag(Admin& admin, const std::string& name) {
  const Admin::Group group = admin.describe_group(name);
  const Positions committed = admin.committed_offsets(name);
  std::map<TopicPartition, std::string> owners;
  for (const auto& [partition, offset] : committed) owners[partition] = "-";
  for (const Admin::Member& member : group.members) {
    for (const TopicPartition& partition : member.partitions) owners[partition] = member.client_id;
  }

  std::exception_ptr unknown_end;
  TableRows rows{{"", "partition", "committed", "end", "lag", "member"}};
  for (const auto& [partition, owner] : owners) {
    std::vector<std::string> row{"", fmt::format("{}", partition), "-", "-", "-", owner};
    const auto position = committed.find(partition);
    if (position != committed.end()) row[2] = std::to_string(position->second);
    try {
      const std::int64_t end = admin.list_offset(partition, Admin::latest);
      row[3] = std::to_string(end);
      if (position != committed.end()) row[4] = std::to_string(end - position->second);
    } catch (const KafkaError&) {
      unknown_end = std::current_exception();
    }
    rows.push_back(row);
  }
  fmt::print("{}: {}, {}\n", printable(name), printable(group.state),
             count_of(std::ssize(group.members), "member"));
  print_table(rows);
  if (unknown_end) std::rethrow_exception(unknown_end);
}

// Those tables that Kafka's tool has too keep its headings, and start with an empty line.
void print_kafka_table(const TableRows& rows) {
  fmt::print("\n");
  print_table(rows);
}

std::string or_dash(const std::string& text) { return text.empty() ? "-" : text; }

void print_state(AdminShell& shell, const std::string& name) {
  const GroupDescription group = shell.describe_group(name);
  const auto coordinator = shell.query<FindCoordinatorResponse>("find the coordinator of " + name,
                                                                &AdminCore::find_coordinator, name);
  print_kafka_table(
      {{"GROUP", "COORDINATOR (ID)", "ASSIGNMENT-STRATEGY", "STATE", "#MEMBERS"},
       {name, fmt::format("{}:{}  ({})", coordinator.host, coordinator.port, coordinator.node_id),
        or_dash(group.assignor), group.state, std::to_string(group.members.size())}});
}

// "orders:0,1;prices:0"
std::string assignment_text(std::vector<TopicPartition> partitions) {
  std::ranges::sort(partitions);
  std::vector<std::string> topics;
  for (const auto& [topic, indexes] : by_topic(partitions)) {
    topics.push_back(fmt::format("{}:{}", topic, fmt::join(indexes, ",")));
  }
  return or_dash(join(topics, ";"));
}

std::string epoch_text(GroupEpoch epoch) {
  return epoch == GroupEpoch() ? "-" : std::to_string(epoch.value);
}

void print_members(AdminShell& shell, const std::string& name, bool verbose) {
  const GroupDescription group = shell.describe_group(name);
  // Only the KIP-848 protocol has epochs and targets.
  TableRows rows{{"GROUP", "CONSUMER-ID", "GROUP-INSTANCE-ID", "HOST", "CLIENT-ID", "#PARTITIONS",
                  "CURRENT-EPOCH", "CURRENT-ASSIGNMENT", "TARGET-EPOCH", "TARGET-ASSIGNMENT"}};
  bool any_static = false;
  for (const GroupDescription::Member& member : group.members) {
    rows.push_back({name, member.id, member.instance_id.value_or(""), member.host, member.client_id,
                    std::to_string(member.partitions.size()), epoch_text(member.epoch),
                    assignment_text(member.partitions), epoch_text(group.target_epoch),
                    assignment_text(member.target)});
    any_static = any_static || member.instance_id.has_value();
  }
  for (std::vector<std::string>& row : rows) {
    if (!verbose) row.resize(6);
    if (!any_static) row.erase(row.begin() + 2);
  }
  print_kafka_table(rows);
}

// In lower case. No states stand for all.
std::vector<std::string> states_from(const Arguments& arguments) {
  const std::vector<std::string> known{"empty",     "preparingrebalance", "completingrebalance",
                                       "assigning", "reconciling",        "stable",
                                       "dead"};
  std::vector<std::string> states = split(lower_case(join(arguments.words(), ",")), ',');
  if (!arguments.words().empty() && !(arguments.has("list") && arguments.has("state"))) {
    throw InputError(fmt::format("\"{}\" is no flag, and only --list --state takes states",
                                 arguments.words()[0]));
  }
  for (const std::string& state : states) {
    if (contains(known, state)) continue;
    throw InputError(fmt::format("there is no state \"{}\"{}", state, did_you_mean(state, known)));
  }
  return states;
}

void list_states(Admin& admin, const std::vector<std::string>& states) {
  TableRows rows{{"GROUP", "STATE"}};
  for (const std::string& group : admin.list_groups()) {
    const std::string state = admin.describe_group(group).state;
    if (states.empty() || contains(states, lower_case(state))) rows.push_back({group, state});
  }
  print_table(rows);
}

void reset_offsets(const std::string& group, const Positions& positions, bool execute,
                   Properties properties) {
  properties["group.id"] = group;
  properties["enable.auto.commit"] = "false";
  // A commit that names no member. The coordinator refuses it if the group has got one meanwhile.
  if (execute) Consumer(properties).commit(positions);
  TableRows rows{{"GROUP", "TOPIC", "PARTITION", "NEW-OFFSET"}};
  for (const auto& [partition, offset] : positions) {
    rows.push_back(
        {group, partition.topic, std::to_string(partition.index), std::to_string(offset)});
  }
  print_kafka_table(rows);
}

// Throws InputError for a flag that the action would ignore.
void check_group_flags(const Arguments& arguments, const std::string& action) {
  if (action != "reset-offsets") {
    for (const Flag& flag : reset_flags()) refuse_flags(arguments, {flag.name}, action);
  }
  if (action != "describe") refuse_flags(arguments, {"offsets", "members"}, action);
  if (action == "list") {
    refuse_flags(arguments, {"group"}, action);
  } else if (action != "describe") {
    refuse_flags(arguments, {"state"}, action);
    if (!arguments.has("all-groups")) (void)arguments.required("group");
  }
  if (arguments.has("all-groups")) refuse_flags(arguments, {"group"}, "all-groups");
  if (arguments.has("state")) refuse_flags(arguments, {"offsets", "members"}, "state");
  if (arguments.has("members")) {
    refuse_flags(arguments, {"offsets"}, "members");
  } else if (arguments.has("verbose")) {
    throw InputError("--verbose needs --members");
  }
}

int run_groups(const Arguments& arguments) {
  const std::string action =
      chosen_action(arguments, {"list", "describe", "delete", "reset-offsets"});
  check_group_flags(arguments, action);
  const std::vector<std::string> states = states_from(arguments);
  std::optional<OffsetReset> reset;
  if (action == "reset-offsets") reset.emplace(arguments);
  std::vector<std::string> groups;
  for (const std::string& name : arguments.all("group")) {
    groups.push_back(checked_name(name, "group"));
  }
  const Properties properties = client_properties(arguments, Scope::admin);
  require_cluster(properties);

  Admin admin(properties);
  const Watchdog watchdog(admin);
  if (action == "list" && arguments.has("state")) {
    list_states(admin, states);
    return 0;
  }
  if (groups.empty()) groups = admin.list_groups();
  if (reset && !arguments.has("execute") && !arguments.has("dry-run")) {
    fmt::print(stderr, "This changes nothing. Add --execute to commit the offsets.\n");
  }
  AdminShell shell(properties);
  const Watchdog shell_watchdog(shell);
  std::vector<std::string> failures;  // One group's does not stop the others.
  for (const std::string& group : groups) {
    try {
      if (action == "list") {
        fmt::print("{}\n", printable(group));
      } else if (action == "delete") {
        admin.delete_group(group);
        fmt::print("Deleted group {}.\n", printable(group));
      } else if (reset) {
        reset_offsets(group, reset->plan(admin, group), arguments.has("execute"), properties);
      } else if (arguments.has("state")) {
        print_state(shell, group);
      } else if (arguments.has("members")) {
        print_members(shell, group, arguments.has("verbose"));
      } else {
        print_lag(admin, group);
      }
    } catch (const KafkaError& failure) {
      failures.emplace_back(failure.what());
    }
  }
  if (!failures.empty()) throw std::runtime_error(join(failures, "\n"));
  return 0;
}

}  // namespace

Command groups_command() {
  std::vector<Flag> flags = client_flags({
      {"list", "", "Print every group's name."},
      {"describe", "", "Print committed offsets, lag and members, of one group or of all."},
      {"delete", "", "Delete a group that has no members, and its offsets."},
      {"reset-offsets", "", "Move the offsets of a group that has no members."},
      {"group", "NAME", "The group.", true},
      {"all-groups", "", "Every group."},
      {"offsets", "", "Describe the offsets, which is the default."},
      {"members", "", "Describe the members."},
      {"verbose", "", "Add each member's partitions."},
      {"state", "",
       "Describe or list the state. A list shows only the STATES that follow, if any."},
  });
  for (const Flag& flag : reset_flags()) flags.push_back(flag);
  return {
      "groups", "[STATES]",     "List, describe or delete consumer groups, or reset their offsets.",
      flags,    {Scope::admin}, run_groups};
}

}  // namespace minikafka
