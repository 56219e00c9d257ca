#include "scenarios/engine/commands/cluster_command.h"

#include <fmt/format.h>

#include "common/asio/child_process.h"
#include "common/asio/serving.h"
#include "common/asio/tcp.h"
#include "common/base/text.h"
#include "scenarios/engine/live/live_loop.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/script_limits.h"

namespace minikafka {
namespace {

std::uint16_t control_port_of(const Arguments& arguments) {
  return arguments.integer("control-port", 0, UINT16_MAX).value_or(9080);
}

LocalCluster::Options cluster_options(const Arguments& arguments) {
  const auto brokers = arguments.integer("brokers", 1, script_limits::brokers).value_or(3);
  const auto port = arguments.integer("port", 0, UINT16_MAX + 1 - brokers).value_or(9092);
  const std::string host = arguments.text("host").value_or("127.0.0.1");
  if (means_every_interface(host)) {
    throw InputError(fmt::format(
        "clients are told to connect to the --host, and none can connect to \"{}\"; give the "
        "address by which others reach this machine (`hostname -I` lists them on Linux)",
        host));
  }
  return {.brokers = static_cast<int>(brokers),
          .first_broker = {host, static_cast<std::uint16_t>(port)},
          .data_dir = arguments.text("data-dir"),
          .processes = arguments.has("processes"),
          .settings = checked_settings(Scope::broker, arguments.key_values("set"))};
}

void announce_ready(LocalCluster& cluster, const ControlPort& control) {
  if (!cluster.options().data_dir) {
    write_log("This cluster is temporary: its data goes when it ends. --data-dir keeps it.\n");
  }
  std::vector<std::string> servers;
  for (const Address& each : cluster.stage().bootstrap_servers()) servers.push_back(each.text());
  fmt::print("data: {}\ncontrol: http://{}\nready: {}\n", printable(cluster.folder()),
             control.address().text(), join(servers, ","));
  std::fflush(stdout);
}

int run_cluster(const Arguments& arguments) {
  const LocalCluster::Options options = cluster_options(arguments);
  raise_open_file_limit();
  ignore_write_signals();

  EventLoop loop;
  bool interrupted = false;
  const Task interrupt = [&interrupted] { interrupted = true; };
  loop.on_stop_signal(interrupt);
  ControlPort control(loop, control_port_of(arguments));
  LocalCluster cluster(loop, options);
  cluster.wait_until_ready([&] { return interrupted; });
  if (!interrupted) {
    announce_ready(cluster, control);
    LiveLoop(loop, cluster, control).run();
  }

  loop.on_stop_signal(interrupt);
  loop.run_until([] { return false; }, loop.now() + 2ms);  // The answer to `quit` goes out.
  cluster.shut_down();
  return 0;
}

int run_ctl(const Arguments& arguments) {
  std::vector<std::string> words = arguments.words();
  if (words.empty()) throw InputError("give one line, such as `minikafka ctl status`");
  // The shell has taken the quotes off a word with spaces, unless that word is the whole line.
  for (std::string& word : words) {
    const bool was_quoted =
        word.find(' ') != std::string::npos && word.find('"') == std::string::npos;
    if (was_quoted && words.size() > 1) word = '"' + word + '"';
  }
  return send_line(control_port_of(arguments), join(words, " "));
}

}  // namespace

Command cluster_command() {
  return {.name = "cluster",
          .summary = "Run a cluster that any Kafka client can use, and that you can break.",
          .flags = {{"brokers", "N", "How many brokers. 3 by default."},
                    {"port", "PORT",
                     "Broker 1's port; the others follow. 9092 by default; 0 picks free ones."},
                    {"host", "ADDRESS",
                     "Where the brokers listen, and clients connect. 127.0.0.1 by default."},
                    {"control-port", "PORT",
                     "For `ctl` and the page, on loopback. 9080 by default; 0 picks a free one."},
                    {"data-dir", "DIR", "Keep the data here. Without it the cluster is temporary."},
                    {"processes", "", "Run each node as a process of its own."},
                    {"set", "KEY=VALUE", "A setting for all nodes.", true}},
          .settings = {Scope::broker},
          .run = run_cluster};
}

Command ctl_command() {
  return {.name = "ctl",
          .words = "WORDS...",
          .summary = "Apply one scenario line to a running cluster. `ctl help` lists them.",
          .flags = {{"control-port", "PORT", "The cluster's control port. 9080 by default."}},
          .run = run_ctl};
}

}  // namespace minikafka
