#include "common/native/tcp.h"

#include <fcntl.h>
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

#include <deque>

#include "common/native/frame_buffer.h"
#include "common/native/real_disk.h"
#include "common/runtime/clock.h"

namespace minikafka {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using Error = boost::system::error_code;

// A child process that inherited a socket would keep it open after we close it.
void close_on_exec(auto& socket) { ::fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC); }

// Asio's operations share this object, so it may outlive the Connection that owns it.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  explicit Stream(tcp::socket socket) : socket_(std::move(socket)) {}

  void connect(const Address& address) {
    Error not_numeric;
    const asio::ip::address numeric = asio::ip::make_address(address.host, not_numeric);
    if (!not_numeric) return connect_to({tcp::endpoint(numeric, address.port)});
    auto resolver = std::make_shared<tcp::resolver>(socket_.get_executor());
    resolver->async_resolve(
        address.host, std::to_string(address.port),
        [self = shared_from_this(), resolver](Error, const tcp::resolver::results_type& found) {
          self->connect_to({found.begin(), found.end()});
        });
  }

  void on_connected() {
    Error ignored;
    close_on_exec(socket_);
    socket_.set_option(tcp::no_delay(true), ignored);
    socket_.non_blocking(true, ignored);
    connecting_ = false;
    write_next();
    if (on_frame_) read();
  }

  void receive(Connection::OnFrame on_frame) {
    on_frame_ = std::move(on_frame);
    if (connecting_ || delivering_) return;
    if (!inbox_.has_frame() && !at_end_) return read();
    asio::post(socket_.get_executor(), [self = shared_from_this()] { self->deliver(); });
  }

  struct Outgoing {
    Bytes bytes;
    std::function<void(bool)> on_sent;
  };
  void send(Outgoing frame) {
    has_spoken_ = true;
    outbox_.push_back(std::move(frame));
    if (outbox_.size() == 1 && !connecting_) write_next();
  }

  // Returns how many bytes the socket has taken, without waiting.
  std::size_t write_now(std::span<const BytesView> pieces) {
    if (!outbox_.empty() || connecting_) return 0;
    std::vector<asio::const_buffer> buffers;
    for (const BytesView piece : pieces) buffers.push_back(asio::buffer(piece));
    Error found_again_later;
    return socket_.write_some(buffers, found_again_later);
  }

  void abandon() {
    Error ignored;
    abandoned_ = true;
    on_frame_ = nullptr;
    // The port of a node that is down or starting still accepts, where Kafka's would refuse. A
    // reset is the nearest thing: after an orderly close, franz-go blames TLS and gives up.
    if (!has_spoken_) socket_.set_option(tcp::socket::linger(true, 0), ignored);
    socket_.close(ignored);
  }

 private:
  // If no endpoint answers, the socket stays closed, and reads and writes report that.
  void connect_to(const std::vector<tcp::endpoint>& endpoints) {
    if (abandoned_) return;
    asio::async_connect(socket_, endpoints, [self = shared_from_this()](Error error, const auto&) {
      if (self->abandoned_) return;
      if (error) self->socket_.close(error);
      self->on_connected();
    });
  }

  void read() {
    const std::span<char> room = inbox_.room();
    socket_.async_read_some(asio::buffer(room.data(), room.size()),
                            [self = shared_from_this()](Error error, std::size_t size) {
                              self->inbox_.filled(size);
                              if (error) self->at_end_ = true;
                              self->deliver();
                            });
  }

  // No read starts while a frame is out on loan, because it could move the buffer.
  void deliver() {
    delivering_ = true;
    while (on_frame_ && inbox_.has_frame()) std::exchange(on_frame_, nullptr)(inbox_.take_frame());
    delivering_ = false;
    if (inbox_.malformed()) at_end_ = true;
    if (!on_frame_) return;
    at_end_ ? std::exchange(on_frame_, nullptr)(std::nullopt) : read();
  }

  void write_next() {
    if (outbox_.empty()) return;
    asio::async_write(socket_, asio::buffer(outbox_.front().bytes),
                      [self = shared_from_this()](Error error, std::size_t /*size*/) {
                        self->on_written(error);
                      });
  }

  void on_written(Error error) {
    if (abandoned_) return;
    const auto on_sent = std::move(outbox_.front().on_sent);
    outbox_.pop_front();
    write_next();
    if (on_sent) on_sent(!error);
  }

  tcp::socket socket_;
  FrameBuffer inbox_;
  std::deque<Outgoing> outbox_;
  Connection::OnFrame on_frame_;
  bool connecting_ = true;
  bool has_spoken_ = false;
  bool delivering_ = false;
  bool at_end_ = false;
  bool abandoned_ = false;
};

