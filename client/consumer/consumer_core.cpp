#include "client/consumer/consumer_core.h"

namespace minikafka {

ConsumerCore::ConsumerCore(Runtime runtime, const Settings& settings)
    : runtime_(runtime),
      config_(settings),
      callbacks_(runtime.clock, {}),
      metadata_(runtime, config_, config_.may_create_topics, [this] { on_metadata(); }),
      fetcher_(runtime, config_, metadata_,
               {[this] { announce(); }, [this](const auto& fresh) { find_committed(fresh); }}) {}

void ConsumerCore::assign(const std::vector<TopicPartition>& partitions) {
  whole_topic_.reset();
  fetcher_.assign(partitions);
}

void ConsumerCore::assign_topic(const std::string& topic) {
  assign({});
  whole_topic_ = topic;
  on_metadata();
}

void ConsumerCore::on_metadata() {
  fetcher_.wake();
  if (!whole_topic_) return;
  const MetadataCache::TopicInfo& topic = metadata_.track(*whole_topic_);
  if (topic.leaders.empty()) metadata_.refresh();
  if (topic.error != ErrorCode::none && !is_retriable(topic.error)) {
    error_ = topic.error;
    announce();
  }
  std::vector<TopicPartition> partitions = assignment();
  if (partitions.size() >= topic.leaders.size()) return;
  while (partitions.size() < topic.leaders.size()) {
    partitions.push_back({*whole_topic_, static_cast<std::int32_t>(partitions.size())});
  }
  fetcher_.assign(partitions);
}

bool ConsumerCore::ready() const {
  const std::size_t partitions = assignment().size();
  return partitions > 0 && positions().size() == partitions;
}

void ConsumerCore::find_committed(const std::vector<TopicPartition>& partitions) {
  for (const TopicPartition& partition : partitions) fetcher_.start_at(partition, Offset{});
}

void ConsumerCore::on_available(Task task) {
  on_available_ = std::move(task);
  announce();
}

void ConsumerCore::announce() {
  if (!on_available_ || std::exchange(announced_, true)) return;
  callbacks_.add([this] {
    announced_ = false;
    const Task task = on_available_;  // It may destroy this consumer.
    if (task) task();
  });
}

Result<std::vector<ConsumerRecord>> ConsumerCore::poll() {
  if (error_ != ErrorCode::none) return std::exchange(error_, ErrorCode::none);
  auto records = fetcher_.take();
  if (fetcher_.has_news()) announce();
  return records;
}

void ConsumerCore::close(Task on_closed) {
  assign({});
  metadata_.close();
  callbacks_.add(std::move(on_closed));
}

}  // namespace minikafka
