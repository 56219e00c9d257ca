#include "common/records/summary.h"

#include <fmt/format.h>

#include "common/base/text.h"
#include "common/records/record.h"

namespace minikafka {
namespace {

// As "m10" follows "m9", and "B" follows "A".
bool follows_in_range(std::string_view value, std::string_view before) {
  if (value.size() == 1 && before.size() == 1) return value[0] == before[0] + 1;
  const auto stem = [](std::string_view text) {
    return text.substr(0, text.find_last_not_of("0123456789") + 1);
  };
  const auto number = [&](std::string_view text) {
    return parse_integer(text.substr(stem(text).size()));
  };
  return stem(value) == stem(before) && number(value) && number(before) == *number(value) - 1;
}

// Values may differ anywhere, so one that is too long to be given whole ends in its checksum.
std::string short_name(std::string_view value) {
  std::string text = printable(value);
  if (display_width(text) <= 48) return text;
  std::size_t end = text.size() - 8;
  while ((text[end] & 0xc0) == 0x80) ++end;  // Not in the middle of a character.
  return fmt::format("{}{} #{:04x}", shorten(text, 16), text.substr(end), crc32c(value) >> 16);
}

}  // namespace

// A range stands only for records that follow one another, so it names none that is not there.
std::string name_values(const std::vector<std::string>& values) {
  constexpr std::size_t most_listed = 6;
  constexpr std::size_t most_ranges = 4;
  const auto name = [&](std::size_t i) { return short_name(values[i]); };
  const bool many = values.size() > most_listed;
  std::vector<std::string> names;
  std::size_t next = 0;
  while (next < values.size() && (!many || names.size() < most_ranges)) {
    const std::size_t first = next++;
    while (many && next < values.size() && follows_in_range(values[next], values[next - 1])) ++next;
    names.push_back(name(first) + (next > first + 1 ? ".." + name(next - 1) : ""));
  }
  if (!many) return join(names, ", ");
  return join(names, ", ") + (next < values.size() ? " and more (" : " (") +
         count_of(std::ssize(values), "record") + ")";
}

std::vector<std::string> record_values(BytesView batches) {
  std::vector<std::string> values;
  for (const Batch batch : split_batches(batches)) {
    RecordReader reader(batch);
    while (const RecordView* record = reader.next()) {
      values.push_back(batch.is_control() ? std::string(marker_name) : label_of(*record));
    }
  }
  return values;
}

std::string name_keys(BytesView batches) {
  constexpr std::size_t most_listed = 6;
  std::vector<std::string> keys;
  for (const Batch batch : split_batches(batches)) {
    RecordReader reader(batch);
    while (const RecordView* record = reader.next()) {
      if (batch.is_control() || !record->key || !record->value) return "";
      keys.push_back(short_name(*record->key));
    }
  }
  if (keys.empty()) return "";
  if (std::ranges::count(keys, keys[0]) == std::ssize(keys)) return " (key " + keys[0] + ")";
  return keys.size() <= most_listed ? " (keys " + join(keys, ", ") + ")" : "";
}

}  // namespace minikafka
