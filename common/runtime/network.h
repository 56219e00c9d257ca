// The network, as a node sees it: connections that carry whole frames, in order, until they break.
//
// No callback runs inside the call that sets it up, and none runs after its object is destroyed.
#pragma once

#include <memory>

#include <span>

#include "common/base/result.h"
#include "common/base/text.h"
#include "common/runtime/clock.h"
#include "common/runtime/disk.h"

namespace minikafka {

struct Address {
  std::string host;
  std::uint16_t port = 0;

  auto operator<=>(const Address&) const = default;
  // "host:port", with an IPv6 host in brackets.
  [[nodiscard]] std::string text() const;
};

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
  // The same, for a frame in pieces. They need not outlast the call.
  virtual void send_pieces(std::span<const BytesView> pieces, std::function<void(bool)> on_sent) {
    send(joined(pieces, 0), std::move(on_sent));
  }

 protected:
  // Without the first `skipped` bytes.
  static Bytes joined(std::span<const BytesView> pieces, std::size_t skipped) {
    std::size_t size = 0;
    for (const BytesView piece : pieces) size += piece.size();
    Bytes rest;
    rest.reserve(size - skipped);
    for (const BytesView piece : pieces) {
      const std::size_t here = std::min(skipped, piece.size());
      rest += piece.substr(here);
      skipped -= here;
    }
    return rest;
  }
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

inline std::string Address::text() const {
  const bool ipv6 = host.find(':') != std::string::npos;
  return (ipv6 ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

// Reads "host:port", or a list of them with commas. Throws InputError.
[[nodiscard]] inline Address parse_address(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const std::int64_t port =
      colon == std::string_view::npos ? -1 : parse_integer(text.substr(colon + 1)).value_or(-1);
  if (port < 0 || port > UINT16_MAX) {
    throw InputError('"' + printable(text) + "\" is not an address like localhost:9092");
  }
  std::string_view host = text.substr(0, colon);
  if (const std::size_t name_end = host.find("://"); name_end != std::string_view::npos) {
    host.remove_prefix(name_end + 3);  // Kafka's listeners have names, as in PLAINTEXT://host:9092.
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return {std::string(host), static_cast<std::uint16_t>(port)};
}

[[nodiscard]] inline std::vector<Address> parse_addresses(std::string_view text) {
  std::vector<Address> addresses;
  for (const std::string& piece : split(text, ',')) addresses.push_back(parse_address(piece));
  return addresses;
}

}  // namespace minikafka
