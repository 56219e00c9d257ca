// A two-phase sink on files. Output goes to a file whose name readers ignore. Pre-commit is a sync,
// and commit is a rename, which happens whole or not at all.
#include <iomanip>
#include <sstream>

#include "common/base/format.h"
#include "scenarios/engine/apps/two_phase_sink.h"

namespace minikafka {
namespace {

const std::string pending_suffix = ".pending";

class FileSink final : public TwoPhaseSink {
 public:
  FileSink(Disk& disk, std::string folder) : disk_(disk), folder_(std::move(folder)) {}

  [[nodiscard]] std::string name(std::int64_t number) const override {
    return "the file " + path(number);
  }

  void begin(std::int64_t number, const OnDone& on_done) override {
    file_ = disk_.open(path(number) + pending_suffix);
    on_done(ErrorCode::none);
  }

  void write(const ProducerRecord& record) override {
    std::ostringstream line;
    line << std::quoted(record.value.value_or("null")) << '\n';
    file_->append(line.str());
  }

  void pre_commit(const OnDone& on_done) override {
    file_->sync();
    on_done(ErrorCode::none);
  }

  // The number is enough to find the file again.
  [[nodiscard]] std::string handle() const override { return ""; }

  void commit(std::int64_t number, const std::string& /*handle*/, const OnDone& on_done) override {
    const std::string pending = path(number) + pending_suffix;
    // If it is gone, an earlier run has committed it.
    if (disk_.open_to_read(pending)) disk_.rename(pending, path(number));
    on_done(ErrorCode::none);
  }

  void abort(std::int64_t number, const OnDone& on_done) override {
    disk_.remove(path(number) + pending_suffix);
    on_done(ErrorCode::none);
  }

 private:
  [[nodiscard]] std::string path(std::int64_t number) const {
    return fmt::format("{}/part-{}", folder_, number);
  }

  Disk& disk_;
  std::string folder_;
  std::unique_ptr<File> file_;
};

}  // namespace

std::unique_ptr<TwoPhaseSink> make_file_sink(Disk& disk, std::string folder) {
  return std::make_unique<FileSink>(disk, std::move(folder));
}

std::vector<std::string> read_file_sink(const Disk& disk, const std::string& folder,
                                        bool committed) {
  std::vector<std::string> values;
  for (const std::string& name : disk.list(folder)) {
    if (name.ends_with(pending_suffix) == committed) continue;
    std::istringstream file(read_file(disk, folder + "/" + name).value_or(""));
    for (std::string value; file >> std::quoted(value);) values.push_back(value);
  }
  return values;
}

}  // namespace minikafka
