#include "common/settings/left_out.h"

#include "common/base/result.h"
#include "common/base/text.h"

namespace minikafka {
namespace {

struct LeftOutGroup {
  enum class Effect : std::uint8_t { matters, tunes };

  std::vector<Scope> scopes;
  Effect effect;
  std::string_view reason;
  // With spaces between. "a.*" is each name that starts so, and "a=1|2" gives the true values.
  std::string_view names;
};

// The first group that has a name decides.
const std::vector<LeftOutGroup>& left_out_groups() {
  using enum Scope;
  using enum LeftOutGroup::Effect;
  const std::vector clients{producer, consumer, admin};
  const std::vector not_topics{broker, producer, consumer, admin};
  const std::vector all{broker, topic, producer, consumer, admin};
  // clang-format off
  static const std::vector<LeftOutGroup> groups{
    // These ask for something that would not happen.
    {all, matters, "minikafka has no TLS", "ssl.*"},
    {all, matters, "minikafka has no SASL",
     "sasl.* delegation.token.* connections.max.reauth.ms "
     "connection.failed.authentication.delay.ms"},
    {all, matters, "minikafka has no TLS or SASL",
     "security.protocol=PLAINTEXT security.inter.broker.protocol=PLAINTEXT security.providers "
     "listener.name.*"},
    {{broker}, matters, "minikafka has no ACLs",
     "authorizer.class.name super.users allow.everyone.if.no.acl.found"},
    {{broker}, matters,
     "like Kafka 4, minikafka has no ZooKeeper, and needs controller.quorum.bootstrap.servers",
     "zookeeper.*"},
    {all, matters, "minikafka loads no Java classes",
     "alter.config.policy.class.name create.topic.policy.class.name client.quota.callback.class "
     "principal.builder.class config.providers interceptor.classes partitioner.class"},
    {clients, matters, "minikafka's keys and values are plain bytes",
     "key.serializer=StringSerializer|ByteArraySerializer "
     "value.serializer=StringSerializer|ByteArraySerializer "
     "key.deserializer=StringDeserializer|ByteArrayDeserializer "
     "value.deserializer=StringDeserializer|ByteArrayDeserializer"},
    {all, matters, "minikafka has no racks",
     "broker.rack client.rack replica.selector.class partitioner.rack.aware=false"},
    {{broker, topic}, matters, "minikafka has no tiered storage",
     "remote.log.storage.system.enable=false remote.storage.enable=false"},
    {{broker, topic}, matters, "minikafka has no quotas",
     "leader.replication.throttled.replicas follower.replication.throttled.replicas"},
    {{broker}, matters, "a node keeps all its data in the one folder of log.dirs",
     "metadata.log.dir cordoned.log.dirs"},
    {all, matters, "minikafka's transactions cannot be part of an outside two-phase commit",
     "transaction.two.phase.commit.enable=false"},
    {{broker, topic}, matters, "minikafka syncs by the count of records, and not by time",
     "flush.ms=9223372036854775807 log.flush.interval.ms log.flush.scheduler.interval.ms"},
    {{broker, topic}, matters, "minikafka rolls and compacts by no such deadline",
     "max.compaction.lag.ms=9223372036854775807 log.cleaner.max.compaction.lag.ms "
     "segment.jitter.ms=0 "
     "log.roll.jitter.ms=0 log.roll.jitter.hours=0"},
    {{broker}, matters, "minikafka cannot switch that off",
     "delete.topic.enable=true controlled.shutdown.enable=true log.cleaner.enable=true"},
    {all, matters, "in minikafka that limit is fixed",
     "socket.request.max.bytes=104857600 max.decompressed.message.bytes=67108864"},
    {all, matters, "minikafka has no such limit",
     "connections.max.idle.ms max.connections.per.ip max.connections.per.ip.overrides "
     "max.connection.creation.rate group.max.size "
     "message.timestamp.before.max.ms=9223372036854775807 log.message.timestamp.before.max.ms"},
    {{broker, producer, consumer, admin}, matters, "minikafka has no setting for that time",
     "request.timeout.ms controller.socket.timeout.ms socket.connection.setup.timeout.* "
     "bootstrap.resolve.timeout.ms metadata.max.idle.ms server.max.startup.time.ms "
     "unclean.leader.election.interval.ms producer.id.expiration.check.interval.ms"},
    {all, matters, "it is meant for Kafka's own developers",
     "internal.* unstable.* controller.performance.*"},
    {clients, matters, "minikafka's client offers no choice in that",
     "partition.assignment.strategy=RangeAssignor partitioner.ignore.keys=false partitioner.* "
     "check.crcs=true exclude.internal.topics client.dns.lookup=use_all_dns_ips "
     "metadata.recovery.* metadata.cluster.check.enable bootstrap.controllers"},
    {{admin}, matters, "minikafka's admin client tries until default.api.timeout.ms", "retries"},

    // A node reads these itself, in node_settings.cpp. A script or a cluster does not.
    {{broker}, matters, "use log.retention.ms instead",
     "log.retention.hours log.retention.minutes"},
    {{broker}, matters, "use log.roll.ms instead", "log.roll.hours"},
    {{broker}, matters, "use node.id instead", "broker.id"},
    {{broker}, matters, "use log.dirs instead", "log.dir"},
    {{broker}, tunes, "a node has one plaintext listener",
     "listener.security.protocol.map inter.broker.listener.name early.start.listeners"},

    {{broker}, tunes, "it tunes Kafka's threads and buffers",
     "background.threads num.io.threads num.network.threads num.recovery.threads.per.data.dir "
     "num.replica.fetchers queued.max.requests queued.max.request.bytes "
     "socket.listen.backlog.size socket.receive.buffer.bytes socket.send.buffer.bytes "
     "replica.socket.receive.buffer.bytes replica.fetch.min.bytes replica.fetch.max.bytes "
     "replica.fetch.response.max.bytes fetch.max.bytes max.request.partition.size.limit "
     "fetch.purgatory.* producer.purgatory.* delete.records.purgatory.* log.cleaner.threads "
     "log.cleaner.dedupe.buffer.size log.cleaner.io.* offsets.load.buffer.size "
     "transaction.state.log.load.buffer.size group.coordinator.* add.partitions.to.txn.retry.*"},
    {clients, tunes, "it tunes the buffers of Java's client",
     "send.buffer.bytes receive.buffer.bytes buffer.memory.allocation.strategy"},
    {{broker, topic}, tunes, "it tunes how Kafka keeps its files",
     "log.index.* index.interval.bytes segment.index.bytes log.preallocate preallocate "
     "log.segment.delete.delay.ms file.delete.delay.ms log.initial.task.delay.ms "
     "log.flush.offset.checkpoint.interval.ms log.flush.start.offset.checkpoint.interval.ms "
     "offsets.topic.compression.codec"},
    {all, tunes, "minikafka uses one level of each codec",
     "compression.gzip.level compression.lz4.level compression.zstd.level"},
    {not_topics, tunes, "minikafka has no metrics",
     "metrics.* metric.reporters kafka.metrics.* telemetry.max.bytes enable.metrics.push"},
    {not_topics, tunes, "minikafka's groups do not have that",
     "share.* group.share.* group.consumer.* group.streams.*"},
    {all, tunes, "minikafka's groups do not have that", "errors.deadletterqueue.*"},
    {{broker}, tunes, "minikafka has one controller, which keeps its whole log",
     "controller.quorum.append.* controller.quorum.auto.* controller.quorum.election.* "
     "controller.quorum.fetch.* controller.quorum.request.* controller.quorum.retry.* "
     "metadata.log.* metadata.max.retention.* metadata.max.idle.interval.ms"},
    {{broker, topic}, tunes, "minikafka has no tiered storage",
     "remote.* local.retention.* log.local.retention.* log.remote.* "
     "follower.fetch.last.tiered.offset.enable"},
    {{broker}, tunes, "minikafka has no quotas",
     "quota.window.* controller.quota.* replication.quota.* alter.log.dirs.replication.quota.*"},
    {{broker}, tunes, "a node has one folder",
     "num.replica.alter.log.dirs.threads log.dir.failure.timeout.ms"},
    {{broker}, tunes, "minikafka has no fetch sessions",
     "max.incremental.fetch.session.cache.slots"},
  };
  // clang-format on
  return groups;
}

}  // namespace

std::optional<LeftOut> find_left_out(Scope scope, std::string_view name) {
  for (const LeftOutGroup& group : left_out_groups()) {
    if (!contains(group.scopes, scope)) continue;
    for (const std::string& entry : split(group.names, ' ')) {
      const std::size_t end = entry.find_first_of("*=");
      const std::string start = entry.substr(0, end);
      if (entry.ends_with('*') ? !name.starts_with(start) : name != start) continue;
      return LeftOut{std::string(group.reason), group.effect == LeftOutGroup::Effect::tunes,
                     split(end == std::string::npos ? "" : entry.substr(end + 1), '|')};
    }
  }
  return std::nullopt;
}

// A Java class of Kafka's is known by the last part of its name.
void LeftOut::require_true_value(std::string_view name, std::string_view value) const {
  const bool is_class = value.starts_with("org.apache.kafka.") && !contains(value, ',');
  const std::string given = lower_case(is_class ? value.substr(value.rfind('.') + 1) : value);
  for (const std::string& each : true_values) {
    if (lower_case(each) == given) return;
  }
  const std::string allowed =
      true_values.empty() ? "cannot be set" : "can only be " + join(true_values, " or ");
  throw InputError(shorten(printable(name), 80) + " " + allowed + ": " + reason);
}

bool has_no_effect_on_topic(std::string_view name, std::string_view value) {
  if (find_setting(Scope::topic, name) != nullptr) return false;
  const std::optional<LeftOut> left_out = find_left_out(Scope::topic, name);
  return left_out &&
         (left_out->only_tunes || contains(left_out->true_values, lower_case(trim(value))));
}

bool is_left_out(std::string_view name) {
  return std::ranges::any_of(all_scopes,
                             [&](Scope scope) { return find_left_out(scope, name).has_value(); });
}

std::vector<std::string> left_out_names(Scope scope) {
  std::vector<std::string> names;
  for (const LeftOutGroup& group : left_out_groups()) {
    if (!contains(group.scopes, scope)) continue;
    for (const std::string& entry : split(group.names, ' ')) {
      if (!entry.ends_with('*')) names.push_back(entry.substr(0, entry.find('=')));
    }
  }
  return names;
}

}  // namespace minikafka
