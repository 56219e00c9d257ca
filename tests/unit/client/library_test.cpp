// What the library adds to the cores: threads, waiting and exceptions. These use real sockets.
#include <atomic>
#include <thread>

#include "minikafka/consumer.h"
#include "minikafka/producer.h"
#include "scenarios/commands/live/local_cluster.h"
#include "tests/unit/client/world.h"

namespace minikafka::client_tests {
namespace {

// One broker serves on this thread while the program runs on another. It has the topic "t".
void with_real_broker(const std::function<void(const Properties::value_type& servers)>& program) {
  EventLoop loop;
  LocalCluster cluster(loop, {.brokers = 1,
                              .first_broker = {"127.0.0.1", 0},
                              .settings = {{"group.initial.rebalance.delay.ms", "0"}}});
  cluster.wait_until_ready([] { return false; });
  const Properties::value_type servers{"bootstrap.servers",
                                       cluster.stage().bootstrap_servers()[0].text()};
  std::future<void> ended = std::async(std::launch::async, [&] {
    Admin({servers}).create_topic({"t"});
    program(servers);
  });
  cluster.stage().run_until([&] { return ended.wait_for(0s) == std::future_status::ready; }, 10min);
  ended.get();
}

std::vector<ConsumerRecord> poll_some(Consumer& consumer) { return consumer.poll(1min); }

}  // namespace

TEST_CASE("a group membership binds to three names") {
  const minikafka::GroupMembership membership{"g", "m", 4};
  const auto& [group, member, generation] = membership;
  CHECK(group + member + std::to_string(generation) == "gm4");
}

TEST_CASE("a record binds to six names, which refer to its members") {
  minikafka::ConsumerRecord record{{"t", 1}, 2, 3, "k", "v", {{"h", "x"}}};
  auto& [partition, offset, timestamp, key, value, headers] = record;
  offset += timestamp + partition.index;
  CHECK(record.offset == 6);
  CHECK(key.value() + value.value() + headers.at(0).key == "kvh");
  const auto [a, b, c, d, copied, f] = record;
  value.reset();
  CHECK(copied == "v");
}

TEST_CASE("threads share a producer whose buffer is too small, and each keeps its order") {
  with_real_broker([](const auto& servers) {
    constexpr int each = 500;
    std::atomic<int> acked = 0;
    Producer producer({servers, {"buffer.memory", "2000"}, {"batch.size", "500"}});
    std::vector<std::thread> threads;
    for (const std::string key : {"a", "b", "c"}) {
      threads.emplace_back([&, key] {
        const std::thread::id caller = std::this_thread::get_id();
        for (int i = 0; i < each; ++i) {
          producer.send({"t", key, std::to_string(i)}, [&, caller](const Delivery& sent) {
            if (sent.error == ErrorCode::none && std::this_thread::get_id() != caller) ++acked;
          });
        }
      });
    }
    for (std::thread& thread : threads) thread.join();
    producer.flush();
    CHECK(acked == 3 * each);

    Consumer consumer({servers, {"auto.offset.reset", "earliest"}});
    consumer.assign_topic("t");
    std::map<std::string, int> next;
    for (int read = 0; read < acked;) {
      for (const ConsumerRecord& record : poll_some(consumer)) {
        CHECK(*record.value == std::to_string(next[*record.key]++));
        ++read;
      }
    }
  });
}

TEST_CASE("a record that can go nowhere throws") {
  with_real_broker([](const auto& servers) {
    CHECK_THROWS_AS(Producer({servers, {"ack", "1"}}), std::invalid_argument);
    Producer producer({servers, {"transactional.id", "x"}, {"max.request.size", "200"}});
    producer.init_transactions();
    CHECK_THROWS_AS(producer.send({"t"}, nullptr), KafkaError);
    producer.begin_transaction();
    CHECK_THROWS_WITH(producer.send({"t", {}, std::string(200, 'A')}).get(),
                      "a record for t failed (MESSAGE_TOO_LARGE)");
    CHECK_THROWS_WITH(producer.commit_transaction(),
                      "cannot commit the transaction (MESSAGE_TOO_LARGE)");
    producer.close();
    CHECK_THROWS_AS(producer.send({"t"}, nullptr), KafkaError);
  });
}

TEST_CASE("a rebalance listener may seek, commit and throw") {
  with_real_broker([](const auto& servers) {
    for (const std::string value : {"A", "B"}) Producer({servers}).send({"t", {}, value}).get();
    Consumer consumer({servers, {"group.id", "g"}, {"enable.auto.commit", "false"}});
    const auto on_assigned = [&](const std::vector<TopicPartition>& partitions) {
      consumer.seek(partitions.at(0), consumer.position(partitions.at(0)) - 1);
      throw std::runtime_error("from the listener");
    };
    consumer.subscribe({"t"}, {on_assigned, [&](const auto&) { consumer.commit(); }});
    CHECK_THROWS_WITH(poll_some(consumer), "from the listener");
    CHECK(*poll_some(consumer).at(0).value == "B");
    consumer.close();
    CHECK(Admin({servers}).committed_offsets("g") == Positions{{{"t", 0}, 2}});
    CHECK_THROWS_AS(poll_some(consumer), std::logic_error);
  });
}

}  // namespace minikafka::client_tests
