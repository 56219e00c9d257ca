// A free loopback port, kept for a child process that may take seconds to start listening on it.
//
// A socket that is bound but does not listen stops Linux from giving the port to anyone else, and
// still lets the child have it, since both set SO_REUSEADDR.
#pragma once

#include "common/runtime/network.h"

namespace minikafka {

class ReservedPort {
 public:
  ReservedPort();
  ReservedPort(const ReservedPort&) = delete;
  ReservedPort& operator=(const ReservedPort&) = delete;
  ~ReservedPort();

  [[nodiscard]] const Address& address() const { return address_; }

 private:
  int socket_;
  Address address_;
};

}  // namespace minikafka
