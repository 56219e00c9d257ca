// Cuts a stream of bytes into frames. It grows with what has arrived, never with what is promised.
#pragma once

#include <span>

#include "common/protocol/frame.h"

namespace minikafka {

class FrameBuffer {
 public:
  // Where the next bytes go. Frames taken earlier are no longer valid.
  [[nodiscard]] std::span<char> room() {
    const bool was_filled = end_ == bytes_.size();
    if (begin_ > 0) std::copy(bytes_.data() + begin_, bytes_.data() + end_, bytes_.data());
    end_ -= begin_;
    begin_ = 0;
    if (end_ == 0 && bytes_.size() > keep_bytes) bytes_ = std::vector<char>();
    if (end_ == bytes_.size() || (was_filled && bytes_.size() < read_ahead_bytes)) {
      bytes_.resize(std::max(2 * bytes_.size(), first_bytes));
    }
    // What is read past the end of a frame will have to be moved to the front.
    const std::size_t wanted =
        std::max(frame_size_bytes + promised_size(), end_ + read_ahead_bytes);
    return std::span(bytes_).first(std::min(wanted, bytes_.size())).subspan(end_);
  }
  void filled(std::size_t size) { end_ += size; }

  [[nodiscard]] bool malformed() const { return promised_size() > max_frame_bytes; }
  [[nodiscard]] bool has_frame() const {
    return !malformed() && end_ - begin_ >= frame_size_bytes + promised_size();
  }
  [[nodiscard]] BytesView take_frame() {
    const BytesView frame(bytes_.data() + begin_, frame_size_bytes + promised_size());
    begin_ += frame.size();
    return frame;
  }

 private:
  static constexpr std::size_t first_bytes = 1 << 10;
  static constexpr std::size_t read_ahead_bytes = 1 << 17;
  static constexpr std::size_t keep_bytes = 1 << 22;

  [[nodiscard]] std::size_t promised_size() const {
    if (end_ - begin_ < frame_size_bytes) return 0;
    return load_big_endian<std::uint32_t>(bytes_.data() + begin_);
  }

  std::vector<char> bytes_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace minikafka
