#include "tests/unit/fuzz/targets.h"

#include <fstream>

#include "broker/log/log.h"
#include "broker/partition/batch_check.h"
#include "common/base/result.h"
#include "common/native/frame_buffer.h"
#include "common/native/properties.h"
#include "common/native/real_disk.h"
#include "common/protocol/frame.h"
#include "common/protocol/requests.h"
#include "common/records/internal_records.h"
#include "common/records/record.h"
#include "common/records/summary.h"
#include "common/simulated/simulated_disk.h"
#include "scenarios/engine/faults/apis.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/words/script_reader.h"

using namespace minikafka;

namespace {

Bytes framed(BytesView body) {
  Bytes frame = Bytes(frame_size_bytes, '\0').append(body);
  end_frame(frame);
  return frame;
}

// Mutations almost never keep a checksum right, so the targets mend it to get past that check.
Bytes with_checksums_mended(BytesView input) {
  Bytes mended;
  while (const std::optional<Batch> batch = take_batch(input)) {
    Bytes bytes(batch->bytes());
    update_checksum(bytes);
    mended += bytes;
  }
  return mended.append(input);
}

// As a socket would bring it, a little at a time.
Bytes through_frame_buffer(BytesView stream) {
  FrameBuffer buffer;
  while (!buffer.has_frame()) {
    const std::span<char> room = buffer.room();
    const std::size_t size = stream.copy(room.data(), std::min<std::size_t>(room.size(), 700));
    buffer.filled(size);
    stream.remove_prefix(size);
  }
  return Bytes(buffer.take_frame());
}

template <class Request>
void decode_and_encode(BytesView frame, const RequestHeader& header) {
  if (header.api_key != Request::api.key) return;
  const auto request = parse_request<Request>(frame, header.version);
  if (!request) return;
  const Bytes again = request_frame(*request, header.version, 0, "");
  MK_ASSERT(parse_request<Request>(again, header.version), "what was decoded encodes again");
  static_cast<void>(
      describe_frame(frame, Direction::request, Request::api.key, header.version).lines());
}

void fuzz_request(BytesView input) {
  const Bytes frame = framed(input);
  MK_ASSERT(through_frame_buffer(frame + frame) == frame, "a stream is cut where a frame ends");
  const std::optional<RequestHeader> header = request_header(frame);
  if (!header) return;
#define MK_TRY(Request) decode_and_encode<Request>(frame, *header)
  MK_FOR_EACH_REQUEST(MK_TRY);
  MK_TRY(ChargeRequest);
}

template <class Request>
void decode_response(BytesView frame, std::int16_t key, Version version) {
  if (key != Request::api.key || !Request::api.versions.contains(version)) return;
  const auto response = parse_response<Request>(frame, version);
  if (!response) return;
  const Bytes again = response_frame<Request>(*response, version, 0);
  MK_ASSERT(parse_response<Request>(again, version), "what was decoded encodes again");
  static_cast<void>(describe_frame(frame, Direction::response, Request::api.key, version).lines());
}

// The key and version of the request that it answers come first.
void fuzz_response(BytesView input) {
  Reader reader(input);
  const auto key = reader.integer<std::int16_t>();
  const auto version = reader.integer<Version>();
  const Bytes frame = framed(reader.rest());
#define MK_TRY_RESPONSE(Request) decode_response<Request>(frame, key, version)
  MK_FOR_EACH_REQUEST(MK_TRY_RESPONSE);
  MK_TRY_RESPONSE(ChargeRequest);
}

// The same request, sent to a running broker, which must outlive it.
void fuzz_broker(BytesView input) {
  Story story(Story::Detail::outcome);
  const std::unique_ptr<Stage> stage = make_simulated_stage(1, nullptr);
  Runner runner(*stage, story);
  static const Script setup = parse_script("brokers 1\ntopic samples\n", "");
  for (const Line& line : setup.lines) runner.run(line);

  const std::unique_ptr<Host> host = stage->make_host("fuzzer");
  const auto connection = host->runtime().network.connect(stage->bootstrap_servers().at(0));
  connection->send(framed(input), nullptr);
  stage->run_until([] { return false; }, 50ms);
  MK_ASSERT(stage->state("1") == NodeState::running, "no request stops a broker");
  MK_ASSERT(stage->state(controller_name) == NodeState::running, "nor the controller");
}

const TopicConfig& default_topic() {
  static const TopicConfig config{{}, Settings(Scope::broker)};
  return config;
}

void fuzz_batch(BytesView input) {
  const Bytes bytes = with_checksums_mended(input);
  for (const Batch batch : split_batches(bytes)) {
    RecordReader reader(batch);
    std::int32_t count = 0;
    for (; const RecordView* record = reader.next(); ++count) {
      for (const std::string_view topic : {offsets_topic, transactions_topic}) {
        const std::optional<InternalRecord> internal = read_internal_record(topic, *record);
        if (internal) static_cast<void>(describe_internal_record(*internal));
      }
    }
    MK_ASSERT(!reader.ok() || count == batch.record_count(), "a sound batch counts its records");
    if (batch.is_control()) static_cast<void>(read_marker(batch));

    Bytes stored(batch.bytes());
    stamp_leader(stored, Offset(0), LeaderEpoch(0));
    if (check_batch(stored, default_topic(), 0)->error != ErrorCode::none) continue;
    MK_ASSERT(reader.ok(), "a leader takes only what a consumer can read");
    std::vector<bool> keep(count, true);
    keep[0] = false;
    const Bytes filtered = filter_batch(Batch(stored), keep, 1);
    MK_ASSERT(std::ssize(record_values(filtered)) <= count - 1, "compaction can take a record out");
  }
}

void fuzz_recovery(BytesView input) {
  const std::string path = "t-0/00000000000000000000.log";
  for (const Bytes& content : {Bytes(input), with_checksums_mended(input)}) {
    SimulatedDisk disk;
    Events events;
    replace_file(disk, path, content, Durability::synced);
    try {
      Log log(disk, events, "t-0", false);
      Bytes served;
      log.scan(Offset(0), [&](Batch batch) { return !served.append(batch.bytes()).empty(); });
      MK_ASSERT(content.starts_with(served), "recovery only ever cuts the end");
      MK_ASSERT(read_file(disk, path) == served, "all that recovery keeps is served");
      static_cast<void>(log.find(1));
      log.truncate(Offset(log.end_offset().value / 2));
    } catch (const DiskError&) {
      MK_ASSERT(read_file(disk, path) == content, "a damaged log is left as it was");
    }
  }
}

// A log that was closed cleanly, with forty batches of one record. Its indexes are not trivial.
struct ClosedLog {
  ClosedLog() {
    Log log(disk, events, "t-0", false);
    for (int i = 0; i < batches; ++i) append_to(log);
    log.close();
  }

