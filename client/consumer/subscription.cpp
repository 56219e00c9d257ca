#include "client/consumer/subscription.h"

#include "client/consumer/consumer_events.h"

namespace minikafka {

Subscription::Subscription(Runtime runtime, const ConsumerConfig& config, MetadataCache& metadata,
                           Fetcher& fetcher, MemberHooks hooks)
    : runtime_(runtime),
      config_(config),
      fetcher_(fetcher),
      on_news_(hooks.on_news),
      member_(runtime, config, metadata, std::move(hooks)),
      offsets_(runtime, config, metadata.brokers(), member_),
      membership_{*config.group_id},
      next_commit_(runtime.clock.now() + config.auto_commit_interval),
      reminder_(runtime.clock) {}

void Subscription::subscribe(std::vector<std::string> topics, RebalanceListener listener) {
  if (!subscribed()) fetcher_.assign({});
  listener_ = std::move(listener);
  member_.set_topics(std::move(topics));
}

bool Subscription::unsubscribe() {
  if (!subscribed()) return true;
  if (!give_up_share()) return false;
  member_.set_topics({});
  membership_ = {*config_.group_id};
  offsets_.when_idle([this] { member_.leave({}); });
  return true;
}

bool Subscription::on_poll() {
  member_.on_poll();
  ask_for_poll();
  if (subscribed()) {
    if (const auto share = member_.take_share()) {
      take(*share);
      return false;
    }
    if (member_.must_join() && !give_up_share()) return false;
    // The commits must arrive first: the next owner starts from them.
    if (member_.must_join()) offsets_.idle() ? member_.join() : offsets_.when_idle(on_news_);
    if (!has_share_) return false;
  }
  if (runtime_.clock.now() >= next_commit_ && offsets_.idle()) commit_automatically();
  return true;
}

void Subscription::take(const std::vector<TopicPartition>& share) {
  has_share_ = true;
  membership_ = member_.membership();
  next_commit_ = runtime_.clock.now() + config_.auto_commit_interval;
  fetcher_.assign(share);
  runtime_.events.emit(PartitionsAssigned{membership_.group_id, membership_.generation, share});
  on_news_();
  const auto on_assigned = listener_.on_assigned;  // It may destroy this consumer.
  if (on_assigned) on_assigned(share);
}

bool Subscription::give_up_share() {
  if (!std::exchange(has_share_, false)) return true;
  const std::vector<TopicPartition> share = fetcher_.assignment();
  if (share.empty()) return true;
  if (member_.inside()) commit_automatically();
  runtime_.events.emit(PartitionsRevoked{share, !member_.inside()});
  const Lifetime::Watch alive = lifetime_.watch();
  const auto on_revoked = listener_.on_revoked;
  if (on_revoked) on_revoked(share);
  if (alive.expired()) return false;
  fetcher_.assign({});
  return true;
}

void Subscription::commit_automatically() {
  if (!config_.auto_commit) return;
  next_commit_ = runtime_.clock.now() + config_.auto_commit_interval;
  offsets_.commit(fetcher_.positions(), fetcher_.read_marks(), nullptr);
}

// An application that waits for news would otherwise neither commit nor stay in its group.
void Subscription::ask_for_poll() {
  Duration delay = config_.max_poll_interval / 2;
  if (config_.auto_commit) {
    const Duration left = next_commit_ - runtime_.clock.now();
    delay = std::min(delay,
                     left > 0us ? left : std::max<Duration>(config_.auto_commit_interval, 100ms));
  }
  reminder_.start(delay, on_news_);
}

void Subscription::close(Task on_left) {
  if (!subscribed()) commit_automatically();
  if (!give_up_share()) return;
  member_.set_topics({});
  fetcher_.assign({});
  offsets_.when_idle([this, on_left = std::move(on_left)] { member_.leave(on_left); });
}

void Subscription::hang_up() {
  reminder_.cancel();
  member_.hang_up();
  offsets_.hang_up();
}

}  // namespace minikafka
