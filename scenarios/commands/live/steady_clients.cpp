#include "scenarios/commands/live/steady_clients.h"

#include "scenarios/commands/live/live_fates.h"

namespace minikafka {

struct SteadyClients::Client {
  Client(Stage& stage, const NodeName& name) : host(stage.make_host(name)), timer(stage.clock()) {
    host->runtime().events = {};  // It would tell of every record.
  }

  std::unique_ptr<Host> host;
  std::optional<ProducerCore> producer;
  std::optional<ConsumerCore> consumer;
  Timer timer;
  bool closed = false;
};

SteadyClients::SteadyClients(RunContext& run) : run_(run) {}
SteadyClients::~SteadyClients() = default;

SteadyClients::Client& SteadyClients::start(const NodeName& name) {
  return *(clients_[name] = std::make_unique<Client>(run_.stage, name));
}

// It sends what it has, or leaves its group, and that takes a moment.
void SteadyClients::close(const NodeName& name) {
  std::erase_if(closing_, [](const auto& client) { return client->closed; });
  if (!clients_.contains(name)) return;
  Client& client = *closing_.emplace_back(std::move(clients_.extract(name).mapped()));
  client.timer.cancel();
  const Task on_closed = [&client] { client.closed = true; };
  client.producer ? client.producer->close(on_closed) : client.consumer->close(on_closed);
}

void SteadyClients::set_traffic(std::string_view line) {
  Words words(line);
  const std::string topic = page::take_partitions(words, run_.observer)[0].topic;
  const std::int64_t rate = words.take_number("the records a second", 0, 10'000);
  const std::vector<std::string> choices{"acks=all", "acks=1", "acks=0"};
  const std::string acks = choices[words.done() ? 0 : words.choose("acks", choices)].substr(5);
  words.finish();

  const NodeName name = fmt::format("{}{}-acks-{}", prefix, topic, acks);
  close(name);
  rates[topic].erase(acks);
  if (rate == 0) return;
  rates[topic][acks] = rate;
  Client& client = start(name);
  client.producer.emplace(client.host->runtime(),
                          client_settings(Scope::producer, name, {{"acks", acks}}, run_.stage));
  const Time began = run_.stage.clock().now();
  client.timer.repeat(10ms, [=, this, &client, sent = std::make_shared<std::int64_t>()] {
    const std::int64_t due = (run_.stage.clock().now() - began) * rate / 1s;
    for (*sent = std::max(*sent, due - rate); *sent < due; ++*sent) {
      const std::string value = fmt::format("s{}", ++orders_);  // It fits on a tile.
      client.producer->send(
          {.topic = topic, .key = fmt::format("c{}", orders_ % 100), .value = value},
          [](const Delivery&) {});
    }
  });
}

void SteadyClients::set_members(std::string_view line) {
  Words words(line);
  const std::string topic = page::take_partitions(words, run_.observer)[0].topic;
  std::int64_t& count = members[topic];
  const std::int64_t change = words.skip("more") ? 1 : words.skip("fewer") ? -1 : 0;
  const std::int64_t wanted = change != 0
                                  ? std::max<std::int64_t>(count + change, 0)
                                  : words.take_number("the number of members", 0, most_members);
  words.finish();
  if (wanted > most_members) throw InputError(fmt::format("{} members are the most", count));

  const KeyValues settings{{"group.id", topic + "-readers"},
                           {"auto.offset.reset", "earliest"},
                           {"auto.commit.interval.ms", "1000"}};
  const auto last_name = [&] { return fmt::format("{}{}-{}", prefix, topic, count); };
  for (; count > wanted; --count) close(last_name());
  while (count < wanted) {
    ++count;
    Client& client = start(last_name());
    ConsumerCore& consumer = client.consumer.emplace(
        client.host->runtime(),
        client_settings(Scope::consumer, last_name(), settings, run_.stage));
    consumer.on_available([&consumer] { (void)consumer.poll(); });
    consumer.subscribe({topic});
  }
}

}  // namespace minikafka
