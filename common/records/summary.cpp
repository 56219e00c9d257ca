#include "common/records/summary.h"

#include "common/base/text.h"
#include "common/records/record.h"

namespace minikafka {

std::string name_values(const std::vector<std::string>& values) {
  const auto name = [](const std::string& value) { return shorten(printable(value), 24); };
  if (values.size() > 6) {
    return name(values.front()) + ".." + name(values.back()) + " (" +
           count_of(std::ssize(values), "record") + ")";
  }
  std::string names;
  for (const std::string& value : values) names += (names.empty() ? "" : ", ") + name(value);
  return names;
}

std::vector<std::string> record_values(BytesView batches) {
  std::vector<std::string> values;
  for (const Batch batch : split_batches(batches)) {
    RecordReader reader(batch);
    while (const RecordView* record = reader.next()) {
      values.emplace_back(batch.is_control() ? marker_name : record->value.value_or("null"));
    }
  }
  return values;
}

}  // namespace minikafka
