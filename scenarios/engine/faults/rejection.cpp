#include "scenarios/engine/faults/rejection.h"

#include "common/protocol/frame.h"
#include "common/protocol/group_offsets.h"
#include "common/protocol/produce.h"
#include "common/protocol/transactions.h"
#include "scenarios/engine/faults/faults.h"

namespace minikafka {
namespace {

ProduceResponse refusal(const ProduceRequest& request, ErrorCode error) {
  ProduceResponse response;
  for (const auto& topic : request.topics) {
    for (const auto& partition : topic.partitions) {
      add_partition(response.topics, topic.name, {partition.index, error});
    }
  }
  return response;
}

OffsetCommitResponse refusal(const OffsetCommitRequest& request, ErrorCode error) {
  OffsetCommitResponse response;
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

}  // namespace

bool can_reject(std::int16_t api_key) {
  return api_key == ProduceRequest::api.key || api_key == EndTxnRequest::api.key ||
         api_key == OffsetCommitRequest::api.key;
}

Bytes rejection(const FrameInfo& request, ErrorCode error) {
  switch (request.api_key) {
    case EndTxnRequest::api.key: return refusal_frame<EndTxnRequest>(request, error);
    case OffsetCommitRequest::api.key: return refusal_frame<OffsetCommitRequest>(request, error);
    default: return refusal_frame<ProduceRequest>(request, error);
  }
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
