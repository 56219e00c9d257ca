// Connections and listeners on real sockets. EventLoop is their only user.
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

}  // namespace minikafka
