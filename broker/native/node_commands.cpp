#include "broker/native/node_commands.h"

#include <fmt/format.h>

#include <cstdlib>

#include "broker/base/node.h"
#include "broker/native/node_settings.h"
#include "common/base/result.h"
#include "common/native/child_process.h"
#include "common/native/event_loop.h"
#include "common/native/log.h"
#include "common/native/real_disk.h"
#include "common/native/serving.h"

namespace minikafka {
namespace {

// A node's log: a sentence for each event, on standard error.
class EventLog final : public EventSink {
 public:
  explicit EventLog(LogLevel least) : least_(least) {}

  void record(Event event) override { write_log(level_of(event), sentence(event)); }
  [[nodiscard]] bool wants_routine() const override { return least_ == LogLevel::debug; }

 private:
  static LogLevel level_of(const Event& event) {
    if (event.body->importance() == Importance::routine) return LogLevel::debug;
    const bool went_wrong =
        event.body->importance() == Importance::warning || event.body->error() != ErrorCode::none;
    return went_wrong ? LogLevel::warn : LogLevel::info;
  }

  LogLevel least_;
};

// The events of a node that `cluster --processes` started go to that parent.
class ParentSink final : public EventSink {
 public:
  ParentSink(EventLoop& loop, const char* address, bool routine)
      : connection_(loop.connect(parse_address(address))), routine_(routine) {
    connection_->receive([](std::optional<BytesView>) { std::_Exit(1); });  // The parent hung up.
  }

  void record(Event event) override { connection_->send(encode_event(event), nullptr); }
  [[nodiscard]] bool wants_routine() const override { return routine_; }

 private:
  std::unique_ptr<Connection> connection_;
  bool routine_;
};

std::unique_ptr<EventSink> parent_sink(EventLoop& loop) {
  for (const char* variable : {all_events_variable, notable_events_variable}) {
    const char* address = std::getenv(variable);
    if (address == nullptr) continue;
    return std::make_unique<ParentSink>(loop, address, variable == all_events_variable);
  }
  return nullptr;
}

void serve_until_signal(EventLoop& loop, Events& events, const Settings& settings,
                        const std::string& role, bool announce) {
  const FolderLock lock(settings.text("log.dirs"));
  RealDisk disk(settings.text("log.dirs"));
  Random random(seed_from_system());

  std::unique_ptr<Node> node;
  bool stopping = false;
  bool stopped = false;
  loop.on_stop_signal([&] {
    // A second signal gives up on handing over, as when the controller is out of reach.
    stopped = std::exchange(stopping, true);
    node->shut_down([&stopped] { stopped = true; });
  });
  node = (role == "broker" ? make_broker : make_controller)({loop, loop, random, events}, disk,
                                                            settings);
  flush_log();
  if (announce) fmt::print("listening: {}\n", node->address().text());
  std::fflush(stdout);
  loop.run_until([&stopped] { return stopped; });
  node->close();
}

int run_node(const Arguments& arguments, const std::string& role) {
  const LogLevel level = log_level_named(arguments.text("log-level").value_or("info"));
  ignore_write_signals();
  log_in_background(level, LogLines::with_time_and_level);
  const auto [settings, notes] =
      read_node_settings(role, arguments.text("config"), arguments.key_values("set"));
  raise_open_file_limit();

  EventLoop loop;
  const std::unique_ptr<EventSink> parent = parent_sink(loop);
  for (const std::string& note : notes) {
    if (!parent) write_log(LogLevel::warn, note);
  }
  EventLog log(level);
  Events events(role == "broker" ? settings.text("node.id") : role, parent ? parent.get() : &log);
  try {
    serve_until_signal(loop, events, settings, role, !parent);
    return 0;
  } catch (const std::exception& failure) {
    if (!parent) throw;
    // The parent hangs up once it has read this, so it knows the cause before it sees the exit.
    events.emit(NodeFailed{failure.what()});
    loop.on_stop_signal([] {});
    loop.run_until([] { return false; });
    return 1;
  }
}

std::vector<Flag> node_flags() {
  return {{"config", "FILE", "A .properties file of settings."},
          {"set", "KEY=VALUE", "A setting. It overrides the file.", true},
          {"log-level", "LEVEL",
           "The least that is logged: debug, info (the default), warn or error."}};
}

}  // namespace

Command broker_command() {
  return {"broker",
          "",
          "Run one broker, until a signal.",
          node_flags(),
          {Scope::broker},
          [](const Arguments& arguments) { return run_node(arguments, "broker"); }};
}

Command controller_command() {
  return {"controller",
          "",
          "Run the controller, until a signal. It listens on 127.0.0.1:9093 "
          "unless told otherwise.",
          node_flags(),
          {Scope::broker},
          [](const Arguments& arguments) { return run_node(arguments, "controller"); }};
}

}  // namespace minikafka
