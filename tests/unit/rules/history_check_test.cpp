#include "broker/controller/history_check.h"

#include <doctest/doctest.h>

namespace minikafka {

TEST_CASE("where two histories part, the earlier decision is the original") {
  using enum HistoryCheck::Kind;
  const auto history = [](const std::vector<Timestamp>& times) {
    Bytes bytes;
    for (const Timestamp time : times) Writer(bytes).integer(time);
    return bytes;
  };
  const Bytes original = history({10, 20, 127});
  const Bytes put_back = history({10, 20, 128, 300});
  CHECK(check_history(original, original).kind == agrees);
  CHECK(check_history(put_back, history({10, 20})).kind == agrees);
  CHECK(check_history(history({10, 20}), original).kind == controller_is_older);
  CHECK(check_history(put_back, original).kind == controller_is_older);
  CHECK(check_history(original, put_back).kind == broker_followed_older);
  CHECK(check_history(original, put_back).shared_end == Offset(2));
}

}  // namespace minikafka
