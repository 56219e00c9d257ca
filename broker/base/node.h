// What a broker and the controller have in common, for whoever starts and stops them.
//
// A node that cannot go on throws from its constructor or from a callback. Its owner then destroys
// it, which to the rest of the cluster is a crash.
#pragma once

#include "common/rpc/server.h"
#include "common/runtime/disk.h"
#include "common/settings/settings.h"

namespace minikafka {

// The node has stopped by itself, because it cannot go on. `why` is the error's message.
struct NodeFailed {
  static constexpr auto importance = Importance::warning;
  std::string why;

  std::string sentence(const Wording&) const { return "stops, because it cannot go on: " + why; }
};

class Node {
 public:
  virtual ~Node() = default;

  [[nodiscard]] virtual Address address() const = 0;

  // Hands the node's work to others, and says when that is done. The owner then calls close().
  virtual void shut_down(Task on_stopped) = 0;
  // Makes the node's files safe. Destroy it next.
  virtual void close() = 0;
};

// Has `handler` answer every request of its type. It may take the request by value, to keep it.
template <class Parts, class Given, class Request>
void route(Server& server, Parts& parts, void (*handler)(Parts&, Given, const Reply<Request>&)) {
  server.handle<Request>([&parts, handler](Request&& request, const Reply<Request>& reply) {
    handler(parts, std::move(request), reply);
  });
}

[[nodiscard]] std::unique_ptr<Node> make_broker(Runtime runtime, Disk& disk,
                                                const Settings& settings);
[[nodiscard]] std::unique_ptr<Node> make_controller(Runtime runtime, Disk& disk,
                                                    const Settings& settings);

}  // namespace minikafka
