// coordinator_link.h: the way to whichever broker coordinates one group or one transactional.id.
//
// That broker leads a partition of an internal topic, so the role moves with each election. The
// link asks any broker who has it, and asks again after NOT_COORDINATOR or no answer. It has
// a connection of its own, since a waiting fetch blocks all that is behind it.
//
// In Kafka: AbstractCoordinator.lookupCoordinator, TransactionManager.lookupCoordinator.
// Lesson:   coordinator-crash.
#pragma once

#include "client/cluster/brokers.h"
#include "client/cluster/tasks.h"
#include "common/protocol/groups.h"

namespace minikafka {

class CoordinatorLink {
 public:
  // Gets the first error in the response, or the reason why there is only an empty one.
  template <class Request>
  using OnAnswer = std::function<void(ErrorCode, const typename Request::Response&)>;

  CoordinatorLink(Runtime runtime, const ClientConfig& config, Brokers& brokers,
                  CoordinatorKind kind, std::string key);

  // One try.
  template <class Request>
  void call(Request request, Duration timeout, OnAnswer<Request> on_answer) {
    using Response = typename Request::Response;
    with_coordinator([=, this](Result<Channel*> channel) {
      if (!channel) return on_answer(channel.error(), {});
      (*channel)->call(request, timeout, [=, this](const Result<Response>& response) {
        const ErrorCode error = response ? error_in(*response) : response.error();
        if (response) transaction_version_ = (*channel)->transaction_version();
        on_outcome(error);
        response ? on_answer(error, *response) : on_answer(error, {});
      });
    });
  }

  // Tries until the answer is not a retriable error, or is one that the caller `accepts`. After the
  // time limit, the answer is REQUEST_TIMED_OUT.
  template <class Request>
  void call_with_retries(Request request, std::optional<Duration> time_limit,
                         OnAnswer<Request> on_answer,
                         std::function<bool(ErrorCode)> accepts = nullptr) {
    const auto attempt = [=, this](const Retries::Finish& finish) {
      call(request, config_.request_timeout, [=](ErrorCode error, const auto& response) {
        if (finish(accepts && accepts(error) ? ErrorCode::none : error)) on_answer(error, response);
      });
    };
    retries_.start(attempt, time_limit,
                   [on_answer] { on_answer(ErrorCode::request_timed_out, {}); });
  }

  // That of the cluster, as the last coordinator to answer gave it.
  [[nodiscard]] TransactionVersion transaction_version() const { return transaction_version_; }
  // Whether the last that it heard is that no broker has the role.
  [[nodiscard]] bool found_none() const { return found_none_; }
  // Why it cannot reach the coordinator. Empty if nothing says so.
  [[nodiscard]] std::string obstacle() const;

  // Later calls go to the coordinator that the other link has, if it has one.
  void follow(const CoordinatorLink& other);

  // Forgets all calls: their callbacks never run. A later call connects again.
  void disconnect();

 private:
  using OnCoordinator = std::function<void(Result<Channel*>)>;

  void with_coordinator(OnCoordinator on_coordinator);
  void on_found(const Result<FindCoordinatorResponse>& answer);
  void use(BrokerId broker, const Address& address);
  void on_outcome(ErrorCode error);

  Runtime runtime_;
  const ClientConfig& config_;
  Brokers& brokers_;
  FindCoordinatorRequest find_request_;
  std::map<Address, Channel> channels_;
  Channel* coordinator_ = nullptr;
  std::pair<BrokerId, const Channel*> last_found_{};
  std::vector<OnCoordinator> waiting_;
  TransactionVersion transaction_version_ = TransactionVersion::v1;
  bool asking_ = false;
  bool found_none_ = false;
  bool unavailable_ = false;  // Its last answer was that it cannot do its work.
  std::int64_t failures_ = 0;
  Delays delays_;
  Retries retries_;
};

}  // namespace minikafka
