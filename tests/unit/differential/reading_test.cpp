#include "tests/unit/differential/questions.h"

namespace minikafka::differential {
namespace {

// Offsets 0-2 at times 1000-1020, 3-4 (gzip) at 2000-2010, and 5 at 1500, which is out of order.
Replica filled(Interview& kafka, const std::string& topic) {
  kafka.create_topic(topic, {one, two}, {}, 3);
  const Replica leader{kafka, {topic, 0}};
  leader.append(batch_of("ABC"));
  leader.append(batch_of("DE", {}, Compression::gzip, 2000));
  leader.append(batch_of("F", {}, Compression::none, 1500));
  return leader;
}

TEST_CASE("differential: fetch by a topic's id") {
  Interview kafka("fetch-by-id");
  const Replica leader = filled(kafka, "by-id");
  const auto fetch = [&](const std::string& question, const Uuid& id, std::int32_t index) {
    FetchRequest request = fetch_request({"", index}, 4);
    request.topics[0].id = id;
    const FetchResponse response = kafka.ask(one, request, 13);
    CHECK(response.topics.at(0).id == id);
    kafka.note(question, text(response));
  };
  const Uuid id = kafka.describe(leader.partition.topic).id;
  fetch("a topic that exists", id, 0);
  fetch("a partition that it does not have", id, 3);
  Uuid other = id;
  other.back() ^= 1U;
  fetch("an id that no topic has", other, 0);
}

TEST_CASE("differential: fetch") {
  Interview kafka("fetch");
  const Replica leader = filled(kafka, "fetch");
  const auto fetch = [&](const std::string& question, std::int64_t offset, auto change,
                         Version version = FetchRequest::api.newest_sent) {
    FetchRequest request = fetch_request(leader.partition, offset);
    change(request, request.topics[0].partitions[0]);
    kafka.note(question, text(kafka.try_ask(one, request, version)));
  };
  const auto unchanged = [](auto&, auto&) {};

  kafka.note("from the start", leader.fetch(0));
  kafka.note("from the middle of a batch", leader.fetch(4));
  kafka.note("at the end", leader.fetch(6));
  kafka.note("past the end", leader.fetch(7));
  kafka.note("at a negative offset", leader.fetch(-1));
  kafka.note("an empty partition", Replica{kafka, {"fetch", 2}}.fetch(0));
  kafka.note("an unknown partition", Replica{kafka, {"fetch", 3}}.fetch(0));
  kafka.note("an unknown topic", Replica{kafka, {"fetch-unknown", 0}}.fetch(0));
  kafka.note("from a broker with no replica", Replica{kafka, {"fetch", 0}, three}.fetch(0));
  kafka.note("from a follower, in version 10",
             text(kafka.try_ask(two, fetch_request(leader.partition, 0), 10)));
  kafka.note("with the current leader epoch", leader.fetch(5, LeaderEpoch(0)));
  kafka.note("with a future leader epoch", leader.fetch(5, LeaderEpoch(1)));
  fetch("the oldest version", 5, unchanged, 4);

  const auto first_size = static_cast<std::int32_t>(batch_of("ABC").size());
  fetch("a partition limit of 1 byte", 0, [](auto&, auto& part) { part.max_bytes = 1; });
  fetch("a partition limit of 0", 0, [](auto&, auto& part) { part.max_bytes = 0; });
  fetch("a request limit of 1 byte", 0, [](auto& all, auto&) { all.max_bytes = 1; });
  fetch("a limit inside the second batch", 0,
        [&](auto&, auto& part) { part.max_bytes = first_size + 70; });
  fetch("read_committed", 5, [](auto& all, auto&) { all.isolation = Isolation::read_committed; });
  fetch("min_bytes that never come", 5, [](auto& all, auto&) {
    all.min_bytes = 10'000;
    all.max_wait_ms = 100;
  });
  fetch("an error while min_bytes are lacking, with ten minutes to wait", 9, [](auto& all, auto&) {
    all.min_bytes = 1;
    all.max_wait_ms = 600'000;
  });
  fetch("no partitions", 0, [](auto& all, auto&) { all.topics.clear(); });
  fetch("a session that does not exist", 0, [](auto& all, auto&) {
    all.session_id = 77;
    all.session_epoch = 1;
  });

  const Replica second{kafka, {"fetch", 1}};
  second.append(batch_of("Z", {}, Compression::zstd));
  fetch("two partitions, with room for one batch", 0, [](auto& all, auto&) {
    all.max_bytes = 1;
    add_partition(all.topics, "fetch", {.index = 1, .fetch_offset = Offset(0), .max_bytes = 999});
  });
  fetch("two partitions, the first at its end, with a limit of 1 byte", 6, [](auto& all, auto&) {
    all.max_bytes = 1;
    add_partition(all.topics, "fetch", {.index = 1, .fetch_offset = Offset(0), .max_bytes = 1});
  });

  FetchRequest waiting = fetch_request(leader.partition, 6);
  waiting.min_bytes = 1;
  waiting.max_wait_ms = 600'000;
  Line line = kafka.connect(one);
  line.send(waiting);
  kafka.wait(100ms);
  leader.append(batch_of("G"));
  kafka.note("a waiting fetch, when a record is committed", text(line.receive<FetchRequest>()));
}

TEST_CASE("differential: offsets by time") {
  Interview kafka("offsets");
  const Replica leader = filled(kafka, "offsets");
  const Replica empty{kafka, {"offsets", 1}};
  constexpr Timestamp latest = ListOffsetsRequest::latest;
  constexpr Timestamp earliest = ListOffsetsRequest::earliest;

  kafka.note("earliest", leader.list_offset(earliest));
  kafka.note("latest", leader.list_offset(latest));
  kafka.note("latest, read_committed", leader.list_offset(latest, {}, Isolation::read_committed));
  for (const Timestamp time : {0, 1000, 1001, 1020, 1500, 2005, 2010, 2011}) {
    kafka.note(fmt::format("time {}", time), leader.list_offset(time));
  }
  kafka.note("time -3, which needs a later version",
             leader.list_offset(-3, {}, Isolation::read_uncommitted, 6));
  kafka.note("the highest time", leader.list_offset(ListOffsetsRequest::max_timestamp));
  kafka.note("the highest time in an empty partition",
             empty.list_offset(ListOffsetsRequest::max_timestamp));
  kafka.note("time -99", leader.list_offset(-99));
  kafka.note("earliest of an empty partition", empty.list_offset(earliest));
  kafka.note("latest of an empty partition", empty.list_offset(latest));
  kafka.note("a time in an empty partition", empty.list_offset(0));
  kafka.note("with a future leader epoch", leader.list_offset(latest, LeaderEpoch(1)));
  kafka.note("from a follower", Replica{kafka, {"offsets", 0}, two}.list_offset(latest));
  kafka.note("from a broker with no replica",
             Replica{kafka, {"offsets", 0}, three}.list_offset(latest));
  kafka.note("an unknown partition", Replica{kafka, {"offsets", 3}}.list_offset(latest));
  kafka.note("an unknown topic", Replica{kafka, {"offsets-unknown", 0}}.list_offset(latest));

  leader.append(batch_of("XY", {}, Compression::none, 2000));
  leader.append(batch_of("Z", {}, Compression::none, 5));
  kafka.note("the highest time, when it occurs twice and an older record follows",
             leader.list_offset(ListOffsetsRequest::max_timestamp));

  const ListOffsetsRequest twice{.topics = {{"offsets", {{.index = 0}, {.index = 0}}}}};
  kafka.note("one partition twice",
             error_name(kafka.ask(one, twice).topics.at(0).partitions.at(0).error));
}

TEST_CASE("differential: the handshake") {
  Interview kafka("handshake");
  const auto answer_to = [&](Bytes frame) {
    Line line = kafka.connect(one);
    line.send_frame(std::move(frame));
    return std::string(line.receive_frame() ? "answers" : hung_up);
  };

  Line line = kafka.connect(one);
  line.send(ApiVersionsRequest{"test", "1"}, 99);
  const auto refusal = line.receive<ApiVersionsRequest>(0).value();
  kafka.note("ApiVersions 99, read as version 0",
             fmt::format("{}, and a range for API {} from {}", refusal.error,
                         refusal.apis.at(0).key, refusal.apis.at(0).versions.from));
  line.send(ApiVersionsRequest{}, 0);
  const auto ranges = line.receive<ApiVersionsRequest>(0).value();
  kafka.note("version 0 on the same connection", error_name(ranges.error));
  const auto produce = std::ranges::find(ranges.apis, 0, &ApiVersionsResponse::Entry::key);
  kafka.note("the oldest Produce advertised", std::to_string(produce->versions.from));

  const ProduceRequest old = produce_request({"handshake", 0}, batch_of("A"));
  kafka.note("Produce 2, though advertised", answer_to(request_frame(old, 2, 1, "test")));
  kafka.note("Metadata 99", answer_to(request_frame(MetadataRequest{}, 99, 1, "test")));

  const Bytes metadata = request_frame(MetadataRequest{}, 1, 1, "test");
  Bytes unknown = metadata;
  store_big_endian(&unknown[frame_size_bytes], std::int16_t{999});
  kafka.note("an unknown API", answer_to(unknown));
  Bytes cut = metadata.substr(0, metadata.size() - 1);
  end_frame(cut);
  kafka.note("a body cut short", answer_to(cut));
  Bytes padded = metadata + "x";
  end_frame(padded);
  kafka.note("a byte after the body", answer_to(padded));
  kafka.note("an empty frame", answer_to(Bytes(frame_size_bytes, '\0')));
}

}  // namespace
}  // namespace minikafka::differential
