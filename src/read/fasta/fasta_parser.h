#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "peptides/proteins/protein_database.h"

namespace prefilter {

/// What all parsers of one file share.
struct FastaFile {
  std::string path;
  std::string decoy_tag;
  /// Of the budget. Proteins that take more are only measured, to name the budget that would do.
  std::uint64_t bytes_left = 0;
};

/// Turns a stretch of a FASTA file into proteins. It may start at the file's first line, or at any
/// header. Throws CorruptInput.
class FastaParser {
 public:
  explicit FastaParser(const FastaFile& file) : file_(&file) {}

  /// Goes on with trimmed lines that each end in '\n'. Lines are numbered from 1.
  void read(std::string_view lines, std::size_t first_line);

  /// The last may go on in further lines. They are whole only if size() fits.
  [[nodiscard]] ProteinDatabase& proteins() { return proteins_; }
  [[nodiscard]] const DatabaseSize& size() const { return size_; }
  /// The proteins that look like decoys.
  [[nodiscard]] std::uint64_t tagged() const { return tagged_; }

 private:
  [[noreturn]] void fail(const std::string& cause) const;
  [[nodiscard]] bool fits() const { return size_.bytes() <= file_->bytes_left; }

  void readLine(std::string_view line);
  void startProtein(std::string_view line);
  void readComment(char mark, std::string_view text);
  void readSequence(std::string_view line);
  /// Valid until the next call.
  std::string_view residuesOf(std::string_view line);

  const FastaFile* file_;
  ProteinDatabase proteins_;
  DatabaseSize size_;
  std::uint64_t tagged_ = 0;

  std::size_t line_ = 0;
  bool has_header_ = false;
  std::string first_comment_;
  /// Of a comment that may be meant as a header, so that no sequence may follow it.
  std::size_t doubtful_line_ = 0;
  std::string accession_;
  std::size_t length_ = 0;
  /// Of the current line.
  std::string residues_;
};

}  // namespace prefilter
