// What an operating system is to a node that lives in this process: its runtime, which can be
// frozen. While a host is paused no timer fires and no frame is delivered; they all wait.
#pragma once

#include "common/runtime/runtime.h"

namespace minikafka {

class Host {
 public:
  virtual ~Host() = default;

  [[nodiscard]] virtual Runtime runtime() = 0;
  [[nodiscard]] virtual bool paused() const = 0;
  virtual void pause() = 0;
  virtual void resume() = 0;
};

}  // namespace minikafka
