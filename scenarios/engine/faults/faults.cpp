#include "scenarios/engine/faults/faults.h"

#include "common/protocol/group_offsets.h"
#include "common/protocol/metadata.h"
#include "common/protocol/transactions.h"

namespace minikafka {
namespace {

// Produce and OffsetCommit give an error for each partition.
template <class Request>
typename Request::Response refusal(const Request& request, ErrorCode error) {
  typename Request::Response response;
  for (const auto& topic : request.topics) {
    for (const auto& partition : topic.partitions) {
      add_partition(response.topics, topic.name, {partition.index, error});
    }
  }
  return response;
}

EndTxnRequest::Response refusal(const EndTxnRequest& /*request*/, ErrorCode error) {
  return {error};
}

template <class Request>
Bytes refusal_frame(const FrameInfo& info, ErrorCode error) {
  const std::optional<Request> request = parse_request<Request>(info.frame, info.version);
  const std::optional<RequestHeader> header = request_header(info.frame);
  if (!request || !header) return {};
  return response_frame<Request>(refusal(*request, error), info.version, header->correlation_id);
}

// A payment service has no errors to answer with, and hangs up.
const std::map<std::int16_t, Bytes (*)(const FrameInfo&, ErrorCode)> rejections{
    {ProduceRequest::api.key, refusal_frame<ProduceRequest>},
    {OffsetCommitRequest::api.key, refusal_frame<OffsetCommitRequest>},
    {ChargeRequest::api.key, [](const FrameInfo&, ErrorCode) { return Bytes(); }},
    {EndTxnRequest::api.key, refusal_frame<EndTxnRequest>}};

}  // namespace

BrokerId broker_named(std::string_view name) {
  const std::int64_t number = parse_integer(name).value_or(-1);
  return number >= 0 && number <= INT32_MAX ? BrokerId(static_cast<std::int32_t>(number))
                                            : BrokerId{};
}

// Kafka's brokers call themselves broker-1-fetcher-0, raft-client-1 and so on. Ours do the same.
NodeName sender_named(std::string_view client_id) {
  for (const std::string_view prefix :
       {"broker-", "raft-client-", "AddPartitionsManager-client-"}) {
    if (!client_id.starts_with(prefix)) continue;
    const std::string_view rest = client_id.substr(prefix.size());
    const BrokerId broker = broker_named(rest.substr(0, rest.find('-')));
    if (broker.known()) return node_name(broker);
  }
  return NodeName(client_id);
}

std::string LinkFault::text() const {
  if (command == "cut") return join({"cut", from, "from", to}, " ");
  if (command == "isolate") return "isolate " + from;
  return join({"delay", from, "to", to, duration_text(latency)}, " ");
}

// A second delay of one link replaces the first.
void Faults::add(const LinkFault& link) {
  const auto place = [](const LinkFault& one) {
    return std::tuple(one.command == "delay", one.command, one.from, one.to);
  };
  std::erase_if(links_, [&](const LinkFault& other) { return place(other) == place(link); });
  links_.insert(std::ranges::lower_bound(links_, place(link), {}, place), link);
}

void Faults::heal() {
  links_.clear();
  on_change_();
}

void Faults::release(std::optional<std::int16_t> api_key) {
  std::erase_if(held_, [&](const auto& held) { return held.second.may_go(api_key); });
  on_change_();
}

std::vector<MessageFault> Faults::disarm_holds() {
  const auto is_hold = [](const auto& fault) { return fault.action == MessageFault::Action::hold; };
  std::vector<MessageFault> holds = filtered(armed_, is_hold);
  std::erase_if(armed_, is_hold);
  return holds;
}

void Faults::cancel(const std::string& text) {
  const auto armed = std::ranges::find(armed_, text, &MessageFault::text);
  if (armed != armed_.end()) armed_.erase(armed);
  std::erase_if(links_, [&](const LinkFault& link) { return link.text() == text; });
  on_change_();
}

bool Faults::holds_frame(std::optional<std::int16_t> api_key) const {
  return std::ranges::any_of(held_, [&](const auto& held) { return held.second.may_go(api_key); });
}

bool Faults::is_cut(const NodeName& a, const NodeName& b) const {
  const auto parts_them = [&](const LinkFault& link) {
    if (link.command == "isolate") return link.from == a || link.from == b;
    return link.command == "cut" && link.from == std::min(a, b) && link.to == std::max(a, b);
  };
  return std::ranges::any_of(links_, parts_them) && a != b;
}

Duration Faults::latency(const NodeName& from, const NodeName& to) const {
  for (const LinkFault& link : links_) {
    if (link.command == "delay" && link.from == from && link.to == to) return link.latency;
  }
  return 0us;
}

std::optional<MessageFault> Faults::catch_frame(const FrameInfo& frame, bool may_hold) {
  const auto match = std::ranges::find_if(armed_, [&](const MessageFault& fault) {
    return (may_hold || fault.action != MessageFault::Action::hold) &&
           fault.api_key == frame.api_key && fault.direction == frame.direction &&
           (fault.from.empty() || fault.from == frame.from) &&
           (fault.to.empty() || fault.to == frame.to);
  });
  if (match == armed_.end()) return std::nullopt;
  if (frame.from == controller_name || frame.to == controller_name) return std::nullopt;
  const MessageFault fault = *match;
  fired_lines_.insert(fault.line);
  if (--match->count == 0) armed_.erase(match);
  return fault;
}

void Faults::count_request(const NodeName& from, std::int16_t api_key) {
  // Other programs choose their own names, so only so many are remembered.
  constexpr std::size_t most_counters = 10'000;
  const bool has_room = requests_.size() < most_counters || requests_.contains({from, api_key});
  if (has_room && find_api(api_key) != nullptr) ++requests_[{from, api_key}];
}

bool can_reject(std::int16_t api_key) { return rejections.contains(api_key); }

Bytes rejection(const FrameInfo& request, ErrorCode error) {
  return rejections.at(request.api_key)(request, error);
}

Bytes with_readable_versions(BytesView answer, Version version, std::int32_t correlation_id) {
  const bool is_known = ApiVersionsRequest::api.versions.contains(version);
  auto offer = is_known ? parse_response<ApiVersionsRequest>(answer, version) : std::nullopt;
  if (!offer || offer->error != ErrorCode::none) return Bytes(answer);
  for (ApiVersionsResponse::Entry& entry : offer->apis) {
    const Api* ours = find_api(entry.key);
    if (ours != nullptr) entry.versions.to = std::min(entry.versions.to, ours->versions.to);
  }
  return response_frame<ApiVersionsRequest>(*offer, version, correlation_id);
}

// Reads only as far as acks, which follows the transactional id, so as not to copy the records.
bool expects_response(const FrameInfo& request) {
  const Api& produce = ProduceRequest::api;
  if (request.api_key != produce.key) return true;
  Reader body = request_body(request.frame, produce);
  const std::int64_t id_size = produce.format(request.version).flexible
                                   ? static_cast<std::int64_t>(body.unsigned_varint() - 1)
                                   : body.integer<std::int16_t>();
  body.bytes(std::max<std::int64_t>(id_size, 0));
  return static_cast<Acks>(body.integer<std::int16_t>()) != Acks::none;
}

}  // namespace minikafka
