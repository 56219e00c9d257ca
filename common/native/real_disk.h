// A real folder.
#pragma once

#include "common/runtime/disk.h"

namespace minikafka {

class RealDisk final : public Disk {
 public:
  explicit RealDisk(std::string root) : root_(std::move(root)) {}

  std::unique_ptr<File> open(const std::string& path) override;
  [[nodiscard]] std::unique_ptr<const File> open_to_read(const std::string& path) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override;
  void remove(const std::string& path) override;
  void rename(const std::string& from, const std::string& to) override;
  void sync_folder_of(const std::string& path) override;
  [[nodiscard]] std::string locate(const std::string& path) const override {
    return root_ + "/" + path;
  }

 private:
  std::string root_;
};

// How many descriptors this process may have. Files take at most an eighth of them, and accepted
// connections stop at three quarters, so a node can always open the file that it needs.
[[nodiscard]] int descriptor_limit();

// Keeps other processes off a folder, which it creates if need be. The operating system lets go
// when this process ends, however it ends. Throws std::runtime_error if the folder is taken.
class FolderLock {
 public:
  explicit FolderLock(const std::string& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

// A new folder among the system's temporary files. It is removed with this object, unless kept.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::string& path() const { return path_; }
  void keep() { keep_ = true; }

 private:
  std::string path_;
  bool keep_ = false;
};

}  // namespace minikafka
