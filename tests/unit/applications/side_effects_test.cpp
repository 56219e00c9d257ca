// The rules of two_phase_sink.h, payment_client.h, payment_service.h and processor.h.
#include "common/simulated/memory_network.h"
#include "common/simulated/simulated_clock.h"
#include "scenarios/engine/apps/payment_client.h"
#include "scenarios/engine/apps/payment_service.h"
#include "scenarios/engine/apps/two_phase_sink.h"
#include "tests/unit/applications/scripts.h"

namespace minikafka {
namespace {

// A payment service that goes no further than its first charge, until it is restarted.
struct CrashingService final : ApplicationHooks {
  void reach(Point /*point*/, const std::string& /*value*/, Task next,
             std::source_location /*where*/) override {
    if (std::exchange(has_charged, true)) next();
  }
  bool is_poison(const ConsumerRecord& /*record*/) const override { return false; }
  void note_read(const ConsumerRecord& /*record*/) override {}
  void note_rebalance(bool /*given*/, const std::vector<TopicPartition>&) override {}
  void note_error(ErrorCode /*error*/) override {}
  void note_progress(const Positions& /*positions*/) override {}

  // Both sides crash after the first charge, and their successors deal with the same order.
  std::size_t charges(PaymentService::Dedupe dedupe, PaymentClient::Key key) {
    bool answered = false;
    for (int start = 0; start < 2; ++start) {
      PaymentService service(runtime, *this, database, dedupe);
      PaymentClient client(runtime, {"shop", "bank", service.address(), key, 30s});
      client.charge({{"orders", 0}, 7}, [&] { answered = true; });
      for (const Time end = clock.now() + 1s; clock.step(end);) {
      }
      CHECK(answered == (start == 1));
    }
    return database.rows(charges_table).size();
  }

  SimulatedClock clock;
  MemoryNetwork network{clock, [] { return 1ms; }};
  Random random{1};
  Events events;
  Runtime runtime{clock, network, random, events};
  Database database;
  bool has_charged = false;
};

}  // namespace

TEST_CASE("a repeated charge is harmless only if its key was written with the first") {
  using enum PaymentService::Dedupe;
  CHECK(CrashingService().charges(together, PaymentClient::Key::stable) == 1);
  CHECK(CrashingService().charges(apart, PaymentClient::Key::stable) == 2);
}

TEST_CASE("only a key that comes from the record survives the caller's crash") {
  using enum PaymentClient::Key;
  CHECK(CrashingService().charges(PaymentService::Dedupe::together, fresh) == 2);
  CHECK(CrashingService().charges(PaymentService::Dedupe::together, none) == 2);
}

TEST_CASE("pre-committed output is hidden, and another process can commit it more than once") {
  const auto succeeds = [](ErrorCode error) { CHECK(error == ErrorCode::none); };
  SimulatedDisk disk;
  std::unique_ptr<TwoPhaseSink> sink = make_file_sink(disk, "out");
  sink->begin(1, succeeds);
  sink->write({.topic = "out", .value = "A"});
  sink->pre_commit(succeeds);
  const std::string handle = sink->handle();
  sink->begin(2, succeeds);
  sink->write({.topic = "out", .value = "B"});
  CHECK(read_file_sink(disk, "out", true).empty());

  sink = make_file_sink(disk, "out");
  disk.lose_power();
  sink->commit(1, handle, succeeds);
  sink->commit(1, handle, succeeds);
  sink->abort(2, succeeds);
  CHECK(read_file_sink(disk, "out", true) == Labels{"A"});
  CHECK(read_file_sink(disk, "out", false).empty());
}

TEST_CASE("after a crash halfway, the order of work and commit decides how often there is output") {
  const auto output_with = [](const std::string& commit) {
    const Run run =
        check_lines("processor shop in to out session.timeout.ms=6000 commit=" + commit +
                    "\nsend p in A\ncrash shop at halfway\nstart shop\n");
    return run.verdict.records.at(0).outputs.at(0).times;
  };
  CHECK(output_with("before") == 0);
  CHECK(output_with("after") == 2);
  CHECK(output_with("transaction") == 1);
}

}  // namespace minikafka
