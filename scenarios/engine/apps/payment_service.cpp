#include "scenarios/engine/apps/payment_service.h"

#include "common/events/noted.h"
#include "common/protocol/codec.h"
#include "scenarios/engine/apps/application_events.h"

namespace minikafka {

constexpr std::int64_t price = 10;  // Of every order.

Balances balances_in(const Database& database) {
  Balances balances;
  for (const DatabaseRow& charge : database.rows(charges_table)) {
    balances.try_emplace(*charge.key, opening_balance).first->second -= price;
  }
  return balances;
}

MK_INSTANTIATE_API(ChargeRequest);

PaymentService::PaymentService(Runtime runtime, ApplicationHooks& hooks, Database& database,
                               Dedupe dedupe)
    : Application(runtime, hooks), dedupe_(dedupe), database_(database) {
  for (const DatabaseRow& row : database.rows(dedupe_table)) keys_.insert(*row.key);
  const std::string found =
      fmt::format("reads its data from disk: {}, and {} in the dedupe table",
                  count_of(std::ssize(balances_), "account"), count_of(std::ssize(keys_), "key"));
  if (!keys_.empty()) runtime_.events.emit(Noted<>{found});

  server_.handle<ChargeRequest>(std::bind_front(&PaymentService::charge, this));
  server_.open();
}

void PaymentService::charge(const ChargeRequest& request, const Reply<ChargeRequest>& reply) {
  // (1) A repeat gets an answer, and changes nothing.
  const NullableString& key = request.idempotency_key;
  if (key && keys_.contains(*key)) {
    runtime_.events.emit(ChargeDeduplicated{request.order, *key});
    return reply({balances_[request.account]});
  }

  // (2) The charge and its key must be one write.
  const bool together = key && dedupe_ == Dedupe::together;
  std::int64_t& balance = balances_.try_emplace(request.account, opening_balance).first->second;
  balance -= price;
  database_.execute(session_, {Verb::begin});
  database_.execute(session_, {Verb::insert, charges_table, {request.account, request.order}});
  runtime_.events.emit(Charged{request.order, price, request.account, balance});
  if (together) remember(request, true);
  database_.execute(session_, {Verb::commit});

  // (3) After a crash here the caller has no answer, and asks again. Only the key on disk can then
  // prevent a second charge.
  hooks_.reach(Point::charged, request.order, [this, request, reply, together, balance] {
    if (request.idempotency_key && !together) remember(request, false);
    reply({balance});
  });
}

void PaymentService::remember(const ChargeRequest& request, bool with_charge) {
  database_.execute(session_, {Verb::insert, dedupe_table, {request.idempotency_key}});
  keys_.insert(*request.idempotency_key);
  runtime_.events.emit(KeyRemembered{request.order, *request.idempotency_key, with_charge});
}

}  // namespace minikafka
