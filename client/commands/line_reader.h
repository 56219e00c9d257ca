// Standard input, line by line. As for Kafka's console producer, a line ends in LF, CRLF or CR.
//
// Invariant: it holds at most one line and one block, and hands over a line as soon as it has
// ended.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace minikafka {

class LineReader {
 public:
  explicit LineReader(std::size_t longest) : longest_(longest) {}

  // The next line, which is good until the next call, or nothing at the end of the input.
  // Throws if the input cannot be read or is UTF-16, or if the line is too long.
  [[nodiscard]] std::optional<std::string_view> next();
  // Of that line, from 1.
  [[nodiscard]] std::int64_t number() const { return number_; }

 private:
  // Returns whether there is more.
  bool fill();

  std::size_t longest_;
  std::int64_t number_ = 0;
  std::string line_;
  std::string block_;
  std::string_view unread_;  // The rest of the block.
  bool after_return_ = false;
  bool ended_ = false;
};

}  // namespace minikafka
