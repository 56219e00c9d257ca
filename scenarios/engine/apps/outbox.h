// outbox.h: how can a program write to its database and to Kafka, so that both happen or neither?
//
// No transaction covers both. So it writes only to the database, and a relay does the rest.
//
//   (1) one transaction: the row, and the record in an outbox table      the commit point
//   (2) the relay sends the oldest record of the outbox to Kafka
//       [sent]
//   (3) and then deletes it from the outbox
//
// After a crash behind (1), the next relay finds the record. After one between (2) and (3) it finds
// it too, and sends it again as a new producer. So those who read the topic must be idempotent.
//
// Invariant: the record of each committed row is in the outbox, in Kafka, or in both.
// Lesson:    dual-write.
#pragma once

#include "scenarios/engine/apps/application.h"
#include "scenarios/engine/apps/database_client.h"

namespace minikafka {

class Outbox {
 public:
  Outbox(Clock& clock, ApplicationHooks& hooks, DatabaseClient& database, ProducerCore& producer,
         const std::string& topic)
      : hooks_(hooks), database_(database), producer_(producer), topic_(topic), backoff_(clock) {}

  // (1)
  void save(const DatabaseRow& row) {
    database_.execute({Verb::begin});
    database_.save(row);
    database_.execute({Verb::insert, outbox_table(topic_), row});
    database_.execute({Verb::commit});
  }

  // (2) and (3), until the outbox is empty. One record at a time keeps their order.
  void relay() {
    if (busy_ || database_.select(outbox_table(topic_)).empty()) return;
    busy_ = true;
    const DatabaseRow row = database_.select(outbox_table(topic_)).front();
    const Task go_on = [this] {
      busy_ = false;
      relay();
    };
    producer_.send({topic_, row.key, row.value}, [this, row, go_on](const Delivery& delivery) {
      if (delivery.error != ErrorCode::none) return backoff_.start(1s, go_on);
      hooks_.reach(Point::sent, label_of(row), [this, row, go_on] {
        database_.execute({Verb::remove, outbox_table(topic_), row});
        go_on();
      });
    });
  }

  [[nodiscard]] bool busy() const { return busy_; }

 private:
  ApplicationHooks& hooks_;
  DatabaseClient& database_;
  ProducerCore& producer_;
  std::string topic_;
  Timer backoff_;
  bool busy_ = false;
};

}  // namespace minikafka
