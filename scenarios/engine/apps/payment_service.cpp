#include "scenarios/engine/apps/payment_service.h"

#include <iomanip>
#include <sstream>

#include "common/protocol/codec.h"
#include "scenarios/engine/apps/application_events.h"

namespace minikafka {

PaymentDatabase PaymentDatabase::read(const Disk& disk) {
  PaymentDatabase database;
  std::istringstream file(read_file(disk, file_name).value_or(""));
  for (std::string kind, name, order; file >> kind >> std::quoted(name);) {
    if (kind == "key") {
      database.keys.insert(name);
    } else if (file >> std::quoted(order)) {
      (void)database.charge(name, order);
    }
  }
  return database;
}

std::string PaymentDatabase::charge(const std::string& account, const std::string& order) {
  balances.try_emplace(account, opening_balance).first->second -= price;
  orders.push_back(order);
  return fmt::format("charge {} {}\n", quoted_text(account), quoted_text(order));
}

std::string PaymentDatabase::remember(const std::string& key) {
  keys.insert(key);
  return fmt::format("key {}\n", quoted_text(key));
}

MK_INSTANTIATE_API(ChargeRequest);

PaymentService::PaymentService(Runtime runtime, ApplicationHooks& hooks, Disk& disk, Dedupe dedupe)
    : Application(runtime, hooks),
      dedupe_(dedupe),
      database_(PaymentDatabase::read(disk)),
      file_(disk.open(PaymentDatabase::file_name)) {
  DatabaseOpened opened{.keys = {database_.keys.begin(), database_.keys.end()}};
  for (const auto& [account, amount] : database_.balances) {
    opened.balances.push_back({account, amount});
  }
  runtime_.events.emit(std::move(opened));

  server_.handle<ChargeRequest>(std::bind_front(&PaymentService::charge, this));
  server_.open();
}

void PaymentService::charge(const ChargeRequest& request, const Reply<ChargeRequest>& reply) {
  // (1) A repeat gets an answer, and changes nothing.
  const NullableString& key = request.idempotency_key;
  if (key && database_.keys.contains(*key)) {
    runtime_.events.emit(ChargeDeduplicated{request.order, *key});
    return reply({database_.balances[request.account]});
  }

  // (2) The charge and its key must be one write.
  const bool together = key && dedupe_ == Dedupe::together;
  const std::string charge = database_.charge(request.account, request.order);
  write(together ? charge + database_.remember(*key) : charge);
  const Balance balance{request.account, database_.balances[request.account]};
  runtime_.events.emit(Charged{request.order, PaymentDatabase::price, balance});
  if (together) runtime_.events.emit(KeyRemembered{request.order, *key, true});

  // (3) After a crash here the caller has no answer, and asks again. Only the key on disk can then
  // prevent a second charge.
  hooks_.reach(Point::charged, request.order, [this, request, reply, together, balance] {
    if (request.idempotency_key && !together) {
      write(database_.remember(*request.idempotency_key));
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
