// Writes records. send() fills an accumulator, and a sender thread drains it and runs callbacks.
// Any thread may call it.
#pragma once

#include <future>
#include <memory>

#include "minikafka/types.h"

namespace minikafka {

class Producer {
 public:
  // Throws std::invalid_argument for a setting that is unknown, out of range or in conflict.
  explicit Producer(const Properties& properties);
  ~Producer();

  // Returns once the record is in the accumulator, or has waited max.block.ms for metadata or room.
  // The callback runs once, on the sender thread. It may send, but must not wait or throw.
  void send(const ProducerRecord& record, OnDelivery on_delivery);
  // The same with a future, which throws KafkaError if the record failed.
  std::future<Delivery> send(const ProducerRecord& record);

  // Why records or a transaction are waiting.
  [[nodiscard]] Obstacles obstacles() const;

  // Waits until each record sent so far has had its callback.
  void flush();
  // Flushes, aborts an open transaction and hangs up. The destructor does the same.
  void close();

  // These need a transactional.id. They throw KafkaError, whose remedy() says what to do next.
  void init_transactions();
  void begin_transaction();
  void send_offsets_to_transaction(const Positions& positions, const GroupMembership& group);
  void commit_transaction();
  void abort_transaction();

 private:
  struct Shell;
  std::unique_ptr<Shell> shell_;
};

}  // namespace minikafka
