#include <lz4frame.h>

#include "tests/unit/differential/questions.h"

namespace minikafka::differential {
namespace {

// Overwrites part of a batch, and mends the checksum so that the broker looks further.
template <class Integer>
Bytes with(Bytes batch, std::size_t position, Integer value) {
  store_big_endian(&batch[position], value);
  update_checksum(batch);
  return batch;
}

Bytes resized(Bytes batch, std::size_t size) {
  batch.resize(size);
  return with(batch, Batch::length_at, static_cast<std::int32_t>(size - Batch::leader_epoch_at));
}

Bytes stamped(std::string_view letters, std::int64_t id, std::int16_t epoch, std::int32_t first) {
  return batch_of(letters, {ProducerId(id), ProducerEpoch(epoch), Sequence(first)});
}

// The records A, B and C, with these offset deltas.
Bytes numbered_records(const std::vector<int>& deltas) {
  constexpr std::size_t delta_at = 3;
  Bytes records = batch_of("ABC").substr(Batch::header_size);
  for (std::size_t i = 0; i < deltas.size(); ++i) {
    records[(i * records.size() / 3) + delta_at] = static_cast<char>(zigzag(deltas[i]));
  }
  return records;
}

Bytes holding(const Bytes& packed, Compression codec, const ProducerStamp& producer = {}) {
  const Bytes header = batch_of("ABC", producer, codec).substr(0, Batch::header_size);
  return resized(header + packed, header.size() + packed.size());
}

// The one-call form would mark a frame of one block as independent.
Bytes lz4_frame(const Bytes& plain, const LZ4F_frameInfo_t& frame) {
  const LZ4F_preferences_t preferences{.frameInfo = frame};
  Bytes packed(LZ4F_HEADER_SIZE_MAX + LZ4F_compressBound(plain.size(), &preferences), '\0');
  LZ4F_cctx* context = nullptr;
  LZ4F_createCompressionContext(&context, LZ4F_VERSION);
  std::size_t size = LZ4F_compressBegin(context, packed.data(), packed.size(), &preferences);
  size += LZ4F_compressUpdate(context, &packed[size], packed.size() - size, plain.data(),
                              plain.size(), nullptr);
  size += LZ4F_compressEnd(context, &packed[size], packed.size() - size, nullptr);
  LZ4F_freeCompressionContext(context);
  return packed.substr(0, size);
}

TEST_CASE("differential: what is inside a compressed batch") {
  Interview kafka("packing");
  int topics = 0;
  const auto offer = [&](const std::string& question, const Bytes& batch) {
    const Replica leader{kafka, {fmt::format("packing-{}", ++topics), 0}};
    kafka.create_topic(leader.partition.topic, {one});
    std::string answer = leader.produce(batch);
    if (answer.starts_with("NONE")) {
      answer += ", again " + leader.produce(batch);
      answer += ", then " + leader.fetch(0) + ", and by time " + leader.list_offset(1020);
    }
    kafka.note(question, answer);
  };
  const auto gzip = [](const std::vector<int>& deltas, const ProducerStamp& producer = {}) {
    return holding(compress(Compression::gzip, numbered_records(deltas)), Compression::gzip,
                   producer);
  };

  for (const std::size_t index : {0, 1, 2, 3, 4}) {
    const auto codec = static_cast<Compression>(index);
    offer(fmt::format("offset deltas 0,0,0 with {}", compression_names[index]),
          holding(compress(codec, numbered_records({0, 0, 0})), codec));
  }
  offer("gzip with offset deltas 2,1,0", gzip({2, 1, 0}));
  offer("gzip with offset deltas 0,5,9", gzip({0, 5, 9}));
  offer("gzip with offset deltas -1,-2,-3", gzip({-1, -2, -3}));
  offer("gzip with offset deltas 0,0,0 and a producer id",
        gzip({0, 0, 0}, {ProducerId(906), ProducerEpoch(0), Sequence(0)}));

  const Bytes records = numbered_records({0, 1, 2});
  const auto lz4 = [](const Bytes& packed) { return holding(packed, Compression::lz4); };
  const LZ4F_frameInfo_t independent{.blockMode = LZ4F_blockIndependent};
  offer("lz4 with independent blocks", lz4(lz4_frame(records, independent)));
  offer("lz4 with linked blocks", lz4(lz4_frame(records, {.blockMode = LZ4F_blockLinked})));
  offer("lz4 with checksums and a size",
        lz4(lz4_frame(records, {.blockMode = LZ4F_blockIndependent,
                                .contentChecksumFlag = LZ4F_contentChecksumEnabled,
                                .contentSize = records.size(),
                                .blockChecksumFlag = LZ4F_blockChecksumEnabled})));
  offer("lz4 with a dictionary id",
        lz4(lz4_frame(records, {.blockMode = LZ4F_blockIndependent, .dictID = 7})));
  const Bytes head = records.substr(0, records.size() / 3);
  const Bytes tail = records.substr(head.size());
  for (const Compression codec : {Compression::gzip, Compression::lz4, Compression::zstd}) {
    offer(fmt::format("{} in two frames", compression_names[static_cast<std::size_t>(codec)]),
          holding(compress(codec, head) + compress(codec, tail), codec));
  }
}

TEST_CASE("differential: acks and the order of answers") {
  Interview kafka("acks");
  kafka.create_topic("acks", {one, two}, {}, 2);
  const Replica leader{kafka, {"acks", 0}};

  kafka.note("acks=all", leader.produce(batch_of("AB")));
  kafka.note("acks=1", leader.produce(batch_of("C"), Acks::leader));
  kafka.note("acks=2", leader.produce(batch_of("X"), Acks{2}));
  kafka.note("acks=-2", leader.produce(batch_of("X"), Acks{-2}));
  kafka.note("to a follower", Replica{kafka, {"acks", 0}, two}.produce(batch_of("X")));
  kafka.note("to a broker with no replica",
             Replica{kafka, {"acks", 0}, three}.produce(batch_of("X")));
  kafka.note("to an unknown partition", Replica{kafka, {"acks", 2}}.produce(batch_of("X")));
  kafka.note("to a negative partition", Replica{kafka, {"acks", -1}}.produce(batch_of("X")));
  kafka.note("to an unknown topic", Replica{kafka, {"acks-unknown", 0}}.produce(batch_of("X")));
  kafka.note("which that did not create", text(kafka.describe("acks-unknown")));

  ProduceRequest mixed = produce_request({"acks", 1}, batch_of("P"));
  add_partition(mixed.topics, "acks", {7, {{batch_of("X")}}});
  kafka.note("a good and a bad partition in one request", text(kafka.try_ask(one, mixed)));
  kafka.note("the oldest version",
             text(kafka.try_ask(one, produce_request({"acks", 1}, batch_of("Q")), 3)));

  Line quiet = kafka.connect(one);
  quiet.send(produce_request({"acks", 0}, batch_of("D"), Acks::none));
  quiet.send(produce_request({"acks", 0}, batch_of("E")));
  kafka.note("the first answer after acks=0, then acks=all", text(quiet.receive<ProduceRequest>()));

  Line refused = kafka.connect(two);
  refused.send(produce_request({"acks", 0}, batch_of("X"), Acks::none));
  kafka.note("acks=0 to a follower", text(refused.receive<ProduceRequest>()));

  FetchRequest parked = fetch_request({"acks", 0}, 5);
  parked.min_bytes = 1;
  parked.max_wait_ms = 300;
  Line busy = kafka.connect(one);
  busy.send(parked);
  busy.send(produce_request({"acks", 0}, batch_of("F")));
  kafka.note("a fetch that waits, with a produce behind it", text(busy.receive<FetchRequest>()));
  kafka.note("that produce", text(busy.receive<ProduceRequest>()));
  kafka.note("the log", leader.fetch(0));

  kafka.create_topic("acks-alone", {one}, {{"min.insync.replicas", "2"}});
  kafka.note("acks=all with one replica and min.insync.replicas=2",
             Replica{kafka, {"acks-alone", 0}}.produce(batch_of("A")));
}

TEST_CASE("differential: malformed batches") {
  Interview kafka("batches");
  int topics = 0;
  // Each batch gets a topic of its own, so that one wrong answer does not move the others' offsets.
  const auto offer = [&](const std::string& question, Bytes batch) {
    const Replica leader{kafka, {fmt::format("batches-{}", ++topics), 0}};
    kafka.create_topic(leader.partition.topic, {one}, {{"max.message.bytes", "300"}});
    std::string answer = leader.produce(std::move(batch));
    if (answer.starts_with("NONE")) {
      answer += ", then " + leader.fetch(0) + ", and by time " + leader.list_offset(1010);
    }
    kafka.note(question, answer);
  };
  const Bytes good = batch_of("AB");
  const Bytes packed = batch_of("AB", {}, Compression::gzip);
  const std::size_t first_offset_delta_at = Batch::header_size + 3;

  offer("a good batch", good);
  for (const std::size_t codec : {1, 2, 3, 4}) {
    offer(fmt::format("packed with {}", compression_names[codec]),
          batch_of("AB", {}, static_cast<Compression>(codec)));
  }
  Bytes flipped = good;
  flipped.back() ^= 1;
  offer("a wrong checksum", flipped);
  offer("no bytes", "");
  offer("ten bytes", good.substr(0, 10));
  offer("half a header", good.substr(0, 30));
  offer("the last byte missing", good.substr(0, good.size() - 1));
  offer("a length shorter than any header", with(good, Batch::length_at, 5));
  offer("a negative length", with(good, Batch::length_at, -1));
  offer("two batches", good + good);
  offer("magic 1", with(good, Batch::magic_at, std::int8_t{1}));
  offer("magic 3", with(good, Batch::magic_at, std::int8_t{3}));
  offer("no records", BatchBuilder().finish());
  offer("a record count that is too high", with(good, Batch::record_count_at, 3));
  offer("a record count that is too low", with(good, Batch::record_count_at, 1));
  offer("a negative record count", with(good, Batch::record_count_at, -1));
  offer("a last offset delta that is too high", with(good, Batch::last_offset_delta_at, 5));
  offer("a negative last offset delta", with(good, Batch::last_offset_delta_at, -1));
  offer("count and delta agree on a record that is missing",
        with(with(good, Batch::record_count_at, 3), Batch::last_offset_delta_at, 2));
  offer("count and delta agree on too few records",
        with(with(good, Batch::record_count_at, 1), Batch::last_offset_delta_at, 0));
  offer("a record with the wrong offset delta", with(good, first_offset_delta_at, std::int8_t{2}));
  offer("a record cut short", resized(good, good.size() - 1));
  offer("a byte after the last record", resized(good, good.size() + 1));
  offer("a base offset of 7", with(good, Batch::base_offset_at, std::int64_t{7}));
  offer("a leader epoch of 9", with(good, Batch::leader_epoch_at, 9));
  offer("a control batch", with(good, Batch::attributes_at, std::int16_t{Batch::control_bit}));
  offer("an unknown codec", with(good, Batch::attributes_at, std::int16_t{5}));
  offer("gzip that is not gzip", with(good, Batch::attributes_at, std::int16_t{1}));
  offer("gzip cut short", resized(packed, packed.size() - 12));
  offer("gzip with a record missing",
        with(with(packed, Batch::record_count_at, 3), Batch::last_offset_delta_at, 2));
  offer("a producer id with no sequence", stamped("AB", 5, 0, -1));
  offer("a max timestamp left unset", with(good, Batch::max_timestamp_at, Timestamp{-1}));
  offer("gzip with a max timestamp left unset",
        with(packed, Batch::max_timestamp_at, Timestamp{-1}));
  offer("no timestamp", batch_of("A", {}, Compression::none, -1));
  offer("the append time flag",
        with(good, Batch::attributes_at, std::int16_t{Batch::log_append_time_bit}));
  const Timestamp now = kafka.subject().clock().wall_time();
  offer("a timestamp two hours ahead", batch_of("A", {}, Compression::none, now + 7'200'000));

  kafka.create_topic("batches-sized", {one}, {{"max.message.bytes", std::to_string(good.size())}});
  const Replica sized{kafka, {"batches-sized", 0}};
  kafka.note("a batch of exactly max.message.bytes", sized.produce(good));
  kafka.note("a larger one", sized.produce(batch_of("ABC")));
  const Bytes zstd = batch_of("A", {}, Compression::zstd);
  kafka.note("zstd before version 7",
             text(kafka.try_ask(one, produce_request({"batches-1", 0}, zstd), 6)));
}

TEST_CASE("differential: sequences and epochs") {
  Interview kafka("sequences");
  kafka.create_topic("sequences", {one, two, three}, {}, 2);
  const Replica leader{kafka, {"sequences", 0}};
  const auto send = [&](const std::string& question, Bytes batch) {
    kafka.note(question, leader.produce(std::move(batch)));
  };

  InitProducerIdResponse granted;
  kafka.await("the broker has producer ids", [&] {
    granted = kafka.ask(one, InitProducerIdRequest{});
    return granted.error == ErrorCode::none;
  });
  kafka.note("a new producer's epoch", fmt::format("{}", granted.producer_epoch));
  const auto again = kafka.ask(one, InitProducerIdRequest{.producer_id = granted.producer_id,
                                                          .producer_epoch = ProducerEpoch(0)});
  kafka.note("asking again with that id and no transactional id",
             fmt::format("{} {} id, epoch {}", again.error,
                         again.producer_id == granted.producer_id ? "the same" : "another",
                         again.producer_epoch));
  kafka.note("asking with an id and no epoch",
             error_name(kafka.ask(one, InitProducerIdRequest{.producer_id = ProducerId(1)}).error));

  kafka.note("an unknown producer at sequence 5, on a partition never written",
             Replica{kafka, {"sequences", 1}}.produce(stamped("A", 900, 0, 5)));
  send("sequences 0-1", stamped("AB", 901, 0, 0));
  send("0-1 again", stamped("AB", 901, 0, 0));
  send("0-1 again, with other values", stamped("XY", 901, 0, 0));
  send("0 alone", stamped("A", 901, 0, 0));
  send("1-2, which overlaps", stamped("BC", 901, 0, 1));
  send("3, which leaves a gap", stamped("D", 901, 0, 3));
  for (const int sequence : {2, 3, 4, 5}) {
    send(fmt::format("{}, in order", sequence), stamped("C", 901, 0, sequence));
  }
  send("0-1 again, five batches back", stamped("AB", 901, 0, 0));
  send("6, in order", stamped("G", 901, 0, 6));
  send("0-1 again, six batches back", stamped("AB", 901, 0, 0));
  send("2 again, five batches back", stamped("C", 901, 0, 2));
  kafka.note("6 again, with acks=1", leader.produce(stamped("G", 901, 0, 6), Acks::leader));
  send("another producer's 0-1", stamped("HI", 902, 0, 0));

  send("a higher epoch that continues at 7", stamped("J", 901, 1, 7));
  send("a higher epoch at 0", stamped("J", 901, 1, 0));
  send("the old epoch, in order", stamped("K", 901, 0, 7));
  send("the old epoch's last batch again", stamped("G", 901, 0, 6));
  send("the new epoch at 6, which the old one had written", stamped("G", 901, 1, 6));
  send("skipping to epoch 9", stamped("L", 901, 9, 0));

  send("an unknown producer at epoch 3, sequence 50", stamped("M", 903, 3, 50));
  send("its sequence 49", stamped("N", 903, 3, 49));
  send("a batch that ends at the largest sequence", stamped("OP", 904, 0, INT32_MAX - 1));
  send("0, after the wrap", stamped("Q", 904, 0, 0));
  send("a batch that spans the wrap", stamped("RST", 905, 0, INT32_MAX - 1));
  send("the spanning batch again", stamped("RST", 905, 0, INT32_MAX - 1));
  send("1, after the spanning batch", stamped("U", 905, 0, 1));
  send("no producer id", batch_of("V"));
  send("no producer id, the same bytes again", batch_of("V"));
  kafka.note("the log", leader.fetch(0));
}

}  // namespace
}  // namespace minikafka::differential
