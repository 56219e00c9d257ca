#include "tests/unit/client/world.h"

#include "common/base/text.h"

namespace minikafka::client_tests {
namespace {

void add_word(std::string& words, const std::string& word) {
  words += (words.empty() ? "" : " ") + word;
}

}  // namespace

World::World(std::uint64_t seed, const KeyValues& broker_settings)
    : stage(make_simulated_stage(seed, this)) {
  stage->launch(3, broker_settings);
  pass(1s);
  admin_host = stage->make_host("admin");
  admin = std::make_unique<AdminCore>(admin_host->runtime(), settings(Scope::admin, "admin", {}));
}

void World::record(Event event) { events_.push_back(std::move(event)); }

Settings World::settings(Scope scope, const std::string& name, KeyValues given) const {
  std::vector<std::string> servers;
  for (const Address& address : stage->bootstrap_servers()) servers.push_back(address.text());
  given.insert({{"bootstrap.servers", join(servers, ",")}, {"client.id", name}});
  return Settings(scope, given);
}

void World::create(const std::string& topic, int partitions, const KeyValues& configs) {
  CreateTopicsRequest::Topic request{topic, -1, -1};
  for (int i = 0; i < partitions; ++i) {
    request.assignments.push_back(
        {i, {BrokerId(i % 3 + 1), BrokerId((i + 1) % 3 + 1), BrokerId((i + 2) % 3 + 1)}});
  }
  KeyValues all = configs;
  all.emplace("min.insync.replicas", "2");
  for (const auto& [name, value] : all) request.configs.push_back({name, value});
  REQUIRE(await<AdminResult>([&](auto done) { admin->create_topic(request, done); }).error ==
          ErrorCode::none);
  pass(1s);
}

std::string World::read(const std::string& topic, const std::string& isolation) {
  TestConsumer reader(*this, {{"isolation.level", isolation}}, "reader");
  for (int index = 0; stage->decisions().partition({topic, index}) != nullptr; ++index) {
    reader.core->assign({{topic, index}});
    until([&] { return reader.core->ready(); });
    pass(2s);
  }
  return reader.read;
}

void World::write(const std::string& topic, const std::string& values, std::int32_t partition) {
  TestProducer writer(*this, {}, "writer");
  writer.send(values, topic, partition);
  writer.flush();
}

Positions World::committed(const std::string& group) {
  const auto result =
      await<Result<Positions>>([&](auto done) { admin->committed_offsets(group, done); });
  REQUIRE(result.error() == ErrorCode::none);
  return *result;
}

NodeName World::coordinator(std::string_view internal_topic, const std::string& key) {
  return node_name(stage->decisions()
                       .partition({std::string(internal_topic), coordinator_partition(key, 3)})
                       ->leader);
}

void World::pass(Duration duration) {
  stage->run_until([] { return false; }, duration);
}

void World::until(const std::function<bool()>& done) { REQUIRE(stage->run_until(done, 10min)); }

void World::drop(const Api& api, Direction direction, int count) {
  stage->faults().arm({MessageFault::Action::drop, api.key, direction, "", "", count});
}

void World::hold(const Api& api, Direction direction) {
  stage->faults().arm({MessageFault::Action::hold, api.key, direction});
}

void World::reject_produce(ErrorCode error, int count) {
  stage->faults().arm({MessageFault::Action::reject, ProduceRequest::api.key, Direction::request,
                       "", "", count, error});
}

TestProducer::TestProducer(World& where, const KeyValues& settings, const std::string& name)
    : world(where),
      host(where.stage->make_host(name)),
      core(std::make_unique<ProducerCore>(host->runtime(),
                                          where.settings(Scope::producer, name, settings))) {}

void TestProducer::send(const std::string& values, const std::string& topic,
                        std::optional<std::int32_t> partition) {
  for (const std::string& value : split(values, ' ')) {
    send({.topic = topic, .value = value, .partition = partition});
  }
}

void TestProducer::send(const ProducerRecord& record) {
  core->send(record, [this, label = record.value.value_or("").substr(0, 1)](const Delivery& sent) {
    deliveries.push_back(sent);
    add_word(told, sent.error == ErrorCode::none ? label + "@" + std::to_string(sent.offset)
                                                 : label + ":" + error_name(sent.error));
  });
}

void TestProducer::flush() {
  world.await<bool>([&](auto done) { core->flush([done] { done(true); }); });
}

void TestProducer::close() {
  world.await<bool>([&](auto done) { core->close([done] { done(true); }); });
}

void TestProducer::warm_up() {
  send("w", "t", 0);
  flush();
  told.clear();
  deliveries.clear();
}

TransactionResult TestProducer::call(void (ProducerCore::*step)(OnTransactionResult)) {
  return world.await<TransactionResult>([&](auto done) { (*core.*step)(done); });
}

TransactionResult TestProducer::send_offsets(const Positions& positions,
                                             const GroupMembership& group) {
  return world.await<TransactionResult>(
      [&](auto done) { core->send_offsets(positions, group, done); });
}

void TestProducer::open() {
  REQUIRE(call(&ProducerCore::init_transactions).error == ErrorCode::none);
  REQUIRE(core->begin_transaction().error == ErrorCode::none);
}

TestConsumer::TestConsumer(World& where, KeyValues settings, const std::string& name)
    : world(where), host(where.stage->make_host(name)) {
  settings.emplace("auto.offset.reset", "earliest");
  core = std::make_unique<ConsumerCore>(host->runtime(),
                                        where.settings(Scope::consumer, name, settings));
  core->on_available([this] {
    if (!stuck) poll();
  });
}

void TestConsumer::subscribe(const std::string& topic) {
  const auto note = [this](const std::string& sign) {
    return [this, sign](const std::vector<TopicPartition>& partitions) {
      std::vector<std::string> indexes;
      for (const TopicPartition& partition : partitions) {
        indexes.push_back(std::to_string(partition.index));
      }
      add_word(rebalances, sign + join(indexes, ","));
    };
  };
  core->subscribe({topic}, {note("+"), note("-")});
}

void TestConsumer::poll() {
  const auto records = core->poll();
  if (!records) return errors.push_back(records.error());
  for (const ConsumerRecord& record : *records) add_word(read, record.value.value_or("null"));
}

ErrorCode TestConsumer::commit() {
  return world.await<ErrorCode>([&](auto done) { core->commit(core->positions(), done); });
}

void TestConsumer::close() {
  world.await<bool>([&](auto done) { core->close([done] { done(true); }); });
}

void TestConsumer::until_read(const std::string& values) {
  world.until([&] { return read.size() >= values.size(); });
  CHECK(read == values);
}

}  // namespace minikafka::client_tests
