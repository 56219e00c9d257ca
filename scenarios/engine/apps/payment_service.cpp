#include "scenarios/engine/apps/payment_service.h"

#include "common/protocol/codec.h"
#include "scenarios/engine/apps/application_events.h"

namespace minikafka {

MK_INSTANTIATE_API(ChargeRequest);

PaymentService::PaymentService(Runtime runtime, Witness& witness, Disk& disk, Dedupe dedupe)
    : runtime_(runtime),
      witness_(witness),
      dedupe_(dedupe),
      books_(Books::read(disk)),
      file_(disk.open(Books::file_name)),
      server_(runtime, {"127.0.0.1", 0}, 1000) {
  BooksOpened opened{.keys = {books_.keys.begin(), books_.keys.end()}};
  for (const auto& [account, amount] : books_.balances) {
    opened.balances.push_back({account, amount});
  }
  runtime_.events.emit(std::move(opened));

  server_.handle<ChargeRequest>(
      [this](const auto& request, const auto& reply) { charge(request, reply); });
  server_.open();
}

void PaymentService::charge(const ChargeRequest& request, const Reply<ChargeRequest>& reply) {
  const NullableString& key = request.idempotency_key;
  if (key && books_.keys.contains(*key)) {
    runtime_.events.emit(ChargeDeduplicated{request.order, *key});
    return reply({books_.balances[request.account]});
  }

  const bool together = key && dedupe_ == Dedupe::together;
  const std::string charge = books_.charge(request.account, request.order);
  write(together ? charge + books_.remember(*key) : charge);
  const Balance balance{request.account, books_.balances[request.account]};
  runtime_.events.emit(Charged{request.order, Books::price, balance});
  if (together) runtime_.events.emit(KeyRemembered{request.order, *key, true});

  witness_.reach(Point::charged, request.order, [this, request, reply, together, balance] {
    if (request.idempotency_key && !together) {
      write(books_.remember(*request.idempotency_key));
      runtime_.events.emit(KeyRemembered{request.order, *request.idempotency_key, false});
    }
    reply({balance.amount});
  });
}

// One call stands for one transaction of a database: a crash leaves all of it or none.
void PaymentService::write(const std::string& lines) {
  file_->append(lines);
  file_->sync();
}

}  // namespace minikafka