struct TcpConnection final : Connection {
  explicit TcpConnection(tcp::socket socket)
      : stream(std::make_shared<Stream>(std::move(socket))) {}
  ~TcpConnection() override { stream->abandon(); }

  void receive(OnFrame on_frame) override { stream->receive(std::move(on_frame)); }
  void send(Bytes frame, std::function<void(bool)> on_sent) override {
    stream->send({std::move(frame), std::move(on_sent)});
  }
  // Only what the socket has no room for is copied.
  void send_pieces(std::span<const BytesView> pieces, std::function<void(bool)> on_sent) override {
    send(joined(pieces, stream->write_now(pieces)), std::move(on_sent));
  }

  std::shared_ptr<Stream> stream;
};

class TcpListener final : public Listener {
 public:
  TcpListener(asio::io_context& context, const Address& address, Network::OnAccept on_accept)
      : acceptor_(context, local_endpoint(context, address)),
        pause_(context),
        host_(address.host),
        on_accept_(std::move(on_accept)) {
    close_on_exec(acceptor_);
    accept();
  }

  [[nodiscard]] Address address() const override {
    return {host_, acceptor_.local_endpoint().port()};
  }

 private:
  // As in Kafka, no host means every interface. A name is taken as its IPv4 address.
  static tcp::endpoint local_endpoint(asio::io_context& context, const Address& address) {
    if (address.host.empty()) return {tcp::v4(), address.port};
    const tcp family = address.host.find(':') == std::string::npos ? tcp::v4() : tcp::v6();
    const auto found =
        tcp::resolver(context).resolve(family, address.host, std::to_string(address.port), {});
    return *found.begin();
  }

  void accept() {
    acceptor_.async_accept([this, watch = lifetime_.watch()](Error error, tcp::socket socket) {
      if (watch.expired()) return;
      if (error) return accept_after_pause();
      accept();
      // A new descriptor gets the lowest free number, so a high one means that few are left.
      if (socket.native_handle() > descriptor_limit() / 4 * 3) return;
      auto connection = std::make_unique<TcpConnection>(std::move(socket));
      connection->stream->on_connected();
      on_accept_(std::move(connection));
    });
  }

  // Out of file descriptors, most likely. Trying again at once would spin.
  void accept_after_pause() {
    pause_.expires_after(100ms);
    pause_.async_wait([this, watch = lifetime_.watch()](Error) {
      if (!watch.expired()) accept();
    });
  }

  tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  std::string host_;
  Network::OnAccept on_accept_;
  Lifetime lifetime_;
};

}  // namespace

std::unique_ptr<Connection> tcp_connect(asio::io_context& context, const Address& address) {
  auto connection = std::make_unique<TcpConnection>(tcp::socket(context));
  connection->stream->connect(address);
  return connection;
}

std::unique_ptr<Listener> tcp_listen(asio::io_context& context, const Address& address,
                                     Network::OnAccept on_accept) {
  try {
    return std::make_unique<TcpListener>(context, address, std::move(on_accept));
  } catch (const boost::system::system_error& failure) {
    throw std::runtime_error("cannot listen on " + address.text() + ": " +
                             failure.code().message());
  }
}

bool means_every_interface(const std::string& host) {
  asio::io_context context;
  Error not_numeric;
  const auto found =
      tcp::resolver(context).resolve(host, "0", tcp::resolver::numeric_host, not_numeric);
  return host.empty() || (!found.empty() && found.begin()->endpoint().address().is_unspecified());
}

}  // namespace minikafka
