// The outputs that list matches: idXML, TSV and pin.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/spool.h"
#include "identify/rank/matches.h"
#include "identify/settings.h"
#include "identify/summary.h"
#include "io/job.h"
#include "io/output_file.h"
#include "peptides/decoys.h"
#include "spectra/spectrum.h"

namespace prefilter {

struct SpectrumMatches {
  /// The path of the spectrum's file, as outputs name it.
  std::string_view file;
  /// Counts the searched spectra of all files, from 0.
  std::size_t number;
  const PreparedSpectrum& spectrum;
  /// Best first, and never empty.
  std::span<const Match> matches;
  /// One for each match.
  std::span<const PeptideDescription> peptides;
};

/// An output that is written as a stream: formatted on all threads, and then written in order.
class MatchWriter {
 public:
  virtual ~MatchWriter() = default;

  /// Appends the spectrum's text. Called from several threads at once.
  virtual void format(const SpectrumMatches& result, std::string& text) = 0;
  virtual void write(std::string_view text) = 0;
  /// Follows the last text of each input file.
  virtual void endInput() {}
  /// Makes the files appear. Without this call nothing does.
  virtual void commit(const Summary& summary) = 0;
};

/// Text that waits on disk for the error rates, which are known only when the run ends.
class PendingText {
 public:
  /// Stands where a first hit's rates go. No other text has it, since escaping replaces controls.
  static constexpr char kRatesMark = '\1';
  using FormatRates = void (*)(const FirstHit& hit, std::string& text);

  PendingText(const std::string& output_path, FormatRates format)
      : spool_(output_path), format_(format) {}

  void write(std::string_view text) {
    spool_.write(text);
    size_ += text.size();
  }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Copies on, up to byte `end`, with the rates in place of the marks.
  void copyTo(OutputFile& file, std::uint64_t end, const FirstHits& hits) {
    std::string text;
    spool_.forEachBlock(std::exchange(copied_, end), end, [&](std::string_view block) {
      text.clear();
      for (std::size_t mark = 0; (mark = block.find(kRatesMark)) != std::string_view::npos;) {
        text += block.substr(0, mark);
        format_(hits[marks_++], text);
        block.remove_prefix(mark + 1);
      }
      file.write(text += block);
    });
  }

 private:
  Spool spool_;
  FormatRates format_;
  std::uint64_t size_ = 0;
  std::uint64_t copied_ = 0;
  std::size_t marks_ = 0;
};

/// A modified peptide with its shift, as in "[Acetyl]-PEM[Oxidation]C[+57.0215]K".
std::string proForma(const Match& match, const PeptideDescription& peptide);

/// One idXML for each input file. OpenMS's own writer needs every hit in memory as an object, and
/// is several times slower than the search.
std::unique_ptr<MatchWriter> makeIdXmlWriter(const Job& job, const Settings& settings,
                                             const SearchSpace& space);
/// One table of the hits of all input files.
std::unique_ptr<MatchWriter> makeTsvWriter(const std::string& path,
                                           const ProteinDatabase& database);
/// The hits of all input files with their features, as Percolator and mokapot read them.
std::unique_ptr<MatchWriter> makePinWriter(const std::string& path, const Settings& settings,
                                           const ProteinDatabase& database);

}  // namespace prefilter
