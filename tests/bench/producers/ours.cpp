// ours BOOTSTRAP TOPIC RECORDS SIZE [KEY=VALUE]...: prints the seconds until all are acknowledged.
// Like its two neighbours, it sends a tenth as many first, to warm up.
#include <chrono>
#include <cstdlib>
#include <iostream>

#include "minikafka/producer.h"

int main(int argc, char** argv) {
  minikafka::Properties properties{{"bootstrap.servers", argv[1]}};
  for (int i = 5; i < argc; ++i) {
    const std::string setting = argv[i];
    properties[setting.substr(0, setting.find('='))] = setting.substr(setting.find('=') + 1);
  }
  minikafka::Producer producer(properties);
  const minikafka::ProducerRecord record{.topic = argv[2],
                                         .value = std::string(std::stoi(argv[4]), 'x')};
  const auto send = [&](long count) {
    while (count-- > 0) {
      producer.send(record, [](const minikafka::Delivery& delivery) {
        if (delivery.error != minikafka::ErrorCode::none) std::_Exit(1);
      });
    }
    producer.flush();
  };

  send(std::stol(argv[3]) / 10);
  const auto start = std::chrono::steady_clock::now();
  send(std::stol(argv[3]));
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()
            << '\n';
}
