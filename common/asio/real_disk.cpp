#include "common/asio/real_disk.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "common/base/result.h"

namespace minikafka {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail(const std::string& verb, const fs::path& path, std::error_code error) {
  throw DiskError("cannot " + verb + " " + path.string() + ": " + error.message());
}

int open_or_create(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) fail("create", path.parent_path(), error);
  const int descriptor = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
  if (descriptor < 0) fail("open", path, last_error());
  return descriptor;
}

class RealFile final : public File {
 public:
  RealFile(fs::path path, int descriptor)
      : path_(std::move(path)), descriptor_(descriptor), size_(::lseek(descriptor, 0, SEEK_END)) {}
  ~RealFile() override { ::close(descriptor_); }

  [[nodiscard]] std::int64_t size() const override { return size_; }

  [[nodiscard]] Bytes read(std::int64_t position, std::int64_t size) const override {
    Bytes bytes(std::max<std::int64_t>(std::min(size, size_ - position), 0), '\0');
    if (bytes.empty()) return bytes;
    const ssize_t got = ::pread(descriptor_, bytes.data(), bytes.size(), position);
    if (got < 0) fail("read", path_, last_error());
    bytes.resize(got);
    return bytes;
  }

  void append(BytesView bytes) override {
    while (!bytes.empty()) {
      const ssize_t written = ::pwrite(descriptor_, bytes.data(), bytes.size(), size_);
      if (written < 0) fail("write", path_, last_error());
      bytes.remove_prefix(written);
      size_ += written;
    }
  }

  void truncate(std::int64_t size) override {
    if (::ftruncate(descriptor_, size) != 0) fail("truncate", path_, last_error());
    size_ = size;
  }

  void sync() override {
    if (::fsync(descriptor_) != 0) fail("sync", path_, last_error());
    if (name_synced_) return;
    // A new file's name is part of its folder, which has to be synced by itself.
    const RealFile folder(path_, ::open(path_.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
    if (::fsync(folder.descriptor_) != 0) fail("sync", path_.parent_path(), last_error());
    name_synced_ = true;
  }

 private:
  fs::path path_;
  int descriptor_;
  std::int64_t size_;
  bool name_synced_ = false;
};

}  // namespace

std::unique_ptr<File> RealDisk::open(const std::string& path) {
  return std::make_unique<RealFile>(locate(path), open_or_create(locate(path)));
}

std::unique_ptr<const File> RealDisk::open_to_read(const std::string& path) const {
  const int descriptor = ::open(locate(path).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0 && (errno == ENOENT || errno == ENOTDIR)) return nullptr;
  if (descriptor < 0) fail("open", locate(path), last_error());
  return std::make_unique<RealFile>(locate(path), descriptor);
}

std::vector<std::string> RealDisk::list(const std::string& folder) const {
  std::vector<std::string> names;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(locate(folder), error)) {
    names.push_back(entry.path().filename().string());
  }
  if (error && error != std::errc::no_such_file_or_directory) fail("list", locate(folder), error);
  std::ranges::sort(names);
  return names;
}

void RealDisk::remove(const std::string& path) {
  std::error_code error;
  fs::remove_all(locate(path), error);
  if (error) fail("remove", locate(path), error);
}

void RealDisk::rename(const std::string& from, const std::string& to) {
  std::error_code error;
  fs::rename(locate(from), locate(to), error);
  if (error) fail("rename", locate(from), error);
}

FolderLock::FolderLock(const std::string& folder)
    : descriptor_(open_or_create(fs::path(folder) / ".lock")) {
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  ::close(descriptor_);
  throw std::runtime_error(folder + " is in use by another minikafka process");
}

FolderLock::~FolderLock() { ::close(descriptor_); }

TemporaryFolder::TemporaryFolder() : path_(fs::temp_directory_path() / "minikafka-XXXXXX") {
  if (::mkdtemp(path_.data()) == nullptr) fail("create", path_, last_error());
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (!keep_) fs::remove_all(path_, ignored);
}

}  // namespace minikafka
