// The fuzzers' first inputs: random messages of every kind, and the files that lessons leave.
#include "common/base/format.h"
#include "common/protocol/frame.h"
#include "common/protocol/requests.h"
#include "common/records/record.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/course.h"
#include "scenarios/engine/words/script_reader.h"
#include "tests/unit/fuzz/targets.h"
#include "tests/unit/protocol/filler.h"

using namespace minikafka;

namespace {

using Seeds = std::map<std::string, std::vector<Bytes>>;

template <class Request>
void seed_messages(Seeds& seeds) {
  const Api& api = Request::api;
  Random random(api.key);
  for (Version version = api.versions.from; version <= api.versions.to; ++version) {
    Request request;
    Filler{random}.fill(request);
    seeds["request"].push_back(request_frame(request, version, 1, "c").substr(frame_size_bytes));
    typename Request::Response response;
    Filler{random}.fill(response);
    // The key and the version take the place of the size.
    Bytes frame = response_frame<Request>(response, version, 1);
    store_big_endian(frame.data(), api.key);
    store_big_endian(frame.data() + sizeof api.key, version);
    seeds["response"].push_back(frame);
  }
}

void seed_codecs(Seeds& seeds) {
  for (const Compression codec : {Compression::none, Compression::gzip, Compression::snappy,
                                  Compression::lz4, Compression::zstd}) {
    BatchBuilder builder;
    builder.add({"key", "value", 1, {{"header", "text"}}});
    builder.add({.timestamp = 2});
    const Bytes batch = builder.finish(codec);
    seeds["batch"].push_back(batch);
    const ProduceRequest request{{}, Acks::all, 1000, {{"samples", {{0, {{batch}}}}}}};
    seeds["request"].push_back(request_frame(request, 9, 1, "c").substr(frame_size_bytes));
  }
}

// Broker 1's files, after the lesson and a clean shutdown.
void seed_files(Seeds& seeds, const Script& lesson) {
  Story story(Story::Detail::outcome);
  const std::unique_ptr<Stage> stage = make_simulated_stage(1, nullptr);
  static_cast<void>(run_script(lesson, *stage, story));
  if (stage->state("1") == NodeState::running) stage->stop("1");
  stage->run_until([&] { return stage->state("1") == NodeState::down; }, 60s);
  const Disk& disk = stage->disk(BrokerId(1));
  for (const std::string& folder : disk.list("")) {
    for (const std::string& name : disk.list(folder)) {
      const Bytes content = read_file(disk, fmt::format("{}/{}", folder, name)).value_or("");
      if (content.empty()) continue;
      if (name.ends_with(".state")) seeds["snapshot"].push_back(content.substr(4));
      if (!name.ends_with(".log")) continue;
      seeds["recovery"].push_back(content);
      seeds["batch"].push_back(content);
    }
  }
}

}  // namespace

Seeds fuzz_seeds() {
  Seeds seeds;
#define MK_SEED(Request) seed_messages<Request>(seeds)
  MK_FOR_EACH_REQUEST(MK_SEED);
  seed_codecs(seeds);
  seeds["broker"] = seeds["request"];
  seeds["index"] = {sound_indexes()};
  for (const Lesson& lesson : all_lessons()) {
    seeds["script"].emplace_back(lesson.text);
    seed_files(seeds, configure(parse_script(lesson.text, lesson.name)));
  }
  for (const Setting& setting : all_settings()) {
    const std::string_view name = setting.name_in(Scope::broker);
    if (name.empty()) continue;
    seeds["properties"].push_back(
        fmt::format("# c\r\n{} = \\\n  {} # d\n", name, setting.default_value));
  }
  seeds["properties"].emplace_back("\ufefflog.dirs:a\\#\\u00e9\\uD83D\\uDE00\n");
  return seeds;
}
