// At least once: the record is sent until the whole ISR is known to have it. If only the answer was
// lost, it is stored twice.
#include <minikafka/producer.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: at_least_once HOST:PORT TOPIC VALUE");
  minikafka::Producer producer({{"bootstrap.servers", argv[1]},
                                {"client.id", "at_least_once"},
                                {"acks", "all"},
                                {"enable.idempotence", "false"}});
  const minikafka::Delivery sent = producer.send({.topic = argv[2], .value = argv[3]}).get();
  std::cout << "stored at offset " << sent.offset << ", and perhaps before it too\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
