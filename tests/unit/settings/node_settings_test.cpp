// A file that was written for Kafka starts a node, or is refused once, with the true reasons.
#include "broker/native/node_settings.h"

#include <doctest/doctest.h>

#include <fstream>

#include "common/base/result.h"
#include "common/base/text.h"
#include "common/native/real_disk.h"

namespace minikafka {
namespace {

NodeSettings node_from(const std::string& text, const KeyValues& overrides = {{"log.dirs", "d"}},
                       const std::string& role = "broker") {
  const TemporaryFolder folder;
  std::ofstream(folder.path() + "/f") << text;
  return read_node_settings(role, folder.path() + "/f", overrides);
}

// One for each mistake, without the file's name.
std::vector<std::string> refusals_of(const std::string& text,
                                     const KeyValues& overrides = {{"log.dirs", "d"}}) {
  std::vector<std::string> lines;
  try {
    (void)node_from(text, overrides);
  } catch (const InputError& wrong) {
    lines = split(wrong.what(), '\n');
  }
  for (std::string& line : lines) {
    if (const std::size_t at = line.find("/f:"); at != std::string::npos) line.erase(0, at + 3);
  }
  return lines;
}

}  // namespace

TEST_CASE("node settings: Kafka's other names count, the finest unit first") {
  const auto retention = [](const std::string& text) {
    return node_from(text).settings.text("log.retention.ms");
  };
  CHECK(retention("log.retention.hours=24") == "86400000");
  CHECK(retention("log.retention.hours=-1") == "-1");
  CHECK(retention("log.retention.hours=2147483647") == "7730941129200000");
  CHECK(retention("log.retention.minutes=2\nlog.retention.hours=24") == "120000");
  CHECK(retention("log.retention.ms=5\nlog.retention.minutes=2") == "5");
  CHECK(node_from("log.retention.ms=5\nlog.retention.hours=2").notes ==
        std::vector<std::string>{"accepted, with no effect: log.retention.hours"});

  const NodeSettings node =
      node_from("broker.id=7\nlog.dir=d\nlog.roll.hours=1\nprocess.roles=Broker", {});
  CHECK(node.settings.given() == KeyValues{{"node.id", "7"},
                                           {"log.dirs", "d"},
                                           {"log.roll.ms", "3600000"},
                                           {"listeners", "PLAINTEXT://127.0.0.1:9092"},
                                           {"process.roles", "broker"}});
  CHECK(node.notes.empty());
}

TEST_CASE("node settings: a choice may be typed in any case") {
  const Settings node =
      node_from("log.message.timestamp.type=logappendtime\nlog.cleanup.policy=Compact, DELETE")
          .settings;
  CHECK(node.text("log.message.timestamp.type") == "LogAppendTime");
  CHECK(node.text("log.cleanup.policy") == "compact,delete");
}

TEST_CASE("node settings: what changes nothing is accepted, and named in one line") {
  CHECK(node_from("num.io.threads=4\ngroup.share.max.size=9\ndelete.topic.enable=TRUE\n"
                  "listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SSL:SSL")
            .notes ==
        std::vector<std::string>{"accepted, with no effect: delete.topic.enable, "
                                 "group.share.max.size, listener.security.protocol.map, "
                                 "num.io.threads"});
}

TEST_CASE("node settings: a file for both roles serves either, once a flag names the role") {
  const std::string both =
      "process.roles=broker,controller\nlog.dirs=d\nlisteners=PLAINTEXT://:1,CONTROLLER://:2\n"
      "advertised.listeners=PLAINTEXT://a:1,CONTROLLER://a:2";
  const Settings broker = node_from(both, {{"process.roles", "broker"}}).settings;
  CHECK(broker.text("listeners") == "PLAINTEXT://:1");
  CHECK(broker.text("advertised.listeners") == "PLAINTEXT://a:1");
  CHECK(
      node_from(both, {{"process.roles", "controller"}}, "controller").settings.text("listeners") ==
      "CONTROLLER://:2");
  CHECK(refusals_of(both) ==
        std::vector<std::string>{
            "1: process.roles is broker,controller, and this command starts "
            "only a broker: each node has one role; add --set process.roles=broker"});
}

TEST_CASE("node settings: the rest is refused all at once, each with its reason") {
  const std::vector<std::string> expected{
      "1: ssl.keystore.location cannot be set: minikafka has no TLS",
      "2: delete.topic.enable can only be true: minikafka cannot switch that off",
      R"(3: log.roll.hours must be a whole number from 1 to 2147483647, not "0")",
      R"(4: minikafka has no broker setting "log.retention.hour"; did you mean "log.retention.hours"?)",
      R"(5: minikafka has no broker setting "key.serializer")",
      "broker.rack cannot be set: minikafka has no racks",
      ("controller.quorum.voters names several, and minikafka has one controller; write "
       "controller.quorum.voters=1@a:1"),
      "the listener SSL is not plaintext: minikafka has no TLS",
      "log.dirs must name one folder for the data, as in --set log.dirs=data/broker"};
  CHECK(join(refusals_of("ssl.keystore.location=k\ndelete.topic.enable=false\nlog.roll.hours=0\n"
                         "log.retention.hour=1\nkey.serializer=x\nlisteners=SSL://:1\n"
                         "controller.quorum.voters=1@a:1,2@b:1",
                         {{"broker.rack", "a"}}),
             "\n") == join(expected, "\n"));
}

TEST_CASE("node settings: a second listener is named, with the lines that work") {
  const std::string start = "inter.broker.listener.name=INSIDE\n";
  const std::vector<std::string> refusal =
      refusals_of(start +
                  "listeners=OUTSIDE://:3,INSIDE://:1,CONTROLLER://:2\n"
                  "advertised.listeners=INSIDE://a:1,OUTSIDE://b:3");
  REQUIRE(refusal ==
          std::vector<std::string>{
              "a broker has one listener, so it cannot serve OUTSIDE beside INSIDE; write",
              "listeners=INSIDE://:1,CONTROLLER://:2", "advertised.listeners=INSIDE://a:1"});
  CHECK(refusals_of(start + refusal[1] + "\n" + refusal[2]).empty());
}

TEST_CASE("node settings: a listener is judged by its protocol, and not by its name") {
  const std::string map = "\nlistener.security.protocol.map=";
  CHECK(refusals_of("listeners=SSL://:1" + map + "SSL:PLAINTEXT").empty());
  CHECK(refusals_of("listeners=INSIDE://:1" + map + "A:SSL, inside:SASL_SSL").at(0) ==
        "the listener INSIDE is not plaintext: minikafka has no SASL");
  CHECK(refusals_of(map + "CONTROLLER:SSL").at(0) ==
        "the listener CONTROLLER is not plaintext: minikafka has no TLS");
}

}  // namespace minikafka
