#include "tests/unit/fuzz/targets.h"

#include "broker/log/log.h"
#include "common/base/result.h"
#include "common/protocol/frame.h"
#include "common/protocol/requests.h"
#include "common/records/record.h"
#include "common/simulated/simulated_disk.h"
#include "scenarios/engine/faults/apis.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/checker.h"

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

template <class Request>
void decode_and_encode(BytesView frame, const RequestHeader& header) {
  if (header.api_key != Request::api.key) return;
  const auto request = parse_request<Request>(frame, header.version);
  if (!request) return;
  const Bytes again = request_frame(*request, header.version, 0, "");
  MK_ASSERT(parse_request<Request>(again, header.version), "what was decoded encodes again");
}

void fuzz_request(BytesView input) {
  const Bytes frame = framed(input);
  const std::optional<RequestHeader> header = request_header(frame);
  if (!header) return;
#define MK_TRY(Request) decode_and_encode<Request>(frame, *header)
  MK_FOR_EACH_REQUEST(MK_TRY);
  MK_TRY(ChargeRequest);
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

void fuzz_batch(BytesView input) {
  const Bytes bytes = with_checksums_mended(input);
  for (const Batch batch : split_batches(bytes)) {
    RecordReader reader(batch);
    std::int32_t count = 0;
    while (reader.next() != nullptr) ++count;
    MK_ASSERT(!reader.ok() || count == batch.record_count(), "a sound batch counts its records");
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

void fuzz_script(BytesView input) {
  try {
    MK_ASSERT(!parse_script(input, "f").lines.empty(), "a script starts a cluster");
  } catch (const InputError& mistake) {
    MK_ASSERT(std::string_view(mistake.what()).starts_with("f:"), "an error names its place");
  }
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string, FuzzTarget> all{{"request", fuzz_request},
                                                     {"broker", fuzz_broker},
                                                     {"batch", fuzz_batch},
                                                     {"recovery", fuzz_recovery},
                                                     {"script", fuzz_script}};
  return all;
}
