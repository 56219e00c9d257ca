// A network inside one thread. As over TCP, frames arrive whole and in order, a close arrives after
// them, and a sender has to wait for a receiver that does not read. It loses nothing: faults are
// applied by the scenario's proxy, which is the same on every stage.
#pragma once

#include <map>

#include "common/runtime/network.h"

namespace minikafka {

class MemoryNetwork final : public Network {
 public:
  // `latency` is asked once for each frame.
  MemoryNetwork(Clock& clock, std::function<Duration()> latency)
      : clock_(clock), latency_(std::move(latency)) {}

  std::unique_ptr<Connection> connect(const Address& address) override;
  std::unique_ptr<Listener> listen(const Address& address, OnAccept on_accept) override;

 private:
  class End;
  class Port;

  Clock& clock_;
  std::function<Duration()> latency_;
  std::map<Address, Port*> ports_;
  std::uint16_t next_free_port_ = 49152;
  std::int64_t ends_made_ = 0;
  std::map<std::int64_t, End*>
      abandoned_;  // By number. They do not know yet that the peer has gone.
  Timer closing_{clock_};
};

}  // namespace minikafka
