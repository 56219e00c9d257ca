#include "client/commands/watchdog.h"

#include <utility>

#include "common/base/text.h"

namespace minikafka {

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
  }
  ending_.notify_one();
  thread_.join();
}

void Watchdog::watch() {
  std::unique_lock lock(mutex_);
  do {
    look();
    for (auto& [obstacle, seen] : seen_) {
      if (std::chrono::steady_clock::now() < seen.since + patience) continue;
      if (std::exchange(seen.told, true)) continue;
      std::fputs(("Still trying: " + printable(obstacle) + ".\n").c_str(), stderr);
    }
  } while (!ending_.wait_for(lock, 100ms, [this] { return has_ended_; }));
}

void Watchdog::look() {
  const Obstacles now = ask_();
  std::erase_if(seen_, [&now](const auto& entry) { return !now.contains(entry.first); });
  for (const std::string& obstacle : now) seen_.try_emplace(obstacle);
}

void Watchdog::require_none_for(std::chrono::milliseconds duration) {
  const std::lock_guard lock(mutex_);
  look();
  std::vector<std::string> lasting;
  for (const auto& [obstacle, seen] : seen_) {
    if (std::chrono::steady_clock::now() >= seen.since + duration) lasting.push_back(obstacle);
  }
  if (!lasting.empty()) throw std::runtime_error(join(lasting, "\n"));
}

}  // namespace minikafka
