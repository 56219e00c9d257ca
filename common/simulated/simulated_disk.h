// A disk that forgets.
//
// The fault model: a crash loses nothing that was appended. A loss of power cuts every file back
// to its size at its last sync. Creating, truncating, renaming and removing last at once.
#pragma once

#include <map>

#include "common/base/result.h"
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
  [[nodiscard]] std::optional<std::uint64_t> revision() const override { return *revision_; }

  // The operating system writes its cache back.
  void sync_all();
  void lose_power();

 private:
  struct Content {
    Bytes bytes;
    std::size_t synced_size = 0;
    Timestamp modified = 0;
    std::shared_ptr<std::uint64_t> disk_revision;
  };
  class OpenFile;

  const Clock* clock_;
  std::shared_ptr<std::uint64_t> revision_ = std::make_shared<std::uint64_t>();
  std::map<std::string, std::shared_ptr<Content>> files_;
};

class SimulatedDisk::OpenFile final : public File {
 public:
  OpenFile(const SimulatedDisk& disk, std::string path, std::shared_ptr<Content> content)
      : disk_(disk), path_(std::move(path)), content_(std::move(content)) {}

  [[nodiscard]] std::int64_t size() const override { return std::ssize(content_->bytes); }
  [[nodiscard]] Bytes read(std::int64_t position, std::int64_t count) const override {
    return content_->bytes.substr(std::min(position, size()), count);
  }
  void append(BytesView bytes) override {
    disk_.require_room(path_);
    ++*content_->disk_revision;
    content_->bytes += bytes;
    if (disk_.clock_ != nullptr) content_->modified = disk_.clock_->wall_time();
  }
  void truncate(std::int64_t new_size) override {
    ++*content_->disk_revision;
    content_->bytes.resize(new_size);
    content_->synced_size = std::min(content_->synced_size, content_->bytes.size());
  }
  void sync() override { content_->synced_size = content_->bytes.size(); }
  [[nodiscard]] Timestamp modified() const override { return content_->modified; }

 private:
  const SimulatedDisk& disk_;
  std::string path_;
  std::shared_ptr<Content> content_;
};

inline std::unique_ptr<File> SimulatedDisk::open(const std::string& path) {
  std::shared_ptr<Content>& content = files_[path];
  if (!content) content = std::make_shared<Content>(Content{.disk_revision = revision_});
  ++*revision_;
  return std::make_unique<OpenFile>(*this, path, content);
}

inline std::unique_ptr<const File> SimulatedDisk::open_to_read(const std::string& path) const {
  const auto found = files_.find(path);
  if (found == files_.end()) return nullptr;
  return std::make_unique<OpenFile>(*this, path, found->second);
}

inline std::vector<std::string> SimulatedDisk::list(const std::string& folder) const {
  const std::string prefix = folder.empty() ? "" : folder + "/";
  std::vector<std::string> names;
  for (auto file = files_.lower_bound(prefix);
       file != files_.end() && file->first.starts_with(prefix); ++file) {
    const std::string_view rest = std::string_view(file->first).substr(prefix.size());
    const std::string_view name = rest.substr(0, rest.find('/'));
    if (names.empty() || names.back() != name) names.emplace_back(name);
  }
  std::ranges::sort(names);  // "a" comes before "a-0", but "a/x" after "a-0/x".
  return names;
}

inline void SimulatedDisk::remove(const std::string& path) {
  ++*revision_;
  const std::string folder = path + "/";
  std::erase_if(files_, [&](const auto& file) {
    return file.first == path || file.first.starts_with(folder);
  });
}

inline void SimulatedDisk::rename(const std::string& from, const std::string& to) {
  auto file = files_.extract(from);
  if (!file) throw DiskError("cannot rename " + from + ": it does not exist");
  ++*revision_;
  files_[to] = std::move(file.mapped());
}

inline void SimulatedDisk::sync_all() {
  for (const auto& [path, content] : files_) content->synced_size = content->bytes.size();
}

inline void SimulatedDisk::lose_power() {
  ++*revision_;
  for (const auto& [path, content] : files_) content->bytes.resize(content->synced_size);
}

}  // namespace minikafka
