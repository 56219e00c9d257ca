// A consumer's settings, read once and checked against each other. In Kafka: ConsumerConfig.
#pragma once

#include "client/cluster/client_config.h"
#include "common/base/result.h"
#include "common/protocol/fetch.h"

namespace minikafka {

struct ConsumerConfig : ClientConfig {
  // Throws InputError if the settings contradict each other.
  explicit ConsumerConfig(const Settings& settings)
      : ClientConfig(settings),
        reset_policy(settings.text("auto.offset.reset")),
        reset_to(reset_target(reset_policy)),
        fetch{.max_wait_ms = int32(settings, "fetch.max.wait.ms"),
              .min_bytes = int32(settings, "fetch.min.bytes"),
              .max_bytes = int32(settings, "fetch.max.bytes"),
              .isolation = settings.text("isolation.level") == "read_committed"
                               ? Isolation::read_committed
                               : Isolation::read_uncommitted},
        max_partition_fetch_bytes(int32(settings, "max.partition.fetch.bytes")),
        max_poll_records(settings.integer("max.poll.records")),
        may_create_topics(settings.flag("allow.auto.create.topics")),
        api_timeout(settings.millis("default.api.timeout.ms")),
        auto_commit(settings.is_given("group.id") && settings.flag("enable.auto.commit")),
        auto_commit_interval(settings.millis("auto.commit.interval.ms")),
        consumer_protocol(settings.text("group.protocol") == "consumer"),
        session_timeout(settings.millis("session.timeout.ms")),
        heartbeat_interval(settings.millis("heartbeat.interval.ms")),
        max_poll_interval(settings.millis("max.poll.interval.ms")) {
    if (!settings.is_given("group.id")) {
      if (!settings.is_given("enable.auto.commit") || !settings.flag("enable.auto.commit")) return;
      throw InputError("enable.auto.commit=true needs a group.id");
    }
    group_id = settings.text("group.id");
    if (group_id->empty()) throw InputError("group.id cannot be empty");
    if (settings.is_given("group.instance.id")) {
      instance_id = settings.text("group.instance.id");
      if (!is_instance_id(*instance_id)) {
        throw InputError("group.instance.id must be 1 to 249 letters, digits, '.', '_' or '-'");
      }
    }
    if (settings.is_given("group.remote.assignor")) {
      if (!consumer_protocol) {
        throw InputError("group.remote.assignor needs group.protocol=consumer");
      }
      remote_assignor = settings.text("group.remote.assignor");
    }
    for (const std::string name : {"session.timeout.ms", "heartbeat.interval.ms"}) {
      if (!consumer_protocol || !settings.is_given(name)) continue;
      throw InputError(
          name + " cannot be set with group.protocol=consumer; give the brokers group.consumer." +
          name);
    }
    if (heartbeat_interval >= session_timeout) {
      throw InputError("heartbeat.interval.ms must be below session.timeout.ms");
    }
  }

  std::string reset_policy;
  std::optional<Timestamp> reset_to;  // As ListOffsets takes it. Nothing under `none`.
  FetchRequest fetch;                 // With its limits, and no partitions.
  std::int32_t max_partition_fetch_bytes;
  std::size_t max_poll_records;
  bool may_create_topics;
  Duration api_timeout;

  NullableString group_id;
  NullableString instance_id;  // Of a static member.
  bool auto_commit;
  Duration auto_commit_interval;
  bool consumer_protocol;  // That of KIP-848, and not the classic one.
  NullableString remote_assignor;
  Duration session_timeout;
  Duration heartbeat_interval;
  Duration max_poll_interval;

 private:
  static std::int32_t int32(const Settings& settings, std::string_view name) {
    return static_cast<std::int32_t>(settings.integer(name));
  }
  static bool is_instance_id(const std::string& id) {
    const auto is_legal = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '.' || letter == '_' || letter == '-';
    };
    return !id.empty() && id.size() <= 249 && std::ranges::all_of(id, is_legal);
  }
  static std::optional<Timestamp> reset_target(const std::string& policy) {
    if (policy == "none") return std::nullopt;
    return policy == "earliest" ? ListOffsetsRequest::earliest : ListOffsetsRequest::latest;
  }
};

}  // namespace minikafka
