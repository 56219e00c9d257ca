// Our codec against bytes that it had no part in: kcat's, the Java client's and Apache Kafka's.
#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <fstream>

#include "common/base/format.h"
#include "common/base/text.h"
#include "common/protocol/frame.h"
#include "common/protocol/requests.h"
#include "common/records/record.h"
#include "scenarios/engine/faults/apis.h"

namespace minikafka {
namespace {

struct Exchange {
  Bytes request;
  Bytes response;

  [[nodiscard]] RequestHeader header() const { return request_header(request).value(); }
};

Bytes from_hex(const std::string& hex) {
  Bytes bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  }
  return bytes;
}

template <class Request>
std::vector<Exchange> captured(std::string_view client) {
  std::ifstream file(SOURCE_DIR "/tests/unit/protocol/captured.txt");
  std::string request;
  std::string response;
  std::getline(file, request);
  std::vector<Exchange> found;
  while (file >> request >> response) {
    const Exchange exchange{from_hex(request), from_hex(response)};
    const RequestHeader header = exchange.header();
    if (header.api_key == Request::api.key && header.client_id == client) found.push_back(exchange);
  }
  REQUIRE_FALSE(found.empty());
  return found;
}

// Decodes both halves, and checks that encoding them gives the very same bytes.
template <class Request>
std::pair<Request, typename Request::Response> reproduce(const Exchange& exchange) {
  const RequestHeader header = exchange.header();
  INFO(Request::api.name, " ", header.version, " from ", header.client_id);
  const auto request = parse_request<Request>(exchange.request, header.version).value();
  const auto response = parse_response<Request>(exchange.response, header.version).value();
  CHECK(printable(request_frame(request, header.version, header.correlation_id,
                                header.client_id)) == printable(exchange.request));
  CHECK(printable(response_frame<Request>(response, header.version, header.correlation_id)) ==
        printable(exchange.response));
  return {request, response};
}

template <class Request>
auto reproduce(std::string_view client) {
  return reproduce<Request>(captured<Request>(client).front());
}

std::string text(NullableBytes bytes) { return bytes ? "'" + Bytes(*bytes) + "'" : "null"; }

std::string records_of(Batch batch) {
  std::vector<std::string> lines;
  RecordReader reader(batch);
  while (const RecordView* record = reader.next()) {
    lines.push_back(text(record->key) + "=" + text(record->value).substr(0, 9));
    for (const HeaderView& header : record->headers) {
      lines.back() += fmt::format(" {}:{}", header.key, text(header.value));
    }
  }
  CHECK(reader.ok());
  return join(lines, ", ");
}

TEST_CASE("batches from real clients open under every codec") {
  const std::string headers = " text:'x' empty:'' null:null";
  const std::string first = "'key'='abababab" + headers;
  const std::pair<const char*, std::string> clients[] = {{"java", first + ", ''=null, null=''"},
                                                         {"kcat", first + ", null=null" + headers}};
  for (const auto& [client, expected] : clients) {
    const std::vector<Exchange> exchanges = captured<ProduceRequest>(client);
    REQUIRE(exchanges.size() == compression_names.size());
    for (std::size_t codec = 0; codec < exchanges.size(); ++codec) {
      const auto [request, response] = reproduce<ProduceRequest>(exchanges[codec]);
      const Batch batch(request.topics.at(0).partitions.at(0).records.bytes);
      CHECK(request.acks == Acks::all);
      CHECK(batch.intact());
      CHECK(batch.size() == std::ssize(batch.bytes()));
      CHECK(batch.compression() == static_cast<Compression>(codec));
      CHECK(batch.producer_id().known());
      CHECK(batch.first_sequence() == Sequence(0));
      CHECK(records_of(batch) == expected);
      CHECK(response.topics.at(0).partitions.at(0).base_offset.value ==
            batch.record_count() * static_cast<int>(codec));
    }
  }
}

TEST_CASE("the captures hold both kinds of snappy") {
  const auto is_xerial = [](const char* client) {
    return captured<ProduceRequest>(client).at(2).request.find("SNAPPY") != Bytes::npos;
  };
  CHECK(is_xerial("java"));
  CHECK_FALSE(is_xerial("kcat"));
}

TEST_CASE("our builder makes the same bytes as Java's") {
  const auto request = reproduce<ProduceRequest>("java").first;
  const Bytes& java = request.topics.at(0).partitions.at(0).records.bytes;
  const std::string value = fmt::format("{}", fmt::join(std::vector<std::string>(50, "ab"), ""));
  BatchBuilder builder;
  builder.add({"key", value, 1000, {{"text", "x"}, {"empty", ""}, {"null", std::nullopt}}});
  builder.add({"", std::nullopt, 1010});
  builder.add({std::nullopt, "", 1020});
  const ProducerStamp producer{Batch(java).producer_id(), ProducerEpoch(0), Sequence(0)};
  CHECK(printable(builder.finish(Compression::none, producer)) == printable(java));
}

TEST_CASE("Kafka's answers to real consumers are read, in a classic and a flexible version") {
  for (const auto& [client, records] : {std::pair{"kcat", 10}, std::pair{"java", 15}}) {
    const Exchange exchange = captured<FetchRequest>(client).front();
    const auto [request, response] = reproduce<FetchRequest>(exchange);
    CHECK(FetchRequest::api.format(exchange.header().version).flexible == (records == 15));
    CHECK_FALSE(request.replica_id.known());
    const auto& partition = response.topics.at(0).partitions.at(0);
    CHECK(partition.high_watermark == Offset(records));
    const std::vector<Batch> batches = split_batches(partition.records.bytes);
    REQUIRE(batches.size() == compression_names.size());
    CHECK(batches.back().end_offset() == Offset(records));
  }
}

TEST_CASE("the other requests of real clients, and Kafka's answers, are reproduced byte for byte") {
  for (const char* client : {"kcat", "java"}) {
    const auto metadata = reproduce<MetadataRequest>(client).second;
    CHECK(metadata.brokers.at(0).host == "127.0.0.1");
    CHECK(metadata.topics.at(0).partitions.at(0).isr == BrokerIds{BrokerId(1)});
    CHECK_FALSE(reproduce<InitProducerIdRequest>(client).first.transactional_id);
    CHECK(reproduce<ListOffsetsRequest>(client).second.topics.size() == 1);
  }
  CHECK(reproduce<CreateTopicsRequest>("java").first.topics.at(0).configs.at(0) ==
        ConfigEntry{"retention.ms", "-1"});
  CHECK(reproduce<CreatePartitionsRequest>("java").first.topics.at(0).count == 2);
  CHECK(reproduce<DeleteTopicsRequest>("java").first.names.at(0) == "samples");
  CHECK(
      reproduce<IncrementalAlterConfigsRequest>("java").first.resources.at(0).configs.at(0).value ==
      "60000");
  CHECK(reproduce<DescribeConfigsRequest>("java").second.resources.at(0).configs.size() > 20);
  CHECK(reproduce<ElectLeadersRequest>("java").second.topics.at(0).partitions.at(0).error ==
        ErrorCode::election_not_needed);
}

// These hold fields that we skip, so they cannot be reproduced.
TEST_CASE("Kafka's tagged fields and authorised operations are stepped over") {
  const Exchange hello = captured<ApiVersionsRequest>("kcat").front();
  CHECK(parse_request<ApiVersionsRequest>(hello.request, 3).value().software_name == "librdkafka");
  const auto offered = parse_response<ApiVersionsRequest>(hello.response, 3).value().apis;
  CHECK(offered.at(1).key == FetchRequest::api.key);
  CHECK(offered.at(1).versions.from == 4);

  const Exchange describe = captured<DescribeTopicPartitionsRequest>("java").front();
  const auto described = parse_response<DescribeTopicPartitionsRequest>(describe.response, 0);
  CHECK(described.value().topics.at(0).partitions.at(0).leader == BrokerId(1));
  CHECK_FALSE(described->next_cursor);
}

TEST_CASE("a real frame is described by its fields' names") {
  const Bytes frame = captured<ProduceRequest>("kcat").front().response;
  const std::string lines =
      join(describe_frame(frame, Direction::response, ProduceRequest::api.key, 7).lines(), "\n");
  CHECK_MESSAGE(lines.find("error=NONE base_offset=0") != std::string::npos, lines);
}

}  // namespace
}  // namespace minikafka
