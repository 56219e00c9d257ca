// A node's folder. Calls are synchronous, and throw DiskError when they fail.
//
// Written is not the same as safe. Bytes that have been appended survive the death of the process,
// because the operating system holds them. Only after sync() do they survive a loss of power.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "common/base/result.h"
#include "common/base/shared_bytes.h"

namespace minikafka {

class File {
 public:
  virtual ~File() = default;

  // As of opening, and of the changes made through this object.
  [[nodiscard]] virtual std::int64_t size() const = 0;
  // Fewer bytes if the file ends first.
  [[nodiscard]] virtual Bytes read(std::int64_t position, std::int64_t size) const = 0;
  // The same, for bytes that will be sent on. A real file can give them at less cost.
  [[nodiscard]] virtual SharedBytes share(std::int64_t position, std::int64_t size) const {
    const auto copy = std::make_shared<const Bytes>(read(position, size));
    return {*copy, copy};
  }
  virtual void append(BytesView bytes) = 0;
  virtual void truncate(std::int64_t size) = 0;
  virtual void sync() = 0;
  // When it was last written.
  [[nodiscard]] virtual Timestamp modified() const = 0;
};

// Paths are relative to the node's folder.
class Disk {
 public:
  virtual ~Disk() = default;

  // Creates the file, and its folder, if they are missing.
  [[nodiscard]] virtual std::unique_ptr<File> open(const std::string& path) = 0;
  // Null if the file is missing.
  [[nodiscard]] virtual std::unique_ptr<const File> open_to_read(const std::string& path) const = 0;
  // The names in a folder, sorted. The node's own folder is "".
  [[nodiscard]] virtual std::vector<std::string> list(const std::string& folder) const = 0;
  // A file, or a folder with all that is in it. It need not exist.
  virtual void remove(const std::string& path) = 0;
  virtual void rename(const std::string& from, const std::string& to) = 0;
  // Names are kept in their folder. A rename or a removal survives a loss of power only after this.
  virtual void sync_folder_of(const std::string& path) = 0;
  // The path as a person would find it, for messages.
  [[nodiscard]] virtual std::string locate(const std::string& path) const = 0;
  // Rises with every change of any file. Nothing if the disk cannot tell.
  [[nodiscard]] virtual std::optional<std::uint64_t> revision() const { return std::nullopt; }

  // A script's fault: while it is set, no file can grow.
  bool is_full = false;
  void require_room(const std::string& path) const {
    if (is_full) throw DiskError("cannot write " + path + ": No space left on device");
  }
};

// Saves a watcher from reading again what cannot have changed.
class SeenRevision {
 public:
  [[nodiscard]] bool is_new(std::optional<std::uint64_t> revision) {
    return std::exchange(seen_, revision) != revision || !revision;
  }

 private:
  std::optional<std::uint64_t> seen_;
};

[[nodiscard]] inline std::optional<Bytes> read_file(const Disk& disk, const std::string& path) {
  const std::unique_ptr<const File> file = disk.open_to_read(path);
  if (!file) return std::nullopt;
  return file->read(0, file->size());
}

enum class Durability : std::uint8_t { cached, synced };

// A crash leaves the old content or the new, never a mix. If the content was only cached, a loss of
// power may leave the file empty.
inline void replace_file(Disk& disk, const std::string& path, BytesView content,
                         Durability durability) {
  const std::string draft = path + ".tmp";
  const std::unique_ptr<File> file = disk.open(draft);
  if (file->size() > 0) file->truncate(0);
  file->append(content);
  if (durability == Durability::synced) file->sync();
  disk.rename(draft, path);
  if (durability == Durability::synced) disk.sync_folder_of(path);
}

}  // namespace minikafka
