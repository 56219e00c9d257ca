#include "client/producer/producer_core.h"

namespace minikafka {

ProducerCore::ProducerCore(Runtime runtime, const Settings& settings, Callbacks::Runner runner)
    : config_(settings),
      callbacks_(runtime.clock, std::move(runner)),
      metadata_(runtime, config_, true, [this] { sender_.wake(); }),
      identity_(runtime, config_, metadata_.brokers(), [this] { sender_.wake(); }),
      accumulator_(runtime, config_, metadata_, callbacks_,
                   {[this] { sender_.wake(); },
                    [this](ErrorCode error) { transactions_.on_record_failed(error); }}),
      transactions_(runtime, config_, {metadata_.brokers(), accumulator_, identity_, callbacks_},
                    [this] { sender_.wake(); }),
      sender_(runtime, config_, metadata_, accumulator_, identity_, transactions_) {}

bool ProducerCore::ready() const { return !config_.idempotent || identity().id.known(); }

TransactionResult ProducerCore::refusal() const {
  if (closed_) return {ErrorCode::operation_not_attempted};
  return config_.transactional_id ? transactions_.refusal_of_records() : TransactionResult{};
}

Ticket ProducerCore::send(const ProducerRecord& record, OnDelivery on_delivery) {
  const ErrorCode error = refusal().error;
  if (error == ErrorCode::none) return accumulator_.add(record, std::move(on_delivery));
  accumulator_.refuse(record, std::move(on_delivery), error);
  return 0;
}

void ProducerCore::flush(Task on_flushed) {
  accumulator_.flush([this, on_flushed = std::move(on_flushed)] { callbacks_.add(on_flushed); });
}

void ProducerCore::close(Task on_closed) {
  closed_ = true;
  accumulator_.flush([this, on_closed = std::move(on_closed)] {
    transactions_.close([this, on_closed] {
      identity_.close();
      metadata_.close();
      callbacks_.add(on_closed);
    });
  });
}

}  // namespace minikafka
