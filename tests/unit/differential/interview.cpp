#include "tests/unit/differential/interview.h"

#include <cstdlib>
#include <fstream>

#include "common/base/text.h"
#include "common/protocol/fetch.h"

namespace minikafka::differential {
namespace {

constexpr Duration patience = 2min;
constexpr std::string_view indent = "    ";

std::string answers_path(const std::string& name) {
  return SOURCE_DIR "/tests/unit/differential/answers/" + name + ".txt";
}

}  // namespace

std::map<std::string, std::string> read_answers(const std::string& name) {
  const std::string path = answers_path(name);
  std::ifstream file(path);
  REQUIRE_MESSAGE(file.is_open(), path, " is missing: run tests/interop/record-answers.sh");
  std::map<std::string, std::string> answers;
  std::string question;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(indent)) answers[question] = line.substr(indent.size());
    question = line;
  }
  return answers;
}

std::optional<Bytes> Line::receive_frame() {
  std::optional<Bytes> received;
  bool heard = false;
  link_->receive([&](std::optional<BytesView> frame) {
    if (frame) received = *frame;
    heard = true;
  });
  REQUIRE_MESSAGE(subject_.run_until([&] { return heard; }, patience), "the broker is silent");
  return received;
}

Interview::Interview(const std::string& name)
    : path_(answers_path(name)),
      kafka_folder_(std::getenv("RECORD_KAFKA")),
      subject_(kafka_folder_ != nullptr ? kafka_subject(kafka_folder_) : simulated_subject()) {
  if (kafka_folder_ == nullptr) unasked_ = read_answers(name);
  await_brokers();
}

Interview::~Interview() {
  if (std::uncaught_exceptions() > 0) return;
  for (const auto& entry : unasked_) FAIL_CHECK("recorded, but not asked: ", entry.first);
  if (kafka_folder_ == nullptr) return;
  std::ofstream(path_) << "# What Apache Kafka answered. To ask again: "
                          "tests/interop/record-answers.sh\n\n"
                       << transcript_;
}

std::string Interview::recorded_answer(const std::string& question) {
  const auto entry = unasked_.extract(question);
  return entry ? entry.mapped() : "(not recorded, or asked twice)";
}

void Interview::note(const std::string& question, const std::string& answer) {
  transcript_ += fmt::format("{}\n{}{}\n", question, indent, answer);
  if (kafka_folder_ != nullptr) return;
  const std::string kafka = recorded_answer(question);
  CHECK_MESSAGE(answer == kafka, question);
}

void Interview::note_difference(const std::string& question, const std::string& answer,
                                const std::string& ours) {
  const std::string marked = fmt::format("{} (minikafka differs: {})", question, ours);
  if (kafka_folder_ != nullptr) return note(marked, answer);
  CHECK_MESSAGE(answer == ours, question);
  CHECK_MESSAGE(recorded_answer(marked) != ours, "no longer a difference: ", question);
}

void Interview::wait(Duration time) {
  subject_->run_until([] { return false; }, time);
}

void Interview::await(const char* what, const std::function<bool()>& condition) {
  const Time give_up = subject_->clock().now() + patience;
  while (!condition()) {
    if (subject_->clock().now() > give_up) FAIL("waited in vain until ", std::string(what));
    wait(50ms);
  }
}

void Interview::await_brokers() {
  for (const BrokerId broker : running_) {
    await("every broker knows the others", [&] {
      const auto response = try_ask(broker, MetadataRequest{std::vector<TopicName>{}});
      return response && response->brokers.size() == running_.size();
    });
  }
}

void Interview::stop(BrokerId broker) {
  subject_->stop(broker);
  std::erase(running_, broker);
  await_brokers();
}

void Interview::start(BrokerId broker) {
  subject_->start(broker);
  running_.push_back(broker);
  await_brokers();
}

MetadataResponse::Topic Interview::describe(const std::string& topic, BrokerId broker) {
  return ask(broker, MetadataRequest{std::vector<TopicName>{{topic}}, false}).topics.at(0);
}

void Interview::create_topic(const std::string& name, const BrokerIds& replicas,
                             std::vector<ConfigEntry> configs, std::int32_t partitions) {
  configs.push_back({"retention.ms", "-1"});
  CreateTopicsRequest::Topic topic{.name = name, .configs = std::move(configs)};
  for (std::int32_t index = 0; index < partitions; ++index) {
    topic.assignments.push_back({index, replicas});
  }
  REQUIRE(error_name(ask(one, CreateTopicsRequest{{topic}}).topics.at(0).error) == "NONE");
  await_partition(name, replicas.front(), replicas);
}

void Interview::await_partition(const std::string& topic, BrokerId leader, const BrokerIds& isr) {
  for (const BrokerId broker : running_) {
    await("the partition has its leader and ISR", [&] {
      const auto partitions = describe(topic, broker).partitions;
      const auto first = std::ranges::find(partitions, 0, &MetadataResponse::Partition::index);
      return first != partitions.end() && first->leader == leader &&
             std::ranges::is_permutation(first->isr, isr);
    });
  }
  if (!leader.known()) return;
  await("the leader serves", [&] {
    const ListOffsetsRequest request{.topics = {{topic, {{.index = 0}}}}};
    return ask(leader, request).topics.at(0).partitions.at(0).error == ErrorCode::none;
  });
}

}  // namespace minikafka::differential
