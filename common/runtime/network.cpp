#include "common/runtime/network.h"

#include "common/base/result.h"
#include "common/base/text.h"

namespace minikafka {

std::string Address::text() const {
  const bool ipv6 = host.find(':') != std::string::npos;
  return (ipv6 ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

Address parse_address(std::string_view text) {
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

std::vector<Address> parse_addresses(std::string_view text) {
  std::vector<Address> addresses;
  for (const std::string& piece : split(text, ',')) addresses.push_back(parse_address(piece));
  return addresses;
}

}  // namespace minikafka
