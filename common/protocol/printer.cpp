#include "common/protocol/printer.h"

#include <fmt/ranges.h>

#include "common/base/format.h"
#include "common/base/text.h"
#include "common/records/batch.h"
#include "common/records/summary.h"

namespace minikafka {

std::string Printer::text(const std::string& value) { return '"' + printable(value) + '"'; }

std::string Printer::text(const Blob& blob) { return fmt::format("({} bytes)", blob.bytes.size()); }

std::string Printer::text(const Uuid& uuid) { return fmt::format("{:02x}", fmt::join(uuid, "")); }

void Printer::show(const char* name, const Records& records) {
  if (records.bytes.empty()) return add_plain(name, "[]");
  for (const Batch batch : split_batches(records.bytes)) {
    add_nested("batch", {fmt::format("base_offset={} leader_epoch={} producer_id={} "
                                     "producer_epoch={} sequence={} count={} values=[{}]",
                                     batch.base_offset(), batch.leader_epoch(), batch.producer_id(),
                                     batch.producer_epoch(), batch.first_sequence(),
                                     batch.record_count(), name_records(batch.bytes()))});
  }
}

void Printer::add_plain(const char* name, const std::string& value) {
  lines_[0] += fmt::format("{}{}={}", lines_[0].empty() ? "" : " ", name, value);
}

void Printer::add_nested(const char* name, const std::vector<std::string>& lines) {
  lines_.push_back(fmt::format("  {}: {}", name, lines[0]));
  for (std::size_t i = 1; i < lines.size(); ++i) lines_.push_back("  " + lines[i]);
}

}  // namespace minikafka
