// Lines from standard input, read while the cluster goes on running. On a terminal they are typed
// at a prompt, with history and completion.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace minikafka {

class Prompt {
 public:
  // The words that could come next, given all that stands before them on the line.
  using Completer = std::function<Texts(std::string_view before)>;
  // Does a little other work while no key is pressed. Returns false to stop waiting.
  using Idle = std::function<bool()>;

  explicit Prompt(Completer completer);
  ~Prompt();

  [[nodiscard]] bool on_terminal() const { return editor_ != nullptr; }
  // Nothing at the end of the input, or if `idle` said to stop.
  [[nodiscard]] std::optional<std::string> read(const Idle& idle);
  // Prints a line above the one that is being typed.
  void show(const std::string& line);

 private:
  struct LineEditor;

  std::unique_ptr<LineEditor> editor_;
};

}  // namespace minikafka
