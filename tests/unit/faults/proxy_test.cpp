#include "scenarios/engine/faults/proxy.h"

#include <doctest/doctest.h>

#include "common/protocol/frame.h"
#include "common/protocol/metadata.h"
#include "common/protocol/transactions.h"
#include "common/simulated/memory_network.h"
#include "common/simulated/simulated_clock.h"

namespace minikafka {
namespace {

// The client "p" is connected to the node "1", which notes the requests that reach it.
struct ProxiedPair {
  ProxiedPair() {
    proxy.route("1", listener->address());
    client = network.connect(proxy.expose("1", {"localhost", 9092}));
  }

  void listen() {
    server->receive([this](std::optional<BytesView> frame) {
      closed = !frame;
      if (closed) return;
      arrived.push_back(request_header(*frame)->correlation_id);
      listen();
    });
  }

  template <class Request>
  void send(std::int32_t id) {
    client->send(request_frame(Request{}, Request::api.versions.from, id, "p"), nullptr);
  }

  void wait(Duration time = 1s) {
    for (const Time end = clock.now() + time; clock.step(end);) {
    }
  }

  SimulatedClock clock;
  MemoryNetwork network{clock, [] { return 0us; }};
  Random random{1};
  Events events;
  Faults faults;
  Proxy proxy{{clock, network, random, events}, network, faults};
  std::unique_ptr<Connection> client;
  std::unique_ptr<Connection> server;
  std::unique_ptr<Listener> listener =
      network.listen({"node", 1}, [this](std::unique_ptr<Connection> caller) {
        server = std::move(caller);
        listen();
      });
  std::vector<int> arrived;
  bool closed = false;
};

}  // namespace

TEST_CASE_FIXTURE(ProxiedPair, "a held frame holds up those behind it, and they keep their order") {
  faults.arm({MessageFault::Action::hold, EndTxnRequest::api.key});
  send<MetadataRequest>(1);
  send<EndTxnRequest>(2);
  send<MetadataRequest>(3);
  wait();
  CHECK(arrived == std::vector{1});
  faults.release(std::nullopt);
  wait();
  CHECK(arrived == std::vector{1, 2, 3});
  CHECK_FALSE(closed);
}

TEST_CASE_FIXTURE(ProxiedPair, "no frame arrives behind one that was dropped") {
  faults.arm({MessageFault::Action::drop, EndTxnRequest::api.key});
  send<MetadataRequest>(1);
  send<EndTxnRequest>(2);
  send<MetadataRequest>(3);
  wait();
  CHECK(arrived == std::vector{1});
  CHECK(closed);
}

TEST_CASE_FIXTURE(ProxiedPair, "a cut is silent, and its connection closes when it heals") {
  faults.cut("p", "1");
  send<MetadataRequest>(1);
  wait();
  CHECK_FALSE(closed);
  faults.heal();
  send<MetadataRequest>(2);
  wait();
  CHECK(arrived.empty());
  CHECK(closed);
}

TEST_CASE_FIXTURE(ProxiedPair, "a delay slows only the direction that it names") {
  faults.delay("1", "p", 5s);
  send<MetadataRequest>(1);
  wait();
  faults.delay("p", "1", 5s);
  send<MetadataRequest>(2);
  wait(4s);
  CHECK(arrived == std::vector{1});
  wait(2s);
  CHECK(arrived == std::vector{1, 2});
}

}  // namespace minikafka
