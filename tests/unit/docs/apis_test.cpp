#include <doctest/doctest.h>

#include <cstdlib>

#include "common/native/real_disk.h"
#include "common/protocol/api_names.h"
#include "common/protocol/requests.h"
#include "tests/unit/differential/interview.h"

namespace minikafka::differential {
namespace {

std::map<std::int16_t, Versions> advertised_by(Subject& cluster) {
  std::optional<ApiVersionsResponse> response;
  for (int attempt = 0; !response; ++attempt) {
    REQUIRE(attempt < 60);
    cluster.run_until([] { return false; }, 1s);
    Line line(cluster, one);
    line.send(ApiVersionsRequest{"test", "1"});
    response = line.receive<ApiVersionsRequest>();
  }
  std::map<std::int16_t, Versions> apis;
  for (const auto& [key, versions] : response->apis) apis[key] = versions;
  return apis;
}

// Sends an empty request in each advertised version, and adds a row for those that are answered.
template <class Request>
void try_each_version(Subject& cluster, const std::map<std::int16_t, Versions>& advertised,
                      std::map<std::int16_t, std::string>& rows) {
  const std::int16_t key = Request::api.key;
  if (!advertised.contains(key)) return;
  auto [from, to] = advertised.at(key);
  if (key == ProduceRequest::api.key) {
    from = Request::api.versions.from;  // docs/differences.md says why.
  }
  for (Version version = from; version <= to; ++version) {
    Line line(cluster, one);
    line.send(Request{}, version);
    CHECK_MESSAGE(line.receive<Request>(version).has_value(), api_title(key), " v", version);
  }
  rows[key] = fmt::format("| {} | {} | {} |\n", key, api_title(key),
                          from == to ? std::to_string(to) : fmt::format("{} to {}", from, to));
}

TEST_CASE(
    "docs/differences.md lists what a broker advertises and answers; REWRITE_DOCS=1 renews it") {
  const std::unique_ptr<Subject> cluster = simulated_subject();
  const auto advertised = advertised_by(*cluster);
  std::map<std::int16_t, std::string> rows;
#define MK_TRY_EACH_VERSION(Request) try_each_version<Request>(*cluster, advertised, rows)
  MK_FOR_EACH_REQUEST(MK_TRY_EACH_VERSION);
#undef MK_TRY_EACH_VERSION
  CHECK(rows.size() == advertised.size());

  RealDisk docs(SOURCE_DIR "/docs");
  const std::string page = read_file(docs, "differences.md").value_or("");
  std::string current = page.substr(0, page.find("| Key |"));
  current += "| Key | API | Versions |\n|--:|---|---|\n";
  for (const auto& [key, row] : rows) current += row;
  if (std::getenv("REWRITE_DOCS") != nullptr) {
    replace_file(docs, "differences.md", current, Durability::cached);
  }
  CHECK(read_file(docs, "differences.md").value_or("") == current);
}

}  // namespace
}  // namespace minikafka::differential
