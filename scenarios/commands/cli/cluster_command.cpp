// `minikafka cluster`: a live cluster; and `minikafka ctl`, which breaks it from another terminal.
#include <csignal>

#include "common/native/log.h"
#include "common/native/serving.h"
#include "common/native/tcp.h"
#include "scenarios/commands/cli/commands.h"
#include "scenarios/commands/live/console.h"
#include "scenarios/commands/live/prompt.h"
#include "scenarios/views/pages/report_json.h"

namespace minikafka {
namespace {

constexpr const char* line_route = "/line";
constexpr std::array http_statuses{200, 409, 400};  // For each Outcome.

// The main loop of a live cluster: it serves clients, and takes lines from the prompt and from the
// control port, until a signal or `quit`.
//
//   POST /line   the body is one line. 200: done. 409: it failed. 400: it was refused. The page
//                gets what a line that is done has to say as a report's blocks.
//   GET ...      the page: see live/live_page.h.
class LiveLoop {
 public:
  LiveLoop(EventLoop& loop, LocalCluster& cluster, ControlPort& control)
      : loop_(loop), control_(control), console_(cluster, narration_) {}

  void run() {
    loop_.on_stop_signal([this] { signalled_ = true; });
    if (prompt_.on_terminal()) {
      prompt_.show("Type a fault such as \"crash 1\", or help, status or quit.");
    }
    while (!over()) {
      const std::optional<std::string> line = prompt_.read([this] { return serve(25ms); });
      if (!line) break;
      run_typed_line(*line);
    }
    if (prompt_.on_terminal()) return;  // Ctrl-D is `quit`, but the end of a file is not.
    while (serve(200ms)) {
    }
  }

 private:
  [[nodiscard]] bool over() const { return signalled_ || console_.told_to_quit(); }

  // Without a terminal the narration is a log, and standard output is kept for answers.
  void narrate(const std::string& line) {
    prompt_.on_terminal() ? prompt_.show(line) : write_log(LogLevel::info, line);
  }

  // Runs the cluster for a moment, and answers the control port. False once it is time to end.
  bool serve(Duration interval) {
    std::ranges::move(turns_ | std::views::reverse, std::front_inserter(control_.requests));
    turns_.clear();
    loop_.run_until([&] { return over() || !control_.requests.empty(); }, loop_.now() + interval);
    console_.catch_up();
    answer_requests();
    return !over();
  }

  // Also while a line waits. A browser opens only a few connections to one port, for all its tabs.
  // If its lines could queue, they would use those up, and the page would stand still.
  void answer_requests() {
    ControlPort::Queue& queue = control_.requests;
    for (std::size_t left = queue.size(); left > 0 && !queue.empty(); --left) {
      const std::shared_ptr<HttpRequest> request = std::move(queue.front());
      queue.pop_front();
      if (request->method == "GET") {
        request->answer(console_.page().get(request->target));
      } else if (request->method != "POST" || request->target != line_route) {
        request->answer({404, "there is no such route\n"});
      } else if (!console_.must_take_turn(trim(request->body))) {
        request->answer(run_posted_line(*request));
      } else if (request->has_origin) {
        request->answer({409, "Another line is still waiting. Let it end, or cancel it.\n"});
      } else {
        turns_.push_back(request);
      }
    }
  }

  HttpResponse run_posted_line(const HttpRequest& request) {
    std::string text;
    TextPage for_ctl(text);
    page::ReportJson for_page;
    ReportWriter& reply = request.has_origin ? static_cast<ReportWriter&>(for_page) : for_ctl;
    const Console::Answer answer = console_.run_line(trim(request.body), reply, [&] {
      answer_requests();
      return !signalled_ && !request.abandoned;
    });
    const int status = http_statuses.at(static_cast<int>(answer.outcome));
    if (!request.has_origin) return {status, answer.story + text + answer.why};
    // The page shows the story already.
    if (status != http_statuses[0]) return {status, answer.found + answer.why};
    return page::json_response({{"blocks", std::move(for_page.blocks)}});
  }

