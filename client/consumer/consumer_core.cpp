// consumer_core.cpp: how records reach the application.
//
//   (1) The consumer gets partitions: by name, as all those of a topic, or from its group.
//   (2) The fetcher finds a position in each, and fetches from there without being asked.
//   (3) When records, an error or a rebalance wait, on_available tells the application.
//   (4) The application polls. The group does its work first, which may take partitions away. Only
//       then are records handed over, and the positions move past them.
//
// Positions are only in memory. After a crash, the next consumer starts from the last commit.
#include "client/consumer/consumer_core.h"

namespace minikafka {

ConsumerCore::ConsumerCore(Runtime runtime, const Settings& settings)
    : config_(settings),
      callbacks_(runtime.clock, {}),
      metadata_(runtime, config_, config_.may_create_topics, [this] { on_metadata(); }),
      fetcher_(runtime, config_, metadata_,
               {[this] { notify_available(); },
                [this](const auto&... arguments) { find_committed(arguments...); }}),
      closing_(runtime.clock) {
  if (!config_.group_id) return;
  group_.emplace(
      runtime, config_, metadata_, fetcher_,
      MemberHooks{[this] { notify_available(); }, [this](ErrorCode error) { report(error); }});
}

void ConsumerCore::require_group(std::string_view call) const {
  if (!group_) throw InputError(std::string(call) + " needs a group.id");
}

void ConsumerCore::assign(const std::vector<TopicPartition>& partitions) {
  if (group_ && !group_->unsubscribe()) return;
  whole_topic_.reset();
  fetcher_.assign(partitions);
}

void ConsumerCore::assign_topic(const std::string& topic) {
  if (group_ && !group_->unsubscribe()) return;
  fetcher_.assign({});
  whole_topic_ = topic;
  on_metadata();
}

void ConsumerCore::subscribe(std::vector<std::string> topics, RebalanceListener listener) {
  require_group("subscribing");
  if (topics.empty()) return assign({});
  whole_topic_.reset();
  group_->subscribe(std::move(topics), std::move(listener));
}

// (1) A topic can grow, and assign_topic() then covers its new partitions too.
void ConsumerCore::on_metadata() {
  fetcher_.wake();
  if (group_) group_->on_metadata();
  if (!whole_topic_) return;
  const MetadataCache::TopicInfo& topic = metadata_.track(*whole_topic_);
  if (topic.leaders.empty()) metadata_.refresh();
  if (topic.error != ErrorCode::none && !is_retriable(topic.error)) report(topic.error);
  std::vector<TopicPartition> partitions = assignment();
  if (partitions.size() >= topic.leaders.size()) return;
  while (partitions.size() < topic.leaders.size()) {
    partitions.push_back({*whole_topic_, static_cast<std::int32_t>(partitions.size())});
  }
  fetcher_.assign(partitions);
}

bool ConsumerCore::ready() const {
  const std::size_t partitions = assignment().size();
  const bool assigned = group_ && group_->subscribed() ? group_->has_assignment() : partitions > 0;
  return assigned && positions().size() == partitions;
}

Obstacles ConsumerCore::obstacles() const {
  Obstacles found = metadata_.obstacles(assignment());
  if (group_) found.insert(group_->obstacle());
  found.erase("");
  return found;
}

void ConsumerCore::find_committed(const std::vector<TopicPartition>& partitions,
                                  const OnCommitted& on_found) {
  group_ ? group_->fetch_committed(partitions, on_found) : on_found(Committed());
}

void ConsumerCore::report(ErrorCode error) {
  error_ = error;
  notify_available();
}

void ConsumerCore::on_available(Task task) {
  on_available_ = std::move(task);
  notify_available();
}

// (3) Never from inside a call, and only once for all that has gathered by then.
void ConsumerCore::notify_available() {
  if (!on_available_ || std::exchange(notified_, true)) return;
  callbacks_.add([this] {
    notified_ = false;
    const Task task = on_available_;  // It may destroy this consumer.
    if (task) task();
  });
}

// (4)
Result<std::vector<ConsumerRecord>> ConsumerCore::poll() {
  if (error_ != ErrorCode::none) return std::exchange(error_, ErrorCode::none);
  if (fatal_error() != ErrorCode::none) return fatal_error();
  if (group_ && !group_->on_poll()) return std::vector<ConsumerRecord>();
  auto records = fetcher_.take();
  if (fetcher_.has_available()) notify_available();
  return records;
}

void ConsumerCore::commit(const Positions& positions, std::function<void(ErrorCode)> on_committed) {
  require_group("a commit");
  group_->commit(positions, [this, on_committed = std::move(on_committed)](ErrorCode error) {
    if (on_committed) callbacks_.add([=] { on_committed(error); });
  });
}

GroupMembership ConsumerCore::membership() const {
  require_group("membership");
  GroupMembership membership = group_->membership();
  membership.read = fetcher_.read_marks();
  return membership;
}

// A member first takes leave of its group. If that is not answered in time, it closes anyway.
void ConsumerCore::close(Task on_closed) {
  on_available_ = nullptr;
  whole_topic_.reset();
  const Task disconnect = [this, on_closed = std::move(on_closed)] {
    fetcher_.assign({});
    if (group_) group_->disconnect();
    metadata_.close();
    callbacks_.add(on_closed);
  };
  if (!group_) return closing_.start(0us, disconnect);
  closing_.start(config_.request_timeout, disconnect);
  group_->close([this, disconnect] { closing_.start(0us, disconnect); });
}

}  // namespace minikafka
