// Creates a topic, writes a record with each codec, and reads them back. Headers, timestamps and
// the difference between null and empty all survive.
#include <minikafka/admin.h>
#include <minikafka/consumer.h>
#include <minikafka/producer.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: round_trip HOST:PORT NEW-TOPIC");
  const minikafka::Properties::value_type servers{"bootstrap.servers", argv[1]};
  const std::string topic = argv[2];
  minikafka::Admin admin({servers});
  admin.create_topic({.name = topic, .partitions = 1, .configs = {{"retention.ms", "-1"}}});

  std::int64_t count = 0;
  for (const std::string codec : {"none", "gzip", "snappy", "lz4", "zstd"}) {
    minikafka::Producer producer({servers, {"compression.type", codec}});
    const minikafka::ProducerRecord record{.topic = topic,
                                           .key = "",
                                           .value = std::nullopt,
                                           .headers = {{"codec", codec}},
                                           .timestamp = 1000 * ++count};
    producer.send(record).get();
  }

  minikafka::Consumer consumer({servers, {"auto.offset.reset", "earliest"}});
  consumer.assign({{topic, 0}});
  while (consumer.position({topic, 0}) < count) {
    for (const minikafka::ConsumerRecord& record : consumer.poll(std::chrono::seconds(1))) {
      std::cout << "offset " << record.offset << ", time " << record.timestamp << ", key ["
                << record.key.value_or("null") << "], value [" << record.value.value_or("null")
                << "], codec " << record.headers.at(0).value.value_or("null") << '\n';
    }
  }
  std::cout << "first at or after time 2500: offset " << admin.list_offset({topic, 0}, 2500)
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
