// Bytes of a frame that stay in a file until they are sent.
//
//   the frame in memory    [ header, partition 0 ][ partition 1 ][ the rest ]
//   its splices                                  ^              ^
//                                       a stretch of a segment  of another
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace minikafka {

class File;

struct FileStretch {
  std::weak_ptr<const File> file;  // It expires if the file is cut, replaced or removed.
  std::int64_t position = 0;
  std::int64_t size = 0;
};

struct Splice {
  std::size_t at = 0;  // In the bytes that are in memory.
  FileStretch stretch;
};
using Splices = std::vector<Splice>;

}  // namespace minikafka
