#include "client/producer/producer_config.h"
#include "common/base/result.h"
#include "common/base/text.h"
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

}  // namespace
}  // namespace minikafka::differential
