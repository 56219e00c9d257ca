// server.h: the answering side of many connections.
//
// Each connection handles one request at a time: the next is not even read until the answer has
// left. That keeps a producer's batches in order, and it means that a write waiting for replication
// blocks everything behind it on that connection, and nothing on any other. The numbered steps are
// those of the diagram in channel.h.
//
// In Kafka: SocketServer, which calls this muting the channel.
#pragma once

#include <map>
#include <set>

#include "common/protocol/coordination.h"
#include "common/protocol/frame.h"
#include "common/protocol/metadata.h"
#include "common/runtime/runtime.h"

namespace minikafka {

// A peer broke the protocol or a limit, and its connection was closed.
enum class CloseReason : std::uint8_t { malformed, unknown_api, unknown_version, too_many };
struct ConnectionRefused {
  std::string client_id;
  CloseReason reason = CloseReason::malformed;
  std::int16_t api_key = -1;
  Version version = -1;
  Versions served;

  std::string sentence(const Wording&) const;
};

// A client began with a newer ApiVersions than ours. It is told so, and asks again.
struct HandshakeTooNew {
  std::string client_id;
  Version version = -1;

  std::string sentence(const Wording&) const;
};

class Server;

// One connection, and the request that it is handling.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(Server& server, std::uint64_t id, std::unique_ptr<Connection> connection)
      : server_(server), id_(id), connection_(std::move(connection)) {}

  void read_next();
  void respond(Bytes frame, const Splices& splices = {});
  void hang_up();

  std::string client_id;  // That of the request.

 private:
  Server& server_;
  std::uint64_t id_;
  std::unique_ptr<Connection> connection_;
};

// A handler's way to answer, now or later. Use it once. It does nothing if the connection is gone.
template <class Request>
class Reply {
 public:
  Reply(std::weak_ptr<Session> session, const RequestHeader& header)
      : session_(std::move(session)),
        version_(header.version),
        correlation_id_(header.correlation_id) {}

  [[nodiscard]] Version version() const { return version_; }
  [[nodiscard]] std::string client_id() const {
    const auto session = session_.lock();
    return session ? session->client_id : "";
  }

  void operator()(const typename Request::Response& response) const {
    if (const auto session = session_.lock()) {
      Splices splices;
      Bytes frame = response_frame<Request>(response, version_, correlation_id_, &splices);
      session->respond(std::move(frame), splices);
    }
  }
  // No answer, as under acks=0.
  void skip() const {
    if (const auto session = session_.lock()) session->read_next();
  }
  void hang_up() const {
    if (const auto session = session_.lock()) session->hang_up();
  }

 private:
  std::weak_ptr<Session> session_;
  Version version_;
  std::int32_t correlation_id_;
};

class Server {
 public:
  // Takes the address at once, but closes every connection until open() is called.
  Server(Runtime runtime, const Address& address, std::size_t max_connections);

  [[nodiscard]] Address address() const { return listener_->address(); }
  void open() { open_ = true; }
  // Each answer to ApiVersions then says which version the cluster has.
  void announce(TransactionVersion version) { transaction_version_ = version; }

  template <class Request>
  void handle(std::function<void(Request&&, const Reply<Request>&)> handler) {
    routes_[Request::api.key] = {
        Request::api.versions,
        [handler = std::move(handler)](BytesView frame, const RequestHeader& header,
                                       const std::shared_ptr<Session>& session) {
          std::optional<Request> request = parse_request<Request>(frame, header.version);
          if (request) handler(std::move(*request), {session, header});
          return request.has_value();
        }};
  }

 private:
  friend class Session;

  struct Route {
    Versions versions;
    // Returns false if the frame is malformed.
    std::function<bool(BytesView, const RequestHeader&, const std::shared_ptr<Session>&)> serve;
  };

  void accept(std::unique_ptr<Connection> connection);
  void dispatch(const std::shared_ptr<Session>& session, BytesView frame);
  [[nodiscard]] ApiVersionsResponse api_versions() const;

  Runtime runtime_;
  std::size_t max_connections_;
  bool open_ = false;
  std::optional<TransactionVersion> transaction_version_;
  std::map<std::int16_t, Route> routes_;
  std::map<std::uint64_t, std::shared_ptr<Session>> sessions_;  // By order of arrival.
  std::uint64_t next_session_id_ = 0;
  std::set<Version> newer_handshakes_;  // Each is narrated once, and not for every connection.
  std::unique_ptr<Listener> listener_;
};

}  // namespace minikafka