  static void append_to(Log& log) {
    static const Bytes value(500, 'x');
    BatchBuilder builder;
    builder.add({.value = value, .timestamp = log.end_offset().value});
    Bytes batch =
        builder.finish(Compression::none, {ProducerId(0), ProducerEpoch(0), Sequence(0), true});
    stamp_leader(batch, log.end_offset(), LeaderEpoch(1));
    log.append(batch, default_topic());
  }

  void replace(Offset name, std::string_view suffix, BytesView content) {
    replace_file(disk, log_file_name("t-0", name, suffix), content, Durability::synced);
  }

  static constexpr int batches = 40;
  SimulatedDisk disk;
  Events events;
};

void fuzz_index(BytesView input) {
  ClosedLog files;
  files.replace(Offset(0), ".index", input.substr(0, input.size() * 2 / 5));
  files.replace(Offset(0), ".timeindex", input.substr(input.size() * 2 / 5));
  try {
    Log log(files.disk, files.events, "t-0", true);
    for (const Offset offset : {Offset(33), Offset(2), Offset(18), Offset(11)}) {
      const Bytes read = log.read({offset, offset + 1, 1 << 20});
      MK_ASSERT(split_batches(read).size() == 1 && Batch(read).base_offset() == offset,
                "no index makes a reader skip a record, or see one beyond its limit");
      static_cast<void>(log.find(offset.value));
    }
    log.truncate(Offset(20));
    MK_ASSERT(log.end_offset() == Offset(20), "nor makes a truncation cut elsewhere");
  } catch (const DiskError&) {
    static const Bytes sound = sound_indexes();
    MK_ASSERT(input != sound, "sound indexes are not refused");
  }
}

// The fields of a .state file. Its checksum is added here.
void fuzz_snapshot(BytesView input) {
  ClosedLog files;
  Bytes content;
  Writer(content).integer(crc32c(input));
  files.replace(Offset(ClosedLog::batches), LogState::suffix, content.append(input));
  Log log(files.disk, files.events, "t-0", true);
  ClosedLog::append_to(log);
  static_cast<void>(log.end_of(LeaderEpoch(0)));
  static_cast<void>(log.transactions().aborted(Offset(0), log.end_offset()));
  MK_ASSERT(log.transactions().last_stable_offset(log.end_offset()) <= log.end_offset(),
            "nothing is stable before it is committed");
  log.close();
  MK_ASSERT(LogState::load(files.disk, log_file_name("t-0", log.end_offset(), LogState::suffix)),
            "what was loaded can be saved and loaded again");
}

void fuzz_properties(BytesView input) {
  static const TemporaryFolder folder;
  const std::string path = folder.path() + "/f";
  std::ofstream(path, std::ios::binary) << input;
  Settings settings(Scope::broker);
  std::vector<std::string> mistakes;
  try {
    mistakes = read_properties(path, [&](const auto& key, const auto& value) {
      // The target "script" covers the slow search for a similar name.
      if (find_setting(Scope::broker, key) != nullptr) settings.set(key, value);
    });
  } catch (const InputError& refusal) {
    mistakes = {refusal.what()};
  }
  MK_ASSERT(mistakes.empty() || mistakes[0].starts_with(path), "an error names its place");
}

void fuzz_script(BytesView input) {
  try {
    MK_ASSERT(!parse_script(input, "f").lines.empty(), "a script starts a cluster");
  } catch (const InputError& mistake) {
    MK_ASSERT(std::string_view(mistake.what()).starts_with("f:"), "an error names its place");
  }
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string, FuzzTarget> all{
      {"request", fuzz_request},   {"response", fuzz_response}, {"broker", fuzz_broker},
      {"batch", fuzz_batch},       {"recovery", fuzz_recovery}, {"index", fuzz_index},
      {"snapshot", fuzz_snapshot}, {"script", fuzz_script},     {"properties", fuzz_properties}};
  return all;
}

Bytes sound_indexes() {
  const ClosedLog files;
  const auto content = [&](std::string_view suffix) {
    return read_file(files.disk, log_file_name("t-0", Offset(0), suffix)).value_or("");
  };
  return content(".index") + content(".timeindex");
}
