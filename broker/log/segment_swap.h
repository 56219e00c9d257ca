// Puts one compacted file in the place of several segments, so that a crash at any point loses
// nothing.
//
//   1. BASE.cleaned is written and synced. It ends at the same offset as the last of the segments.
//   2. BASE.swap, an empty file, says that the steps below may be half done.
//   3. BASE.cleaned is renamed to BASE.log. This is the commit point.
//   4. Its indexes are rebuilt, and the segments that it overlaps are removed.
//   5. BASE.swap is removed.
//
// In Kafka: LocalLog.replaceSegments.
#pragma once

#include "broker/log/segment.h"

namespace minikafka {

constexpr std::string_view cleaned_suffix = ".cleaned";

// Steps 2 to 5.
void swap_in_cleaned(Disk& disk, const std::string& folder, Offset base);
// Before a log is opened: takes back a swap that had not reached step 3, and finishes one that had.
void recover_swaps(Disk& disk, const std::string& folder);

}  // namespace minikafka
