#include "broker/log/segment_swap.h"

namespace minikafka {
namespace {

constexpr std::string_view swap_suffix = ".swap";

// Harmless before step 3 too: the old segment overlaps nothing.
void finish_swap(Disk& disk, const std::string& folder, Offset base) {
  const std::string swap = log_file_name(folder, base, swap_suffix);
  disk.sync_folder_of(swap);  // Or the removals below could last, and the rename not.
  Segment segment(disk, folder, base);
  segment.recover();
  segment.sync_with_indexes();
  for (const Offset other : log_file_offsets(disk, folder, ".log")) {
    if (other > base && other < segment.end_offset()) Segment(disk, folder, other).remove();
  }
  disk.sync_folder_of(swap);
  disk.remove(swap);
}

}  // namespace

void swap_in_cleaned(Disk& disk, const std::string& folder, Offset base) {
  replace_file(disk, log_file_name(folder, base, swap_suffix), "", Durability::synced);
  disk.rename(log_file_name(folder, base, cleaned_suffix), log_file_name(folder, base, ".log"));
  finish_swap(disk, folder, base);
}

void recover_swaps(Disk& disk, const std::string& folder) {
  for (const Offset base : log_file_offsets(disk, folder, cleaned_suffix)) {
    disk.remove(log_file_name(folder, base, cleaned_suffix));
  }
  for (const Offset base : log_file_offsets(disk, folder, swap_suffix)) {
    finish_swap(disk, folder, base);
  }
}

}  // namespace minikafka
