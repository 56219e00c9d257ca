// At most once: the record is written to a socket, and never again. It may be lost without a word.
#include <minikafka/producer.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: at_most_once HOST:PORT TOPIC VALUE");
  minikafka::Producer producer({{"bootstrap.servers", argv[1]},
                                {"client.id", "at_most_once"},
                                {"acks", "0"},
                                {"retries", "0"}});
  producer.send({.topic = argv[2], .value = argv[3]}).get();
  std::cout << "sent; no broker will say whether it arrived\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
