// A pipe or a terminal, with one end for us and one for a child process. Our end never blocks.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace minikafka {

class Pipe {
 public:
  enum class Kind : std::uint8_t { to_child, from_child, terminal };

  explicit Pipe(Kind kind);
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe();

  // The lines that have come since the last call, trimmed. With `ended`, the last needs no break.
  [[nodiscard]] std::vector<std::string> take_lines(bool ended);
  // Takes off `input` as much as there is room for.
  void write(std::string& input) const;
  static void close(int& end);

  int ours = -1;
  int childs = -1;

 private:
  std::string unread_;
};

}  // namespace minikafka
