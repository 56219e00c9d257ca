// The network, as a node sees it: connections that carry whole frames, in order, until they break.
//
// No callback runs inside the call that sets it up, and none runs after its object is destroyed.
#pragma once

#include <memory>

#include "common/runtime/clock.h"

namespace minikafka {

struct Address {
  std::string host;
  std::uint16_t port = 0;

  auto operator<=>(const Address&) const = default;
  // "host:port", with an IPv6 host in brackets.
  [[nodiscard]] std::string text() const;
};

// Reads "host:port", or a list of them with commas. Throws InputError.
[[nodiscard]] Address parse_address(std::string_view text);
[[nodiscard]] std::vector<Address> parse_addresses(std::string_view text);

// Destroying a connection closes it. Frames already reported as sent still arrive.
class Connection {
 public:
  // Gets a frame with its size prefix, valid during the call; or nothing, once it has closed.
  using OnFrame = std::function<void(std::optional<BytesView>)>;

  virtual ~Connection() = default;

  // Asks for the next frame, once. A peer whose frames nobody asks for is made to wait.
  virtual void receive(OnFrame on_frame) = 0;
  // `on_sent`, if given, runs once the frame has left this node, which says nothing of its arrival,
  // or with false if the connection broke first.
  virtual void send(Bytes frame, std::function<void(bool sent)> on_sent) = 0;
};

// Accepts connections for as long as it lives.
class Listener {
 public:
  virtual ~Listener() = default;
  [[nodiscard]] virtual Address address() const = 0;
};

class Network {
 public:
  using OnAccept = std::function<void(std::unique_ptr<Connection>)>;

  virtual ~Network() = default;

  // Returns at once. If nobody answers at that address, the connection turns out to be over.
  [[nodiscard]] virtual std::unique_ptr<Connection> connect(const Address& address) = 0;
  // With port 0, any free one. Throws std::runtime_error if the address cannot be had.
  [[nodiscard]] virtual std::unique_ptr<Listener> listen(const Address& address,
                                                         OnAccept on_accept) = 0;
};

}  // namespace minikafka
