// A disk that forgets.
//
// The fault model: a crash loses nothing that was appended. A loss of power cuts every file back
// to its size at its last sync. Creating, truncating, renaming and removing last at once.
#pragma once

#include <map>

#include "common/runtime/disk.h"

namespace minikafka {

class SimulatedDisk final : public Disk {
 public:
  std::unique_ptr<File> open(const std::string& path) override;
  [[nodiscard]] std::unique_ptr<const File> open_to_read(const std::string& path) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override;
  void remove(const std::string& path) override;
  void rename(const std::string& from, const std::string& to) override;
  [[nodiscard]] std::string locate(const std::string& path) const override { return path; }

  // The operating system writes its cache back.
  void sync_all();
  void lose_power();

 private:
  struct Content {
    Bytes bytes;
    std::size_t synced_size = 0;
  };
  class OpenFile;

  std::map<std::string, std::shared_ptr<Content>> files_;
};

}  // namespace minikafka
