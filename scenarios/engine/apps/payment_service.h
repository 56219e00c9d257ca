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

namespace minikafka {

// The service's database: one file, with a line for each charge and each key.
//
//   charge "ann" "A"
//   key "orders/0@0"
struct PaymentDatabase {
  static constexpr std::int64_t opening_balance = 100;
  static constexpr std::int64_t price = 10;  // Of every order.
  static constexpr const char* file_name = "database";

  [[nodiscard]] static PaymentDatabase read(const Disk& disk);

  // Each changes what is in memory, and returns the line that would make it last.
  [[nodiscard]] std::string charge(const std::string& account, const std::string& order);
  [[nodiscard]] std::string remember(const std::string& key);

  std::map<std::string, std::int64_t> balances;
  std::vector<std::string> orders;  // One for each charge.
  std::set<std::string> keys;       // The dedupe table.
};

class PaymentService final : public Application {
 public:
  enum class Dedupe : std::uint8_t { together, apart };

  PaymentService(Runtime runtime, ApplicationHooks& hooks, Disk& disk, Dedupe dedupe);

  [[nodiscard]] Address address() const { return server_.address(); }

 private:
  void charge(const ChargeRequest& request, const Reply<ChargeRequest>& reply);
  void write(const std::string& lines);

  Dedupe dedupe_;
  PaymentDatabase database_;
  std::unique_ptr<File> file_;
  Server server_{runtime_, {"127.0.0.1", 0}, 1000};
};

}  // namespace minikafka
