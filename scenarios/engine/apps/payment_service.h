// payment_service.h: how can a side effect happen once, when it may be asked for twice?
//
// No Kafka transaction can take a charge back. So the receiver keeps a table of the keys that it
// has served, and answers a repeat without acting on it.
//
// Invariant: with Dedupe::together, a key is on disk if and only if its charge is. Written apart,
//            a crash between them leaves a charge that a retry repeats.
// Lesson:    double-charge.
#pragma once

#include "common/rpc/server.h"
#include "scenarios/engine/apps/application.h"
#include "scenarios/engine/apps/database.h"

namespace minikafka {

// The service's tables. A charge is a row with an account and an order.
inline const std::string charges_table = "charges";
inline const std::string dedupe_table = "keys";

constexpr std::int64_t opening_balance = 100;
using Balances = std::map<std::string, std::int64_t>;  // By account.
[[nodiscard]] Balances balances_in(const Database& database);

class PaymentService final : public Application {
 public:
  enum class Dedupe : std::uint8_t { together, apart };

  PaymentService(Runtime runtime, ApplicationHooks& hooks, Database& database, Dedupe dedupe);

  [[nodiscard]] Address address() const { return server_.address(); }

 private:
  void charge(const ChargeRequest& request, const Reply<ChargeRequest>& reply);
  void remember(const ChargeRequest& request, bool with_charge);

  Dedupe dedupe_;
  Database& database_;  // It outlasts a crash.
  Database::Session session_;
  Balances balances_ = balances_in(database_);
  std::set<std::string> keys_;
  Server server_{runtime_, {"127.0.0.1", 0}, 1000};
};

}  // namespace minikafka
