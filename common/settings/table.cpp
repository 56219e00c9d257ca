// Every setting that minikafka honours. The names and defaults are Kafka 4's.
#include "common/settings/settings.h"

namespace minikafka {
namespace {

using Kind = Setting::Values::Kind;

constexpr Setting::Values number(std::int64_t least, std::int64_t most = INT32_MAX) {
  return {Kind::integer, least, most, ""};
}
constexpr Setting::Values long_number(std::int64_t least) { return number(least, INT64_MAX); }
constexpr Setting::Values one_of(std::string_view choices) { return {Kind::choice, 0, 0, choices}; }
constexpr Setting::Values any_of(std::string_view choices) { return {Kind::list, 0, 0, choices}; }
constexpr Setting::Values flag = one_of("true|false");
constexpr Setting::Values ratio{Kind::ratio, 0, 1, ""};
constexpr Setting::Values text{Kind::text, 0, 0, ""};

constexpr auto broker = static_cast<unsigned>(Scope::broker);
constexpr auto topic = static_cast<unsigned>(Scope::topic);
constexpr auto producer = static_cast<unsigned>(Scope::producer);
constexpr auto consumer = static_cast<unsigned>(Scope::consumer);
constexpr auto client = producer + consumer + static_cast<unsigned>(Scope::admin);

constexpr auto controller_only = Setting::Readers::controller;
constexpr auto every_node = Setting::Readers::both;

// clang-format off
constexpr Setting table[] = {
  // Topics.
  {"min.insync.replicas", topic, "1", number(1),
   "The smallest ISR with which acks=all is accepted and the high watermark moves.",
   "min.insync.replicas", every_node},
  {"unclean.leader.election.enable", topic, "false", flag,
   "Whether a replica that may lack committed records can be elected when no other can.",
   "unclean.leader.election.enable", controller_only},
  {"flush.messages", topic, "9223372036854775807", long_number(1),
   "Sync the log to disk after this many records.", "log.flush.interval.messages"},
  {"max.message.bytes", topic, "1048588", number(0),
   "The largest batch accepted.", "message.max.bytes"},
  {"compression.type", topic, "producer", one_of("producer|uncompressed|gzip|snappy|lz4|zstd"),
   "The codec that batches are stored with. With any but the producer's, the leader packs them again.",
   "compression.type"},
  {"message.timestamp.type", topic, "CreateTime", one_of("CreateTime|LogAppendTime"),
   "Whether a record keeps its producer's timestamp, or gets the leader's.",
   "log.message.timestamp.type"},
  {"message.timestamp.after.max.ms", topic, "3600000", long_number(0),
   "How far in the future a record's timestamp may be.", "log.message.timestamp.after.max.ms"},
  {"segment.bytes", topic, "1073741824", number(1048576),
   "Start a new segment file at this size.", "log.segment.bytes"},
  {"segment.ms", topic, "604800000", long_number(1),
   "Start a new segment file when the current one spans this long.", "log.roll.ms"},
  {"retention.bytes", topic, "-1", long_number(-1),
   "Delete old segments while the rest hold at least this much. -1 keeps all.",
   "log.retention.bytes"},
  {"retention.ms", topic, "604800000", long_number(-1),
   "Delete a segment when its newest record is this old. -1 keeps all.", "log.retention.ms"},
  {"cleanup.policy", topic, "delete", any_of("delete|compact"),
   "Whether old segments are deleted, or keep only the last record of each key.",
   "log.cleanup.policy"},
  {"min.cleanable.dirty.ratio", topic, "0.5", ratio,
   "Compact once more than this share of the log is new since the last time.",
   "log.cleaner.min.cleanable.ratio"},
  {"min.compaction.lag.ms", topic, "0", long_number(0),
   "Compaction leaves records alone until they are this old.", "log.cleaner.min.compaction.lag.ms"},
  {"delete.retention.ms", topic, "86400000", long_number(0),
   "How long a tombstone or a spent marker outlives its first compaction.",
   "log.cleaner.delete.retention.ms"},

  // Brokers and the controller.
  {"node.id", broker, "1", number(0), "This node's number.", "", every_node},
  {"listeners", broker, "PLAINTEXT://127.0.0.1:9092", text, "The one address to listen on.",
   "", every_node},
  {"advertised.listeners", broker, "", text,
   "The address that others are told to use. By default, the one listened on."},
  {"controller.quorum.bootstrap.servers", broker, "127.0.0.1:9093", text,
   "The controller's address.", "", every_node},
  {"controller.quorum.voters", broker, "", text,
   "The older way to give it, as id@host:port. There is only one controller.", "", every_node},
  {"process.roles", broker, "", one_of("broker|controller"),
   "If given, it must match the command. No process is both.", "", every_node},
  {"controller.listener.names", broker, "CONTROLLER", text,
   "Only a label, since a node has one listener.", "", every_node},
  {"log.dirs", broker, "", text, "The one folder for this node's data.", "", every_node},
  {"auto.create.topics.enable", broker, "true", flag,
   "Whether asking for an unknown topic's metadata creates it."},
  {"num.partitions", broker, "1", number(1), "Partitions of a topic created without a count.",
   "", every_node},
  {"default.replication.factor", broker, "1", number(1, INT16_MAX),
   "Replicas of a topic created without a factor.", "", every_node},
  {"broker.heartbeat.interval.ms", broker, "2000", number(1),
   "How often a broker tells the controller that it lives."},
  {"broker.session.timeout.ms", broker, "9000", number(1),
   "The silence after which the controller fences a broker.", "", every_node},
  {"initial.broker.registration.timeout.ms", broker, "60000", number(1),
   "How long a starting broker tries to register before it gives up."},
  {"replica.lag.time.max.ms", broker, "30000", long_number(2),
   "How long a follower may be behind before its leader drops it from the ISR."},
  {"replica.fetch.wait.max.ms", broker, "500", number(1),
   "How long a follower's fetch waits for new records."},
  {"replica.fetch.backoff.ms", broker, "1000", number(1),
   "The longest pause of a follower after a failed fetch."},
  {"replica.socket.timeout.ms", broker, "30000", number(1),
   "How long a follower waits for its leader's answer."},
  {"replica.high.watermark.checkpoint.interval.ms", broker, "5000", long_number(1),
   "How often high watermarks are written to disk."},
  {"eligible.leader.replicas.version", broker, "1", number(0, 1),
   "0 switches eligible leader replicas off. In Kafka this is a feature flag.",
   "", controller_only},
  {"auto.leader.rebalance.enable", broker, "true", flag,
   "Whether leadership returns to the preferred replica by itself.", "", controller_only},
  {"leader.imbalance.check.interval.seconds", broker, "300", number(1),
   "How often the controller looks for preferred replicas to elect.", "", controller_only},
  {"log.retention.check.interval.ms", broker, "300000", long_number(1),
   "How often retention is applied."},
  {"producer.id.expiration.ms", broker, "86400000", number(1),
   "How long a partition remembers an idle producer."},
  {"max.connections", broker, "10000", number(1), "Connections beyond this many are closed.",
   "", every_node},
  {"log.cleaner.backoff.ms", broker, "15000", long_number(1),
   "How often the broker looks for a log to compact."},

  // Transactions on a broker.
  {"transaction.version", broker, "2", number(1, 2),
   "The protocol of transactions in a new cluster, which then keeps it. In Kafka this is a "
   "feature flag.", "", controller_only},
  {"transaction.state.log.num.partitions", broker, "3", number(1),
   "Partitions of __transaction_state. Kafka's default is 50."},
  {"transaction.state.log.replication.factor", broker, "3", number(1, INT16_MAX),
   "Its replicas. With fewer brokers it cannot be created, and there are no transactions."},
  {"transaction.state.log.min.isr", broker, "2", number(1), "Its min.insync.replicas."},
  {"transaction.state.log.segment.bytes", broker, "104857600", number(1048576),
   "Its segment.bytes. The newest segment is never compacted."},
  {"transaction.max.timeout.ms", broker, "900000", number(1),
   "The longest transaction.timeout.ms that a producer may ask for."},
  {"transaction.abort.timed.out.transaction.cleanup.interval.ms", broker, "10000", number(1),
   "How often a coordinator looks for transactions that have timed out."},
  {"transactional.id.expiration.ms", broker, "604800000", number(1),
   "How long a coordinator remembers an idle transactional id."},
  {"transaction.remove.expired.transaction.cleanup.interval.ms", broker, "3600000", number(1),
   "How often it looks for such ids."},
  {"transaction.partition.verification.enable", broker, "true", flag,
   "Whether a leader asks the coordinator before it takes a transaction's first batch."},

  // Groups on a broker.
  {"offsets.topic.num.partitions", broker, "3", number(1),
   "Partitions of __consumer_offsets. Kafka's default is 50."},
  {"offsets.topic.replication.factor", broker, "3", number(1, INT16_MAX),
   "Its replicas. With fewer brokers it cannot be created, and there are no groups."},
  {"offsets.topic.segment.bytes", broker, "104857600", number(1048576),
   "Its segment.bytes. The newest segment is never compacted."},
  {"offsets.commit.timeout.ms", broker, "5000", number(1),
   "How long a commit waits to be replicated."},
  {"offset.metadata.max.bytes", broker, "4096", number(0),
   "The longest note that may be committed with an offset."},
  {"offsets.retention.minutes", broker, "10080", number(1),
   "How long offsets are kept once their group is empty, or no longer reads their topic."},
  {"offsets.retention.check.interval.ms", broker, "600000", long_number(1),
   "How often a coordinator looks for such offsets."},
  {"group.initial.rebalance.delay.ms", broker, "3000", number(0),
   "How long an empty classic group waits for more members after the first."},
  {"group.min.session.timeout.ms", broker, "6000", number(1),
   "The shortest session.timeout.ms that a member may ask for."},
  {"group.max.session.timeout.ms", broker, "1800000", number(1), "The longest."},
  {"group.consumer.session.timeout.ms", broker, "45000", number(1),
   "The silence after which a member with group.protocol=consumer is evicted."},
  {"group.consumer.heartbeat.interval.ms", broker, "5000", number(1),
   "How often such a member is told to send a heartbeat."},
  {"group.consumer.assignment.interval.ms", broker, "1000", number(0),
   "The least time between two assignments of such a group."},

  // All clients.
  {"bootstrap.servers", client, "", text, "Brokers to ask first, as host:port with commas."},
  {"client.id", client, "", text, "The name sent with each request. Faults find a client by it."},
  {"request.timeout.ms", client, "30000", number(0),
   "How long to wait for an answer before closing the connection."},
  {"retry.backoff.ms", client, "100", long_number(0), "The first pause before a retry."},
  {"retry.backoff.max.ms", client, "1000", long_number(0), "The longest pause before a retry."},
  {"reconnect.backoff.ms", client, "50", long_number(0), "The first pause before reconnecting."},
  {"reconnect.backoff.max.ms", client, "1000", long_number(0),
   "The longest pause before reconnecting."},
  {"metadata.max.age.ms", client, "300000", long_number(0),
   "Refresh metadata this often, even when nothing fails."},
  {"default.api.timeout.ms", client - producer, "60000", number(0),
   "How long a call such as a commit or a topic's creation is tried."},

  // Producers.
  {"acks", producer, "all", one_of("0|1|all|-1"),
   "Who must have a batch before success is reported: nobody, the leader, or the whole ISR."},
  {"enable.idempotence", producer, "true", flag,
   "Number batches, so that brokers skip retries of what they have. If not set, it gives way to "
   "acks=0, acks=1 and retries=0."},
  {"retries", producer, "2147483647", number(0), "How often a batch may be sent again."},
  {"max.in.flight.requests.per.connection", producer, "5", number(1),
   "Unanswered requests to one broker. At most 5 with idempotence."},
  {"batch.size", producer, "16384", number(0), "A batch is full at this many bytes."},
  {"linger.ms", producer, "5", long_number(0), "How long a batch that is not full waits for more."},
  {"buffer.memory", producer, "33554432", long_number(0), "The size of the record accumulator."},
  {"max.block.ms", producer, "60000", long_number(0),
   "How long a send may wait for metadata or for room in the accumulator."},
  {"delivery.timeout.ms", producer, "120000", number(0),
   "The time from a batch's creation until it is reported as failed."},
  {"max.request.size", producer, "1048576", number(0), "The largest record, and request."},
  {"compression.type", producer, "none", one_of("none|gzip|snappy|lz4|zstd"),
   "How each batch is packed."},
  {"transactional.id", producer, "", text,
   "The name under which it writes transactions. A new producer with it fences the old."},
  {"transaction.timeout.ms", producer, "60000", number(0),
   "How long a transaction may stay open before its coordinator aborts it."},

  // Consumers.
  {"auto.offset.reset", consumer, "latest", one_of("earliest|latest|none"),
   "Where to read when there is no position, or the log no longer has it. by_duration:PT10M "
   "starts at the first record that is at most ten minutes old."},
  {"fetch.min.bytes", consumer, "1", number(0), "A fetch waits until there is this much to read."},
  {"fetch.max.wait.ms", consumer, "500", number(0), "But no longer than this."},
  {"fetch.max.bytes", consumer, "52428800", number(0), "The most that one fetch asks for."},
  {"max.partition.fetch.bytes", consumer, "1048576", number(0), "The same, for one partition."},
  {"max.poll.records", consumer, "500", number(1), "The most records that one poll returns."},
  {"allow.auto.create.topics", consumer, "true", flag,
   "Whether reading an unknown topic may create it."},
  {"isolation.level", consumer, "read_uncommitted", one_of("read_uncommitted|read_committed"),
   "Whether records of open and aborted transactions are returned."},
  {"group.id", consumer, "", text, "The group that shares partitions and stores positions."},
  {"group.protocol", consumer, "classic", one_of("classic|consumer"),
   "Whether all members stop for a rebalance, or the coordinator moves single partitions (KIP-848)."},
  {"group.remote.assignor", consumer, "", one_of("uniform|range"),
   "With group.protocol=consumer, the assignor that it votes for. Without votes, uniform is used."},
  {"group.instance.id", consumer, "", text,
   "Makes it a static member: if it restarts within its session, it keeps its partitions."},
  {"enable.auto.commit", consumer, "true", flag,
   "Whether poll commits what earlier polls returned. Needs a group.id."},
  {"auto.commit.interval.ms", consumer, "5000", number(0), "How often it does."},
  {"session.timeout.ms", consumer, "45000", number(1),
   "The silence after which a classic group evicts this member."},
  {"heartbeat.interval.ms", consumer, "3000", number(1), 
   "How often it tells a classic group that it lives."},
  {"max.poll.interval.ms", consumer, "300000", number(1),
   "The time without a poll after which it leaves the group."},
};
// clang-format on

}  // namespace

std::span<const Setting> all_settings() { return table; }

}  // namespace minikafka
