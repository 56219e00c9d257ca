// Names the records of some batches by their values, for people to read.
#pragma once

#include "common/base/types.h"

namespace minikafka {

// What stands for a marker among the values.
constexpr std::string_view marker_name = "a marker";

// What a record is called: its value, or "tea:null" if it is a tombstone for the key tea.
[[nodiscard]] std::string label_of(const auto& record) {
  if (record.value) return std::string(*record.value);
  return record.key ? std::string(*record.key) + ":null" : "null";
}

// "A", "A, B, C", or "m1..m500 (500 records)".
[[nodiscard]] std::string name_values(const std::vector<std::string>& values);
[[nodiscard]] std::vector<std::string> record_values(BytesView batches);
// " (key ann)" or " (keys ann, bob)". Nothing unless each record has a key and a value.
[[nodiscard]] std::string name_keys(BytesView batches);
[[nodiscard]] inline std::string name_records(BytesView batches) {
  return name_values(record_values(batches));
}

}  // namespace minikafka
