// `minikafka consume`: prints a topic's records, one to a line.
#include <fmt/format.h>

#include <csignal>
#include <utility>

#include "client/commands/line_format.h"
#include "client/commands/watchdog.h"
#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "minikafka/admin.h"
#include "minikafka/consumer.h"

namespace minikafka {
namespace {

using std::chrono::steady_clock;

// What --offset says, if it is "earliest" or "latest".
std::optional<std::string> named_offset(const Arguments& arguments) {
  const std::string word = lower_case(arguments.text("offset").value_or(""));
  return word == "earliest" || word == "latest" ? std::optional(word) : std::nullopt;
}

std::optional<std::int64_t> numbered_offset(const Arguments& arguments) {
  const std::optional<std::string> word = arguments.text("offset");
  if (!word || named_offset(arguments)) return std::nullopt;
  if (parse_integer(*word) >= 0) return parse_integer(*word);
  throw InputError(
      fmt::format("--offset must be earliest, latest or a whole number from 0, not \"{}\"", *word));
}

Properties consumer_properties(const Arguments& arguments) {
  Properties properties = client_properties(arguments, Scope::consumer);
  if (arguments.has("from-beginning")) {
    set_from_flag(properties, "auto.offset.reset", "earliest", "from-beginning");
  }
  if (arguments.has("group")) {
    refuse_flags(arguments, {"partition"}, "group");
    set_from_flag(properties, "group.id", name_from(arguments, "group"), "group");
  }
  if (const auto level = arguments.text("isolation-level")) {
    set_from_flag(properties, "isolation.level", kafka_spelling("isolation.level", *level),
                  "isolation-level");
  }
  if (arguments.has("offset")) {
    refuse_flags(arguments, {"from-beginning"}, "offset");
    if (!arguments.has("partition")) throw InputError("--offset needs --partition");
    if (const std::optional<std::string> end = named_offset(arguments)) {
      if (properties.contains("group.id")) {
        throw InputError("--offset " + *end + " takes no group.id");
      }
      set_from_flag(properties, "auto.offset.reset", *end, "offset");
    }
    properties.emplace("auto.offset.reset", "none");
  }
  return properties;
}

// A consumer would wait for ever for a coordinator.
void require_coordinator(const Properties& properties) {
  const auto group = properties.find("group.id");
  if (group == properties.end()) return;
  constexpr auto longer_than_a_failover = 15s;
  Admin admin(probe_properties(properties, longer_than_a_failover));
  const Watchdog watchdog(admin);
  try {
    (void)admin.committed_offsets(group->second);
  } catch (const KafkaError& failure) {
    if (failure.code() != ErrorCode::coordinator_not_available) return;
    throw KafkaError(failure.code(),
                     fmt::format("group {} has no coordinator: __consumer_offsets has no leader, "
                                 "or fewer brokers than offsets.topic.replication.factor",
                                 printable(group->second)));
  }
}

void start_reading(Consumer& consumer, const Arguments& arguments, const Properties& properties) {
  const std::string topic = name_from(arguments, "topic");
  const auto index = arguments.integer("partition", 0, INT32_MAX);
  const auto offset = numbered_offset(arguments);
  require_cluster(properties);
  require_coordinator(properties);
  if (!index) {
    return properties.contains("group.id") ? consumer.subscribe({topic})
                                           : consumer.assign_topic(topic);
  }
  const TopicPartition partition{topic, static_cast<std::int32_t>(*index)};
  // A consumer would wait for ever for a partition that does not exist. This throws instead.
  Admin admin(probe_properties(properties, 1min));
  const Watchdog watchdog(admin);
  (void)admin.list_offset(partition, Admin::earliest);
  consumer.assign({partition});
  if (offset) consumer.seek(partition, *offset);
}

// So that the group commits only what was printed.
void seek_back_to(Consumer& consumer, std::span<const ConsumerRecord> records) {
  Positions first;
  for (const ConsumerRecord& record : records) first.emplace(record.partition, record.offset);
  for (const auto& [partition, offset] : first) consumer.seek(partition, offset);
}

int run_consume(const Arguments& arguments) {
  const LineFormat format(arguments);
  std::int64_t wanted = arguments.integer("max-messages", 0, INT64_MAX).value_or(INT64_MAX);
  const auto timeout = arguments.integer("timeout-ms", 0, INT32_MAX);
  const Properties properties = consumer_properties(arguments);
  Consumer consumer(properties);
  start_reading(consumer, arguments, properties);
  // If `| head` killed a member, its group would wait a whole session for it.
  if (properties.contains("group.id")) std::signal(SIGPIPE, SIG_IGN);

  Watchdog watchdog(consumer);
  steady_clock::time_point last_record = steady_clock::now();
  while (wanted > 0 && !stop_requested()) {
    const std::vector<ConsumerRecord> records = consumer.poll(100ms);
    if (!records.empty()) last_record = steady_clock::now();
    std::string lines;
    std::size_t count = 0;
    std::exception_ptr unprintable;
    try {
      for (; count < records.size() && std::cmp_less(count, wanted); ++count) {
        lines += format.line(records[count]);
      }
    } catch (const std::runtime_error&) {
      unprintable = std::current_exception();
    }
    std::fwrite(lines.data(), 1, lines.size(), stdout);
    const bool written = flush_output();
    seek_back_to(consumer, std::span(records).subspan(written ? count : 0));
    if (!written) return 1;
    if (unprintable) std::rethrow_exception(unprintable);
    wanted -= static_cast<std::int64_t>(count);
    if (!records.empty() || !timeout) continue;
    const std::chrono::milliseconds silence(*timeout);
    if (steady_clock::now() - last_record < silence) continue;
    // A silence says that there is nothing more to read only if the consumer could have read it.
    watchdog.require_none_for(std::min(silence / 2, Watchdog::patience));
    return 0;
  }
  if (wanted > 0) watchdog.require_none_for(Watchdog::patience);
  return 0;
}

}  // namespace

Command consume_command() {
  return {
      "consume",
      "",
      "Print a topic's records, one to a line, until Ctrl-C.",
      client_flags({
          {"topic", "NAME", "The topic to read."},
          {"from-beginning", "", "Start at the oldest record, unless the group has a position."},
          {"group", "NAME", "Share the partitions with this group, and commit positions."},
          {"partition", "N", "Read this partition only."},
          {"offset", "N", "Start at this offset of that partition, or at earliest or latest."},
          {"isolation-level", "LEVEL", "read_uncommitted, the default, or read_committed."},
          {"max-messages", "N", "Stop after this many records."},
          {"timeout-ms", "N", "Stop when no record has come for this long."},
          {"key-separator", "TEXT", "Print each key, and this, before the value."},
          {"print-offsets", "", "Print each record's partition and offset."},
          {"raw", "", "Print bytes as they are. By default control characters show as \\xNN."},
          {"formatter-property", "KEY=VALUE",
           "What to print: print.key, print.partition, print.offset, print.timestamp, "
           "print.headers, print.value, key.separator, line.separator, headers.separator, "
           "null.literal, key.deserializer, value.deserializer.",
           true},
          {"property", "KEY=VALUE", "The same as --formatter-property.", true},
          {"consumer-property", "KEY=VALUE", "The same as --set.", true},
          {"consumer.config", "FILE", "The same as --command-config."},
          {"formatter", "CLASS", "Only Kafka's DefaultMessageFormatter, which is the default."},
      }),
      {Scope::consumer},
      run_consume};
}

}  // namespace minikafka
