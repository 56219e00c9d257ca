// Connections and listeners on real sockets, for EventLoop.
#pragma once

#include "common/runtime/network.h"

namespace boost::asio {
class io_context;
}

namespace minikafka {

[[nodiscard]] std::unique_ptr<Connection> tcp_connect(boost::asio::io_context& context,
                                                      const Address& address);
[[nodiscard]] std::unique_ptr<Listener> tcp_listen(boost::asio::io_context& context,
                                                   const Address& address,
                                                   Network::OnAccept on_accept);

// Whether listening on this host is listening on all of the machine's addresses, as with 0.0.0.0.
[[nodiscard]] bool means_every_interface(const std::string& host);

}  // namespace minikafka
