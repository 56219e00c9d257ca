// Sends five records with acks=all, and prints what each callback is told.
#include <minikafka/producer.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: five_records HOST:PORT TOPIC");
  minikafka::Producer producer({{"bootstrap.servers", argv[1]},
                                {"acks", "all"},
                                {"retries", "3"},
                                {"batch.size", "16384"},
                                {"linger.ms", "0"}});
  int failures = 0;
  for (int number = 1; number <= 5; ++number) {
    const std::string value = "record-" + std::to_string(number);
    // send() returns at once. The callback runs later, on the sender thread.
    producer.send({.topic = argv[2], .value = value}, [&, value](const minikafka::Delivery& sent) {
      if (sent.error == minikafka::ErrorCode::none) {
        std::cout << value << ": topic " << sent.topic << ", partition " << sent.partition
                  << ", offset " << sent.offset << '\n';
      } else {
        std::cout << value << ": " << minikafka::error_name(sent.error) << '\n';
        ++failures;
      }
    });
  }
  producer.close();
  return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
