#include "scenarios/engine/commands/cluster_command.h"

#include <fmt/format.h>

#include <csignal>

#include "common/asio/child_process.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "common/events/event_log.h"
#include "scenarios/engine/live/local_cluster.h"

namespace minikafka {
namespace {

int run_cluster(const Arguments& arguments) {
  LocalCluster::Options options;
  options.brokers = static_cast<int>(arguments.integer("brokers", 1, 9).value_or(3));
  options.first_broker = {arguments.text("host").value_or("127.0.0.1"),
      static_cast<std::uint16_t>(arguments.integer("port", 0, 65536 - options.brokers).value_or(9092))};
  options.data_dir = arguments.text("data-dir");
  options.processes = arguments.has("processes");
  options.settings = Settings(Scope::broker, arguments.key_values("set")).given();
  raise_open_file_limit();
  std::signal(SIGXFSZ, SIG_IGN);

  EventLoop loop;
  bool quit = false;
  loop.on_stop_signal([&quit] { quit = true; });
  EventLog log;
  LocalCluster cluster(loop, options, log);
  cluster.stage().run_until([&] { return quit || cluster.ready(); }, 2min);
  std::vector<std::string> servers;
  for (const Address& address : cluster.stage().bootstrap_servers()) servers.push_back(address.text());
  fmt::print("control: 127.0.0.1:0\nready: {}\n", join(servers, ","));
  std::fflush(stdout);
  loop.run_until([&quit] { return quit; });
  cluster.shut_down();
  return 0;
}

}  // namespace

Command cluster_command() {
  return {"cluster", "", "Run a cluster that any Kafka client can use.",
          {{"brokers", "N", "How many brokers. 3 by default."},
           {"port", "PORT", "Broker 1's port; the others follow. 9092 by default; 0 picks free ones."},
           {"host", "ADDRESS", "Where brokers listen. 127.0.0.1 by default."},
           {"control-port", "PORT", "Where `ctl` connects. 9080 by default; 0 picks a free one."},
           {"data-dir", "DIR", "Keep the data here. Without it the cluster is temporary."},
           {"processes", "", "Run each node as a process of its own."},
           {"set", "KEY=VALUE", "A setting for all nodes.", true}},
          {Scope::broker}, run_cluster};
}

}  // namespace minikafka
