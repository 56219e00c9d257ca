#include "client/cluster/metadata_cache.h"

namespace minikafka {
namespace {

// A topic that is deleted and made again counts its epochs from 0. So an older epoch is believed
// after all, once the newer epoch's leader has said this often that it is not the leader.
constexpr int refusals_to_forget_epoch = 10;

}  // namespace

MetadataCache::MetadataCache(Runtime runtime, const ClientConfig& config, bool may_create_topics,
                             Task on_change)
    : runtime_(runtime),
      config_(config),
      may_create_topics_(may_create_topics),
      on_change_(std::move(on_change)),
      brokers_(runtime, config,
               [this](const Channel& channel) {
                 if (channel.backing_off()) refresh();
                 on_change_();
               }),
      timer_(runtime.clock) {
  refresh();
}

const MetadataCache::TopicInfo& MetadataCache::track(const std::string& topic) {
  const auto [found, is_new] = topics_.try_emplace(topic);
  if (is_new) {
    not_before_ = {};
    refresh();
  }
  return found->second;
}

MetadataCache::Leader MetadataCache::leader(const TopicPartition& partition) const {
  const auto found = topics_.find(partition.topic);
  if (found == topics_.end() || partition.index < 0) return {};
  const std::vector<Leader>& leaders = found->second.leaders;
  return partition.index < std::ssize(leaders) ? leaders[partition.index] : Leader{};
}

Channel* MetadataCache::reach(const Leader& leader) {
  Channel* channel = brokers_.channel(leader.id);
  if (channel == nullptr) {
    refresh();
    return nullptr;
  }
  channel->open();
  return channel->ready() ? channel : nullptr;
}

Obstacles MetadataCache::obstacles(const std::vector<TopicPartition>& partitions) const {
  Obstacles found;
  for (const auto& [name, topic] : topics_) {
    if (!topic.leaders.empty()) continue;
    const bool missing = topic.error == ErrorCode::unknown_topic_or_partition;
    found.insert(missing ? "there is no topic " + name
                         : "no broker has described the topic " + name);
  }
  for (const TopicPartition& partition : partitions) {
    const BrokerId broker = leader(partition).id;
    found.insert(broker.known() ? brokers_.obstacle(broker)
                                : fmt::format("{} has no leader", partition));
  }
  found.erase("");
  return found;
}

void MetadataCache::refresh() {
  if (asking_ || closed_) return;
  timer_.start_no_later_than(std::max(not_before_ - runtime_.clock.now(), 0us), [this] { ask(); });
}

void MetadataCache::on_error(const TopicPartition& partition, ErrorCode error) {
  switch (error) {
    case ErrorCode::not_leader_or_follower:
    case ErrorCode::unknown_topic_or_partition:
    case ErrorCode::unknown_leader_epoch:
      if (leader(partition).id.known()) {
        ++topics_[partition.topic].leaders[partition.index].refusals;
      }
      return refresh();
    case ErrorCode::fenced_leader_epoch:
    case ErrorCode::leader_not_available:
    case ErrorCode::replica_not_available:
    case ErrorCode::kafka_storage_error:
    case ErrorCode::network_exception: return refresh();
    default: return;
  }
}

void MetadataCache::close() {
  closed_ = true;
  timer_.cancel();
  brokers_.close();
}

void MetadataCache::ask() {
  asking_ = true;
  MetadataRequest request{std::vector<TopicName>(), may_create_topics_};
  for (const auto& [name, topic] : topics_) request.topics->push_back({name});
  brokers_.ask_any(std::move(request), [this, asked = topics_.size()](const auto& answer) {
    asking_ = false;
    on_answer(answer);
    if (topics_.size() > asked) not_before_ = {};
    if (topics_.size() > asked || !answer) refresh();
    on_change_();
  });
}

void MetadataCache::on_answer(const Result<MetadataResponse>& answer) {
  bool changed = false;
  if (answer) {
    brokers_.learn(answer->brokers);
    for (const MetadataResponse::Topic& topic : answer->topics) changed |= learn(topic);
  }
  unchanged_answers_ = changed ? 0 : unchanged_answers_ + 1;
  // The broker that keeps saying the same may be cut off from the controller.
  if (unchanged_answers_ > 2) brokers_.prefer_another_broker();
  const Duration pause = config_.retry_backoff.after(unchanged_answers_, runtime_.random);
  not_before_ = runtime_.clock.now() + pause;
  timer_.start(std::max(config_.metadata_max_age, pause), [this] { ask(); });
}

bool MetadataCache::learn(const MetadataResponse::Topic& topic) {
  const auto tracked = topics_.find(topic.name);
  if (tracked == topics_.end()) return false;
  std::vector<Leader>& leaders = tracked->second.leaders;
  tracked->second.error = topic.error;
  if (topic.error == ErrorCode::none) tracked->second.id = topic.id;
  if (topic.error == ErrorCode::unknown_topic_or_partition) leaders.clear();
  for (const bool was_known = !leaders.empty(); leaders.size() < topic.partitions.size();) {
    const TopicPartition added{topic.name, static_cast<std::int32_t>(leaders.size())};
    if (was_known) runtime_.events.emit(PartitionLearned{added, config_.metadata_max_age});
    leaders.emplace_back();
  }

  bool changed = false;
  for (const MetadataResponse::Partition& partition : topic.partitions) {
    if (partition.index < 0 || partition.index >= std::ssize(leaders)) continue;
    Leader& known = leaders[partition.index];
    // Without this, a broker with old metadata could send the client back to a zombie leader.
    if (partition.leader_epoch < known.epoch && known.refusals < refusals_to_forget_epoch) continue;
    if (partition.leader == known.id && partition.leader_epoch == known.epoch) continue;
    if (known.epoch.known() && partition.leader != known.id) {
      runtime_.events.emit(LeaderLearned{{topic.name, partition.index}, partition.leader});
    }
    known = {partition.leader, partition.leader_epoch};
    changed = true;
  }
  return changed;
}

}  // namespace minikafka
