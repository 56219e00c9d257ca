// Clients for a person who has none: producers that write steadily, and the members of a group that
// read. They run for ever, so they keep no labels, and the tap hears them as it does any program.
#pragma once

#include "scenarios/commands/live/live_fates.h"
#include "scenarios/engine/runner/actions.h"

namespace minikafka {

class SteadyClients {
 public:
  static constexpr std::int64_t most_members = 8;
  using Rates = std::map<std::string, std::int64_t>;  // By acks.

  explicit SteadyClients(RunContext& run) : run_(run) {}

  // The lines `traffic` and `members`, without their first word. Both throw InputError.
  void set_traffic(std::string_view line) {
    Words words(line);
    const std::string topic = page::take_partitions(words, run_.observer)[0].topic;
    const std::int64_t rate = words.take_number("the records a second", 0, 10'000);
    const Texts choices{"acks=all", "acks=1", "acks=0"};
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

  void set_members(std::string_view line) {
    Words words(line);
    const std::string topic = page::take_partitions(words, run_.observer)[0].topic;
    std::int64_t& count = members[topic];
    const std::int64_t change = words.skip("more") ? 1 : words.skip("fewer") ? -1 : 0;
    const std::int64_t wanted = change != 0
                                    ? std::max<std::int64_t>(count + change, 0)
                                    : words.take_number("the number of members", 0, most_members);
    words.finish();
    refuse_if(wanted > most_members, "{} members are the most", count);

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

  [[nodiscard]] static bool is_one(const NodeName& client) { return client.starts_with(prefix); }

  std::map<std::string, Rates> rates;  // Both by topic.
  std::map<std::string, std::int64_t> members;

 private:
  static constexpr std::string_view prefix = "steady-";
  struct Client {
    Client(Stage& stage, const NodeName& name) : host(stage.make_host(name)), timer(stage.clock()) {
      host->runtime().events = {};  // It would tell of every record.
    }

    std::unique_ptr<Host> host;
    std::optional<ProducerCore> producer;
    std::optional<ConsumerCore> consumer;
    Timer timer;
    bool closed = false;
  };

  Client& start(const NodeName& name) {
    return *(clients_[name] = std::make_unique<Client>(run_.stage, name));
  }

  // It sends what it has, or leaves its group, and that takes a moment.
  void close(const NodeName& name) {
    std::erase_if(closing_, [](const auto& client) { return client->closed; });
    if (!clients_.contains(name)) return;
    Client& client = *closing_.emplace_back(std::move(clients_.extract(name).mapped()));
    client.timer.cancel();
    const Task on_closed = [&client] { client.closed = true; };
    client.producer ? client.producer->close(on_closed) : client.consumer->close(on_closed);
  }

  RunContext& run_;
  std::int64_t orders_ = 0;
  std::map<NodeName, std::unique_ptr<Client>> clients_;
  std::vector<std::unique_ptr<Client>> closing_;
};

}  // namespace minikafka
