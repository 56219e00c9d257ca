#include "common/base/text.h"
#include "tests/unit/differential/coordinated.h"

namespace minikafka::differential {
namespace {

std::string read_as(Interview& kafka, Isolation isolation, const TopicPartition& partition,
                    std::int64_t offset, std::int32_t max_bytes = 1 << 20) {
  FetchRequest request = fetch_request(partition, offset);
  request.isolation = isolation;
  request.topics[0].partitions[0].max_bytes = max_bytes;
  std::optional<FetchResponse> response = kafka.try_ask(one, request);
  // A marker's value is its coordinator's epoch, which depends on the interviews before this one.
  Bytes& records = response.value().topics.at(0).partitions.at(0).records.bytes;
  std::string contents;
  for (const Batch batch : split_batches(records)) {
    for (RecordReader reader(batch); const RecordView* record = reader.next();) {
      const BytesView shown = batch.is_control() ? *record->key : *record->value;
      contents += fmt::format(" {}:{}", record->offset, printable(shown));
    }
    if (batch.is_control()) {
      contents += fmt::format("(epoch {} sequence {} attributes {})", batch.producer_epoch(),
                              batch.first_sequence(), batch.attributes());
    }
  }
  records.clear();
  return text(response) + contents;
}

std::string producers_on(Interview& kafka, const TopicPartition& partition) {
  const DescribeProducersRequest request{{{partition.topic, {partition.index}}}};
  const auto answer = kafka.ask(one, request).topics.at(0).partitions.at(0);
  std::string line = error_name(answer.error);
  for (const auto& producer : answer.producers) {
    line += fmt::format(" (epoch {} sequence {} open from {})", producer.producer_epoch,
                        producer.last_sequence, producer.transaction_start);
  }
  return line;
}

TEST_CASE("differential: a transaction's states") {
  Interview kafka("transaction-states");
  kafka.create_topic("states", {one}, {}, 2);
  const TopicPartition first{"states", 0};
  const TopicPartition second{"states", 1};
  Transactor producer(kafka, "states");

  kafka.note("describing an unknown id", producer.describe());
  kafka.note("adding to an unknown id", producer.add({first}));
  kafka.note("ending an unknown id", producer.end(true));
  kafka.note("a timeout of 0", producer.init(0));
  kafka.note("a timeout above the limit", producer.init(900'001));
  kafka.note("the id after those", producer.describe());
  kafka.note("the longest timeout", producer.init(900'000));
  kafka.note("initialising again", producer.init());
  kafka.note("described when Empty", producer.describe());
  kafka.note("committing when Empty", producer.end(true));
  kafka.note("aborting when Empty", producer.end(false));

  Transactor nameless = producer;
  nameless.id = "";
  kafka.note("initialising an empty id", nameless.init());
  kafka.note("adding to an empty id", nameless.add({first}));
  kafka.note("ending an empty id", nameless.end(true));
  kafka.note("describing an empty id", nameless.describe());
  Transactor lost = producer;
  lost.coordinator = another_than(producer.coordinator);
  kafka.note("initialising at another broker", lost.init());
  kafka.note("adding at another broker", lost.add({first}));
  kafka.note("ending at another broker", lost.end(true));
  kafka.note("describing at another broker", lost.describe());

  kafka.note("adding a partition that does not exist", producer.add({first, {"states", 2}}));
  kafka.note("described after that", producer.describe());
  kafka.note("adding a partition", producer.add({first}));
  kafka.note("adding it again, with another", producer.add({first, second}));
  kafka.note("described when Ongoing", producer.describe());
  const auto listed = [&](std::vector<std::string> states) {
    const auto response = kafka.ask(
        producer.coordinator, ListTransactionsRequest{std::move(states), {producer.producer_id}});
    std::string line =
        fmt::format("{} unknown [{}]", response.error, join(response.unknown_states, " "));
    for (const auto& entry : response.transactions) {
      line += " " + entry.transactional_id + " " + entry.state;
    }
    return line;
  };
  kafka.note("listed", listed({}));
  kafka.note("listed by its state and a false one", listed({"Ongoing", "Asleep"}));
  kafka.note("listed by another state", listed({"Empty"}));

  Transactor impostor = producer;
  impostor.producer_id = producer.producer_id + 500;
  kafka.note("adding with another producer id", impostor.add({first}));
  kafka.note("ending with another producer id", impostor.end(true));
  kafka.note("a new epoch for another producer id", impostor.bump());
  Transactor ahead = producer;
  ahead.epoch = producer.epoch + 1;
  kafka.note("adding with a future epoch", ahead.add({first}));
  kafka.note("ending with a future epoch", ahead.end(true));
  kafka.note("described after the refusals", producer.describe());

  producer.finish(true);
  kafka.note("described after the commit", producer.describe());
  kafka.note("committing again", producer.end(true));
  kafka.note("aborting after the commit", producer.end(false));
  kafka.note("a partition that was added and not written to",
             read_as(kafka, Isolation::read_committed, second, 0));
  kafka.note("the next transaction", producer.add({second}));
  kafka.note("described in it", producer.describe());
  producer.finish(false);
  kafka.note("aborting again", producer.end(false));
  kafka.note("committing after the abort", producer.end(true));
}

TEST_CASE("differential: a transactional id's epochs") {
  Interview kafka("transaction-epochs");
  kafka.create_topic("fenced", {one}, {}, 2);
  const TopicPartition written{"fenced", 0};
  const TopicPartition untouched{"fenced", 1};
  Transactor zombie(kafka, "fenced");
  zombie.init();
  zombie.add({written});
  kafka.note("the first holder writes", zombie.write(written, "A", 0));

  Transactor successor = zombie;
  kafka.note("a successor while a transaction is open", successor.init());
  successor.await_state("Complete");
  kafka.note("described after that", successor.describe());
  kafka.note("the successor again", successor.init());
  kafka.note("the log", read_as(kafka, Isolation::read_committed, written, 0));
  kafka.note("the partition's producers", producers_on(kafka, written));
  kafka.note("the zombie writes where it has a marker", zombie.write(written, "B", 1));
  kafka.note("the zombie writes where it has none", zombie.write(untouched, "B", 0));
  kafka.note("the zombie adds", zombie.add({written}));
  kafka.note("the zombie adds, in version 1", zombie.add({written}, 1));
  kafka.note("the zombie commits", zombie.end(true));
  kafka.note("the zombie commits, in version 1", zombie.end(true, 1));
  kafka.note("the zombie aborts", zombie.end(false));
  kafka.note("the zombie asks for a new epoch", zombie.bump());
  kafka.note("the zombie asks for a new epoch, in version 3", zombie.bump(3));

  Transactor unanswered = successor;
  kafka.note("the holder asks for a new epoch", successor.bump());
  kafka.note("and again, having missed the answer", Transactor(unanswered).bump());
  kafka.note("and for yet another", successor.bump());
  kafka.note("the first request once more", Transactor(unanswered).bump());
  successor.add({written});
  kafka.note("a new epoch that does not start at sequence 0", successor.write(written, "C", 1));
  kafka.note("a new epoch that does", successor.write(written, "C", 0));
  kafka.note("the holder asks for a new epoch in a transaction", successor.bump());
  successor.await_state("Complete");
  kafka.note("and asks again after the abort", successor.bump());

  successor.init();
  successor.add({written});
  kafka.note("the zombie asks for a new epoch during its successor's transaction", zombie.bump());
  kafka.wait(2s);
  kafka.note("the successor's transaction after that", successor.describe());

  Transactor slow(kafka, "fenced-slow");
  slow.init(3000);
  slow.add({untouched});
  slow.await_state("Complete");
  kafka.note("described after its timeout", slow.describe());
  kafka.note("a commit after the timeout", slow.end(true));
  kafka.note("a new epoch after the timeout", slow.bump());
}

TEST_CASE("differential: transactions in a partition") {
  Interview kafka("transaction-logs");
  kafka.create_topic("stable", {one, two, three}, {}, 2);
  const TopicPartition partition{"stable", 0};
  const Replica replica{kafka, partition};
  const auto committed = [&](std::int64_t offset, std::int32_t max_bytes = 1 << 20) {
    return read_as(kafka, Isolation::read_committed, partition, offset, max_bytes);
  };
  Transactor a(kafka, "stable-a");
  Transactor b(kafka, "stable-b");
  a.init();
  b.init();

  kafka.note("writing before adding the partition", a.write(partition, "A", 0));
  Transactor stranger = a;
  stranger.id = "stable-unknown";
  kafka.note("writing under an unknown id", stranger.write(partition, "A", 0));
  ProduceRequest anonymous = a.write_request(partition, "A", 0);
  anonymous.transactional_id.reset();
  kafka.note("writing without a transactional id", text(kafka.try_ask(one, anonymous)));
  a.add({partition});
  kafka.note("overtaking the batch that was refused", a.write(partition, "B", 1));
  kafka.note("writing after adding it", a.write(partition, "A", 0));
  kafka.note("a retry", a.write(partition, "A", 0));
  kafka.note("writing to a partition that was not added", a.write({"stable", 1}, "A", 0));
  kafka.note("a plain batch from the same producer",
             replica.produce(batch_of("B", {a.producer_id, a.epoch, Sequence(1)})));
  kafka.note("the partition's producers", producers_on(kafka, partition));
  kafka.note("an unknown partition's producers", producers_on(kafka, {"stable", 2}));

  b.add({partition});
  b.write(partition, "B", 0);
  replica.append(batch_of("x"));
  kafka.note("read_committed with two open", committed(0));
  kafka.note("read_committed above the last stable offset", committed(2));
  kafka.note("read_uncommitted with two open",
             read_as(kafka, Isolation::read_uncommitted, partition, 0));
  kafka.note("the latest offset for read_committed",
             replica.list_offset(ListOffsetsRequest::latest, {}, Isolation::read_committed));
  kafka.note("the latest offset for read_uncommitted",
             replica.list_offset(ListOffsetsRequest::latest));
  kafka.note("a time lookup for read_committed",
             replica.list_offset(0, {}, Isolation::read_committed));

  a.finish(false);
  kafka.note("read_committed after the older aborts", committed(0));
  kafka.note("a late retry after the marker", a.write(partition, "A", 0));
  b.finish(true);
  kafka.note("read_committed after the younger commits", committed(0));
  kafka.note("read_committed from the abort marker", committed(3));
  kafka.note("read_committed from after it", committed(4));
  kafka.note("read_uncommitted gets no aborted list",
             read_as(kafka, Isolation::read_uncommitted, partition, 0));
  a.add({partition});
  kafka.note("the next transaction skips a sequence", a.write(partition, "C", 2));
  kafka.note("the next sequence, after that late retry was refused", a.write(partition, "C", 1));
  a.finish(false);
  kafka.note("after an abort that wrote nothing", committed(0));
  kafka.note("one batch of that", committed(1, 1));

  const auto mark = [&](ProducerEpoch epoch, std::int32_t coordinator, const TopicPartition& where,
                        BrokerId broker = one) {
    const WriteTxnMarkersRequest request{{{a.producer_id,
                                           epoch,
                                           false,
                                           {{where.topic, {where.index}}},
                                           CoordinatorEpoch(coordinator)}}};
    return text(kafka.ask(broker, request).markers.at(0).topics);
  };
  kafka.note("a marker from a later coordinator", mark(ProducerEpoch(5), 900, partition));
  kafka.note("the same marker again", mark(ProducerEpoch(5), 900, partition));
  kafka.note("a marker from an earlier coordinator", mark(ProducerEpoch(5), 899, partition));
  kafka.note("a marker of an earlier epoch", mark(ProducerEpoch(4), 900, partition));
  kafka.note("a marker to a follower", mark(ProducerEpoch(5), 900, partition, two));
  kafka.note("a marker to an unknown partition", mark(ProducerEpoch(5), 900, {"stable", 2}));
  kafka.note("the log's end after those", committed(7));
}

TEST_CASE("differential: transactions v2") {
  Interview kafka("transactions-v2");
  kafka.create_topic("second", {one}, {}, 3);
  const TopicPartition first{"second", 0};
  const TopicPartition other{"second", 1};
  const TopicPartition untouched{"second", 2};
  const auto log = [&] { return read_as(kafka, Isolation::read_committed, first, 0); };
  const auto features = kafka.ask(one, ApiVersionsRequest{"test", "1"}).finalized_features.value();
  const auto feature = std::ranges::find(features, transaction_feature,
                                         &ApiVersionsResponse::FinalizedFeature::name);
  kafka.note("the feature", fmt::format("{} to {}", feature->levels.from, feature->levels.to));

  Transactor producer(kafka, "second");
  GroupProbe group(kafka, "second", first);
  producer.v2 = true;
  producer.init();
  const auto end = [&](bool commit) {
    const std::string answer = producer.end_v2(commit);
    producer.await_state("Complete");
    return answer;
  };
  kafka.note("committing when Empty", producer.end_v2(true));
  kafka.note("aborting when Empty", end(false));
  kafka.note("described after that", producer.describe());

  kafka.note("a write in version 11, which adds nothing",
             text(kafka.try_ask(one, producer.write_request(other, "A", 0), 11)));
  kafka.note("a first write that does not start at 0", producer.write(first, "A", 3));
  kafka.note("described after that write", producer.describe());
  kafka.note("a first write that does", producer.write(first, "A", 0));
  kafka.note("offsets, without AddOffsetsToTxn", group.commit_in(producer, 1));
  const Transactor earlier = producer;
  kafka.note("committing", end(true));
  kafka.note("described after the commit", producer.describe());
  kafka.note("the log after the commit", log());
  kafka.note("the partition's producers", producers_on(kafka, first));
  kafka.note("committing again", Transactor(earlier).end_v2(true));
  kafka.note("aborting instead", Transactor(earlier).end_v2(false));
  kafka.note("committing again, in version 4", earlier.end(true, 4));
  kafka.note("committing nothing", producer.end_v2(true));
  kafka.note("a late write, where there is a marker", earlier.write(first, "B", 1));
  kafka.note("a late write, where there is none", earlier.write(untouched, "B", 0));
  kafka.note("late offsets", group.commit_in(earlier, 2));

  kafka.note("the next transaction goes on counting", producer.write(first, "B", 1));
  kafka.note("it counts from 0", producer.write(first, "B", 0));
  kafka.note("a late commit", Transactor(earlier).end_v2(true));
  kafka.note("a late abort", Transactor(earlier).end_v2(false));
  const auto late_marker = [&] {
    const WriteTxnMarkersRequest request{
        {{producer.producer_id, producer.epoch, true, {{"second", {0}}}, CoordinatorEpoch(0), 2}}};
    return text(kafka.ask(one, request).markers.at(0).topics);
  };
  kafka.note("a late marker", late_marker());
  const Transactor aborted = producer;
  kafka.note("aborting", end(false));
  kafka.note("aborting again", Transactor(aborted).end_v2(false));
  kafka.note("committing instead", Transactor(aborted).end_v2(true));
  kafka.note("aborting nothing", end(false));
  kafka.note("aborting from two epochs back", Transactor(aborted).end_v2(false));
  kafka.note("the log in the end", log());

  producer.write(first, "C", 0);
  Transactor successor = producer;
  kafka.note("a successor while a transaction is open", successor.init());
  successor.await_state("Complete");
  kafka.note("the successor again", successor.init());
  kafka.note("the zombie commits", producer.end_v2(true));
  kafka.note("the zombie aborts", producer.end_v2(false));

  Transactor slow(kafka, "second-slow");
  slow.v2 = true;
  slow.init(3000);
  slow.write(other, "A", 0);
  slow.await_state("Complete");
  kafka.note("described after its timeout", slow.describe());
  kafka.note("a write after the timeout", slow.write(other, "B", 1));
  kafka.note("offsets after the timeout", group.commit_in(slow, 3));
  kafka.note("a commit after the timeout", slow.end_v2(true));
  kafka.note("an abort after the timeout", slow.end_v2(false));
  kafka.note("a write after that abort", slow.write(other, "B", 0));
  kafka.note("and its commit", slow.end_v2(true));
}

TEST_CASE("differential: a transaction between its decision and its markers") {
  Interview kafka("transaction-failover");
  kafka.create_topic("decided", {one});
  kafka.create_topic("decided-away", {one, three}, {{"min.insync.replicas", "2"}});
  kafka.create_topic("decided-offline", {three});
  const TopicPartition near{"decided", 0};
  const TopicPartition away{"decided-away", 0};
  Transactor decided(kafka, "decided");
  Transactor open(kafka, "decided-open");
  GroupProbe group(kafka, "decided", near);
  Transactor offline(kafka, "decided-offline");
  offline.init();
  offline.add({{"decided-offline", 0}});
  decided.init();
  open.init();
  decided.add({near, away});
  open.add({near});
  open.add_offsets(group.id);
  group.commit(1);
  group.commit_in(open, 2);
  kafka.note("a write that will be committed", decided.write(near, "A", 0));
  const auto find_coordinators = [&] {
    decided.find_coordinator();
    open.find_coordinator();
    offline.find_coordinator();
    group.find_coordinator();
  };

  kafka.stop(three);
  find_coordinators();
  kafka.note("committing with one partition below its minimum ISR", decided.end(true));
  kafka.await("the other has its marker", [&] {
    return read_as(kafka, Isolation::read_committed, near, 0).find("stable 2") != std::string::npos;
  });
  kafka.note("its state", decided.describe().substr(0, 13));
  kafka.note("the other partition", read_as(kafka, Isolation::read_committed, near, 0));
  kafka.note("committing again", decided.end(true));
  kafka.note("aborting instead", decided.end(false));
  kafka.note("starting the next transaction", decided.add({near}));
  kafka.note("adding offsets", decided.add_offsets(group.id));
  kafka.note("writing", decided.write(near, "B", 1));
  kafka.note("committing offsets", group.commit_in(decided, 3));
  kafka.note("a successor", Transactor(decided).init());
  Transactor newer = decided;
  newer.v2 = true;
  kafka.note("writing under v2", newer.write(near, "B", 1));
  kafka.note("committing offsets under v2", group.commit_in(newer, 3));
  kafka.note("committing again under v2", newer.end_v2(true));

  kafka.note("committing with a partition that has no leader", offline.end(true));
  kafka.wait(2s);
  kafka.note_difference("that transaction, while its partition can get no marker",
                        offline.describe().substr(0, 13), "PrepareCommit");
  kafka.wait(1s);
  kafka.stop(two);
  find_coordinators();
  kafka.note("the decided one, with one broker left", decided.describe().substr(0, 13));
  kafka.note("the open one, with one broker left", open.describe().substr(0, 15));
  kafka.note("its offsets, with one broker left", group.committed(true));
  kafka.note("committing it below the minimum ISR", open.end(true));

  kafka.start(two);
  kafka.start(three);
  kafka.await("the decision is carried out", [&] {
    find_coordinators();
    return decided.describe().starts_with("Complete");
  });
  kafka.note("the decided one in the end", decided.describe());
  kafka.note("committing it again, as a restored sink does", decided.end(true));
  kafka.await("the open one can commit", [&] { return open.end(true) == "NONE"; });
  open.await_state("Complete");
  kafka.await("the marker is replayed", [&] { return group.committed(true) == group.committed(); });
  kafka.note("its offsets in the end", group.committed(true));
}

}  // namespace
}  // namespace minikafka::differential
