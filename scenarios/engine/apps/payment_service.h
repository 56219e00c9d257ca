// payment_service.h: how can a side effect happen once, when it may be asked for twice?
//
// No Kafka transaction can take a charge back. So the receiver keeps a table of the keys that it
// has served, and answers a repeat without acting on it.
//
// Invariant: with Dedupe::together, a key is on disk if and only if its charge is. Written apart,
//            they have the very gap that the table was meant to close.
// Lesson:    double-charge.
#pragma once

#include "common/rpc/server.h"
#include "scenarios/engine/apps/application.h"
#include "scenarios/engine/apps/books.h"
#include "scenarios/engine/script/apis.h"

namespace minikafka {

class PaymentService final : public Application {
 public:
  enum class Dedupe : std::uint8_t { together, apart };

  PaymentService(Runtime runtime, Witness& witness, Disk& disk, Dedupe dedupe);

  [[nodiscard]] Address address() const { return server_.address(); }

 private:
  void charge(const ChargeRequest& request, const Reply<ChargeRequest>& reply);
  void write(const std::string& lines);

  Runtime runtime_;
  Witness& witness_;
  Dedupe dedupe_;
  Books books_;
  std::unique_ptr<File> file_;
  Server server_;
};

}  // namespace minikafka
