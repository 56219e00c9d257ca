// Frames that are sent from files, through a real socket.
#include <doctest/doctest.h>

#include "common/native/event_loop.h"
#include "common/native/real_disk.h"
#include "common/native/serving.h"
#include "common/protocol/fetch.h"
#include "common/protocol/frame.h"

namespace minikafka {
namespace {

// Its answer is larger than a socket's buffers, so the sender must wait for the reader.
struct SplicedAnswer {
  SplicedAnswer() {
    ignore_write_signals();
    for (int i = 0; content.size() < 30 << 20; ++i) content += std::to_string(i) + Bytes(999, ' ');
    file->append(content);
    loop.run_until([&] { return sender != nullptr; }, Time::max());

    FetchResponse answer;
    add_partition(answer.topics, "t", {.index = 0, .records = {{}, {file, 7, 29 << 20}}});
    add_partition(answer.topics, "t", {.index = 1, .records = {{"in memory"}}});
    add_partition(answer.topics, "t", {.index = 2, .records = {{}, {file, 0, 5}}});
    Splices splices;
    const Bytes frame = response_frame<FetchRequest>(answer, 12, 1, &splices);
    sender->send_spliced(frame, splices, [this](bool outcome) { sent = outcome; });
    loop.run_until([] { return false; }, loop.now() + 20ms);
    REQUIRE_FALSE(sent.has_value());
  }

  std::optional<Bytes> receive() {
    std::optional<std::optional<Bytes>> received;
    reader->receive([&](std::optional<BytesView> frame) { received.emplace(frame); });
    loop.run_until([&] { return received && sent; }, Time::max());
    return received.value_or(std::nullopt);
  }

  TemporaryFolder folder;
  std::shared_ptr<File> file = RealDisk(folder.path()).open("segment");
  Bytes content;
  EventLoop loop;
  std::unique_ptr<Connection> sender;
  std::unique_ptr<Listener> listener =
      loop.listen({"127.0.0.1", 0}, [this](auto peer) { sender = std::move(peer); });
  std::unique_ptr<Connection> reader = loop.connect(listener->address());
  std::optional<bool> sent;
};

}  // namespace

TEST_CASE_FIXTURE(SplicedAnswer, "stretches of a file arrive in their places in the frame") {
  const auto answer = parse_response<FetchRequest>(receive().value_or(""), 12);
  const auto partitions = answer.value_or(FetchResponse{}).topics.at(0).partitions;
  CHECK((partitions.at(0).records.bytes == content.substr(7, 29 << 20)));
  CHECK(partitions.at(1).records.bytes == "in memory");
  CHECK(partitions.at(2).records.bytes == "0    ");
  CHECK(sent == true);
}

TEST_CASE_FIXTURE(SplicedAnswer,
                  "if the broker gives the file up meanwhile, the connection closes") {
  file.reset();
  CHECK_FALSE(receive().has_value());
  CHECK(sent == false);
}

TEST_CASE_FIXTURE(SplicedAnswer, "if something else cuts the file, that is the disk's failure") {
  RealDisk(folder.path()).open("segment")->truncate(25 << 20);
  CHECK_THROWS_WITH_AS(receive(), doctest::Contains("/segment: "), DiskError);
}

}  // namespace minikafka
