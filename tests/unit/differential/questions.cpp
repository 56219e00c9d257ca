#include "tests/unit/differential/questions.h"

#include "common/base/text.h"

namespace minikafka::differential {
namespace {

// "[3-4 epoch 0 gzip: D E]"
std::string batch_text(Batch batch) {
  std::string line = fmt::format("[{}-{} epoch {}", batch.base_offset(), batch.last_offset(),
                                 batch.leader_epoch());
  if (batch.compression() != Compression::none) {
    line += fmt::format(" {}", compression_names.at(static_cast<std::size_t>(batch.compression())));
  }
  line += batch.intact() ? ":" : " damaged:";
  for (RecordReader reader(batch); const RecordView* record = reader.next();) {
    if (batch.is_control()) line += " marker " + printable(record->key.value_or("null"));
    line += " " + printable(record->value.value_or("null"));
  }
  return line + "]";
}

std::string partition_text(const FetchResponse::Partition& partition) {
  std::string line = fmt::format("{} high watermark {} stable {} start {}", partition.error,
                                 partition.high_watermark, partition.last_stable_offset,
                                 partition.log_start_offset);
  if (const auto& diverging = partition.diverging_epoch) {
    line += fmt::format(" diverging: epoch {} ends at {}", diverging->epoch, diverging->end_offset);
  }
  if (const auto& aborted = partition.aborted_transactions; aborted && !aborted->empty()) {
    line += " aborted from";
    for (const auto& transaction : *aborted) line += fmt::format(" {}", transaction.first_offset);
  }
  for (const Batch batch : split_batches(partition.records.bytes)) line += " " + batch_text(batch);
  return line;
}

// The order of partitions in a response is the broker's choice.
template <class Topic>
std::string each_partition(const std::vector<Topic>& topics, auto describe) {
  std::map<TopicPartition, std::string> sorted;
  for (const auto& topic : topics) {
    for (const auto& each : topic.partitions) {
      sorted[{topic.name, each.index}] = describe(each);
    }
  }
  std::vector<std::string> lines;
  for (const auto& entry : sorted) lines.push_back(entry.second);
  return lines.empty() ? "no partitions" : join(lines, "; ");
}

}  // namespace

Bytes batch_of(std::string_view letters, const ProducerStamp& producer, Compression codec,
               Timestamp first) {
  BatchBuilder builder;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    builder.add({.value = letters.substr(i, 1), .timestamp = first + 10 * builder.record_count()});
  }
  return builder.finish(codec, producer);
}

ProduceRequest produce_request(const TopicPartition& partition, Bytes records, Acks acks) {
  ProduceRequest request{.acks = acks, .timeout_ms = 30'000};
  add_partition(request.topics, partition.topic, {partition.index, {{std::move(records)}}});
  return request;
}

FetchRequest fetch_request(const TopicPartition& partition, std::int64_t offset) {
  FetchRequest request;
  add_partition(request.topics, partition.topic,
                {.index = partition.index, .fetch_offset = Offset(offset), .max_bytes = 1 << 20});
  return request;
}

std::string text(const std::optional<ProduceResponse>& response) {
  if (!response) return std::string(hung_up);
  return each_partition(response->topics, [](const ProduceResponse::Partition& partition) {
    return fmt::format("{} offset {}", partition.error, partition.base_offset);
  });
}

std::string text(const std::optional<FetchResponse>& response) {
  if (!response) return std::string(hung_up);
  if (response->error != ErrorCode::none) return error_name(response->error);
  return each_partition(response->topics, [](const FetchResponse::Partition& partition) {
    return partition_text(partition);
  });
}

std::string text(const MetadataResponse::Topic& topic) {
  if (topic.error != ErrorCode::none) return error_name(topic.error);
  return each_partition<Topic<MetadataResponse::Partition>>(
      {{topic.name, topic.partitions}}, [](MetadataResponse::Partition each) {
        std::ranges::sort(each.isr);
        return fmt::format("{} leader {} epoch {} replicas {} isr {} offline {}", each.error,
                           each.leader, each.leader_epoch, comma_list(each.replicas),
                           comma_list(each.isr), comma_list(each.offline_replicas));
      });
}

std::string Replica::produce(Bytes records, Acks acks) const {
  return text(interview.try_ask(broker, produce_request(partition, std::move(records), acks)));
}

void Replica::append(Bytes records) const {
  const std::string answer = produce(std::move(records));
  REQUIRE_MESSAGE(answer.starts_with("NONE"), answer);
}

std::string Replica::fetch(std::int64_t offset, LeaderEpoch current,
                           LeaderEpoch last_fetched) const {
  FetchRequest request = fetch_request(partition, offset);
  request.topics[0].partitions[0].current_leader_epoch = current;
  request.topics[0].partitions[0].last_fetched_epoch = last_fetched;
  return text(interview.try_ask(broker, request));
}

std::string Replica::list_offset(Timestamp timestamp, LeaderEpoch current, Isolation isolation,
                                 Version version) const {
  ListOffsetsRequest request{.isolation = isolation};
  add_partition(request.topics, partition.topic, {partition.index, current, timestamp});
  const auto found = interview.ask(broker, request, version).topics.at(0).partitions.at(0);
  return fmt::format("{} offset {} timestamp {} epoch {}", found.error, found.offset,
                     found.timestamp, found.leader_epoch);
}

std::string Replica::epoch_end(LeaderEpoch epoch, LeaderEpoch current) const {
  OffsetForLeaderEpochRequest request;
  add_partition(request.topics, partition.topic, {partition.index, current, epoch});
  const auto found = interview.ask(broker, request).topics.at(0).partitions.at(0);
  return fmt::format("{} epoch {} ends at {}", found.error, found.end.epoch, found.end.end_offset);
}

}  // namespace minikafka::differential
