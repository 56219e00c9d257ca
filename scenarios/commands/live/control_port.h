// The live cluster's control port: HTTP on loopback, for `ctl` and for the page.
//
// Any web page that the teacher has open can make the browser call a loopback port. So a request is
// refused unless its Host names loopback (a foreign name could have been pointed here) and its
// Origin, if it has one, is this port itself.
#pragma once

#include <deque>

#include "common/native/event_loop.h"

namespace minikafka {

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
};

// A request that waits for its answer. Dropping it closes its connection.
struct HttpRequest {
  virtual ~HttpRequest() = default;
  virtual void answer(HttpResponse response) = 0;

  std::string method;
  std::string target;
  std::string body;
  std::string idempotency_key;
  bool has_origin = false;  // The caller is the page, in a browser.
  bool abandoned = false;   // The caller has hung up.
};

class ControlPort {
 public:
  using Queue = std::deque<std::shared_ptr<HttpRequest>>;

  // With port 0, any free one. Throws std::runtime_error if the port cannot be had.
  ControlPort(EventLoop& loop, std::uint16_t port);
  ~ControlPort();

  Address address;
  // Requests only queue up here: answering one may run the loop, which no callback can do.
  Queue requests;
  // The payment service of `check` replaces this.
  std::function<void(const std::shared_ptr<HttpRequest>&)> on_request =
      [this](const auto& request) { requests.push_back(request); };

 private:
  struct Acceptor;
  void accept();

  std::unique_ptr<Acceptor> acceptor_;
};

// The other end. Throws std::runtime_error if no cluster answers.
[[nodiscard]] HttpResponse post_to_control_port(std::uint16_t port, const std::string& target,
                                                const std::string& body);

}  // namespace minikafka
