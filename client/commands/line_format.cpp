#include "client/commands/line_format.h"

#include <fmt/format.h>

#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "common/protocol/wire.h"

namespace minikafka {

LineFormat::LineFormat(const Arguments& arguments)
    : given_(arguments, "formatter-property",
             {"print.timestamp", "print.partition", "print.offset", "print.headers", "print.key",
              "print.value", "key.separator", "line.separator", "headers.separator", "null.literal",
              "key.deserializer", "value.deserializer"}),
      raw_(arguments.has("raw")),
      place_(arguments.has("print-offsets")),
      key_(given_.flag("print.key", arguments.has("key-separator"))) {
  const std::optional<std::string> formatter = arguments.text("formatter");
  if (!formatter || formatter->ends_with(".DefaultMessageFormatter")) return;
  throw InputError(
      "--formatter cannot load a Java class. Choose what is printed with --formatter-property, as "
      "in print.key=true. `minikafka dump-log` decodes __consumer_offsets and __transaction_state");
}

bool LineFormat::is_long(const std::string& deserializer) const {
  const std::string package = "org.apache.kafka.common.serialization.";
  const std::optional<std::string> name = given_.text(deserializer);
  if (!name || name == package + "StringDeserializer") return false;
  if (name == package + "LongDeserializer") return true;
  throw InputError(fmt::format("{0} must be {1}StringDeserializer or {1}LongDeserializer",
                               deserializer, package));
}

std::string LineFormat::text(const std::optional<std::string>& bytes, bool as_long) const {
  if (!bytes) return null_;
  if (!as_long) return raw_ ? *bytes : printable(*bytes);
  if (bytes->size() == 8) return std::to_string(Reader(*bytes).integer<std::int64_t>());
  throw std::runtime_error(
      fmt::format("LongDeserializer needs 8 bytes, and a record has {}", bytes->size()));
}

std::string LineFormat::headers_of(const ConsumerRecord& record) const {
  std::vector<std::string> pairs;
  for (const RecordHeader& header : record.headers) {
    pairs.push_back(text(header.key) + ":" + text(header.value));
  }
  return pairs.empty() ? "NO_HEADERS" : join(pairs, given_.text("headers.separator").value_or(","));
}

std::string LineFormat::line(const ConsumerRecord& record) const {
  std::string line;
  if (place_) line = fmt::format("{} offset {}: ", record.partition, record.offset);
  std::string_view gap;
  const auto add = [&](const std::string& column) {
    line.append(std::exchange(gap, separator_)).append(column);
  };
  if (timestamp_) {
    add(fmt::format("{}:{}", record.log_append_time ? "LogAppendTime" : "CreateTime",
                    record.timestamp));
  }
  if (partition_) add(fmt::format("Partition:{}", record.partition.index));
  if (offset_) add(fmt::format("Offset:{}", record.offset));
  if (headers_) add(headers_of(record));
  if (key_) add(text(record.key, long_key_));
  if (value_) add(text(record.value, long_value_));
  if (place_ || timestamp_ || partition_ || offset_ || headers_ || key_ || value_) {
    line += line_end_;
  }
  return line;
}

}  // namespace minikafka
