#include "broker/base/config.h"

#include "common/base/result.h"
#include "common/base/text.h"

namespace minikafka {

TopicConfig::TopicConfig(const KeyValues& overrides, const Settings& node) {
  Settings topic(Scope::topic, overrides);
  for (const auto& [name, value] : node.given()) {
    const Setting& setting = *find_setting(Scope::broker, name);
    if (setting.broker_name == name && !topic.is_given(setting.name)) {
      topic.set(setting.name, value);
    }
  }
  min_insync_replicas = topic.integer("min.insync.replicas");
  unclean_leader_election = topic.flag("unclean.leader.election.enable");
  flush_messages = topic.integer("flush.messages");
  max_message_bytes = topic.integer("max.message.bytes");
  const std::string codec = topic.text("compression.type");
  if (codec != "producer") compression = compression_named(codec).value_or(Compression::none);
  log_append_time = topic.text("message.timestamp.type") == "LogAppendTime";
  timestamp_after_max = topic.millis("message.timestamp.after.max.ms");
  segment_bytes = topic.integer("segment.bytes");
  segment_age = topic.millis("segment.ms");
  const std::vector<std::string> policies = split(topic.text("cleanup.policy"), ',');
  retention_bytes = contains(policies, "delete") ? topic.integer("retention.bytes") : -1;
  retention_age = contains(policies, "delete") ? topic.millis("retention.ms") : -1ms;
  compact = contains(policies, "compact");
  only_compacts = compact && !contains(policies, "delete");
  min_dirty_ratio = std::strtod(topic.text("min.cleanable.dirty.ratio").c_str(), nullptr);
  min_compaction_lag = topic.millis("min.compaction.lag.ms");
  delete_retention = topic.millis("delete.retention.ms");
}

NodeConfig::NodeConfig(Settings given)
    : settings(std::move(given)),
      id(static_cast<std::int32_t>(settings.integer("node.id"))),
      listener(only_address(settings, "listeners")),
      controller(only_address(settings, "controller.quorum.bootstrap.servers")),
      session_timeout(settings.millis("broker.session.timeout.ms")),
      replica_lag_time_max(settings.millis("replica.lag.time.max.ms")),
      replica_fetch_wait_max(settings.millis("replica.fetch.wait.max.ms")),
      replica_fetch_backoff(settings.millis("replica.fetch.backoff.ms")),
      replica_socket_timeout(settings.millis("replica.socket.timeout.ms")),
      eligible_leader_replicas(settings.integer("eligible.leader.replicas.version") > 0) {
  if (replica_fetch_wait_max > std::min(replica_lag_time_max, replica_socket_timeout)) {
    throw InputError(
        "replica.fetch.wait.max.ms must not exceed replica.lag.time.max.ms or "
        "replica.socket.timeout.ms");
  }
  if (settings.integer("group.consumer.heartbeat.interval.ms") >=
      settings.integer("group.consumer.session.timeout.ms")) {
    throw InputError(
        "group.consumer.heartbeat.interval.ms must be below group.consumer.session.timeout.ms");
  }
}

Address only_address(const Settings& settings, std::string_view name) {
  const std::vector<Address> addresses = parse_addresses(settings.text(name));
  if (addresses.size() != 1) {
    throw InputError(std::string(name) +
                     " must hold exactly one address: minikafka has one controller, and a node has "
                     "one listener");
  }
  return addresses[0];
}

}  // namespace minikafka
