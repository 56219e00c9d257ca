// The differential test: the same requests go to Apache Kafka and to us, and the answers must
// agree.
//
// A test case holds one Interview, and gives it each answer as a line of text. Normally the subject
// is our cluster in the simulator, and each line is compared with Kafka's in answers/NAME.txt. With
// $RECORD_KAFKA set (tests/interop/record-answers.sh) the subject is Kafka, and the file is
// written.
//
// While recording, all interviews share one cluster. So each names its own topics, groups and
// transactional ids, starts every broker that it stops, and leaves out of its answers whatever
// varies between runs, such as ports and producer ids.
#pragma once

#include <doctest/doctest.h>

#include <map>

#include "common/base/format.h"
#include "common/protocol/frame.h"
#include "common/protocol/metadata.h"
#include "common/protocol/topics.h"
#include "tests/unit/differential/subject.h"

namespace minikafka::differential {

constexpr BrokerId one{1};
constexpr BrokerId two{2};
constexpr BrokerId three{3};

// The recorded answer to each question in answers/NAME.txt.
[[nodiscard]] std::map<std::string, std::string> read_answers(const std::string& name);

// One connection, for questions about order, and for requests that wait while others are sent.
class Line {
 public:
  Line(Subject& subject, BrokerId broker) : subject_(subject), link_(subject.connect(broker)) {}

  void send_frame(Bytes frame) { link_->send(std::move(frame), nullptr); }
  // The next frame, or nothing if the broker has closed the connection.
  [[nodiscard]] std::optional<Bytes> receive_frame();

  template <class Request>
  void send(const Request& request, Version version = Request::api.newest_sent) {
    send_frame(request_frame(request, version, ++sent_, "differential"));
  }
  template <class Request>
  [[nodiscard]] std::optional<typename Request::Response> receive(
      Version version = Request::api.newest_sent) {
    const std::optional<Bytes> frame = receive_frame();
    if (!frame) return std::nullopt;
    auto response = parse_response<Request>(*frame, version);
    REQUIRE_MESSAGE(response.has_value(), "the answer is malformed");
    return response;
  }

 private:
  Subject& subject_;
  std::unique_ptr<Connection> link_;
  std::int32_t sent_ = 0;
};

class Interview {
 public:
  // Returns once all three brokers serve.
  explicit Interview(const std::string& name);
  // Writes the file, or checks that none of its questions went unasked.
  ~Interview();

  // Records the answer, or compares it with the recorded one.
  void note(const std::string& question, const std::string& answer);
  // For a difference that docs/differences.md lists: we must answer `ours`, and Kafka otherwise.
  void note_difference(const std::string& question, const std::string& answer,
                       const std::string& ours);

  [[nodiscard]] Subject& subject() { return *subject_; }
  [[nodiscard]] Line connect(BrokerId broker) { return {*subject_, broker}; }

  // One request on a connection of its own. Nothing if the broker hangs up.
  template <class Request>
  auto try_ask(BrokerId broker, const Request& request,
               Version version = Request::api.newest_sent) {
    Line line = connect(broker);
    line.send(request, version);
    return line.receive<Request>(version);
  }
  template <class Request>
  auto ask(BrokerId broker, const Request& request, Version version = Request::api.newest_sent) {
    auto response = try_ask(broker, request, version);
    REQUIRE_MESSAGE(response.has_value(), "the broker closed the connection");
    return *response;
  }

  // Asks again and again until it is so. The condition may send requests.
  void await(const char* what, const std::function<bool()>& condition);
  void wait(Duration time);

  // Every partition gets these replicas, and keeps its records whatever their age.
  void create_topic(const std::string& name, const BrokerIds& replicas,
                    std::vector<ConfigEntry> configs = {}, std::int32_t partitions = 1);
  // Until every running broker knows this leader and ISR of partition 0, and the leader serves.
  void await_partition(const std::string& topic, BrokerId leader, const BrokerIds& isr);
  [[nodiscard]] MetadataResponse::Topic describe(const std::string& topic, BrokerId broker = one);

  // Both return when the other brokers know of it.
  void stop(BrokerId broker);
  void start(BrokerId broker);

 private:
  void await_brokers();
  [[nodiscard]] std::string recorded_answer(const std::string& question);

  std::string path_;
  const char* kafka_folder_;  // Null, unless recording.
  std::unique_ptr<Subject> subject_;
  BrokerIds running_{one, two, three};
  std::string transcript_;
  std::map<std::string, std::string> unasked_;
};

}  // namespace minikafka::differential
