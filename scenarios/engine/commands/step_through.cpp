#include "scenarios/engine/commands/step_through.h"

#include <fmt/format.h>
#include <termios.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/cli/command.h"

namespace minikafka {
namespace {

// While it lives, keys arrive one by one and unechoed. Ctrl-C is a key too, so that it always ends.
class RawTerminal {
 public:
  RawTerminal() {
    tcgetattr(STDIN_FILENO, &before_);
    termios raw = before_;
    raw.c_lflag &= ~(ICANON | ECHO | ISIG);
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  }
  RawTerminal(const RawTerminal&) = delete;
  RawTerminal& operator=(const RawTerminal&) = delete;
  ~RawTerminal() { tcsetattr(STDIN_FILENO, TCSANOW, &before_); }

 private:
  termios before_{};
};

}  // namespace

void step_through(StepViewer& viewer) {
  const bool terminal = isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
  std::optional<RawTerminal> raw;
  if (terminal) raw.emplace();
  const auto show = [&] {
    constexpr std::string_view clear = "\x1b[H\x1b[2J";
    fmt::print("{}{}{}", terminal ? clear : "", join(viewer.screen(), "\n"), terminal ? "" : "\n");
    flush_output();
  };

  show();
  std::array<char, 4096> buffer{};
  StepViewer::Key key = StepViewer::Key::other;
  for (ssize_t size = 0; key != StepViewer::Key::quit &&
                         (size = read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
    for (std::string_view typed(buffer.data(), size);
         !typed.empty() && key != StepViewer::Key::quit;) {
      key = take_key(typed);
      // At the end a clicker does nothing more, but piped input such as `yes` must end.
      if (key == StepViewer::Key::forward && viewer.at_end() && !terminal) {
        key = StepViewer::Key::quit;
      }
      viewer.press(key);
      if (key != StepViewer::Key::other && key != StepViewer::Key::quit) show();
    }
  }
  if (terminal) fmt::print("\n");
}

}  // namespace minikafka
