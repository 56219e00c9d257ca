#include "common/native/real_disk.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <list>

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

void sync_folder(const fs::path& folder) {
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  const std::error_code error =
      descriptor >= 0 && ::fsync(descriptor) == 0 ? std::error_code() : last_error();
  ::close(descriptor);
  if (error) fail("sync", folder, error);
}

// A cluster has more files than a process may keep open. So only those that were used last have a
// descriptor, and the others are opened again when they are needed.
class RealFile final : public File {
 public:
  RealFile(const Disk& disk, const std::string& path, int access, int opened)
      : disk_(disk),
        path_(disk.locate(path)),
        access_(access),
        size_(::lseek(opened, 0, SEEK_END)),
        folders_to_sync_(1 + std::ranges::count(path, '/')) {
    keep_open(opened);
  }
  ~RealFile() override { close(); }

  [[nodiscard]] std::int64_t size() const override { return size_; }

  [[nodiscard]] Bytes read(std::int64_t position, std::int64_t size) const override {
    Bytes bytes(std::max<std::int64_t>(std::min(size, size_ - position), 0), '\0');
    if (bytes.empty()) return bytes;
    const ssize_t got = ::pread(descriptor(), bytes.data(), bytes.size(), position);
    if (got < 0) fail("read", path_, last_error());
    bytes.resize(got);
    return bytes;
  }

  // A string would first be filled with zeros.
  [[nodiscard]] SharedBytes share(std::int64_t position, std::int64_t size) const override {
    const std::shared_ptr<char[]> room(new char[size]);
    const ssize_t got = ::pread(descriptor(), room.get(), size, position);
    if (got < 0) fail("read", path_, last_error());
    return {{room.get(), static_cast<std::size_t>(got)}, room};
  }

  void append(BytesView bytes) override {
    disk_.require_room(path_.native());
    while (!bytes.empty()) {
      const ssize_t written = ::pwrite(descriptor(), bytes.data(), bytes.size(), size_);
      if (written < 0) fail("write", path_, last_error());
      bytes.remove_prefix(written);
      size_ += written;
    }
  }

  void truncate(std::int64_t size) override {
    if (::ftruncate(descriptor(), size) != 0) fail("truncate", path_, last_error());
    size_ = size;
  }

  void sync() override {
    if (::fsync(descriptor()) != 0) fail("sync", path_, last_error());
    // The file may be new, and so may its partition's folder.
    for (fs::path folder = path_.parent_path(); folders_to_sync_ > 0; --folders_to_sync_) {
      sync_folder(std::exchange(folder, folder.parent_path()));
    }
  }

  [[nodiscard]] Timestamp modified() const override {
    std::error_code error;
    const auto written = std::filesystem::last_write_time(path_, error);
    if (error) fail("inspect", path_, error);
    return std::chrono::file_clock::to_sys(written).time_since_epoch() / 1ms;
  }

 private:
  [[nodiscard]] int descriptor() const {
    if (descriptor_ < 0) keep_open(::open(path_.c_str(), access_ | O_CLOEXEC));
    open_files.splice(open_files.end(), open_files, place_);
    return descriptor_;
  }

  void keep_open(int opened) const {
    if (opened < 0) fail("open", path_, last_error());
    descriptor_ = opened;
    place_ = open_files.insert(open_files.end(), this);
    if (std::ssize(open_files) > descriptor_limit() / 8) open_files.front()->close();
  }

  void close() const {
    if (descriptor_ < 0) return;
    ::close(std::exchange(descriptor_, -1));
    open_files.erase(place_);
  }

  static inline thread_local std::list<const RealFile*> open_files;  // The last used is last.

  const Disk& disk_;
  fs::path path_;
  int access_;
  std::int64_t size_;
  std::ptrdiff_t folders_to_sync_;
  mutable int descriptor_ = -1;
  mutable std::list<const RealFile*>::iterator place_;
};

}  // namespace

std::unique_ptr<File> RealDisk::open(const std::string& path) {
  return std::make_unique<RealFile>(*this, path, O_RDWR, open_or_create(locate(path)));
}

std::unique_ptr<const File> RealDisk::open_to_read(const std::string& path) const {
  const int descriptor = ::open(locate(path).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0 && (errno == ENOENT || errno == ENOTDIR)) return nullptr;
  if (descriptor < 0) fail("open", locate(path), last_error());
  return std::make_unique<RealFile>(*this, path, O_RDONLY, descriptor);
}

std::vector<std::string> RealDisk::list(const std::string& folder) const {
  std::vector<std::string> names;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(locate(folder), error)) {
    names.push_back(entry.path().filename().string());
  }
  const bool no_folder =
      error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory;
  if (error && !no_folder) fail("list", locate(folder), error);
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

void RealDisk::sync_folder_of(const std::string& path) {
  sync_folder(fs::path(locate(path)).parent_path());
}

int descriptor_limit() { return ::getdtablesize(); }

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
