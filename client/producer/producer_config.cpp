#include "client/producer/producer_config.h"

#include <fmt/format.h>

#include "common/base/result.h"

namespace minikafka {
namespace {

// A broker remembers a producer's last five batches, and could not recognise a retry of a sixth.
constexpr std::size_t most_in_flight_with_idempotence = 5;

Acks acks_of(const std::string& text) {
  if (text == "0") return Acks::none;
  return text == "1" ? Acks::leader : Acks::all;
}

bool decide_idempotence(const Settings& settings, const ProducerConfig& config) {
  if (!settings.flag("enable.idempotence")) return false;
  if (config.max_in_flight > most_in_flight_with_idempotence) {
    throw InputError(
        "max.in.flight.requests.per.connection can be above 5 only with enable.idempotence=false");
  }
  if (config.acks != Acks::all || config.retries == 0) {
    if (!settings.is_given("enable.idempotence")) return false;
    throw InputError(config.retries == 0
                         ? "enable.idempotence=true needs retries above 0"
                         : "enable.idempotence=true needs acks=all, not " + settings.text("acks"));
  }
  return true;
}

// A batch must have time for one whole attempt.
Duration decide_delivery_timeout(const Settings& settings, const ProducerConfig& config) {
  const Duration timeout = settings.millis("delivery.timeout.ms");
  const Duration one_attempt =
      std::min<Duration>(config.linger + config.request_timeout, INT32_MAX * 1ms);
  if (timeout >= one_attempt) return timeout;
  if (!settings.is_given("delivery.timeout.ms")) return one_attempt;
  throw InputError(fmt::format(
      "delivery.timeout.ms must be at least linger.ms + request.timeout.ms, which is {}",
      to_millis(one_attempt)));
}

}  // namespace

ProducerConfig::ProducerConfig(const Settings& settings)
    : ClientConfig(settings),
      acks(acks_of(settings.text("acks"))),
      retries(settings.integer("retries")),
      max_in_flight(settings.integer("max.in.flight.requests.per.connection")),
      idempotent(decide_idempotence(settings, *this)),
      batch_size(settings.integer("batch.size")),
      linger(settings.millis("linger.ms")),
      buffer_memory(settings.integer("buffer.memory")),
      max_block(settings.millis("max.block.ms")),
      delivery_timeout(decide_delivery_timeout(settings, *this)),
      max_request_size(settings.integer("max.request.size")),
      compression(compression_named(settings.text("compression.type")).value()),
      transaction_timeout(settings.millis("transaction.timeout.ms")) {
  if (!settings.is_given("transactional.id")) return;
  transactional_id = settings.text("transactional.id");
  if (transactional_id->empty()) throw InputError("transactional.id cannot be empty");
  if (!idempotent) {
    throw InputError("transactional.id needs idempotence, and so acks=all and retries above 0");
  }
}

}  // namespace minikafka
