// Apache Kafka itself: one JVM for the KRaft controller and one for each broker, behind the same
// proxy and under the same signals as our own processes. Each node's folder holds its data; its
// settings and its log are beside that, as broker-1.properties and broker-1.log.
#include <fmt/format.h>

#include "broker/base/cluster_metadata.h"
#include "common/base/text.h"
#include "common/protocol/codec.h"
#include "common/records/record.h"
#include "scenarios/commands/stages/real_stages.h"

namespace minikafka {
namespace {

// Reads the decisions of Apache Kafka's controller from its log, into our own picture of a cluster.
// The log can be read while the controller is dead, and does not depend on what any broker
// believes.
//
// In Kafka: the schemas in metadata/src/main/resources/common/metadata.
class KafkaMetadata {
 public:
  void replay(BytesView batches);
  [[nodiscard]] const ClusterMetadata& cluster() const { return cluster_; }

 private:
  class Fields;

  void register_broker(Fields& record);
  void change_broker(Fields& record);
  void add_topic(Fields& record);
  void remove_topic(Fields& record);
  void set_config(Fields& record);
  void add_partition(Fields& record);
  void change_partition(Fields& record);
  void clear_eligible_replicas(Fields& record);
  [[nodiscard]] PartitionState& named_partition(Fields& record);

  ClusterMetadata cluster_;
  std::map<Uuid, std::string> topic_names_;
};

// Takes one record's fields in order. We need few of them, so most are only stepped over.
class KafkaMetadata::Fields {
 public:
  Fields(BytesView bytes, Version version) : reader_(bytes), version_(version) {}

  template <class Value>
  Value next() {
    Value value{};
    Decoder(reader_, {version_}).take(value);
    return value;
  }
  template <class... Values>
  void skip() {
    (next<Values>(), ...);
  }
  std::uint64_t count() { return reader_.unsigned_varint(); }

  std::map<std::uint64_t, Fields> tagged() {
    std::map<std::uint64_t, Fields> tags;
    for (std::uint64_t left = count(); left > 0 && reader_.ok(); --left) {
      const std::uint64_t tag = count();
      tags.try_emplace(tag, reader_.bytes(count()), version_);
    }
    return tags;
  }

  [[nodiscard]] Version version() const { return version_; }

 private:
  Reader reader_;
  Version version_;
};

void KafkaMetadata::replay(BytesView batches) {
  static const std::map<std::uint64_t, void (KafkaMetadata::*)(Fields&)> by_type{
      {0, &KafkaMetadata::register_broker},  {2, &KafkaMetadata::add_topic},
      {3, &KafkaMetadata::add_partition},    {4, &KafkaMetadata::set_config},
      {5, &KafkaMetadata::change_partition}, {9, &KafkaMetadata::remove_topic},
      {17, &KafkaMetadata::change_broker},   {28, &KafkaMetadata::clear_eligible_replicas},
  };
  for (const Batch batch : split_batches(batches)) {
    cluster_.end = batch.end_offset();
    if (batch.is_control()) continue;
    RecordReader records(batch);
    while (const RecordView* record = records.next()) {
      Reader frame(record->value.value_or(""));
      frame.unsigned_varint();  // The version of this framing.
      const auto apply = by_type.find(frame.unsigned_varint());
      const auto version = static_cast<Version>(frame.unsigned_varint());
      Fields fields(frame.rest(), version);
      if (apply != by_type.end()) (this->*apply->second)(fields);
    }
  }
}

// A broker always registers fenced.
void KafkaMetadata::register_broker(Fields& record) {
  const auto id = record.next<BrokerId>();
  if (record.version() >= 2) record.skip<bool>();
  const auto incarnation = record.next<Uuid>();
  cluster_.brokers[id] = {id, record.next<BrokerEpoch>(), incarnation};
}

void KafkaMetadata::change_broker(Fields& record) {
  BrokerRegistration& broker = cluster_.brokers[record.next<BrokerId>()];
  record.skip<BrokerEpoch>();
  for (auto& [tag, field] : record.tagged()) {
    if (tag == 0) broker.fenced = field.next<std::int8_t>() > 0;
    if (tag == 1) broker.shutting_down = field.next<std::int8_t>() > 0;
  }
}

void KafkaMetadata::add_topic(Fields& record) {
  const auto name = record.next<std::string>();
  const auto id = record.next<Uuid>();
  topic_names_[id] = name;
  cluster_.topics[name].id = id;
}

void KafkaMetadata::remove_topic(Fields& record) {
  cluster_.topics.erase(topic_names_[record.next<Uuid>()]);
}

void KafkaMetadata::set_config(Fields& record) {
  constexpr std::int8_t of_a_topic = 2;
  if (record.next<std::int8_t>() != of_a_topic) return;
  KeyValues& configs = cluster_.topics[record.next<std::string>()].configs;
  const auto key = record.next<std::string>();
  configs.erase(key);
  if (const auto value = record.next<NullableString>()) configs[key] = *value;
}

PartitionState& KafkaMetadata::named_partition(Fields& record) {
  const auto index = record.next<std::int32_t>();
  std::vector<PartitionState>& all = cluster_.topics[topic_names_[record.next<Uuid>()]].partitions;
  if (index >= std::ssize(all)) all.resize(index + 1);
  return all.at(index);
}

void KafkaMetadata::add_partition(Fields& record) {
  PartitionState& partition = named_partition(record);
  partition.replicas = record.next<BrokerIds>();
  partition.isr = record.next<BrokerIds>();
  record.skip<BrokerIds, BrokerIds>();  // For reassignment.
  partition.leader = record.next<BrokerId>();
  partition.leader_epoch = record.next<LeaderEpoch>();
  partition.partition_epoch = record.next<PartitionEpoch>();
}

void KafkaMetadata::change_partition(Fields& record) {
  PartitionState& partition = named_partition(record);
  partition.partition_epoch = partition.partition_epoch + 1;
  for (auto& [tag, field] : record.tagged()) {
    if (tag == 0) partition.isr = field.next<BrokerIds>();
    if (tag == 2) partition.replicas = field.next<BrokerIds>();
    if (tag == 6) partition.elr = field.next<BrokerIds>();
    if (tag == 1) {
      partition.leader = field.next<BrokerId>();
      partition.leader_epoch = partition.leader_epoch + 1;
    }
  }
}

void KafkaMetadata::clear_eligible_replicas(Fields& record) {
  const auto only = record.next<std::string>();
  for (auto& [name, topic] : cluster_.topics) {
    if (!only.empty() && name != only) continue;
    for (PartitionState& partition : topic.partitions) partition.elr.clear();
  }
}

constexpr std::string_view kafka_cluster_id = "bWluaWthZmthLWxlc3Nvbg";
// Settings here, and features in Kafka.
constexpr std::array kafka_features{"eligible.leader.replicas.version", "transaction.version"};

void require_kafka(const std::string& home) {
  const std::vector<std::string> jars = RealDisk(home).list("libs");
  if (std::ranges::none_of(jars, [](const auto& jar) { return jar.starts_with("kafka_2."); })) {
    throw InputError(fmt::format(
        "{}/libs has no kafka_2.*.jar; --kafka-home must name an unpacked Apache Kafka 4 release",
        home));
  }
  if (ChildProcess({.command = {"java", "-version"}, .log_file = "/dev/null"}).wait() != 0) {
    throw InputError("Apache Kafka needs Java 17 or later, and there is no `java` on the PATH");
  }
}

class KafkaStage final : public ChildStage {
 public:
  KafkaStage(const RealStageOptions& options, std::string home)
      : ChildStage(options), home_(std::move(home)), files_(options.folder) {
    require_kafka(home_);
  }

