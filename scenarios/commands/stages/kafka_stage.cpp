// Apache Kafka itself: one JVM for the KRaft controller and one for each broker, behind the same
// proxy and under the same signals as our own processes. Each node's folder holds its data; its
// settings and its log are beside that, as broker-1.properties and broker-1.log.

#include "scenarios/commands/stages/real_stages.h"

namespace minikafka {
namespace {

constexpr std::string_view kafka_cluster_id = "bWluaWthZmthLWxlc3Nvbg";
// Settings here, and features in Kafka.
constexpr std::array kafka_features{"eligible.leader.replicas.version", "transaction.version"};

void require_kafka(const std::string& home) {
  const Texts jars = RealDisk(home).list("libs");
  refuse_if(
      std::ranges::none_of(jars, [](const auto& jar) { return jar.starts_with("kafka_2."); }),
      "{}/libs has no kafka_2.*.jar; --kafka-home must name an unpacked Apache Kafka 4 release",
      home);
  refuse_if(ChildProcess({.command = {"java", "-version"}, .log_file = "/dev/null"}).wait() != 0,
            "Apache Kafka needs Java 17 or later, and there is no `java` on the PATH");
}

class KafkaStage final : public ChildStage {
 public:
  KafkaStage(const RealStageOptions& options, std::string home)
      : ChildStage(options), home_(std::move(home)), files_(options.folder) {
    require_kafka(home_);
  }

  const ClusterMetadata& decisions() override {
    replay_kafka_metadata(new_controller_batches(), metadata_);
    return metadata_;
  }

  bool run_until(const std::function<bool()>& done, Duration limit) override {
    const auto look = [&] {
      for (const NodeName& node : servers()) {
        if (!failure(node).empty()) give_up(node_folder(node) + " has exited", node);
      }
      return done();
    };
    return poll_until(look, limit, 20ms);
  }

 private:
  ChildProcess::Options command_for(const NodeName& node, KeyValues settings) override {
    Texts features;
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
        {"group.consumer.migration.policy", "disabled"},
        {"group.consumer.min.session.timeout.ms", "1"},
        {"group.consumer.min.heartbeat.interval.ms", "1"},
        {"log.cleaner.dedupe.buffer.size", "2097152"},
    };
  }

  // Features are recorded with the controller. A broker needs only its identity, which saves a JVM.
  void format_storage(const NodeName& node, const std::string& properties, Texts features) {
    if (node != controller_name) {
      const std::string identity =
          fmt::format("version=1\ncluster.id={}\nnode.id={}\n", kafka_cluster_id, node);
      return replace_file(node_disk(node), "meta.properties", identity, Durability::cached);
    }
    features.insert(features.begin(),
                    {"kafka.tools.StorageTool", "format", "--config", files_.locate(properties),
                     "--cluster-id", std::string(kafka_cluster_id)});
    ChildProcess tool(java(node, features));
    poll_until([&] { return tool.exit_status().has_value(); }, 5min, 20ms);
    if (tool.exit_status() != 0) give_up("storage could not be formatted", node);
  }

  [[nodiscard]] ChildProcess::Options java(const NodeName& node, const Texts& program) const {
    ChildProcess::Options options{
        .command = {"java", "-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
                    "-XX:-UsePerfData", "-Djava.io.tmpdir=" + where.folder,
                    "-Dorg.apache.logging.log4j.level=INFO", "-cp", home_ + "/libs/*"},
        .log_file = files_.locate(node_folder(node) + ".log")};
    add_all(options.command, program);
    return options;
  }

  [[noreturn]] static void give_up(const std::string& what, const NodeName& node) {
    throw std::runtime_error(fmt::format("Kafka's {}; see {}.log", what, node_folder(node)));
  }

  std::string home_;
  RealDisk files_;
  ClusterMetadata metadata_;
};

}  // namespace

std::unique_ptr<Stage> make_kafka_stage(const RealStageOptions& options,
                                        const std::string& kafka_home) {
  return std::make_unique<KafkaStage>(options, kafka_home);
}

}  // namespace minikafka
