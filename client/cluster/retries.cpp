#include "client/cluster/retries.h"

namespace minikafka {

void Retries::start(Attempt attempt, std::optional<Duration> time_limit, Task on_timeout) {
  const std::int64_t id = ++last_id_;
  Call& call = calls_.try_emplace(id, clock_, std::move(attempt)).first->second;
  call.next.start(0us, [this, id] { run(id); });
  if (!time_limit) return;
  call.deadline.start(*time_limit, [this, id, on_timeout = std::move(on_timeout)] {
    calls_.erase(id);
    on_timeout();
  });
}

void Retries::run(std::int64_t id) {
  const Attempt attempt = calls_.at(id).attempt;  // Finishing destroys the original.
  attempt([this, id](ErrorCode error) { return finish(id, error); });
}

bool Retries::finish(std::int64_t id, ErrorCode error) {
  const auto found = calls_.find(id);
  if (found == calls_.end()) return false;
  const std::optional<Duration> pause = pause_(error, ++found->second.tries);
  if (pause) {
    found->second.next.start(*pause, [this, id] { run(id); });
    return false;
  }
  calls_.erase(found);
  return true;
}

}  // namespace minikafka
