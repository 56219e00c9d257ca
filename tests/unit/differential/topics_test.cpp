#include "common/protocol/topics.h"
#include <set>

#include "common/base/text.h"
#include "common/settings/settings.h"
#include "tests/unit/differential/questions.h"

namespace minikafka::differential {
namespace {

using NewTopic = CreateTopicsRequest::Topic;
using Operation = IncrementalAlterConfigsRequest::Operation;

std::string errors(const auto& results) {
  std::vector<std::string> names;
  for (const auto& result : results) names.push_back(error_name(result.error));
  return names.empty() ? "no results" : join(names, " ");
}

// Placement is random in Kafka, so only the counts are compared.
std::string shape(Interview& kafka, const std::string& topic, std::size_t at_least = 1) {
  kafka.await("the broker knows the partitions",
              [&] { return kafka.describe(topic).partitions.size() >= at_least; });
  const auto partitions = kafka.describe(topic).partitions;
  return count_of(std::ssize(partitions), "partition") + " of " +
         count_of(std::ssize(partitions.back().replicas), "replica");
}

TEST_CASE("differential: creating topics") {
  Interview kafka("create");
  const auto create = [&](const std::string& question, const NewTopic& topic) {
    kafka.note(question, errors(kafka.ask(two, CreateTopicsRequest{{topic}}).topics));
  };

  create("3 partitions of 2 replicas", {"create.a", 3, 2});
  kafka.note("what that made", shape(kafka, "create.a"));
  create("the same name again", {"create.a", 1, 1});
  create("a name that differs only in . and _", {"create_a", 1, 1});
  create("a name that differs only in case", {"create.A", 1, 1});
  create("the cluster's defaults", {"create-defaults"});
  kafka.note("what the defaults made", shape(kafka, "create-defaults"));
  for (const char* name : {"", ".", "..", "../up", "a b", "ação", "__cluster_metadata"}) {
    create(fmt::format("the name \"{}\"", name), {name, 1, 1});
  }
  create("a name of 249 letters", {std::string(249, 'c'), 1, 1});
  create("a name of 250 letters", {std::string(250, 'c'), 1, 1});
  create("0 partitions", {"create-x", 0, 1});
  create("-2 partitions", {"create-x", -2, 1});
  create("0 replicas", {"create-x", 1, 0});
  create("-2 replicas", {"create-x", 1, -2});
  create("more replicas than brokers", {"create-x", 1, 4});
  create("an assignment and a partition count", {"create-x", 1, -1, {{0, {one}}}});
  create("an assignment and a replication factor", {"create-x", -1, 1, {{0, {one}}}});
  create("an unknown broker", {.name = "create-x", .assignments = {{0, {one, BrokerId(9)}}}});
  create("a broker twice", {.name = "create-x", .assignments = {{0, {one, one}}}});
  create("no brokers", {.name = "create-x", .assignments = {{0, {}}}});
  create("a partition twice", {.name = "create-x", .assignments = {{0, {one}}, {0, {two}}}});
  create("a partition skipped", {.name = "create-x", .assignments = {{0, {one}}, {2, {two}}}});
  create("uneven replicas", {.name = "create-x", .assignments = {{0, {one}}, {1, {one, two}}}});
  create("an unknown setting", {"create-x", 1, 1, {}, {{"no.such.setting", "1"}}});
  create("a setting out of range", {"create-x", 1, 1, {}, {{"min.insync.replicas", "0"}}});
  create("a setting that is not a number", {"create-x", 1, 1, {}, {{"retention.ms", "soon"}}});
  create("a null setting", {"create-x", 1, 1, {}, {{"retention.ms", std::nullopt}}});
  create("segments under 1 MiB", {"create-x", 1, 1, {}, {{"segment.bytes", "1000"}}});
  create("a floor above the replicas", {"create-floor", 1, 1, {}, {{"min.insync.replicas", "3"}}});

  const auto validate = [&](std::vector<NewTopic> topics) {
    return errors(kafka.ask(one, CreateTopicsRequest{std::move(topics), 30'000, true}).topics);
  };
  kafka.note("validating only", validate({{"create-x", 1, 1}}));
  kafka.note("validating a name that exists", validate({{"create.a", 1, 1}}));
  kafka.note("one name twice in a request", validate({{"create-x", 1, 1}, {"create-x", 1, 1}}));
  const auto told = [&](const NewTopic& topic, bool validate_only) {
    const auto made =
        kafka.ask(one, CreateTopicsRequest{{topic}, 30'000, validate_only}).topics.at(0);
    std::string line = fmt::format("{} {} x {}, {} id", made.error, made.partitions,
                                   made.replication_factor, made.id == Uuid{} ? "no" : "an");
    for (const ConfigValue& config : made.configs.value_or(std::vector<ConfigValue>())) {
      if (!config.name.starts_with("retention.")) continue;
      line += fmt::format(", {}={} from {}", config.name, config.value.value_or("null"),
                          static_cast<int>(config.source));
    }
    return line;
  };
  const NewTopic described{"create-told", 2, 3, {}, {{"retention.ms", "5"}}};
  kafka.note("what a validation tells", told(described, true));
  kafka.note("what a creation tells", told(described, false));
  kafka.note("what a refusal tells", told(described, false));
  kafka.note("what all the refusals left behind", text(kafka.describe("create-x")));
}

TEST_CASE("differential: growing and deleting topics") {
  Interview kafka("resize");
  kafka.create_topic("resize", {one, two});
  const Replica leader{kafka, {"resize", 0}};
  leader.append(batch_of("AB", {ProducerId(910), ProducerEpoch(0), Sequence(0)}));
  using Assignments = std::vector<CreatePartitionsRequest::Assignment>;
  const auto grow = [&](const std::string& question, const CreatePartitionsRequest::Topic& topic,
                        bool validate_only = false) {
    const CreatePartitionsRequest request{{topic}, 30'000, validate_only};
    kafka.note(question, errors(kafka.ask(three, request).topics));
  };
  const auto remove = [&](const std::string& question, std::vector<std::string> names) {
    kafka.note(question, errors(kafka.ask(one, DeleteTopicsRequest{std::move(names)}).topics));
  };

  grow("growing to the same count", {"resize", 1});
  grow("shrinking", {"resize", 0});
  grow("growing an unknown topic", {"resize-unknown", 2});
  grow("too few assignments", {"resize", 3, Assignments{{{one, two}}}});
  grow("an assignment of the wrong size", {"resize", 2, Assignments{{{one}}}});
  grow("an assignment to an unknown broker", {"resize", 2, Assignments{{{one, BrokerId(9)}}}});
  grow("validating only", {"resize", 9}, true);
  grow("growing by assignment", {"resize", 2, Assignments{{{three, two}}}});
  kafka.note("the shape after that", shape(kafka, "resize", 2));
  kafka.note("the metadata after that", text(kafka.describe("resize")));
  grow("growing to 4", {"resize", 4});
  kafka.note("the shape at the end", shape(kafka, "resize", 4));

  remove("deleting an unknown topic", {"resize-unknown"});
  remove("deleting one topic twice in a request", {"resize", "resize"});
  remove("deleting", {"resize"});
  kafka.await("the topic is gone", [&] { return kafka.describe("resize").partitions.empty(); });
  remove("deleting again", {"resize"});
  kafka.note("writing to the deleted topic", leader.produce(batch_of("X")));
  kafka.create_topic("resize", {one, two});
  kafka.note("reading a new topic of that name", leader.fetch(0));
  kafka.note("repeating a batch that the old topic had",
             leader.produce(batch_of("CD", {ProducerId(910), ProducerEpoch(0), Sequence(0)})));
  kafka.note("the new topic's log", leader.fetch(0));
}

TEST_CASE("differential: metadata") {
  Interview kafka("metadata");
  kafka.create_topic("metadata", {two, three, one});
  using Names = std::vector<TopicName>;
  const auto listed = [&](std::optional<Names> names, Version version) {
    const auto topics = kafka.ask(one, MetadataRequest{std::move(names)}, version).topics;
    return std::ranges::count(topics, "metadata", &MetadataResponse::Topic::name) == 1
               ? "lists the topic"
               : "does not list the topic";
  };
  const auto ask_to_create = [&](const std::string& name) {
    return errors(kafka.ask(one, MetadataRequest{Names{{name}}, true}).topics);
  };

  kafka.note("a topic", text(kafka.describe("metadata")));
  kafka.note("a null list", listed(std::nullopt, 1));
  kafka.note("an empty list", listed(Names{}, 1));
  kafka.note("an empty list in version 0", listed(Names{}, 0));
  kafka.note("one name twice",
             errors(kafka.ask(one, MetadataRequest{Names{{"metadata"}, {"metadata"}}}).topics));
  kafka.note("an unknown topic, not to be created", text(kafka.describe("metadata-new")));
  kafka.note("an invalid name, not to be created", text(kafka.describe("a/b")));
  kafka.note("an invalid name, to be created", ask_to_create("a/b"));
  kafka.note("an unknown topic, to be created", ask_to_create("metadata-new"));
  kafka.note("what that made", shape(kafka, "metadata-new"));

  const auto by_id = [&](Names names, Version version) {
    std::vector<std::string> lines;
    for (const auto& topic : kafka.ask(one, MetadataRequest{std::move(names)}, version).topics) {
      lines.push_back(fmt::format("{} \"{}\" with {} id and {}", topic.error, topic.name,
                                  topic.id == Uuid{} ? "no" : "an",
                                  count_of(std::ssize(topic.partitions), "partition")));
    }
    return join(lines, "; ");
  };
  const Uuid id = kafka.describe("metadata").id;
  kafka.note("by name in version 10", by_id({{"metadata"}}, 10));
  kafka.note("by id", by_id({{std::nullopt, id}}, 12));
  kafka.note("by id in version 11", by_id({{std::nullopt, id}}, 11));
  kafka.note("by an unknown id", by_id({{std::nullopt, Uuid{7, 7}}}, 12));
  kafka.note("by id, and another by name", by_id({{std::nullopt, id}, {"metadata-new"}}, 12));
  const auto allowed = kafka.ask(one, MetadataRequest{Names{{"metadata"}}, false, true, true}, 10);
  kafka.note("what a client may do",
             fmt::format("{} on the cluster, {} on a topic", allowed.operations,
                         allowed.topics.at(0).operations));

  kafka.create_topic("metadata-pages", {one}, {}, 3);
  const auto page = [&](const std::string& name, std::optional<TopicCursor> cursor) {
    const auto response = kafka.ask(one, DescribeTopicPartitionsRequest{{{name}}, 2, cursor});
    std::string line = errors(response.topics);
    for (const auto& each : response.topics.at(0).partitions) {
      line += fmt::format(" {}", each.index);
    }
    const auto& next = response.next_cursor;
    return line + (next ? fmt::format(", next {}/{}", next->topic, next->index) : ", the end");
  };
  kafka.note("the first page of 3 partitions", page("metadata-pages", std::nullopt));
  kafka.note("the second page", page("metadata-pages", TopicCursor{"metadata-pages", 2}));
  kafka.note("a page of an unknown topic", page("metadata-unknown", std::nullopt));
}

TEST_CASE("differential: settings") {
  Interview kafka("configs");
  kafka.create_topic("configs", {one, two}, {{"max.message.bytes", "5000"}});
  const auto describe = [&](const std::string& topic, const std::string& key) {
    const DescribeConfigsRequest request{{{ResourceType::topic, topic, std::vector{key}}}};
    const auto resource = kafka.ask(one, request).resources.at(0);
    std::string line = error_name(resource.error);
    for (const auto& config : resource.configs) {
      line += fmt::format(" {}={}{}", config.name, config.value.value_or("null"),
                          config.source == ConfigSource::topic ? ", set on the topic" : "");
    }
    return line;
  };
  const auto alter = [&](const std::string& question,
                         std::vector<IncrementalAlterConfigsRequest::Config> changes,
                         const std::string& topic = "configs", bool validate_only = false) {
    const IncrementalAlterConfigsRequest request{{{ResourceType::topic, topic, std::move(changes)}},
                                                 validate_only};
    kafka.note(question, errors(kafka.ask(two, request).resources));
  };
  const std::string size = "max.message.bytes";
  auto changed = [&, last = describe("configs", size)]() mutable {
    kafka.await("the setting changes", [&] { return describe("configs", size) != last; });
    return last = describe("configs", size);
  };

  for (const char* key :
       {"max.message.bytes", "min.insync.replicas", "unclean.leader.election.enable",
        "flush.messages", "segment.bytes", "segment.ms", "retention.bytes", "cleanup.policy",
        "message.timestamp.after.max.ms", "no.such.setting"}) {
    kafka.note(fmt::format("describing {}", key), describe("configs", key));
  }
  kafka.note("describing an unknown topic", describe("configs-unknown", size));
  kafka.note("describing an invalid name", describe("a/b", size));

  alter("an unknown topic", {{size, Operation::set, "1"}}, "configs-unknown");
  alter("an unknown setting", {{"no.such.setting", Operation::set, "1"}});
  alter("deleting an unknown setting", {{"no.such.setting", Operation::remove}});
  alter("a value out of range", {{size, Operation::set, "-5"}});
  alter("a null value", {{size, Operation::set}});
  alter("appending to a number", {{size, Operation::append, "1"}});
  alter("one setting twice", {{size, Operation::set, "1"}, {size, Operation::set, "2"}});
  alter("a good and a bad change",
        {{size, Operation::set, "1"}, {"segment.ms", Operation::set, "x"}});
  alter("validating only", {{size, Operation::set, "1"}}, "configs", true);
  alter("a flag in capitals", {{"unclean.leader.election.enable", Operation::set, "TRUE"}});
  alter("a number between spaces", {{"segment.ms", Operation::set, " 60000 "}});
  kafka.note("the value after all those", describe("configs", size));

  alter("a new value", {{size, Operation::set, "70"}});
  kafka.note("the value after setting it", changed());
  kafka.wait(500ms);  // Kafka shows a setting a moment before the log obeys it.
  kafka.note("a batch over the new limit", Replica{kafka, {"configs", 0}}.produce(batch_of("ABC")));
  alter("deleting the setting", {{size, Operation::remove}});
  kafka.note("the value after deleting it", changed());
}

TEST_CASE("differential: lists in settings, and replacing all settings") {
  Interview kafka("config-lists");
  kafka.create_topic("lists", {one});
  int changes = 0;
  // A change of segment.ms follows each question. Once it shows, so does the change before it.
  const auto own_settings = [&] {
    const std::string mark = std::to_string(60'000 + ++changes);
    const IncrementalAlterConfigsRequest request{
        {{ResourceType::topic, "lists", {{"segment.ms", Operation::set, mark}}}}};
    REQUIRE(errors(kafka.ask(one, request).resources) == "NONE");
    KeyValues own;
    kafka.await("the broker shows the change", [&] {
      own.clear();
      const auto response =
          kafka.ask(one, DescribeConfigsRequest{{{ResourceType::topic, "lists"}}});
      for (const auto& config : response.resources.at(0).configs) {
        if (config.source == ConfigSource::topic) own[config.name] = config.value.value_or("null");
      }
      return own["segment.ms"] == mark;
    });
    own.erase("segment.ms");
    std::string line;
    for (const auto& [name, value] : own) line += fmt::format(" {}=[{}]", name, value);
    return line;
  };
  const auto ask = [&](const std::string& question, const auto& request) {
    INFO(question);
    const std::string answer = errors(kafka.ask(two, request).resources);
    kafka.note(question, answer + own_settings());
  };
  const auto policy = [&](const std::string& question, Operation operation, const char* value) {
    ask(question, IncrementalAlterConfigsRequest{
                      {{ResourceType::topic, "lists", {{"cleanup.policy", operation, value}}}}});
  };
  const auto replace = [&](const std::string& question, std::vector<ConfigEntry> configs,
                           const std::string& topic = "lists", bool validate_only = false) {
    ask(question,
        AlterConfigsRequest{{{ResourceType::topic, topic, std::move(configs)}}, validate_only});
  };

  policy("appending to the default", Operation::append, "compact");
  policy("appending what is there", Operation::append, "delete");
  policy("appending an unknown word", Operation::append, "shred");
  policy("subtracting", Operation::subtract, "delete");
  policy("subtracting what is not there", Operation::subtract, "shred");
  policy("subtracting the last", Operation::subtract, "compact");
  policy("appending two", Operation::append, "compact,delete");
  policy("a list with an empty item", Operation::set, "compact,,delete");
  policy("a list in capitals", Operation::set, "COMPACT");
  policy("a list with a space", Operation::set, "delete, compact");
  policy("a list with a word twice", Operation::set, "compact,compact");

  replace("replacing all", {{"retention.bytes", "7"}, {"flush.messages", "2"}});
  replace("replacing, validating only", {{"retention.bytes", "8"}}, "lists", true);
  replace("replacing with a bad value", {{"retention.bytes", "many"}});
  replace("replacing with a null", {{"retention.bytes", std::nullopt}});
  replace("replacing with a name twice", {{"retention.bytes", "1"}, {"retention.bytes", "2"}});
  replace("replacing an unknown topic's", {{"retention.bytes", "1"}}, "lists-unknown");
  replace("replacing an invalid name's", {{"retention.bytes", "1"}}, "a/b");
  replace("replacing with nothing", {});

  const DescribeConfigsRequest typed{
      {{ResourceType::topic, "lists",
        std::vector<std::string>{"cleanup.policy", "retention.ms", "segment.bytes",
                                 "min.cleanable.dirty.ratio", "unclean.leader.election.enable"}}}};
  std::map<std::string, int> types;
  const auto described = kafka.ask(one, typed);
  for (const auto& config : described.resources.at(0).configs) {
    types[config.name] = static_cast<int>(config.type);
  }
  for (const auto& [name, type] : types) kafka.note("the type of " + name, std::to_string(type));
}

TEST_CASE("differential: log folders") {
  Interview kafka("log-dirs");
  kafka.create_topic("folders", {one, two}, {}, 2);
  Replica{kafka, {"folders", 0}}.append(batch_of("ABC"));
  const auto sizes = [&](BrokerId broker, const DescribeLogDirsRequest& request) {
    const auto folders = kafka.ask(broker, request).folders;
    std::set<std::string> found;
    for (const auto& topic : folders.at(0).topics) {
      for (const auto& [index, bytes] : topic.partitions) {
        if (topic.name.starts_with("folders")) {
          found.insert(fmt::format("{}-{} has {}", topic.name, index, bytes));
        }
      }
    }
    return fmt::format("{}: [{}]", errors(folders), join({found.begin(), found.end()}, ", "));
  };
  using Topics = std::vector<Topic<std::int32_t>>;

  kafka.note("all of the leader's", sizes(one, {}));
  kafka.note("all of a follower's", sizes(two, {}));
  kafka.note("a broker with no replica", sizes(three, {}));
  kafka.note("one partition, twice", sizes(one, {Topics{{"folders", {0, 0}}}}));
  kafka.note("unknown ones", sizes(one, {Topics{{"folders", {9}}, {"folders-unknown", {0}}}}));
  kafka.note("an empty list", sizes(one, {Topics{}}));
}

}  // namespace
}  // namespace minikafka::differential