  const ClusterMetadata& decisions() override {
    metadata_.replay(new_controller_batches());
    return metadata_.cluster();
  }

  bool run_until(const std::function<bool()>& done, Duration limit) override {
    const auto look = [&] {
      for (const NodeName& node : unexpected_exits()) {
        give_up(node_folder(node) + " has exited", node);
      }
      return done();
    };
    return poll_until(loop(), look, limit, 20ms);
  }

 private:
  ChildProcess::Options command_for(const NodeName& node, KeyValues settings) override {
    std::vector<std::string> features;
    for (const char* name : kafka_features) {
      const std::string level = Settings(Scope::broker, settings).text(name);
      features.insert(features.end(), {"--feature", fmt::format("{}={}", name, level)});
      settings.erase(name);
    }
    settings.erase("controller.quorum.bootstrap.servers");
    settings.merge(kafka_settings(node));
    std::string properties;
    for (const auto& [key, value] : settings) properties += fmt::format("{}={}\n", key, value);
    const std::string file = node_folder(node) + ".properties";
    replace_file(files_, file, properties, Durability::cached);

    if (!read_file(node_disk(node), "meta.properties")) format_storage(node, file, features);
    return java(node, {"kafka.Kafka", files_.locate(file)});
  }

  // What Kafka must be told in order to be laid out as we are, and to fit in a small heap.
  [[nodiscard]] KeyValues kafka_settings(const NodeName& node) const {
    return {
        {"process.roles", node == controller_name ? "controller" : "broker"},
        {"controller.listener.names", "CONTROLLER"},
        {"controller.quorum.voters", "1000@" + advertised(controller_name).text()},
        {"offsets.topic.num.partitions", "3"},
        {"transaction.state.log.num.partitions", "3"},
        {"log.initial.task.delay.ms", "1000"},  // Or retention would begin only after 30 seconds.
        {"log.cleaner.dedupe.buffer.size", "2097152"},
    };
  }

  // Features are recorded with the controller. A broker needs only its identity, which saves a JVM.
  void format_storage(const NodeName& node, const std::string& properties,
                      std::vector<std::string> features) {
    if (node != controller_name) {
      const std::string identity =
          fmt::format("version=1\ncluster.id={}\nnode.id={}\n", kafka_cluster_id, node);
      return replace_file(node_disk(node), "meta.properties", identity, Durability::cached);
    }
    features.insert(features.begin(),
                    {"kafka.tools.StorageTool", "format", "--config", files_.locate(properties),
                     "--cluster-id", std::string(kafka_cluster_id)});
    ChildProcess tool(java(node, features));
    poll_until(loop(), [&] { return tool.exit_status().has_value(); }, 5min, 20ms);
    if (tool.exit_status() != 0) give_up("storage could not be formatted", node);
  }

  [[nodiscard]] ChildProcess::Options java(const NodeName& node,
                                           const std::vector<std::string>& program) const {
    ChildProcess::Options options{
        .command = {"java", "-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
                    "-XX:-UsePerfData", "-Djava.io.tmpdir=" + folder(),
                    "-Dorg.apache.logging.log4j.level=INFO", "-cp", home_ + "/libs/*"},
        .log_file = files_.locate(node_folder(node) + ".log")};
    options.command.insert(options.command.end(), program.begin(), program.end());
    return options;
  }

  [[noreturn]] static void give_up(const std::string& what, const NodeName& node) {
    throw std::runtime_error(fmt::format("Kafka's {}; see {}.log", what, node_folder(node)));
  }

  std::string home_;
  RealDisk files_;
  KafkaMetadata metadata_;
};

}  // namespace

std::unique_ptr<Stage> make_kafka_stage(const RealStageOptions& options,
                                        const std::string& kafka_home) {
  return std::make_unique<KafkaStage>(options, kafka_home);
}

}  // namespace minikafka
