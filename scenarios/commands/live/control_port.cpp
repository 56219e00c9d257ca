#include "scenarios/commands/live/control_port.h"

#include <fmt/format.h>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

namespace minikafka {
namespace {

namespace http = boost::beast::http;
using boost::asio::ip::tcp;
using Failure = boost::system::error_code;

constexpr std::uint64_t max_body_bytes = 65'536;

tcp::endpoint on_loopback(std::uint16_t port) {
  return {boost::asio::ip::address_v4::loopback(), port};
}

bool is_our_own(const http::fields& request) {
  const std::string host(request[http::field::host]);
  const std::string name = host.substr(0, host.rfind(':'));
  if (name != "127.0.0.1" && name != "localhost") return false;
  return request.count(http::field::origin) == 0 ||
         request[http::field::origin] == "http://" + host;
}

// One connection, which carries one request.
class HttpCall final : public HttpRequest, public std::enable_shared_from_this<HttpCall> {
 public:
  explicit HttpCall(tcp::socket socket) : socket_(std::move(socket)) {}

  void read(ControlPort& port, Lifetime::Watch port_lives) {
    request_.body_limit(max_body_bytes);
    http::async_read(socket_, buffer_, request_,
                     [self = shared_from_this(), &port, port_lives = std::move(port_lives)](
                         const Failure& failure, std::size_t /*size*/) {
                       if (!port_lives.expired()) self->admit(port, failure);
                     });
  }

  void answer(HttpResponse response) override {
    response_.result(response.status);
    response_.set(http::field::content_type, response.content_type);
    response_.set(http::field::cache_control, "no-store");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set(http::field::x_frame_options, "DENY");  // Or a page could steal clicks on ours.
    response_.keep_alive(false);
    response_.body() = std::move(response.body);
    response_.prepare_payload();
    http::async_write(socket_, response_,
                      [self = shared_from_this()](const Failure&, std::size_t) {});
  }

 private:
  void admit(ControlPort& port, const Failure& failure) {
    if (failure == http::error::body_limit) {
      return answer({413, fmt::format("a line has at most {} bytes\n", max_body_bytes)});
    }
    if (failure) return;
    if (!is_our_own(request_.get())) {
      return answer({403, "only this machine's `minikafka ctl` and the cluster's own page may\n"});
    }
    method = request_.get().method_string();
    target = request_.get().target();
    body = request_.get().body();
    idempotency_key = request_.get()["Idempotency-Key"];
    has_origin = request_.get().count(http::field::origin) > 0;
    socket_.async_wait(tcp::socket::wait_read, [weak = weak_from_this()](const Failure&) {
      if (const auto self = weak.lock()) self->abandoned = true;
    });
    port.on_request(shared_from_this());
  }

  tcp::socket socket_;
  boost::beast::flat_buffer buffer_;
  http::request_parser<http::string_body> request_;
  http::response<http::string_body> response_;
};

}  // namespace

struct ControlPort::Acceptor {
  tcp::acceptor socket;
  Timer pause;
  Lifetime lifetime;
};

ControlPort::ControlPort(EventLoop& loop, std::uint16_t port) try {
  acceptor_.reset(new Acceptor{tcp::acceptor(loop.context(), on_loopback(port)), Timer(loop)});
  address = {"127.0.0.1", acceptor_->socket.local_endpoint().port()};
  accept();
} catch (const boost::system::system_error& failure) {
  throw std::runtime_error(
      fmt::format("cannot listen on 127.0.0.1:{}: {}; choose another --control-port", port,
                  failure.code().message()));
}

ControlPort::~ControlPort() = default;

void ControlPort::accept() {
  acceptor_->socket.async_accept(
      [this, lives = acceptor_->lifetime.watch()](const Failure& failure, tcp::socket socket) {
        if (lives.expired()) return;
        if (failure) return acceptor_->pause.start(100ms, [this] { accept(); });
        std::make_shared<HttpCall>(std::move(socket))->read(*this, lives);
        accept();
      });
}

HttpResponse post_to_control_port(std::uint16_t port, const std::string& target,
                                  const std::string& body) try {
  http::request<http::string_body> request(http::verb::post, target, 11, body);
  request.set(http::field::host, fmt::format("127.0.0.1:{}", port));
  request.prepare_payload();
  http::response<http::string_body> response;
  boost::asio::io_context context;
  tcp::socket socket(context);
  boost::beast::flat_buffer buffer;
  socket.connect(on_loopback(port));
  http::write(socket, request);
  http::read(socket, buffer, response);
  return {static_cast<int>(response.result_int()), std::move(response.body())};
} catch (const boost::system::system_error& failure) {
  throw std::runtime_error(fmt::format("no cluster answers on the control port 127.0.0.1:{}: {}",
                                       port, failure.code().message()));
}

}  // namespace minikafka
