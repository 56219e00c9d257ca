// `minikafka dump-log`: what a broker has on its disk, batch by batch. It changes nothing.
#include <fmt/format.h>

#include <filesystem>

#include "client/commands/client_commands.h"
#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "common/native/real_disk.h"
#include "common/protocol/frame.h"
#include "common/records/internal_records.h"
#include "common/records/marker.h"

namespace minikafka {
namespace {

namespace fs = std::filesystem;

std::string range_text(std::string_view noun, std::int64_t first, std::int64_t last) {
  return first == last ? fmt::format("{} {}", noun, first)
                       : fmt::format("{}s {}-{}", noun, first, last);
}

std::string header_text(Batch batch) {
  std::string text = range_text("offset", batch.base_offset().value, batch.last_offset().value);
  text += fmt::format(": leader epoch {}", batch.leader_epoch());
  if (batch.producer_id().known()) {
    text += fmt::format(", producer {}, epoch {}", batch.producer_id(), batch.producer_epoch());
  }
  if (batch.first_sequence().known()) {
    text +=
        ", " + range_text("sequence", batch.first_sequence().value, batch.last_sequence().value);
  }
  if (const std::optional<Marker> marker = read_marker(batch)) {
    return text + (marker->commit ? ", COMMIT marker" : ", ABORT marker");
  }
  if (batch.is_control()) return text + ", control";
  if (batch.is_transactional()) text += ", transactional";
  const auto codec = static_cast<std::size_t>(batch.compression());
  if (codec > 0 && codec < compression_names.size()) {
    text += fmt::format(", {}", compression_names[codec]);
  }
  return text;
}

std::string bytes_text(NullableBytes bytes) {
  return bytes ? '"' + printable(*bytes) + '"' : "null";
}

std::string record_text(const RecordView& record, std::string_view topic) {
  if (const auto internal = read_internal_record(topic, record)) {
    return printable(describe_internal_record(*internal));
  }
  std::string text = bytes_text(record.value);
  if (record.key) text += ", key " + bytes_text(record.key);
  for (const HeaderView& header : record.headers) {
    text += fmt::format(", header {}={}", printable(header.key), bytes_text(header.value));
  }
  return text;
}

// Returns whether the records could be read.
bool print_records(Batch batch, std::string_view topic) {
  RecordReader reader(batch);
  while (const RecordView* record = reader.next()) {
    fmt::print("    {}  {}\n", record->offset, record_text(*record, topic));
  }
  return reader.ok();
}

// Returns whether the file is intact.
bool dump_segment(const fs::path& path, bool with_records) {
  const fs::path folder = fs::absolute(path).lexically_normal().parent_path();
  const std::unique_ptr<const File> file = RealDisk(folder).open_to_read(path.filename());
  if (!file) throw std::runtime_error(path.string() + " has gone");
  const std::string partition = folder.filename();
  const std::string topic = partition.substr(0, partition.rfind('-'));
  fmt::print("{}\n", printable(path.string()));

  bool intact = true;
  std::int64_t position = 0;
  const auto report_damage = [&](std::string_view fault) {
    flush_output();
    fmt::print(stderr, "{}, byte {}: {}\n", printable(path.string()), position, fault);
    return intact = false;
  };
  while (position < file->size()) {
    const Bytes header = file->read(position, Batch::header_size);
    if (header.size() < Batch::header_size) return report_damage("the last batch is cut short");
    const std::int64_t size = Batch(header).size();
    if (Batch(header).magic() != Batch::current_magic || size < std::ssize(header) ||
        std::cmp_greater(size, max_frame_bytes)) {
      return report_damage("no record batch starts here");
    }
    if (position + size > file->size()) return report_damage("the last batch is cut short");
    const Bytes bytes = file->read(position, size);
    if (std::ssize(bytes) < size) return report_damage("the file has shrunk");
    const Batch batch(bytes);
    if (!batch.intact()) {
      report_damage("this batch's checksum is wrong");
    } else {
      fmt::print("  {}\n", header_text(batch));
      if (with_records && !batch.is_control() && !print_records(batch, topic)) {
        report_damage("this batch's records are malformed");
      }
    }
    position += size;
  }
  return intact;
}

// A partition's segments are named by their first offset. Kafka keeps its metadata in such files
// too.
bool is_segment(const fs::directory_entry& entry) {
  const std::string name = entry.path().stem();
  return entry.is_regular_file() && entry.path().extension() == ".log" && name.size() == 20 &&
         parse_integer(name) && entry.path().parent_path().filename() != "__cluster_metadata-0";
}

std::vector<fs::path> segments_at(const fs::path& path) {
  if (fs::is_regular_file(path)) return {path};
  if (!fs::is_directory(path)) throw InputError(path.string() + " is neither a file nor a folder");
  std::vector<fs::path> segments;
  for (const auto& entry :
       fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied)) {
    if (is_segment(entry)) segments.push_back(entry.path());
  }
  if (segments.empty()) {
    throw InputError(path.string() +
                     " holds no segment, such as orders-0/00000000000000000000.log");
  }
  std::ranges::sort(segments);
  return segments;
}

int run_dump_log(const Arguments& arguments) {
  if (arguments.words().size() != 1) {
    throw InputError("dump-log takes one segment file, or one folder");
  }
  bool intact = true;
  for (const fs::path& segment : segments_at(arguments.words()[0])) {
    intact &= dump_segment(segment, !arguments.has("batches-only"));
  }
  return intact ? 0 : 1;
}

}  // namespace

Command dump_log_command() {
  return {"dump-log",
          "FILE|DIR",
          "Print the batches and records in a segment file, or in all below a folder.",
          {{"batches-only", "", "Leave out the records."}},
          {},
          run_dump_log};
}

}  // namespace minikafka
