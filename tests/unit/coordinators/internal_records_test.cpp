// The bytes are from the logs of Apache Kafka 4.4.
#include "common/records/internal_records.h"

#include <doctest/doctest.h>

#include "common/records/marker.h"

namespace minikafka {
namespace {

Bytes unhex(const std::string& hex) {
  Bytes bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  }
  return bytes;
}

// Reads Kafka's record, and checks that we write it with the same key and with `our_value`.
InternalRecord read_and_write(std::string_view topic, const std::string& key_hex,
                              const std::string& value_hex, const std::string& our_value) {
  const Bytes key = unhex(key_hex);
  const Bytes value = unhex(value_hex);
  const InternalRecord record = read_internal_record(topic, {key, value}).value();
  BatchBuilder builder;
  add_internal_record(builder, record, 0);
  const Bytes batch = builder.finish();
  RecordReader reader{Batch(batch)};
  const RecordView ours = *reader.next();
  CHECK((ours.key == key));
  CHECK((ours.value == unhex(our_value)));
  CHECK((read_internal_record(topic, ours) == record));
  for (std::size_t size = 0; size < value.size(); ++size) {
    CHECK(!read_internal_record(topic, {key, BytesView(value).substr(0, size)}));
  }
  return record;
}

TEST_CASE("Kafka's offset record is read, and written in the version before") {
  const InternalRecord record =
      read_and_write(offsets_topic, "00010009706f736974696f6e730009706f736974696f6e7300000000",
                     "00040000000000000005000000030761206e6f7465000001a2af45871201001028953d59946b4"
                     "c829cc289661eb653a4",
                     "0003000000000000000500000003000661206e6f7465000001a2af458712");
  CHECK(describe_internal_record(record) == "positions positions/0=5");
  CHECK(std::get<OffsetRecord>(record).value->metadata == "a note");
}

TEST_CASE("Kafka's group record is read, and written byte for byte") {
  const std::string member =
      "0031646966666572656e7469616c2d38373236663662352d376661612d346335352d623961642d653563343931"
      "376238383664";
  const std::string value = "0003000570726f626500000001000572616e6765" + member +
                            "000001a2af42d34a00000001" + member +
                            "ffff000c646966666572656e7469616c000a2f3132372e302e302e31000927c00009"
                            "27c0000000016100000005666f722061";
  const InternalRecord record =
      read_and_write(offsets_topic, "000200076d656d62657273", value, value);
  CHECK(describe_internal_record(record) == "members generation 1, 1 member");
  CHECK(std::get<GroupRecord>(record).value->members.at(0).assignment.bytes == "for a");
}

TEST_CASE("Kafka's transaction record is read, and written byte for byte") {
  const std::string key = "0000000766656e63696e67";
  const std::string untagged =
      "000000000000000007d00000000927c00100000001000766656e63696e670000000100000000000001a2af45eff8"
      "000001a2af45eff8";
  read_and_write(transactions_topic, key, untagged, untagged);
  const std::string tagged =
      "000100000000000007d00000000927c001020866656e63696e67020000000000000001a2af45eff8000001a2af45"
      "eff801000800000000000007d0";
  const InternalRecord record = read_and_write(transactions_topic, key, tagged, tagged);
  CHECK(describe_internal_record(record) == "fencing epoch 0 Ongoing");
  CHECK(std::get<TransactionRecord>(record).value->partitions.contains({"fencing", 0}));
}

TEST_CASE("our marker is Kafka's, byte for byte") {
  const Bytes kafkas = unhex(
      "00000000000000080000004200000002022ff7498d003000000000000001a2af45a178000001a2af45a178000000"
      "00000000000000ffffffff000000012000000008000000000c00000000000000");
  const Marker abort{ProducerId(0), ProducerEpoch(0), false, CoordinatorEpoch(0)};
  Bytes ours = marker_batch(abort, 0x1a2af45a178);
  stamp_leader(ours, Offset(8), LeaderEpoch(2));
  CHECK((ours == kafkas));
  CHECK((read_marker(Batch(kafkas)) == abort));
}

TEST_CASE("a name finds its coordinator by Java's hash of its UTF-16 form") {
  constexpr std::size_t all = INT32_MAX;
  CHECK(coordinator_partition("hello", all) == 99'162'322);
  CHECK(coordinator_partition("é", all) == 0xE9);
  CHECK(coordinator_partition("😀", all) == 31 * 0xD83D + 0xDE00);
  CHECK(coordinator_partition("polygenelubricants", 50) == 0);  // Its hash is the lowest integer.
}

}  // namespace
}  // namespace minikafka
