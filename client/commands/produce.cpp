// `minikafka produce`: each line of standard input becomes a record.
#include <fmt/format.h>

#include <atomic>

#include "client/commands/client_commands.h"
#include "client/commands/command_support.h"
#include "client/commands/line_reader.h"
#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "minikafka/admin.h"
#include "minikafka/producer.h"

namespace minikafka {
namespace {

// Counts outcomes, on the sender thread.
struct Tally {
  bool print_offsets = false;
  std::atomic<std::int64_t> acked = 0;
  std::atomic<std::int64_t> failed = 0;
  std::atomic<bool> output_failed = false;

  [[nodiscard]] bool must_stop() const { return failed > 0 || output_failed; }

  void count(std::int64_t line, const Delivery& delivery) {
    constexpr std::int64_t failures_shown = 10;
    if (delivery.error != ErrorCode::none) {
      if (++failed <= failures_shown) fmt::print(stderr, "line {}: {}\n", line, delivery.error);
      return;
    }
    ++acked;
    if (!print_offsets) return;
    const std::string text =
        fmt::format("line {}: {}/{} offset {}\n", line, delivery.topic, delivery.partition,
                    delivery.offset < 0 ? "unknown" : std::to_string(delivery.offset));
    std::fputs(text.c_str(), stdout);
    if (!flush_output()) output_failed = true;
  }
};

// Stops early after a failure, rather than fail line after line.
void send_lines(LineReader lines, Producer& producer, ProducerRecord record,
                const std::optional<std::string>& separator, Tally& tally) {
  while (!tally.must_stop()) {
    const std::optional<std::string_view> line = lines.next();
    if (!line) return;
    const std::int64_t number = lines.number();
    std::string_view value = *line;
    if (separator) {
      if (trim(value).empty()) continue;
      const std::size_t found = value.find(*separator);
      if (found == std::string_view::npos) {
        throw InputError(
            fmt::format("line {} has no \"{}\" after its key; it and the rest were not sent",
                        number, *separator));
      }
      record.key = value.substr(0, found);
      value.remove_prefix(found + separator->size());
    }
    record.value = value;
    producer.send(record, [&tally, number](const Delivery& sent) { tally.count(number, sent); });
  }
}

// A producer would wait a minute in silence for a topic or a partition to appear.
void check_destination(const Properties& properties, const ProducerRecord& record) {
  std::int64_t partitions = 0;
  try {
    partitions =
        std::ssize(Admin({*properties.find("bootstrap.servers")}).describe_topic(record.topic));
  } catch (const KafkaError& error) {
    if (error.code() != ErrorCode::unknown_topic_or_partition) throw;
    return fmt::print(stderr, "There is no topic {} yet. Asking the cluster to create it.\n",
                      printable(record.topic));
  }
  if (record.partition.value_or(0) < partitions) return;
  throw std::runtime_error(record.topic + " has only " + count_of(partitions, "partition"));
}

int run_produce(const Arguments& arguments) {
  ProducerRecord record{name_from(arguments, "topic")};
  record.partition = arguments.integer("partition", 0, INT32_MAX);
  const std::optional<std::string> separator = arguments.text("key-separator");
  if (separator == "") throw InputError("--key-separator cannot be empty");
  const Properties properties = client_properties(arguments, Scope::producer);
  const bool transactional = properties.contains("transactional.id");

  Tally tally{arguments.has("print-offsets")};
  Producer producer(properties);
  require_cluster(properties);
  check_destination(properties, record);
  if (transactional) {
    producer.init_transactions();
    producer.begin_transaction();
  }
  const std::int64_t longest = Settings(Scope::producer, properties).integer("max.request.size");
  send_lines(LineReader(longest), producer, record, separator, tally);
  producer.flush();
  if (tally.must_stop()) {
    throw std::runtime_error(fmt::format(
        "{} failed and {} acknowledged; {}", count_of(tally.failed, "record"), tally.acked.load(),
        transactional ? "the transaction is aborted" : "no further line was read"));
  }
  if (transactional) producer.commit_transaction();
  return 0;
}

}  // namespace

Command produce_command() {
  return {"produce",
          "",
          "Write each line of standard input as a record. With a transactional.id, all of them "
          "are one transaction.",
          client_flags({
              {"topic", "NAME", "The topic to write to."},
              {"partition", "N", "Write to this partition only."},
              {"key-separator", "TEXT", "What comes before this on a line is the record's key."},
              {"print-offsets", "", "Print where each record went."},
          }),
          {Scope::producer},
          run_produce};
}

}  // namespace minikafka
