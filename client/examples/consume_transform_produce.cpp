// Exactly once, within Kafka: copies records from one topic to another in capitals. The output and
// the position in the input are committed together, so a crash repeats neither and skips neither.
#include <minikafka/consumer.h>
#include <minikafka/producer.h>

#include <cctype>
#include <iostream>

namespace {

using minikafka::KafkaError;
using minikafka::Remedy;

// After a timeout the call may still take effect, so nothing else may be tried in its place.
void until_answered(const std::function<void()>& call) {
  while (true) {
    try {
      return call();
    } catch (const KafkaError& error) {
      if (error.remedy() != Remedy::retry) throw;
    }
  }
}

std::string transform(std::string text) {
  for (char& letter : text) {
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  return text;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) {
    throw std::invalid_argument("usage: consume_transform_produce HOST:PORT INPUT OUTPUT");
  }
  const std::string name = std::string("capitals-") + argv[3];
  minikafka::Producer producer(
      {{"bootstrap.servers", argv[1]}, {"client.id", "capitals"}, {"transactional.id", name}});
  // This fences an earlier run, and aborts what it left open.
  until_answered([&] { producer.init_transactions(); });

  minikafka::Consumer consumer({{"bootstrap.servers", argv[1]},
                                {"group.id", name},
                                {"session.timeout.ms", "6000"},
                                {"heartbeat.interval.ms", "2000"},
                                {"enable.auto.commit", "false"},
                                {"isolation.level", "read_committed"},
                                {"auto.offset.reset", "earliest"}});
  consumer.subscribe({argv[2]});

  while (true) {
    const auto records = consumer.poll(std::chrono::seconds(1));
    if (records.empty()) continue;
    try {
      producer.begin_transaction();
      for (const minikafka::ConsumerRecord& record : records) {
        // No callback is needed: a record that fails makes the commit fail.
        producer.send({argv[3], record.key, transform(record.value.value_or(""))}, nullptr);
      }
      until_answered([&] {
        producer.send_offsets_to_transaction(consumer.positions(), consumer.membership());
      });
      until_answered([&] { producer.commit_transaction(); });
      std::cout << "committed " << records.size() << '\n' << std::flush;
    } catch (const KafkaError& error) {
      // A fenced producer must stop: its successor is doing this work now.
      if (error.remedy() != Remedy::abort) throw;
      until_answered([&] { producer.abort_transaction(); });
      // The consumer has moved past these records. Without this they would be skipped.
      consumer.seek_to_committed();
      std::cout << "aborted: " << error.what() << '\n' << std::flush;
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
