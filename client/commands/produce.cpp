// `minikafka produce`: each line of standard input becomes a record.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>

#include "client/commands/client_commands.h"
#include "client/commands/watchdog.h"
#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "minikafka/admin.h"
#include "minikafka/producer.h"

namespace minikafka {
namespace {

// Standard input, line by line. As for Kafka's console producer, a line ends in LF, CRLF or CR.
// It holds at most one line and one block, and returns a line as soon as it has ended.
class LineReader {
 public:
  explicit LineReader(std::size_t longest) : longest_(longest) {}

  // The next line, which is good until the next call, or nothing at the end of the input.
  // Throws if the input cannot be read or is UTF-16, or if the line is too long.
  [[nodiscard]] std::optional<std::string_view> next();
  // Of that line, from 1.
  [[nodiscard]] std::int64_t number() const { return number_; }

 private:
  // Returns whether there is more.
  bool fill();

  std::size_t longest_;
  std::int64_t number_ = 0;
  std::string line_;
  std::string block_;
  std::string_view unread_;  // The rest of the block.
  bool after_return_ = false;
  bool ended_ = false;
};

// A record may hold any bytes, so only the start of the input is judged. UTF-16 opens with a
// byte-order mark, or else shows in a zero beside each Latin letter.
void refuse_utf16(std::string_view start) {
  const bool marked = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
  std::string zeros;
  for (const char byte : start.substr(0, 4)) zeros += byte == '\0' ? '0' : 'x';
  if (!marked && zeros != "x0x0" && zeros != "0x0x") return;
  throw InputError(
      "standard input is UTF-16, and nothing was sent; save it as UTF-8, or pipe it through "
      "`iconv -f UTF-16 -t UTF-8`");
}

bool LineReader::fill() {
  if (!unread_.empty()) return true;
  if (ended_) return false;  // A terminal would wait for more after its Ctrl-D.
  block_.resize(std::size_t{1} << 16);
  const ssize_t size = ::read(STDIN_FILENO, block_.data(), block_.size());
  if (size < 0) {
    throw std::runtime_error(
        fmt::format("cannot read line {} of standard input: {}", number_, std::strerror(errno)));
  }
  unread_ = std::string_view(block_).substr(0, size);
  if (number_ == 1 && line_.empty()) refuse_utf16(unread_);
  ended_ = size == 0;
  return !ended_;
}

std::optional<std::string_view> LineReader::next() {
  ++number_;
  line_.clear();
  // The LF of a CRLF may come in a later block than its CR.
  if (after_return_ && fill() && unread_.front() == '\n') unread_.remove_prefix(1);
  bool whole = false;
  while (!whole && fill()) {
    const auto ends_line = [](char byte) { return byte == '\n' || byte == '\r'; };
    const std::size_t size = std::ranges::find_if(unread_, ends_line) - unread_.begin();
    line_ += unread_.substr(0, size);
    if (line_.size() > longest_) {
      throw std::runtime_error(
          fmt::format("line {}: {}: it is longer than max.request.size, {} bytes; it and the rest "
                      "were not sent",
                      number_, ErrorCode::message_too_large, longest_));
    }
    whole = size < unread_.size();
    after_return_ = whole && unread_[size] == '\r';
    unread_.remove_prefix(whole ? size + 1 : size);
  }
  if (number_ == 1 && line_.starts_with("\ufeff")) line_.erase(0, 3);
  if (!whole && line_.empty()) return std::nullopt;
  return line_;
}

// Counts outcomes, on the sender thread.
struct DeliveryCounts {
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

struct InputFormat {
  explicit InputFormat(const Arguments& arguments) {
    const LineProperties given(arguments, "reader-property",
                               {"parse.key", "key.separator", "null.marker"});
    if (given.flag("parse.key", arguments.has("key-separator"))) separator = given.key_separator();
    if (separator == "") throw InputError("the key separator cannot be empty");
    null_marker = given.text("null.marker");
  }

  [[nodiscard]] std::optional<std::string> bytes_of(std::string_view text) const {
    return text == null_marker ? std::nullopt : std::optional<std::string>(text);
  }

  std::optional<std::string> separator;  // If lines start with a key.
  std::optional<std::string> null_marker;
};

// Stops early after a failure, rather than fail line after line.
void send_lines(LineReader lines, Producer& producer, ProducerRecord record,
                const InputFormat& format, DeliveryCounts& counts) {
  const std::optional<std::string>& separator = format.separator;
  while (!counts.must_stop()) {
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
      record.key = format.bytes_of(value.substr(0, found));
      value.remove_prefix(found + separator->size());
    }
    record.value = format.bytes_of(value);
    producer.send(record, [&counts, number](const Delivery& sent) { counts.count(number, sent); });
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
  const InputFormat format(arguments);
  const Properties properties = client_properties(arguments, Scope::producer);
  const bool transactional = properties.contains("transactional.id");

  DeliveryCounts counts{arguments.has("print-offsets")};
  Producer producer(properties);
  require_cluster(properties);
  check_destination(properties, record);
  const Watchdog watchdog(producer);
  if (transactional) {
    producer.init_transactions();
    producer.begin_transaction();
  }
  const std::int64_t longest = Settings(Scope::producer, properties).integer("max.request.size");
  send_lines(LineReader(longest), producer, record, format, counts);
  producer.flush();
  if (counts.must_stop()) {
    throw std::runtime_error(fmt::format(
        "{} failed and {} acknowledged; {}", count_of(counts.failed, "record"), counts.acked.load(),
        transactional ? "the transaction is aborted" : "no further line was read"));
  }
  if (transactional) producer.commit_transaction();
  return 0;
}

}  // namespace

Command produce_command() {
  return {
      "produce",
      "",
      "Write each line of standard input as a record. With a transactional.id, all of them "
      "are one transaction.",
      client_flags({
          {"topic", "NAME", "The topic to write to."},
          {"partition", "N", "Write to this partition only."},
          {"key-separator", "TEXT", "What comes before this on a line is the record's key."},
          {"print-offsets", "", "Print where each record went."},
          {"reader-property", "KEY=VALUE",
           "How to read a line: parse.key, key.separator (by default a tab), null.marker.", true},
          {"property", "KEY=VALUE", "The same as --reader-property.", true},
          {"producer-property", "KEY=VALUE", "The same as --set.", true},
          {"producer.config", "FILE", "The same as --command-config."},
      }),
      {Scope::producer},
      run_produce};
}

}  // namespace minikafka
