#include "common/simulated/memory_network.h"

#include <stdexcept>
#include <utility>

#include "common/base/queue.h"

namespace minikafka {

// One end of a connection.
class MemoryNetwork::End final : public Connection {
 public:
  explicit End(MemoryNetwork& network)
      : network_(network), delivery_(network.clock_), confirmation_(network.clock_) {}

  ~End() override {
    network_.abandoned_.erase(number_);
    if (peer_ == nullptr) return;
    peer_->peer_ = nullptr;
    network_.abandoned_[peer_->number_] = peer_;
    network_.closing_.start(0us, [&network = network_] { send_closes(network); });
  }

  void join(End& other) {
    peer_ = &other;
    other.peer_ = this;
  }

  void receive(OnFrame on_frame) override {
    on_frame_.swap(on_frame);
    schedule_delivery();
  }

  void send(Bytes frame, std::function<void(bool)> on_sent) override {
    if (peer_ != nullptr) peer_->arrive(std::move(frame));
    if (on_sent) unconfirmed_.push_back(std::move(on_sent));
    schedule_confirmation();
  }

  // No frame is empty, so that stands for the peer's close.
  void arrive(Bytes&& frame) {
    const Time earliest = inbox_.empty() ? Time() : inbox_.back().due;
    unread_bytes_ += frame.size();
    const Time due = std::max(earliest, network_.clock_.now() + network_.latency_());
    inbox_.push_back({due, std::move(frame)});
    schedule_delivery();
  }

 private:
  static constexpr std::size_t socket_buffer_bytes = 1 << 20;

  struct Arrival {
    Time due;
    Bytes frame;
  };

  // A crash ends many connections, in an order that differs between standard libraries. Their
  // peers are told in a fixed order, or the same seed would give different runs.
  static void send_closes(MemoryNetwork& network) {
    for (const auto& [number, end] : std::exchange(network.abandoned_, {})) {
      end->arrive({});
      end->schedule_confirmation();
    }
  }

  void schedule_delivery() {
    if (!on_frame_ || inbox_.empty() || delivery_.waiting()) return;
    delivery_.start(inbox_.front().due - network_.clock_.now(), [this] { deliver(); });
  }

  void deliver() {
    OnFrame on_frame;
    on_frame.swap(on_frame_);
    if (inbox_.front().frame.empty()) return on_frame(std::nullopt);
    const Arrival arrival = inbox_.take_front();
    unread_bytes_ -= arrival.frame.size();
    if (peer_ != nullptr) peer_->schedule_confirmation();
    on_frame(arrival.frame);
  }

  void schedule_confirmation() {
    if (unconfirmed_.empty() || confirmation_.waiting()) return;
    if (peer_ != nullptr && peer_->unread_bytes_ > socket_buffer_bytes) return;
    confirmation_.start(0us, [this] {
      const auto on_sent = unconfirmed_.take_front();
      schedule_confirmation();
      // TCP, too, takes a write for a peer whose close has not yet been read.
      on_sent(true);
    });
  }

  MemoryNetwork& network_;
  std::int64_t number_ = network_.ends_made_++;
  End* peer_ = nullptr;
  Queue<Arrival> inbox_;
  std::size_t unread_bytes_ = 0;
  OnFrame on_frame_;
  Queue<std::function<void(bool)>> unconfirmed_;
  Timer delivery_;
  Timer confirmation_;
};

class MemoryNetwork::Port final : public Listener {
 public:
  Port(MemoryNetwork& network, Address address, OnAccept on_accept)
      : network_(network),
        address_(std::move(address)),
        on_accept_(std::move(on_accept)),
        timer_(network.clock_) {
    if (!network_.ports_.emplace(address_, this).second) {
      throw std::runtime_error("cannot listen on " + address_.text() + ": it is in use");
    }
  }
  ~Port() override { network_.ports_.erase(address_); }

  [[nodiscard]] Address address() const override { return address_; }

  void enqueue(std::unique_ptr<End> end) {
    backlog_.push_back(std::move(end));
    schedule_accept();
  }

 private:
  void schedule_accept() {
    if (backlog_.empty() || timer_.waiting()) return;
    timer_.start(0us, [this] {
      std::unique_ptr<End> end = backlog_.take_front();
      schedule_accept();
      on_accept_(std::move(end));
    });
  }

  MemoryNetwork& network_;
  Address address_;
  OnAccept on_accept_;
  Queue<std::unique_ptr<End>> backlog_;
  Timer timer_;
};

std::unique_ptr<Connection> MemoryNetwork::connect(const Address& address) {
  auto near = std::make_unique<End>(*this);
  const auto port = ports_.find(address);
  if (port == ports_.end()) {
    near->arrive({});
    return near;
  }
  auto far = std::make_unique<End>(*this);
  near->join(*far);
  port->second->enqueue(std::move(far));
  return near;
}

std::unique_ptr<Listener> MemoryNetwork::listen(const Address& address, OnAccept on_accept) {
  const Address chosen{address.host, address.port == 0 ? next_free_port_++ : address.port};
  return std::make_unique<Port>(*this, chosen, std::move(on_accept));
}

}  // namespace minikafka
