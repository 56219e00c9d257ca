#include "broker/groups/offset_expiry.h"

#include <doctest/doctest.h>

namespace minikafka {

TEST_CASE("an offset does not expire while a member reads its topic, or just after the last left") {
  Events events;
  Group group("g", events, 0s);
  const StoredOffset offset{.offset = Offset(5), .committed = 1000};
  const auto expired = [&](const std::string& topic, Timestamp changed, Timestamp now) {
    return has_expired(offset, topic, group, changed, 100, now);
  };
  CHECK(expired("t", -1, 1100));
  CHECK_FALSE(expired("t", -1, 1099));
  CHECK_FALSE(expired("t", 5000, 5099));
  CHECK(expired("t", 5000, 5100));

  group.restore({.protocol_type = "consumer",
                 .protocol_name = "range",
                 .members = {{.member_id = "m", .subscription = encode_subscription({"t"})}}},
                Time());
  CHECK_FALSE(expired("t", 5000, 9000));
  CHECK(expired("other", 5000, 9000));
}

}  // namespace minikafka
