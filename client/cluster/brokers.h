// brokers.h: a client's connections, one to each broker, and whom to ask when any broker will do.
//
// In Kafka: NetworkClient, and its leastLoadedNode.
#pragma once

#include <map>

#include "client/cluster/client_config.h"
#include "client/cluster/delays.h"
#include "common/rpc/channel.h"

namespace minikafka {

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
  // Makes the next question go to someone other than who answered the last.
  void seek_second_opinion() { doubted_ = last_to_answer_; }

  [[nodiscard]] Channel::Options channel_options() const;
  void close();

  // For a request that does no harm if several brokers get it. When one fails or stays silent the
  // next is asked too. The callback gets the first answer, or an error once all were asked.
  template <class Request>
  void ask_any(Request request, std::function<void(Result<typename Request::Response>)> on_answer) {
    const auto question = std::make_shared<Question>();
    question->put = [this, request = std::move(request), on_answer](
                        Channel& channel, const std::shared_ptr<Question>& self) {
      channel.call(request, config_.request_timeout, [=, this, from = &channel](auto answer) {
        if (settles(self, *from, answer.error())) on_answer(std::move(answer));
      });
    };
    ask_next(question);
  }

 private:
  struct Question {
    std::function<void(Channel&, const std::shared_ptr<Question>&)> put;
    std::vector<const Channel*> asked;
    bool settled = false;
  };

  Channel& channel_to(const Address& address);
  [[nodiscard]] Channel* best_except(const std::vector<const Channel*>& excluded);
  void ask_next(const std::shared_ptr<Question>& question);
  [[nodiscard]] bool settles(const std::shared_ptr<Question>& question, const Channel& channel,
                             ErrorCode error);

  Runtime runtime_;
  const ClientConfig& config_;
  OnChange on_change_;
  std::deque<Channel> channels_;
  std::map<BrokerId, Channel*> by_id_;
  std::vector<const Channel*> listed_;  // In the latest metadata, which leaves out fenced brokers.
  const Channel* last_to_answer_ = nullptr;
  const Channel* doubted_ = nullptr;
  std::size_t turn_ = 0;
  Delays delays_;
};

}  // namespace minikafka
