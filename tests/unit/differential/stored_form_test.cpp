// What a topic's settings change in a batch, and how records are deleted on request.
#include "common/protocol/delete_records.h"
#include "tests/unit/differential/questions.h"

namespace minikafka::differential {
namespace {

Bytes first_batch_of(Interview& kafka, const TopicPartition& partition) {
  const FetchResponse response = kafka.ask(one, fetch_request(partition, 0));
  return Bytes(split_batches(response.topics.at(0).partitions.at(0).records.bytes).at(0).bytes());
}

ProduceResponse::Partition answer_to_write(Interview& kafka, const TopicPartition& partition,
                                           Bytes batch) {
  return kafka.ask(one, produce_request(partition, std::move(batch))).topics.at(0).partitions.at(0);
}

TEST_CASE("differential: the leader's time and the topic's codec") {
  Interview kafka("stored-form");
  kafka.create_topic("stamped", {one}, {{"message.timestamp.type", "LogAppendTime"}});
  const TopicPartition stamped{"stamped", 0};
  const Timestamp before = kafka.subject().clock().wall_time();
  const ProducerStamp producer{ProducerId(930), ProducerEpoch(0), Sequence(0)};
  const Timestamp told = answer_to_write(kafka, stamped, batch_of("AB", producer)).log_append_time;
  kafka.note("the producer is told the time", fmt::format("{}", told >= before));
  const Bytes stored = first_batch_of(kafka, stamped);
  kafka.note("the stored header",
             fmt::format("attributes {} base {} max is that time: {}", Batch(stored).attributes(),
                         Batch(stored).base_timestamp(), Batch(stored).max_timestamp() == told));
  kafka.wait(50ms);
  kafka.note(
      "a retry is told the first time",
      fmt::format(
          "{}", answer_to_write(kafka, stamped, batch_of("AB", producer)).log_append_time == told));
  const Replica replica{kafka, stamped};
  kafka.note("a record from the far future",
             replica.produce(batch_of("C", {}, {}, before + 86'400'000)));
  const std::string found = replica.list_offset(5000);
  kafka.note("a lookup by a time after the producer's", found.substr(0, found.find(" time")));

  for (const std::string codec : {"producer", "uncompressed", "gzip", "snappy", "lz4", "zstd"}) {
    kafka.create_topic("packed-" + codec, {one}, {{"compression.type", codec}});
    const Replica packed{kafka, {"packed-" + codec, 0}};
    packed.append(batch_of("AB"));
    packed.append(batch_of("CD", {}, Compression::gzip));
    kafka.note("stored under " + codec, packed.fetch(0));
  }
  kafka.create_topic("unpacked", {one},
                     {{"compression.type", "uncompressed"}, {"max.message.bytes", "300"}});
  kafka.note("a batch that is too large once unpacked",
             Replica{kafka, {"unpacked", 0}}.produce(
                 batch_of(std::string(40, 'a'), {}, Compression::gzip)));
}

TEST_CASE("differential: the records that spoil a batch are named") {
  Interview kafka("record-errors");
  kafka.create_topic("keyed", {one}, {{"cleanup.policy", "compact"}});
  const Timestamp now = kafka.subject().clock().wall_time();
  // k is a good record, n has no key, and f is from the future.
  for (const std::string kinds : {"knkn", "kfk", "nf", "k"}) {
    BatchBuilder builder;
    for (const char kind : kinds) {
      builder.add(
          {kind == 'n' ? NullableBytes() : "key", "v", kind == 'f' ? now + 86'400'000 : now});
    }
    const auto answer = answer_to_write(kafka, {"keyed", 0}, builder.finish());
    std::string line = error_name(answer.error) + (answer.error_message ? ", in words" : "");
    for (const RecordError& error : answer.record_errors) {
      line += fmt::format(" {}{}", error.index, error.message ? "" : " without words");
    }
    kafka.note("records " + kinds, line);
  }
}

TEST_CASE("differential: deleting records") {
  Interview kafka("delete-records");
  kafka.create_topic("purged", {one, two, three});
  kafka.create_topic("purged-compact", {one}, {{"cleanup.policy", "compact"}});
  const TopicPartition partition{"purged", 0};
  const auto purge = [&](const TopicPartition& where, std::int64_t before, BrokerId broker = one) {
    const DeleteRecordsRequest request{{{where.topic, {{where.index, Offset(before)}}}}, 30'000};
    const auto answer = kafka.ask(broker, request).topics.at(0).partitions.at(0);
    return fmt::format("{} low watermark {}", answer.error, answer.low_watermark);
  };
  const Replica leader{kafka, partition};
  for (const char* letters : {"AB", "CDE", "F"}) leader.append(batch_of(letters));

  kafka.note("past the high watermark", purge(partition, 7));
  kafka.note("before -2", purge(partition, -2));
  kafka.note("at a follower", purge(partition, 1, two));
  kafka.note("an unknown partition", purge({"purged", 1}, 0));
  kafka.note("a compacted topic", purge({"purged-compact", 0}, 0));
  kafka.note("nothing", purge(partition, 0));

  kafka.stop(three);
  kafka.await_partition("purged", one, {one, two});
  leader.append(batch_of("GHI"));
  kafka.note("into the middle of a batch", purge(partition, 3));
  kafka.note("less than before", purge(partition, 1));
  kafka.note("the earliest offset", leader.list_offset(ListOffsetsRequest::earliest));
  kafka.note("a time from before the start", leader.list_offset(0));
  kafka.note("reading before the start", leader.fetch(2));
  kafka.note("reading from the start", leader.fetch(3));
  kafka.note("past all that a stopped follower has", purge(partition, 7));
  kafka.start(three);
  kafka.await_partition("purged", one, {one, two, three});
  kafka.note("the same, when that follower is back", purge(partition, 7));

  kafka.stop(one);
  kafka.await_partition("purged", two, {two, three});
  kafka.note("the start at the next leader",
             Replica{kafka, partition, two}.list_offset(ListOffsetsRequest::earliest));
  kafka.start(one);
  kafka.await_partition("purged", two, {one, two, three});
  kafka.note("everything", purge(partition, -1, two));
}

}  // namespace
}  // namespace minikafka::differential
