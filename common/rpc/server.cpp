#include "common/rpc/server.h"

#include "common/protocol/api_names.h"
#include "common/protocol/produce.h"

namespace minikafka {

std::string ConnectionRefused::sentence(const Wording&) const {
  const std::string start =
      "closes a connection" + (client_id.empty() ? "" : " of " + shorten(client_id, 60));
  const std::string request = fmt::format("{} v{}", api_title(api_key), version);
  switch (reason) {
    case CloseReason::malformed:
      return fmt::format("{}: it sent a malformed {}", start, api_key < 0 ? "frame" : request);
    case CloseReason::unknown_api:
      return fmt::format("{}: it sent {}, and this node does not serve that API", start, request);
    case CloseReason::unknown_version:
      return fmt::format("{}: it sent {}, and minikafka serves only v{} to v{}", start, request,
                         served.from, served.to);
    case CloseReason::too_many: break;
  }
  return start + ": there are max.connections already";
}

std::string HandshakeTooNew::sentence(const Wording&) const {
  return fmt::format("tells {}, and any other client that sends ApiVersions v{}, to ask with v{}",
                     client_id.empty() ? "a client" : shorten(client_id, 60), version,
                     ApiVersionsRequest::api.versions.to);
}

void Session::read_next() {
  connection_->receive([this](std::optional<BytesView> frame) {
    frame ? server_.dispatch(shared_from_this(), *frame) : hang_up();
  });
}

// (3) Waiting until the answer has left bounds the memory held for a client that never reads.
void Session::respond(Bytes frame, const Splices& splices) {
  const auto on_sent = [this](bool sent) { sent ? read_next() : hang_up(); };
  if (splices.empty()) return connection_->send(std::move(frame), on_sent);
  std::vector<BytesView> pieces;
  std::size_t done = 0;
  for (const auto& [at, bytes] : splices) {
    pieces.insert(pieces.end(), {BytesView(frame).substr(done, at - done), bytes});
    done = at;
  }
  pieces.push_back(BytesView(frame).substr(done));
  connection_->send_pieces(pieces, on_sent);
}

void Session::hang_up() { server_.sessions_.erase(std::uint64_t{id_}); }

Server::Server(Runtime runtime, const Address& address, std::size_t max_connections)
    : runtime_(runtime),
      max_connections_(max_connections),
      listener_(runtime.network.listen(
          address, [this](std::unique_ptr<Connection> peer) { accept(std::move(peer)); })) {
  handle<ApiVersionsRequest>([this](const auto&, const auto& reply) { reply(api_versions()); });
}

void Server::accept(std::unique_ptr<Connection> connection) {
  if (!open_) return;
  if (sessions_.size() >= max_connections_) {
    runtime_.events.emit(ConnectionRefused{.reason = CloseReason::too_many});
    return;
  }
  const std::uint64_t id = next_session_id_++;
  sessions_[id] = std::make_shared<Session>(*this, id, std::move(connection));
  sessions_[id]->read_next();
}

// (2) A frame that cannot be read has no answer that its sender expects, so the connection closes.
void Server::dispatch(const std::shared_ptr<Session>& session, BytesView frame) {
  const std::optional<RequestHeader> header = request_header(frame);
  const auto refuse = [&](CloseReason reason, Versions served = {}) {
    const RequestHeader known = header.value_or(RequestHeader{.api_key = -1});
    runtime_.events.emit(ConnectionRefused{std::string(known.client_id), reason, known.api_key,
                                           known.version, served});
    session->hang_up();
  };
  if (!header) return refuse(CloseReason::malformed);
  const auto route = routes_.find(header->api_key);
  if (route == routes_.end()) return refuse(CloseReason::unknown_api);

  if (route->second.versions.contains(header->version)) {
    session->client_id = header->client_id;
    if (!route->second.serve(frame, *header, session)) refuse(CloseReason::malformed);
  } else if (header->api_key == ApiVersionsRequest::api.key) {
    // A client that is newer than we are must be told so in the one layout that all can read.
    if (newer_handshakes_.insert(header->version).second) {
      runtime_.events.emit(HandshakeTooNew{std::string(header->client_id), header->version});
    }
    const ApiVersionsResponse ours{ErrorCode::unsupported_version,
                                   {{header->api_key, route->second.versions}}};
    session->respond(response_frame<ApiVersionsRequest>(ours, 0, header->correlation_id));
  } else {
    refuse(CloseReason::unknown_version, route->second.versions);
  }
}

ApiVersionsResponse Server::api_versions() const {
  ApiVersionsResponse response;
  response.apis.reserve(routes_.size());
  for (const auto& [key, route] : routes_) {
    // Like Kafka, we claim Produce from version 0. Otherwise older librdkafka stops compressing.
    const bool produce = key == ProduceRequest::api.key;
    response.apis.push_back({key, produce ? until(route.versions.to) : route.versions});
  }
  if (!transaction_version_) return response;
  const std::string name(transaction_feature);
  const auto level = static_cast<Version>(*transaction_version_);
  response.supported_features = {{{name, {1, 2}}}};
  response.finalized_features_epoch = 0;  // A cluster's version never changes.
  response.finalized_features = {{{name, {level, level}}}};
  return response;
}

}  // namespace minikafka
