#include "scenarios/engine/live/live_loop.h"

#include <fmt/format.h>

#include <csignal>

#include "common/asio/serving.h"
#include "common/base/text.h"
#include "common/cli/command.h"

namespace minikafka {
namespace {

constexpr const char* line_route = "/line";
constexpr std::array http_statuses{200, 409, 400};  // For each Outcome.

}  // namespace

LiveLoop::LiveLoop(EventLoop& loop, LocalCluster& cluster, ControlPort& control)
    : loop_(loop),
      control_(control),
      prompt_([this](std::string_view before) { return console_.completions(before); }),
      // Without a terminal the narration is a log, and standard output is kept for answers.
      narration_(
          [this](const std::string& line) {
            prompt_.on_terminal() ? prompt_.show(line) : write_log(line + "\n");
          },
          prompt_.on_terminal() && use_colour()),
      console_(cluster, narration_) {}

void LiveLoop::run() {
  loop_.on_stop_signal([this] { signalled_ = true; });
  if (prompt_.on_terminal()) {
    prompt_.show("Type a fault such as \"crash 1\", or help, status or quit.");
  }
  while (!signalled_ && !console_.told_to_quit()) {
    const std::optional<std::string> line = prompt_.read([this] { return serve(); });
    if (!line) break;
    obey_typed(*line);
  }
  reading_input_ = false;
  if (prompt_.on_terminal()) return;  // Ctrl-D is `quit`, but the end of a file is not.
  while (serve()) {
  }
}

bool LiveLoop::serve() {
  const auto over = [this] { return signalled_ || console_.told_to_quit(); };
  const Duration glance = reading_input_ ? 25ms : 200ms;
  loop_.run_until([&] { return over() || !control_.gets.empty() || !control_.posts.empty(); },
                  loop_.now() + glance);
  console_.catch_up();
  answer_gets();
  if (!control_.posts.empty()) {
    const std::shared_ptr<HttpExchange> request = std::move(control_.posts.front());
    control_.posts.pop_front();
    answer_post(*request);
  }
  return !over();
}

// These only look, so they are answered even while a line waits.
void LiveLoop::answer_gets() {
  for (const std::shared_ptr<HttpExchange>& request : std::exchange(control_.gets, {})) {
    try {
      const std::optional<page::Resource> found = console_.page().get(request->target());
      request->answer(found ? HttpResponse{200, found->body, found->content_type}
                            : HttpResponse{404, "there is no such page\n"});
    } catch (const DiskError& unreadable) {
      request->answer({500, fmt::format("{}\n", unreadable.what())});
    }
  }
}

void LiveLoop::answer_post(HttpExchange& request) {
  if (request.target() != line_route) return request.answer({404, "there is no such route\n"});
  const Console::Answer answer = console_.obey(trim(request.body()), [&] {
    answer_gets();
    return !signalled_ && !request.abandoned();
  });
  request.answer({http_statuses.at(static_cast<int>(answer.outcome)), answer.story + answer.reply});
}

void LiveLoop::obey_typed(const std::string& line) {
  const Console::Answer answer = console_.obey(trim(line), [this] {
    answer_gets();
    if (!signalled_) return true;
    // At the prompt, Ctrl-C ends only the line that is waiting.
    signalled_ = !prompt_.on_terminal() || loop_.last_signal() != SIGINT;
    return false;
  });
  if (answer.outcome != Console::Answer::Outcome::done) return write_log(answer.reply);
  fmt::print("{}", answer.reply);
  std::fflush(stdout);
}

int send_line(std::uint16_t control_port, const std::string& line) {
  const HttpResponse response = post_to_control_port(control_port, line_route, line);
  const bool refused = response.status != http_statuses[0] && response.status != http_statuses[1];
  if (refused) throw InputError(std::string(trim(response.body)));
  for (std::string_view rest = response.body; !rest.empty();) {
    const std::string_view row = rest.substr(0, rest.find('\n'));
    fmt::print("{}\n", printable(row));
    rest.remove_prefix(std::min(rest.size(), row.size() + 1));
  }
  return response.status == http_statuses[0] ? 0 : 1;
}

}  // namespace minikafka
