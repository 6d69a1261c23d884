#include "openms/fasta_parser.h"

#include <OpenMS/FORMAT/FASTAFile.h>
#include <sys/mman.h>

#include <QFile>
#include <cstddef>
#include <utility>

#include "common/errors.h"
#include "output/text.h"

namespace prefilter {
namespace {

constexpr std::size_t kSliceBytes = 1 << 16;
// OpenMS cannot read an entry without a sequence, so each starts with this.
constexpr std::string_view kPadding = "*";

/// OpenMS reads FASTA only from a path. This one needs no disk, and outlives no killed run.
class FileInMemory {
 public:
  explicit FileInMemory(const std::string& content) {
    const auto size = static_cast<qint64>(content.size());
    if (!file_.open(memfd_create("fasta", MFD_CLOEXEC), QIODevice::WriteOnly,
                    QFileDevice::AutoCloseHandle) ||
        file_.write(content.data(), size) != size || !file_.flush()) {
      throw CannotWrite("a part of the database in memory", file_.errorString().toStdString());
    }
  }

  [[nodiscard]] std::string path() const { return concat("/proc/self/fd/", file_.handle()); }

 private:
  QFile file_;
};

}  // namespace

FastaParser::FastaParser(std::function<void(Protein)> on_protein,
                         std::function<void(std::string)> on_residues)
    : on_protein_(std::move(on_protein)), on_residues_(std::move(on_residues)) {}

void FastaParser::addHeader(std::string_view header) {
  if (slice_.size() >= kSliceBytes) flush();
  startEntry(header);
}

void FastaParser::addSequence(std::string_view line) {
  if (slice_.size() >= kSliceBytes) {
    flush();
    continues_ = true;
    startEntry("continued");
  }
  slice_.append(line).push_back('\n');
}

void FastaParser::startEntry(std::string_view header) {
  slice_ += concat('>', header, '\n', kPadding, '\n');
}

void FastaParser::flush() {
  if (slice_.empty()) return;
  const FileInMemory file(slice_);
  slice_.clear();
  OpenMS::FASTAFile reader;
  reader.readStart(file.path());
  for (OpenMS::FASTAFile::FASTAEntry entry; reader.readNext(entry);) {
    if (!std::exchange(continues_, false)) on_protein_({entry.identifier, entry.description});
    on_residues_(entry.sequence.substr(kPadding.size()));
  }
}

}  // namespace prefilter
