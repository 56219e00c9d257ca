// brokers.h: a client's connections, one to each broker, and whom to ask when any broker will do.
//
// In Kafka: NetworkClient, and its leastLoadedNode.
#pragma once

#include <map>

#include "client/cluster/client_config.h"
#include "client/cluster/tasks.h"
#include "common/protocol/partition_lists.h"
#include "common/rpc/channel.h"
#include "minikafka/types.h"

namespace minikafka {

// "broker 1 advertises 127.0.0.1:9099, and nobody answers there", or empty if that is not so.
[[nodiscard]] std::string silence_of(BrokerId broker, const Channel& channel);

class Brokers {
 public:
  using OnChange = std::function<void(const Channel&)>;

  // `on_change` runs when a connection is ready, has broken, or may be tried again.
  // Throws InputError if there is no bootstrap server.
  Brokers(Runtime runtime, const ClientConfig& config, OnChange on_change);

  void learn(const std::vector<MetadataResponse::Broker>& brokers);
  // Null for a broker that no metadata has named.
  [[nodiscard]] Channel* channel(BrokerId broker);
  // The one that is likeliest to answer soon.
  [[nodiscard]] Channel& any() { return *best_except({}); }
  // The next ask_any() avoids the broker that answered the last one, whose view may be old.
  void prefer_another_broker() { avoided_ = last_to_answer_; }

  // Empty unless it is trying to connect to that broker, and has not succeeded so far.
  [[nodiscard]] std::string obstacle(BrokerId broker) const;
  // The same for every broker.
  [[nodiscard]] Obstacles obstacles() const;

  [[nodiscard]] Channel::Options channel_options() const;
  void close();

  // For a request that does no harm if several brokers get it. When one fails or stays silent the
  // next is asked too. The callback gets the first answer, or an error once all were asked.
  template <class Request>
  void ask_any(Request request, std::function<void(Result<typename Request::Response>)> on_answer) {
    const auto call = std::make_shared<AnyBrokerCall>();
    call->send = [this, request = std::move(request), on_answer](
                     Channel& channel, const std::shared_ptr<AnyBrokerCall>& self) {
      channel.call(request, config_.request_timeout, [=, this, from = &channel](auto answer) {
        if (finishes(self, *from, answer.error())) on_answer(std::move(answer));
      });
    };
    ask_next(call);
  }

 private:
  struct AnyBrokerCall {
    std::function<void(Channel&, const std::shared_ptr<AnyBrokerCall>&)> send;
    std::vector<const Channel*> asked;
    bool finished = false;
  };

  Channel& channel_to(const Address& address);
  [[nodiscard]] Channel* best_except(const std::vector<const Channel*>& excluded);
  void ask_next(const std::shared_ptr<AnyBrokerCall>& call);
  [[nodiscard]] bool finishes(const std::shared_ptr<AnyBrokerCall>& call, const Channel& channel,
                              ErrorCode error);

  Runtime runtime_;
  const ClientConfig& config_;
  OnChange on_change_;
  std::deque<Channel> channels_;
  std::map<BrokerId, Channel*> by_id_;
  std::vector<const Channel*> listed_;  // In the latest metadata, which leaves out fenced brokers.
  const Channel* last_to_answer_ = nullptr;
  const Channel* avoided_ = nullptr;
  std::size_t round_robin_ = 0;
  Delays delays_;
};

}  // namespace minikafka
