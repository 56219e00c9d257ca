#include "common/events/sentence.h"

#include "common/base/format.h"
#include "common/base/text.h"
#include "common/events/sentence_speaker.h"
#include "common/protocol/frame.h"
#include "common/records/summary.h"

namespace minikafka {
namespace {

std::string records_in(const FrameInfo& info) {
  const Bytes batches = batches_in(info);
  return batches.empty() ? "" : " with " + name_records(batches);
}

std::string name_frame(const FrameInfo& frame) {
  const Api* api = find_api(frame.api_key);
  return fmt::format("the {} {}{} from {} to {}",
                     api != nullptr ? std::string(api->name) : fmt::format("API {}", frame.api_key),
                     frame.direction == Direction::request ? "request" : "response",
                     records_in(frame), node_title(frame.from), node_title(frame.to));
}

}  // namespace

std::string Speaker::on(std::string_view preposition, const TopicPartition& partition) const {
  return wording.name_partitions ? fmt::format(" {} {}", preposition, partition) : "";
}

std::string Speaker::between(const TopicPartition& partition, Offset from, Offset to) const {
  std::string names = wording.name_records ? wording.name_records(partition, from, to) : "";
  return names.empty() ? offsets(from, to) : names;
}

std::string Speaker::names(BytesView batches) {
  const std::string names = name_records(batches);
  return names.empty() ? "a batch" : names;
}

std::string Speaker::offsets(Offset from, Offset to) {
  return to - from > 1 ? fmt::format("offsets {}-{}", from, to - 1)
                       : fmt::format("offset {}", from);
}

std::string Speaker::sorted(BrokerIds ids) {
  std::ranges::sort(ids);
  return comma_list(ids);
}

std::string Speaker::brokers(const BrokerIds& ids) {
  return (ids.size() == 1 ? "broker " : "brokers ") + comma_list(ids);
}

std::string Speaker::operator()(const FramePassed& passed) const {
  return "carries " + name_frame(passed.frame);
}

std::string Speaker::operator()(const FrameDropped& dropped) const {
  return fmt::format("loses {}, and their connection breaks", name_frame(dropped.frame));
}

std::string Speaker::operator()(const FrameHeld& held) const {
  return "holds up " + name_frame(held.frame);
}

std::string Speaker::operator()(const FrameReleased& released) const {
  return "lets go of " + name_frame(released.frame);
}

std::string Speaker::operator()(const FrameRejected& rejected) const {
  return fmt::format("turns back {}: {}", name_frame(rejected.frame), rejected.error);
}

Bytes batches_in(const FrameInfo& info) {
  if (info.api_key != ProduceRequest::api.key || info.direction != Direction::request) return "";
  if (info.frame.empty()) return "";
  const auto request = parse_request<ProduceRequest>(info.frame, info.version);
  if (!request) return "";
  Bytes batches;
  for (const auto& topic : request->topics) {
    for (const auto& partition : topic.partitions) batches += partition.records.bytes;
  }
  return batches;
}

std::string node_title(std::string_view node) {
  return (parse_integer(node) ? "broker " : "") + printable(node);
}

std::string actor(const Event& event) {
  bool about_frame = false;
  AllEvents::visit(event, [&](const auto& what) { about_frame = requires { what.frame; }; });
  return about_frame ? "network" : node_title(event.node);
}

std::string deed(const Event& event, const Wording& wording) {
  std::string text;
  AllEvents::visit(event, [&](const auto& what) { text = Speaker{wording}(what); });
  return printable(text);
}

std::string sentence(const Event& event) { return actor(event) + " " + deed(event); }

}  // namespace minikafka