  void run_typed_line(const std::string& line) {
    std::string text;
    TextPage reply(text);
    const Console::Answer answer = console_.run_line(trim(line), reply, [this] {
      answer_requests();
      if (!signalled_) return true;
      // At the prompt, Ctrl-C ends only the line that is waiting.
      signalled_ = !prompt_.on_terminal() || loop_.last_signal() != SIGINT;
      return false;
    });
    for (const std::string& why : split(answer.why, '\n')) write_log(LogLevel::error, why);
    if (prompt_.on_terminal() || !text.empty()) flush_log();
    fmt::print("{}", text);
    std::fflush(stdout);
  }

  EventLoop& loop_;
  ControlPort& control_;
  Prompt prompt_{[this](std::string_view before) { return console_.completions(before); }};
  TextPage narration_{std::bind_front(&LiveLoop::narrate, this),
                      prompt_.on_terminal() && use_colour()};
  Console console_;
  ControlPort::Queue turns_;  // The lines that came while another was waiting, and may wait too.
  bool signalled_ = false;
};

std::uint16_t control_port_of(const Arguments& arguments) {
  return arguments.integer("control-port", 0, UINT16_MAX).value_or(9080);
}

LocalCluster::Options cluster_options(const Arguments& arguments) {
  const auto brokers = arguments.integer("brokers", 1, script_limits::brokers).value_or(3);
  const auto port = arguments.integer("port", 0, UINT16_MAX + 1 - brokers).value_or(9092);
  const std::string host = arguments.text("host").value_or("127.0.0.1");
  const std::optional<std::string> advertised = arguments.text("advertise");
  refuse_if(means_every_interface(advertised.value_or(host)),
            "clients are told to connect to \"{}\", and none can; with --advertise, give the "
            "address by which others reach this machine (`hostname -I` lists them on Linux)",
            advertised.value_or(host));
  refuse_if(advertised && (std::ranges::count(*advertised, ':') == 1 || advertised->size() > 253 ||
                           advertised->find_first_of("/, ") != std::string::npos),
            "--advertise takes one host, with no port: each broker's own port is added");
  return {.brokers = static_cast<int>(brokers),
          .first_broker = {host, static_cast<std::uint16_t>(port)},
          .data_dir = arguments.text("data-dir"),
          .processes = arguments.has("processes"),
          .settings = checked_settings(Scope::broker, arguments.key_values("set")),
          .advertised_host = advertised};
}

void announce_ready(LocalCluster& cluster, const ControlPort& control) {
  if (!cluster.options().data_dir) {
    write_log(LogLevel::info,
              "This cluster is temporary: its data goes when it ends. --data-dir keeps it.");
  }
  flush_log();
  fmt::print("data: {}\ncontrol: http://{}\nready: {}\n", printable(cluster.folder()),
             control.address.text(), join(cluster.addresses(), ","));
  std::fflush(stdout);
}

int run_cluster(const Arguments& arguments) {
  const LocalCluster::Options options = cluster_options(arguments);
  raise_open_file_limit();
  ignore_write_signals();
  log_in_background(LogLevel::info, LogLines::plain);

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

// Sends one line, and prints the answer.
int run_ctl(const Arguments& arguments) {
  Texts words = arguments.words();
  refuse_if(words.empty(), "give one line, such as `minikafka ctl status`");
  // The shell has taken the quotes off a word with spaces, unless that word is the whole line.
  for (std::string& word : words) {
    const bool was_quoted =
        word.find(' ') != std::string::npos && word.find('"') == std::string::npos;
    if (was_quoted && words.size() > 1) word = '"' + word + '"';
  }
  const HttpResponse response =
      post_to_control_port(control_port_of(arguments), line_route, join(words, " "));
  const bool refused = response.status != http_statuses[0] && response.status != http_statuses[1];
  refuse_if(refused, std::string(trim(response.body)));
  for (const std::string& line : lines_in(response.body)) fmt::print("{}\n", printable(line));
  return response.status == http_statuses[0] ? 0 : 1;
}

}  // namespace

Command cluster_command() {
  return {
      .name = "cluster",
      .summary = "Run a cluster that any Kafka client can use, and that you can break.",
      .flags = {{"brokers", "N", "How many brokers. 3 by default."},
                {"port", "PORT",
                 "Broker 1's port; the others follow. 9092 by default; 0 picks free ones."},
                {"host", "ADDRESS", "Where the brokers listen. 127.0.0.1 by default."},
                {"advertise", "HOST", "Where clients are told to connect. The --host by default."},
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
