#include "client/producer/identity_keeper.h"

#include "common/events/client_events.h"

namespace minikafka {

IdentityKeeper::IdentityKeeper(Runtime runtime, const ProducerConfig& config, Brokers& brokers,
                               Task on_change)
    : runtime_(runtime),
      config_(config),
      brokers_(brokers),
      on_change_(std::move(on_change)),
      timer_(runtime.clock) {
  if (config.idempotent && !config.transactional_id) timer_.start(0us, [this] { fetch(); });
}

void IdentityKeeper::fetch() {
  brokers_.ask_any(InitProducerIdRequest{}, [this](const auto& answer) {
    if (answer && answer->error == ErrorCode::none) {
      current_ = {answer->producer_id, answer->producer_epoch};
      failures_ = 0;
      runtime_.events.emit(ProducerIdAssigned{current_.id});
      return on_change_();
    }
    if (++failures_ > 2) brokers_.seek_second_opinion();
    timer_.start(config_.retry_backoff.after(failures_, runtime_.random), [this] { fetch(); });
  });
}

void IdentityKeeper::bump_epoch(std::source_location where) {
  if (config_.transactional_id || !current_.id.known()) return;
  if (current_.epoch.value == INT16_MAX) {
    current_ = {};
    return fetch();
  }
  current_.epoch = current_.epoch + 1;
  runtime_.events.emit(ProducerEpochBumped{current_.epoch}, where);
}

}  // namespace minikafka
