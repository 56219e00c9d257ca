#include "tests/unit/differential/questions.h"

namespace minikafka::differential {
namespace {

using Election = ElectLeadersRequest::Type;

// With the present time: a restarting Kafka forgets a producer whose last record looks a day old.
auto batch_numberer(Interview& kafka) {
  return [now = kafka.subject().clock().wall_time()](std::string_view letters, std::int32_t first) {
    return batch_of(letters, {ProducerId(920), ProducerEpoch(0), Sequence(first)}, {}, now);
  };
}

std::string elect(Interview& kafka, Election type, const TopicPartition& partition) {
  const std::vector<Topic<std::int32_t>> topics{{partition.topic, {partition.index}}};
  const auto response = kafka.ask(one, ElectLeadersRequest{type, topics});
  return error_name(response.topics.at(0).partitions.at(0).error);
}

std::string eligible(Interview& kafka, const std::string& topic) {
  const auto response = kafka.ask(one, DescribeTopicPartitionsRequest{{{topic}}});
  const auto& partition = response.topics.at(0).partitions.at(0);
  return fmt::format("leader {} isr {} elr {}", partition.leader, comma_list(partition.isr),
                     comma_list(partition.elr.value_or(BrokerIds{})));
}

TEST_CASE("differential: leader epochs and elections") {
  Interview kafka("epochs");
  const auto numbered = batch_numberer(kafka);
  kafka.create_topic("epochs", {two, three, one});
  const Replica first{kafka, {"epochs", 0}, two};
  const Replica second{kafka, {"epochs", 0}, three};
  const auto epoch = [](std::int32_t number) { return LeaderEpoch(number); };

  kafka.note("the end of epoch 0 in an empty log", first.epoch_end(epoch(0)));
  first.append(numbered("AB", 0));
  first.append(numbered("C", 2));
  kafka.note("the end of the current epoch", first.epoch_end(epoch(0)));
  kafka.note("the end of a future epoch", first.epoch_end(epoch(1)));
  kafka.note("the end of epoch -1", first.epoch_end(epoch(-1)));
  kafka.note("asking a follower", second.epoch_end(epoch(0)));
  kafka.note("asking of an unknown topic", Replica{kafka, {"epochs-x", 0}}.epoch_end(epoch(0)));
  kafka.note("electing the preferred leader, which leads",
             elect(kafka, Election::preferred, {"epochs", 0}));
  kafka.note("an unclean election with a leader", elect(kafka, Election::unclean, {"epochs", 0}));
  kafka.note("electing in an unknown partition", elect(kafka, Election::preferred, {"epochs", 1}));
  kafka.note("electing in an unknown topic", elect(kafka, Election::preferred, {"epochs-x", 0}));

  kafka.stop(two);
  kafka.await_partition("epochs", three, {one, three});
  kafka.note("metadata after the leader stopped", text(kafka.describe("epochs")));
  kafka.note("electing the preferred leader, which is down",
             elect(kafka, Election::preferred, {"epochs", 0}));
  kafka.note("latest, in an epoch with no records", second.list_offset(ListOffsetsRequest::latest));
  kafka.note("the end of an epoch with no records", second.epoch_end(epoch(1)));
  kafka.note("a retry of the older batch, to the new leader", second.produce(numbered("AB", 0)));
  kafka.note("a gap, to the new leader", second.produce(numbered("X", 4)));
  kafka.note("the next batch, to the new leader", second.produce(numbered("D", 3)));
  kafka.note("the end of the old epoch", second.epoch_end(epoch(0), epoch(1)));
  kafka.note("an epoch's end, with a stale epoch", second.epoch_end(epoch(0), epoch(0)));
  kafka.note("an epoch's end, with a future epoch", second.epoch_end(epoch(0), epoch(2)));
  kafka.note("a fetch with a stale epoch", second.fetch(0, epoch(0)));
  kafka.note("latest, with a stale epoch",
             second.list_offset(ListOffsetsRequest::latest, epoch(0)));
  kafka.note("earliest, in epoch 1", second.list_offset(ListOffsetsRequest::earliest));
  kafka.note("a fetch that agrees with the log", second.fetch(3, epoch(1), epoch(0)));
  kafka.note("a fetch that has more of epoch 0", second.fetch(4, epoch(1), epoch(0)));
  kafka.note("a fetch that has more of epoch 1", second.fetch(9, epoch(1), epoch(1)));
  kafka.note("a fetch that has an unknown epoch", second.fetch(2, epoch(1), epoch(5)));

  kafka.start(two);
  kafka.await_partition("epochs", three, {one, two, three});
  kafka.note("metadata after it returned", text(kafka.describe("epochs")));
  kafka.note("electing the preferred leader, which is back",
             elect(kafka, Election::preferred, {"epochs", 0}));
  kafka.await_partition("epochs", two, {one, two, three});
  kafka.note("metadata after that election", text(kafka.describe("epochs")));
  kafka.note("writing to the deposed leader", second.produce(numbered("X", 4)));
  kafka.note("a retry of what it copied, to the restarted leader", first.produce(numbered("D", 3)));
  kafka.note("a retry of its last batch before the restart", first.produce(numbered("C", 2)));
  kafka.note("a retry of an earlier batch from before the restart",
             first.produce(numbered("AB", 0)));
  kafka.note("the log", first.fetch(0));
}

TEST_CASE("differential: too few replicas") {
  Interview kafka("floor");
  const auto numbered = batch_numberer(kafka);
  const Timestamp later = kafka.subject().clock().wall_time() + 5000;
  kafka.create_topic("floor", {one, two, three}, {{"min.insync.replicas", "2"}});
  kafka.create_topic("floor-offline", {two, three});
  const Replica leader{kafka, {"floor", 0}};
  const Replica survivor{kafka, {"floor-offline", 0}, three};
  leader.append(numbered("A", 0));

  kafka.stop(three);
  kafka.await_partition("floor", one, {one, two});
  kafka.note("at the floor", eligible(kafka, "floor"));
  kafka.note("acks=all at the floor", leader.produce(numbered("B", 1)));
  kafka.await_partition("floor-offline", two, {two});
  Replica{kafka, {"floor-offline", 0}, two}.append(batch_of("L"));
  kafka.note(
      "3 replicas, with a broker stopped",
      error_name(kafka.ask(one, CreateTopicsRequest{{{"floor-new", 1, 3}}}).topics[0].error));

  kafka.stop(two);
  kafka.await_partition("floor", one, {one});
  kafka.wait(500ms);  // Kafka's metadata shows the shrink a moment before its leader acts on it.
  kafka.note("below the floor", eligible(kafka, "floor"));
  kafka.note("metadata below the floor", text(kafka.describe("floor")));
  kafka.note("acks=all below the floor", leader.produce(numbered("X", 2)));
  kafka.note("a duplicate below the floor", leader.produce(numbered("B", 1)));
  kafka.note("acks=1 below the floor", leader.produce(batch_of("CD", {}, {}, later), Acks::leader));
  kafka.note("reading below the floor", leader.fetch(0));
  kafka.note("a fetch between the watermark and the end", leader.fetch(3));
  kafka.note("a fetch at the end", leader.fetch(4));
  kafka.note("latest below the floor", leader.list_offset(ListOffsetsRequest::latest));
  kafka.note("the time of an uncommitted record", leader.list_offset(later));
  kafka.note("the end of the epoch below the floor", leader.epoch_end(LeaderEpoch(0)));

  kafka.note("metadata with every replica down", text(kafka.describe("floor-offline")));
  kafka.note("who is eligible then", eligible(kafka, "floor-offline"));
  kafka.note("an unclean election with every replica down",
             elect(kafka, Election::unclean, survivor.partition));

  kafka.start(three);
  kafka.await_partition("floor", one, {one, three});
  kafka.note("back at the floor", eligible(kafka, "floor"));
  kafka.await("the watermark moves", [&] { return leader.fetch(3).ends_with("]"); });
  kafka.note("reading back at the floor", leader.fetch(0));
  kafka.note("a replica that is behind has returned", eligible(kafka, "floor-offline"));
  kafka.note("writing to it", survivor.produce(batch_of("X")));
  kafka.note("an unclean election", elect(kafka, Election::unclean, survivor.partition));
  kafka.await_partition("floor-offline", three, {three});
  kafka.note("metadata after the unclean election", text(kafka.describe("floor-offline")));
  kafka.note("the log after the unclean election", survivor.fetch(0));
  kafka.start(two);
}

}  // namespace
}  // namespace minikafka::differential
