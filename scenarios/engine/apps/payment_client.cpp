#include "scenarios/engine/apps/payment_client.h"

#include "scenarios/engine/apps/application.h"
#include "scenarios/engine/apps/application_events.h"

namespace minikafka {

NullableString PaymentClient::key_for(const ConsumerRecord& order) {
  switch (options_.key) {
    case Key::stable: return fmt::format("{}@{}", order.partition, order.offset);
    case Key::fresh: return fmt::format("{:012x}", runtime_.random.next() >> 16);
    case Key::none: break;
  }
  return std::nullopt;
}

void PaymentClient::charge(const ConsumerRecord& order, const Task& on_charged, bool again) {
  const ChargeRequest request{order.key.value_or("customer"), label_of(order), key_for(order)};
  runtime_.events.emit(ChargeRequested{request.order, options_.service,
                                       request.idempotency_key.value_or(""), again});
  const Task ask_again = [this, order, on_charged] { charge(order, on_charged, true); };
  channel_.call(request, options_.timeout, [this, on_charged, ask_again](const auto& answer) {
    answer ? on_charged() : backoff_.start(1s, ask_again);
  });
}

}  // namespace minikafka
