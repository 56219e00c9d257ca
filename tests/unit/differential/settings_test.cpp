#include "client/producer/producer_config.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "common/settings/left_out.h"
#include "tests/unit/differential/interview.h"

namespace minikafka::differential {
namespace {

std::string outcome(const std::string& mix) {
  KeyValues values{{"bootstrap.servers", "127.0.0.1:1"}};
  for (const std::string& word : split(mix, ' ')) {
    if (word != "defaults") values.insert(parse_assignment(word));
  }
  try {
    const ProducerConfig config{Settings(Scope::producer, values)};
    return fmt::format("idempotent {}, acks {}, delivery timeout {}", config.idempotent,
                       static_cast<int>(config.acks), to_millis(config.delivery_timeout));
  } catch (const InputError&) {
    return "refused";
  }
}

TEST_CASE("differential: our producer settles conflicting settings as Java's does") {
  const auto answers = read_answers("producer-settings");
  REQUIRE(answers.size() > 100);
  for (const auto& entry : answers) {
    CHECK_MESSAGE(outcome(entry.first) == entry.second, entry.first);
  }
}

TEST_CASE("differential: each of Kafka's settings is ours, or left out for a reason") {
  const auto answers = read_answers("setting-names");
  for (const Scope scope : all_scopes) {
    const std::vector<std::string> names = split(answers.at(std::string(scope_name(scope))), ' ');
    REQUIRE(names.size() > 30);
    for (const std::string& name : names) {
      CHECK_MESSAGE((find_setting(scope, name) != nullptr || find_left_out(scope, name)), name);
    }
  }
}

}  // namespace
}  // namespace minikafka::differential
