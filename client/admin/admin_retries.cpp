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

AdminCore::AdminCore(Runtime runtime, const Settings& settings)
    : runtime_(runtime),
      config_(settings),
      api_timeout_(settings.millis("default.api.timeout.ms")),
      brokers_(runtime, config_, [](const Channel&) {}),
      retries_(runtime.clock,
               [this](ErrorCode error, std::int64_t tries) -> std::optional<Duration> {
                 if (!worth_retrying(error)) return std::nullopt;
                 brokers_.seek_second_opinion();
                 return config_.retry_backoff.after(tries, runtime_.random);
               }) {}

void AdminCore::start(Retries::Attempt attempt, std::function<void(ErrorCode)> on_timeout) {
  retries_.start(std::move(attempt), api_timeout_, [on_timeout = std::move(on_timeout)] {
    on_timeout(ErrorCode::request_timed_out);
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
