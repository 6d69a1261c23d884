// The outputs that list matches: idXML, TSV and pin.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "identify/rank/ranker.h"
#include "identify/settings.h"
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
  /// Makes the file appear. Without this call nothing does.
  virtual void commit() = 0;
};

/// What an idXML says about the run that made it.
struct RunDescription {
  const Settings& settings;
  const SearchSpace& space;
  std::string database_path;
  std::string spectra_path;
  /// As 1999-12-31T23:59:59.
  std::string date;
  /// The charges that were searched: those to try, and any others that spectra state.
  int min_charge = settings.precursor.min_charge;
  int max_charge = settings.precursor.max_charge;
};

/// The idXML of one input file. OpenMS's own writer needs every hit in memory as an object, and
/// is several times slower than the search.
std::unique_ptr<MatchWriter> makeIdXmlWriter(const std::string& path, RunDescription run);
/// One table of the hits of all input files.
std::unique_ptr<MatchWriter> makeTsvWriter(const std::string& path,
                                           const ProteinDatabase& database);
/// The hits of all input files with their features, as Percolator and mokapot read them.
std::unique_ptr<MatchWriter> makePinWriter(const std::string& path, const Settings& settings,
                                           const ProteinDatabase& database);

}  // namespace prefilter
