#include "client/commands/reset_offsets.h"

#include <fmt/format.h>

#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"

namespace minikafka {
namespace {

// "2024-05-17T09:30:00.000", in UTC unless "+02:00" or the like follows. Milliseconds since 1970.
std::int64_t parse_datetime(const std::string& text) {
  std::string shape = text;
  std::ranges::replace_if(shape, [](char letter) { return letter >= '0' && letter <= '9'; }, '0');
  const std::string start = "0000-00-00T00:00:00.000";
  const std::vector<std::string> zones{"", "Z", "+00", "-00", "+00:00", "-00:00"};
  const auto at = [&text](std::size_t from, std::size_t length = 2) {
    return from < text.size() ? std::stoi(text.substr(from, length)) : 0;
  };
  if (shape.starts_with(start) && contains(zones, shape.substr(start.size()))) {
    const std::chrono::year_month_day day = std::chrono::year(at(0, 4)) / at(5) / at(8);
    const auto zone = (at(24) * 1h + at(27) * 1min) * (text[start.size()] == '-' ? -1 : 1);
    const auto time = at(11) * 1h + at(14) * 1min + at(17) * 1s + at(20, 3) * 1ms;
    if (day.ok() && at(11) < 24 && at(14) < 60 && at(17) < 60 && at(24) <= 18 && at(27) < 60) {
      return (std::chrono::sys_days(day).time_since_epoch() + time - zone) / 1ms;
    }
  }
  throw InputError(
      fmt::format("--to-datetime must be a time like 2024-05-17T09:30:00.000 or the same with "
                  "+02:00, not \"{}\"",
                  text));
}

// "P1DT2H30M15S", or some of its parts. Milliseconds.
std::int64_t parse_iso_duration(const std::string& text) {
  std::string_view rest = text;
  const auto take = [&rest](char letter) {
    const bool found = rest.starts_with(letter);
    if (found) rest.remove_prefix(1);
    return found;
  };
  std::optional<std::int64_t> total;
  const auto take_part = [&](char unit, std::chrono::milliseconds length) {
    const std::size_t digits = rest.find_first_not_of("0123456789");
    if (digits == 0 || digits > 9 || rest[digits] != unit) return;
    total = total.value_or(0) + *parse_integer(rest.substr(0, digits)) * length.count();
    rest.remove_prefix(digits + 1);
  };
  if (take('P')) {
    take_part('D', 24h);
    if (take('T')) {
      take_part('H', 1h);
      take_part('M', 1min);
      take_part('S', 1s);
    }
  }
  if (total && rest.empty()) return *total;
  throw InputError(fmt::format("--by-duration must be like PT30M or P1DT2H, not \"{}\"", text));
}

// "orders", or "orders:0,2".
std::pair<std::string, std::vector<std::int32_t>> parse_topic_choice(const std::string& text) {
  const std::size_t colon = text.find(':');
  const std::string topic = checked_name(text.substr(0, colon), "topic");
  if (colon == std::string::npos) return {topic, {}};
  const InputError wrong(
      fmt::format("--topic must be like orders or orders:0,2, not \"{}\"", text));
  std::vector<std::int32_t> indexes;
  for (const std::string& word : split(text.substr(colon + 1), ',')) {
    const std::int64_t index = parse_integer(word).value_or(-1);
    if (index < 0 || index > INT32_MAX) throw InputError(wrong);
    indexes.push_back(static_cast<std::int32_t>(index));
  }
  if (indexes.empty()) throw InputError(wrong);
  return {topic, indexes};
}

// A group that does not exist yet may be given offsets too.
void require_no_members(Admin& admin, const std::string& group) {
  try {
    const std::string state = admin.describe_group(group).state;
    if (state == "Empty") return;
    throw KafkaError(
        ErrorCode::non_empty_group,
        fmt::format("group {} is {}: stop its members before you reset its offsets", group, state));
  } catch (const KafkaError& error) {
    if (error.code() != ErrorCode::group_id_not_found) throw;
  }
}

}  // namespace

std::vector<Flag> reset_flags() {
  return {{"topic", "NAME[:0,1]", "Reset this topic, or these partitions of it.", true},
          {"all-topics", "", "Reset every partition for which the group has an offset."},
          {"to-earliest", "", "Reset to the oldest record."},
          {"to-latest", "", "Reset to the end."},
          {"to-current", "", "Reset to the committed offset, or else to the end."},
          {"to-offset", "N", "Reset to this offset."},
          {"shift-by", "N", "Move the committed offset by this much. It may be negative."},
          {"to-datetime", "TIME", "Reset to a time, such as 2024-05-17T09:30:00.000 (UTC)."},
          {"by-duration", "DURATION", "Reset to this long ago, such as PT30M."},
          {"execute", "", "Commit the new offsets."},
          {"dry-run", "", "Only print them."}};
}

OffsetReset::OffsetReset(const Arguments& arguments)
    : way_(chosen_action(arguments, {"to-earliest", "to-latest", "to-current", "to-offset",
                                     "shift-by", "to-datetime", "by-duration"})) {
  if (arguments.has("execute")) refuse_flags(arguments, {"dry-run"}, "execute");
  if (chosen_action(arguments, {"topic", "all-topics"}) == "topic") {
    for (const std::string& text : arguments.all("topic")) {
      topics_.push_back(parse_topic_choice(text));
    }
  }
  if (way_ == "to-datetime") {
    number_ = parse_datetime(arguments.required(way_));
  } else if (way_ == "by-duration") {
    const std::int64_t now = std::chrono::system_clock::now().time_since_epoch() / 1ms;
    number_ = now - parse_iso_duration(arguments.required(way_));
  } else {
    number_ = arguments.integer(way_, -INT64_MAX, INT64_MAX).value_or(0);
  }
}

Positions OffsetReset::plan(Admin& admin, const std::string& group) const {
  require_no_members(admin, group);
  const Positions committed = admin.committed_offsets(group);
  Positions planned;
  for (const TopicPartition& partition : partitions(admin, committed)) {
    planned[partition] = target(admin, partition, committed);
  }
  return planned;
}

std::vector<TopicPartition> OffsetReset::partitions(Admin& admin,
                                                    const Positions& committed) const {
  std::vector<TopicPartition> chosen;
  if (topics_.empty()) {
    for (const auto& entry : committed) chosen.push_back(entry.first);
  }
  for (const auto& [topic, indexes] : topics_) {
    for (const std::int32_t index : indexes) chosen.push_back({topic, index});
    if (!indexes.empty()) continue;
    for (const Admin::Partition& partition : admin.describe_topic(topic)) {
      chosen.push_back({topic, partition.index});
    }
  }
  return chosen;
}

// An offset outside the log would leave the choice to each consumer's auto.offset.reset.
std::int64_t OffsetReset::target(Admin& admin, const TopicPartition& partition,
                                 const Positions& committed) const {
  const std::int64_t first = admin.list_offset(partition, Admin::earliest);
  const std::int64_t end = std::max(first, admin.list_offset(partition, Admin::latest));
  const auto current = committed.find(partition);
  if (way_ == "to-earliest") return first;
  if (way_ == "to-latest") return end;
  if (way_ == "to-current") return current == committed.end() ? end : current->second;
  if (way_ == "to-offset") return std::clamp(number_, first, end);
  if (way_ == "shift-by") {
    if (current == committed.end()) {
      throw std::runtime_error(fmt::format("the group has no offset to shift in {}", partition));
    }
    return current->second + std::clamp(number_, first - current->second, end - current->second);
  }
  const std::int64_t found = admin.list_offset(partition, std::max<std::int64_t>(number_, 0));
  return found < 0 ? end : found;
}

}  // namespace minikafka
