// segment_swap.h: how does one compacted file replace several segments?
//
// A file system can replace one file at once, but not several. So the swap has one step that
// decides, and leaves a note that lets the next start finish the rest.
//
//   (1) BASE.cleaned is written and synced. It ends at the same offset as the last of the segments.
//   (2) BASE.swap, an empty file, says that the steps below may be half done.
//   (3) BASE.cleaned is renamed to BASE.log. This is the commit point.
//   (4) Its indexes are rebuilt, and the segments that it overlaps are removed.
//   (5) BASE.swap is removed.
//
// A crash before (3) leaves the old segments, and the draft is thrown away. A crash after it leaves
// segments that overlap, and (4) is done again.
//
// Invariant: at every step, each offset is in a complete segment.
// In Kafka:  LocalLog.replaceSegments.
#pragma once

#include "broker/log/segment.h"

namespace minikafka {

constexpr std::string_view cleaned_suffix = ".cleaned";
constexpr std::string_view swap_suffix = ".swap";

// Harmless before step 3 too: the old segment overlaps nothing.
inline void finish_swap(Disk& disk, const std::string& folder, Offset base) {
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

// Steps 2 to 5.
inline void swap_in_cleaned(Disk& disk, const std::string& folder, Offset base) {
  replace_file(disk, log_file_name(folder, base, swap_suffix), "", Durability::synced);
  disk.rename(log_file_name(folder, base, cleaned_suffix),
              log_file_name(folder, base, ".log"));  // (3)
  finish_swap(disk, folder, base);
}

// Before a log is opened: takes back a swap that had not reached step 3, and finishes one that had.
inline void recover_swaps(Disk& disk, const std::string& folder) {
  for (const Offset base : log_file_offsets(disk, folder, cleaned_suffix)) {
    disk.remove(log_file_name(folder, base, cleaned_suffix));
  }
  for (const Offset base : log_file_offsets(disk, folder, swap_suffix)) {
    finish_swap(disk, folder, base);
  }
}

}  // namespace minikafka
