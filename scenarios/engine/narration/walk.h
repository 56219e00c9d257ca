// A film as the screens of an 80x24 terminal, one for each step, and the keys that turn them.
#pragma once

#include "scenarios/engine/narration/film.h"

namespace minikafka {

class Walk {
 public:
  static constexpr std::size_t height = 24;

  enum class Key : std::uint8_t { other, forward, back, next_caption, first, last, quit };

  Walk(Film film, bool colour);

  // At most `height` lines. Nothing on it tells of a later step.
  [[nodiscard]] std::vector<std::string> screen() const;
  void press(Key key);
  [[nodiscard]] bool at_end() const { return place_ + 1 == count(); }
  [[nodiscard]] const Run& run() const { return film_.run; }

 private:
  using Lines = std::vector<std::string>;

  [[nodiscard]] std::size_t count() const {
    return film_.scenes.size() + ending_.size() - opening_;
  }
  [[nodiscard]] const Scene* scene() const;
  [[nodiscard]] Lines body(const Scene& scene, std::size_t room) const;

  Film film_;
  bool colour_;
  std::size_t opening_ = 0;  // The set-up lines share one screen. This is the last of them.
  std::vector<Lines> ending_;
  std::size_t place_ = 0;
};

// Takes one key's bytes off the front of what was typed.
[[nodiscard]] Walk::Key take_key(std::string_view& typed);

}  // namespace minikafka
