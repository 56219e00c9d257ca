#include "common/native/pipe.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "common/base/text.h"

namespace minikafka {
namespace {

// It changes no byte, and is so wide that no program has a reason to break a line.
std::array<int, 2> open_terminal() {
  const int master = ::posix_openpt(O_RDWR | O_NOCTTY);
  if (master < 0 || ::grantpt(master) != 0 || ::unlockpt(master) != 0) return {-1, -1};
  const int slave = ::open(::ptsname(master), O_RDWR | O_NOCTTY);
  termios mode{};
  ::tcgetattr(slave, &mode);
  ::cfmakeraw(&mode);
  ::tcsetattr(slave, TCSANOW, &mode);
  const winsize size{.ws_row = 50, .ws_col = 2000};
  ::ioctl(slave, TIOCSWINSZ, &size);
  return {master, slave};
}

}  // namespace

Pipe::Pipe(Kind kind) {
  std::array ends{-1, -1};
  if (kind == Kind::terminal) {
    ends = open_terminal();
  } else if (::pipe(ends.data()) == 0 && kind == Kind::to_child) {
    std::swap(ends[0], ends[1]);
  }
  if (ends[1] < 0) throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  ::fcntl(ours = ends[0], F_SETFL, O_NONBLOCK);
  childs = ends[1];
}

Pipe::~Pipe() {
  close(ours);
  close(childs);
}

void Pipe::close(int& end) {
  if (end >= 0) ::close(std::exchange(end, -1));
}

std::vector<std::string> Pipe::take_lines(bool ended) {
  constexpr std::size_t most_bytes = 4 << 20;
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0;
       unread_.size() < most_bytes && (size = ::read(ours, buffer.data(), buffer.size())) > 0;) {
    unread_.append(buffer.data(), size);
  }
  std::size_t whole = ended ? unread_.size() : unread_.rfind('\n') + 1;
  if (whole == 0 && unread_.size() >= most_bytes) whole = unread_.size();
  std::vector<std::string> lines = split(std::string_view(unread_).substr(0, whole), '\n');
  unread_.erase(0, whole);
  return lines;
}

void Pipe::write(std::string& input) const {
  if (input.empty()) return;
  input.erase(0, std::max<ssize_t>(::write(ours, input.data(), input.size()), 0));
}

}  // namespace minikafka
