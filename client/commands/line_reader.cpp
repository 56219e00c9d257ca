#include "client/commands/line_reader.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "common/base/format.h"
#include "common/base/result.h"

namespace minikafka {
namespace {

// A record may hold any bytes, so only the start of the input is judged. UTF-16 opens with a
// byte-order mark, or else shows in a zero beside each Latin letter.
void refuse_utf16(std::string_view start) {
  const bool marked = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
  std::string zeros;
  for (const char byte : start.substr(0, 4)) zeros += byte == '\0' ? '0' : 'x';
  if (!marked && zeros != "x0x0" && zeros != "0x0x") return;
  throw InputError(
      "standard input is UTF-16, and nothing was sent; save it as UTF-8, or pipe it through "
      "`iconv -f UTF-16 -t UTF-8`");
}

}  // namespace

bool LineReader::fill() {
  if (!unread_.empty()) return true;
  if (ended_) return false;  // A terminal would wait for more after its Ctrl-D.
  block_.resize(std::size_t{1} << 16);
  const ssize_t size = ::read(STDIN_FILENO, block_.data(), block_.size());
  if (size < 0) {
    throw std::runtime_error(
        fmt::format("cannot read line {} of standard input: {}", number_, std::strerror(errno)));
  }
  unread_ = std::string_view(block_).substr(0, size);
  if (number_ == 1 && line_.empty()) refuse_utf16(unread_);
  ended_ = size == 0;
  return !ended_;
}

std::optional<std::string_view> LineReader::next() {
  ++number_;
  line_.clear();
  // The LF of a CRLF may come in a later block than its CR.
  if (after_return_ && fill() && unread_.front() == '\n') unread_.remove_prefix(1);
  bool whole = false;
  while (!whole && fill()) {
    const auto ends_line = [](char byte) { return byte == '\n' || byte == '\r'; };
    const std::size_t size = std::ranges::find_if(unread_, ends_line) - unread_.begin();
    line_ += unread_.substr(0, size);
    if (line_.size() > longest_) {
      throw std::runtime_error(
          fmt::format("line {}: {}: it is longer than max.request.size, {} bytes; it and the rest "
                      "were not sent",
                      number_, ErrorCode::message_too_large, longest_));
    }
    whole = size < unread_.size();
    after_return_ = whole && unread_[size] == '\r';
    unread_.remove_prefix(whole ? size + 1 : size);
  }
  if (number_ == 1 && line_.starts_with("\ufeff")) line_.erase(0, 3);
  if (!whole && line_.empty()) return std::nullopt;
  return line_;
}

}  // namespace minikafka
