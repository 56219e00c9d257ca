// How an admin call is tried again until it is answered or out of time.
#include "client/admin/admin_retries.h"

namespace minikafka {
namespace {

// To a producer these say "not yet". To whoever asked about that very thing, they are the answer.
bool worth_retrying(ErrorCode error) {
  return is_retriable(error) && error != ErrorCode::unknown_topic_or_partition &&
         error != ErrorCode::preferred_leader_not_available &&
         error != ErrorCode::eligible_leaders_not_available;
}

}  // namespace

struct AdminCore::Operation {
  Attempt attempt;  // Empty once the caller has been told.
  std::int64_t failures = 0;
};

AdminCore::AdminCore(Runtime runtime, const Settings& settings)
    : runtime_(runtime),
      config_(settings),
      api_timeout_(settings.millis("default.api.timeout.ms")),
      brokers_(runtime, config_, [](const Channel&) {}),
      delays_(runtime.clock) {}

void AdminCore::start(Attempt attempt, std::function<void(ErrorCode)> on_timeout) {
  const auto operation = std::make_shared<Operation>(Operation{std::move(attempt)});
  delays_.after(0us, [this, operation] { run(operation); });
  delays_.after(api_timeout_, [operation, on_timeout = std::move(on_timeout)] {
    if (std::exchange(operation->attempt, nullptr)) on_timeout(ErrorCode::request_timed_out);
  });
}

void AdminCore::run(const std::shared_ptr<Operation>& operation) {
  if (!operation->attempt) return;
  operation->attempt([this, operation](ErrorCode error) {
    if (!worth_retrying(error)) return std::exchange(operation->attempt, nullptr) != nullptr;
    brokers_.seek_second_opinion();
    delays_.after(config_.retry_backoff.after(++operation->failures, runtime_.random),
                  [this, operation] { run(operation); });
    return false;
  });
}

void AdminCore::find_brokers(std::vector<TopicName> topics, OnResult<MetadataResponse> on_result) {
  brokers_.ask_any(MetadataRequest{std::move(topics), false},
                   [this, on_result = std::move(on_result)](Result<MetadataResponse> metadata) {
                     if (metadata) brokers_.learn(metadata->brokers);
                     on_result(std::move(metadata));
                   });
}

}  // namespace minikafka
