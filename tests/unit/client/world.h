// A simulated cluster of three brokers, and clients to put on it.
#pragma once

#include <doctest/doctest.h>

#include "client/admin/admin_core.h"
#include "client/consumer/consumer_core.h"
#include "client/producer/producer_core.h"
#include "scenarios/engine/stages/stage.h"

template <>
struct doctest::StringMaker<minikafka::ErrorCode> {
  static String convert(minikafka::ErrorCode error) { return error_name(error).c_str(); }
};

namespace minikafka::client_tests {

class World : EventSink {
 public:
  explicit World(std::uint64_t seed = 1, const KeyValues& broker_settings = {});

  // Three replicas and min.insync.replicas=2. Broker 1 leads partition 0, and so on.
  void create(const std::string& topic, int partitions = 1, const KeyValues& configs = {});
  // The values in the topic, partition by partition, with spaces between them.
  [[nodiscard]] std::string read(const std::string& topic,
                                 const std::string& isolation = "read_uncommitted");
  void write(const std::string& topic, const std::string& values, std::int32_t partition = 0);
  [[nodiscard]] Positions committed(const std::string& group);

  void pass(Duration duration);
  // Fails the test if it does not come true within ten minutes.
  void until(const std::function<bool()>& done);
  [[nodiscard]] Time now() { return stage->clock().now(); }
  // Gives `call` a callback, and waits for the value passed to that.
  template <class Value>
  Value await(const std::function<void(std::function<void(Value)>)>& call) {
    std::optional<Value> result;
    call([&](Value value) { result.emplace(std::move(value)); });
    until([&] { return result.has_value(); });
    return std::move(*result);
  }

  void drop(const Api& api, Direction direction, int count = 1);
  void hold(const Api& api, Direction direction);
  void reject_produce(ErrorCode error, int count = 1);
  [[nodiscard]] std::int64_t requests(const std::string& client, const Api& api) const {
    return stage->faults().requests_sent(client, api.key);
  }
  [[nodiscard]] NodeName coordinator(std::string_view internal_topic, const std::string& key);

  template <class What>
  [[nodiscard]] std::vector<What> seen() const {
    std::vector<What> found;
    for (const Event& event : events_) {
      if (const What* what = event.as<What>()) found.push_back(*what);
    }
    return found;
  }

  [[nodiscard]] Settings settings(Scope scope, const std::string& name, KeyValues given) const;

 private:
  void record(Event event) override;
  [[nodiscard]] bool wants_routine() const override { return true; }

  std::vector<Event> events_;

 public:
  std::unique_ptr<Stage> stage;
  std::unique_ptr<Host> admin_host;
  std::unique_ptr<AdminCore> admin;
};

struct TestProducer {
  TestProducer(World& where, const KeyValues& settings = {}, const std::string& name = "p");

  // One record for each word.
  void send(const std::string& values, const std::string& topic = "t",
            std::optional<std::int32_t> partition = {});
  void send(const ProducerRecord& record);
  void flush();
  void close();
  // Sends and flushes "w", so that it has its metadata, its connection and its id.
  void warm_up();
  TransactionResult call(void (ProducerCore::*step)(OnTransactionResult));
  TransactionResult send_offsets(const Positions& positions, const GroupMembership& group);
  // Inits and begins.
  void open();

  World& world;
  std::unique_ptr<Host> host;
  std::unique_ptr<ProducerCore> core;
  std::string told;  // What its callbacks said, in order: "A@0 B:MESSAGE_TOO_LARGE".
  std::vector<Delivery> deliveries;
};

// Polls whenever there is something to do, unless it is stuck.
struct TestConsumer {
  TestConsumer(World& where, KeyValues settings = {}, const std::string& name = "c");

  void subscribe(const std::string& topic = "t");
  void poll();
  ErrorCode commit();
  void close();
  void until_read(const std::string& values);

  World& world;
  std::unique_ptr<Host> host;
  std::unique_ptr<ConsumerCore> core;
  bool stuck = false;
  std::string read;
  std::string rebalances;  // "+0,1 -0,1 +0"
  std::vector<ErrorCode> errors;
};

}  // namespace minikafka::client_tests
