#include "client/cluster/brokers.h"

#include "common/base/format.h"

namespace minikafka {
namespace {

constexpr Duration wait_before_asking_another = 1s;

// A request waits behind all others on its connection, so a new one is better than a busy one.
int expected_wait(const Channel& channel) {
  if (channel.backing_off()) return 4;
  if (channel.in_flight() > 0) return 3;
  if (channel.connecting()) return 2;
  return channel.ready() ? 0 : 1;
}

}  // namespace

Brokers::Brokers(Runtime runtime, const ClientConfig& config, OnChange on_change)
    : runtime_(runtime), config_(config), on_change_(std::move(on_change)), delays_(runtime.clock) {
  if (config.bootstrap_servers.empty()) throw InputError("bootstrap.servers is needed");
  for (const Address& address : config.bootstrap_servers) channel_to(address);
}

Channel::Options Brokers::channel_options() const {
  return {config_.client_id, config_.reconnect_backoff, config_.request_timeout};
}

Channel& Brokers::channel_to(const Address& address) {
  const auto found = std::ranges::find(channels_, address, &Channel::address);
  if (found != channels_.end()) return *found;
  return channels_.emplace_back(runtime_, address, channel_options(),
                                [this, index = channels_.size()] { on_change_(channels_[index]); });
}

void Brokers::learn(const std::vector<MetadataResponse::Broker>& brokers) {
  listed_.clear();
  for (const MetadataResponse::Broker& broker : brokers) {
    by_id_[broker.id] = &channel_to({broker.host, static_cast<std::uint16_t>(broker.port)});
    listed_.push_back(by_id_[broker.id]);
  }
}

Channel* Brokers::channel(BrokerId broker) {
  const auto found = by_id_.find(broker);
  return found == by_id_.end() ? nullptr : found->second;
}

std::string silence_of(BrokerId broker, const Channel& channel) {
  if (!channel.unanswered()) return "";
  return fmt::format("broker {} advertises {}, and nobody answers there", broker,
                     channel.address().text());
}

std::string Brokers::obstacle(BrokerId broker) const {
  const auto found = by_id_.find(broker);
  return found == by_id_.end() ? "" : silence_of(broker, *found->second);
}

Obstacles Brokers::obstacles() const {
  Obstacles found;
  for (const auto& [id, channel] : by_id_) found.insert(silence_of(id, *channel));
  if (std::ranges::all_of(channels_, &Channel::unanswered)) found.insert("no broker answers");
  found.erase("");
  return found;
}

void Brokers::close() {
  for (Channel& channel : channels_) channel.close();
  delays_.cancel();
}

// Best is a broker that can be tried now, that the cluster still lists, and that is not being
// avoided. Among those, the shortest wait wins, and equals take turns.
Channel* Brokers::best_except(const std::vector<const Channel*>& excluded) {
  const auto rank = [&](const Channel* channel) {
    return std::tuple(channel->backing_off(), !contains(listed_, channel), channel == avoided_,
                      expected_wait(*channel));
  };
  Channel* best = nullptr;
  for (std::size_t step = 0; step < channels_.size(); ++step) {
    Channel* channel = &channels_[(round_robin_ + step) % channels_.size()];
    if (contains(excluded, channel)) continue;
    if (best == nullptr || rank(channel) < rank(best)) best = channel;
  }
  ++round_robin_;
  return best;
}

// A silent broker is not given up. After a moment another is asked too, and the first
// answer counts.
void Brokers::ask_next(const std::shared_ptr<AnyBrokerCall>& call) {
  Channel* channel = best_except(call->asked);
  if (channel == nullptr) return;
  call->asked.push_back(channel);
  call->send(*channel, call);
  delays_.after(wait_before_asking_another, [this, call, asked = call->asked.size()] {
    if (!call->finished && call->asked.size() == asked) ask_next(call);
  });
}

bool Brokers::finishes(const std::shared_ptr<AnyBrokerCall>& call, const Channel& channel,
                       ErrorCode error) {
  if (call->finished) return false;
  if (error == ErrorCode::none) {
    last_to_answer_ = &channel;
    avoided_ = nullptr;
    return call->finished = true;
  }
  // Waiting for a silent broker would keep the caller from one that was down only for a moment.
  if (call->asked.size() == channels_.size()) return call->finished = true;
  ask_next(call);
  return false;
}

}  // namespace minikafka
