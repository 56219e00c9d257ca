// Idempotent: as at_least_once, but the broker knows a retry by its sequence number and stores it
// once. Run the program twice, and the record is stored twice: that is no retry.
#include <minikafka/producer.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: idempotent HOST:PORT TOPIC VALUE");
  minikafka::Producer producer({{"bootstrap.servers", argv[1]},
                                {"client.id", "idempotent"},
                                {"acks", "all"},
                                {"enable.idempotence", "true"}});
  const minikafka::Delivery sent = producer.send({.topic = argv[2], .value = argv[3]}).get();
  std::cout << "stored once, at offset " << sent.offset << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
