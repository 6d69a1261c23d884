#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "candidates/protein_database.h"

namespace prefilter {

/// Gathers lines of FASTA into slices, and has OpenMS parse each. The calls to `on_protein` and
/// `on_residues` come in the file's order, the last of them in flush().
class FastaParser {
 public:
  FastaParser(std::function<void(Protein)> on_protein,
              std::function<void(std::string)> on_residues);

  /// `header` is the line without its '>'.
  void addHeader(std::string_view header);
  /// `line` has no '>'.
  void addSequence(std::string_view line);
  void flush();

 private:
  void startEntry(std::string_view header);

  std::function<void(Protein)> on_protein_;
  std::function<void(std::string)> on_residues_;
  std::string slice_;
  /// Whether the slice's first entry only continues the protein before it.
  bool continues_ = false;
};

}  // namespace prefilter
