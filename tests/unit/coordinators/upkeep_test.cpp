// What coordinators do over long stretches of time, on one simulated broker.
#include <doctest/doctest.h>

#include "broker/log/segment.h"
#include "common/protocol/groups.h"
#include "common/protocol/partition_lists.h"
#include "common/protocol/requests.h"
#include "common/rpc/channel.h"
#include "scenarios/engine/stages/stage.h"

namespace minikafka {
namespace {

class LoneBroker {
 public:
  explicit LoneBroker(const KeyValues& settings) {
    stage->launch(1, settings);
    host_ = stage->make_host("test");
    wait(3s);
    ask(CreateTopicsRequest{{{"read"}, {"dropped"}}});
    for (const auto kind : {CoordinatorKind::group, CoordinatorKind::transaction}) {
      ask(FindCoordinatorRequest{"any", kind});
    }
    wait(1s);
  }

  template <class Request>
  typename Request::Response ask(const Request& request) {
    Channel channel(host_->runtime(), stage->bootstrap_servers().at(0), {"test"});
    std::optional<Result<typename Request::Response>> response;
    channel.call(request, 1min, [&](const auto& answer) { response = answer; });
    REQUIRE(stage->run_until([&] { return response.has_value(); }, 2min));
    REQUIRE(response->error() == ErrorCode::none);
    return **response;
  }
  void wait(Duration time) const {
    stage->run_until([] { return false; }, time);
  }
  void crash_and_start() const {
    stage->crash("1");
    stage->start("1");
    wait(15s);
  }

  void commit(const std::string& topic, std::int64_t offset, const JoinGroupResponse& member = {},
              const std::string& metadata = "") {
    const OffsetCommitRequest request{
        "g", member.generation, member.member_id, {{topic, {{0, Offset(offset), {}, metadata}}}}};
    REQUIRE(error_in(ask(request)) == ErrorCode::none);
  }
  std::int64_t committed(const std::string& topic) {
    const OffsetFetchResponse response = ask(OffsetFetchRequest{"g", PartitionList{{topic, {0}}}});
    return response.topics.at(0).partitions.at(0).offset.value;
  }

  std::unique_ptr<Stage> stage = make_simulated_stage(1, nullptr);

 private:
  std::unique_ptr<Host> host_;
};

TEST_CASE("offsets expire when their topic is no longer read, or their group has long been empty") {
  LoneBroker broker(
      {{"offsets.retention.minutes", "1"}, {"offsets.retention.check.interval.ms", "1000"}});
  JoinGroupRequest join{"g", 600'000,    600'000,
                        "",  "consumer", {{"range", encode_subscription({"read"})}}};
  join.member_id = broker.ask(join).member_id;
  const JoinGroupResponse member = broker.ask(join);
  broker.ask(
      SyncGroupRequest{"g", member.generation, member.member_id, {}, {}, "consumer", "range"});
  broker.commit("read", 1, member);
  broker.commit("dropped", 2, member);
  broker.wait(2min);
  CHECK(broker.committed("read") == 1);
  CHECK(broker.committed("dropped") == -1);

  broker.ask(LeaveGroupRequest{"g", "", {{member.member_id}}});
  broker.crash_and_start();
  broker.wait(40s);
  CHECK(broker.committed("read") == 1);
  broker.wait(10s);
  CHECK(broker.committed("read") == -1);
  broker.crash_and_start();
  CHECK(broker.ask(ListGroupsRequest{}).groups.empty());
}

TEST_CASE("an idle transactional id is forgotten, but not one with a transaction open") {
  LoneBroker broker({{"transactional.id.expiration.ms", "5000"},
                     {"transaction.remove.expired.transaction.cleanup.interval.ms", "1000"}});
  const InitProducerIdResponse idle = broker.ask(InitProducerIdRequest{"idle", 60'000});
  const InitProducerIdResponse busy = broker.ask(InitProducerIdRequest{"busy", 60'000});
  broker.ask(
      AddPartitionsToTxnRequest{"busy", busy.producer_id, busy.producer_epoch, {{"read", {0}}}});
  broker.wait(7s);
  broker.crash_and_start();
  CHECK(broker.ask(EndTxnRequest{"idle", idle.producer_id, idle.producer_epoch, true}).error ==
        ErrorCode::invalid_producer_id_mapping);
  CHECK(broker.ask(EndTxnRequest{"busy", busy.producer_id, busy.producer_epoch, true}).error ==
        ErrorCode::none);
}

TEST_CASE("__consumer_offsets is compacted, and a restart finds the last offsets in it") {
  LoneBroker broker({{"offsets.topic.segment.bytes", "1048576"},
                     {"offsets.topic.num.partitions", "1"},
                     {"offset.metadata.max.bytes", "30000"}});
  broker.commit("dropped", 7);
  for (int i = 1; i <= 200; ++i) broker.commit("read", i, {}, std::string(30'000, 'x'));
  broker.wait(20s);

  const Disk& disk = broker.stage->disk(BrokerId(1));
  const std::string folder = "__consumer_offsets-0";
  std::int64_t bytes = 0;
  for (const Offset base : log_file_offsets(disk, folder, ".log")) {
    bytes += disk.open_to_read(log_file_name(folder, base, ".log"))->size();
  }
  CHECK(bytes < 1'200'000);  // Of 6 MB written, the newest segment and two records are left.
  broker.crash_and_start();
  CHECK(broker.committed("read") == 200);
  CHECK(broker.committed("dropped") == 7);
}

}  // namespace
}  // namespace minikafka
