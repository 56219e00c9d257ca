// A disk that forgets.
//
// The fault model: a crash loses nothing that was appended. A loss of power cuts every file back
// to its size at its last sync. Creating, truncating, renaming and removing last at once.
#pragma once

#include <map>

#include "common/runtime/clock.h"
#include "common/runtime/disk.h"

namespace minikafka {

class SimulatedDisk final : public Disk {
 public:
  // Without a clock, every file has the time 0.
  explicit SimulatedDisk(const Clock* clock = nullptr) : clock_(clock) {}

  std::unique_ptr<File> open(const std::string& path) override;
  [[nodiscard]] std::unique_ptr<const File> open_to_read(const std::string& path) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override;
  void remove(const std::string& path) override;
  void rename(const std::string& from, const std::string& to) override;
  void sync_folder_of(const std::string& /*path*/) override {}
  [[nodiscard]] std::string locate(const std::string& path) const override { return path; }

  // The operating system writes its cache back.
  void sync_all();
  void lose_power();

 private:
  struct Content {
    Bytes bytes;
    std::size_t synced_size = 0;
    Timestamp modified = 0;
  };
  class OpenFile;

  const Clock* clock_;
  std::map<std::string, std::shared_ptr<Content>> files_;
};

}  // namespace minikafka
