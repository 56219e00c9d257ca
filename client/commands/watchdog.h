// A client that cannot go on keeps trying in silence, since most trouble passes. A Watchdog has a
// thread that asks a command's client what it is waiting for, and says so when that lasts.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "minikafka/types.h"

namespace minikafka {

class Watchdog {
 public:
  // Longer than a new group waits for more members.
  static constexpr std::chrono::milliseconds patience{4000};

  // The client must outlive it.
  template <class Client>
  explicit Watchdog(Client& client)
      : ask_([&client] { return client.obstacles(); }), thread_([this] { watch(); }) {}
  ~Watchdog();

  // Throws std::runtime_error, which names them, if there are obstacles that have lasted so long.
  void require_none_for(std::chrono::milliseconds duration);

 private:
  struct Seen {
    std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();
    bool told = false;
  };

  void watch();
  void look();

  std::function<Obstacles()> ask_;
  std::map<std::string, Seen> seen_;
  std::mutex mutex_;
  std::condition_variable ending_;
  bool has_ended_ = false;
  std::thread thread_;
};

}  // namespace minikafka
