// A callback may destroy the object that called it. A Lifetime member lets the caller find out.
#pragma once

#include <memory>

namespace minikafka {

class Lifetime {
 public:
  using Watch = std::weak_ptr<const void>;

  Lifetime() = default;
  Lifetime(const Lifetime&) = delete;
  Lifetime& operator=(const Lifetime&) = delete;

  // Expires when the owner is destroyed.
  [[nodiscard]] Watch watch() const { return token_; }

 private:
  std::shared_ptr<const void> token_ = std::make_shared<char>();
};

}  // namespace minikafka
