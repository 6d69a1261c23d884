// The terms of the PSI-MS vocabulary that OpenMS's handler leaves out, or reads only in part.
// tests/tool/test_vocabulary.py walks the vocabulary to show that none is missed.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "spectra/spectrum.h"

namespace prefilter {

/// A fault in what well-formed XML says. The parser adds the file and the spectrum.
class BadMzML : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A <cvParam>. Most are of no use, so the texts stay the parser's until one is asked for.
struct CvTerm {
  /// 1000511 for MS:1000511, and 0 for a term of another vocabulary.
  int id = 0;
  const char16_t* name = u"";
  const char16_t* value = u"";
  const char16_t* unit = u"";
  const char16_t* unit_name = u"";

  static int idOf(std::u16string_view accession);

  template <typename Ids>
  [[nodiscard]] bool isIn(const Ids& ids) const {
    return std::ranges::find(ids, id) != std::ranges::end(ids);
  }
  [[nodiscard]] std::string accession() const;
  /// With its name, for a message.
  [[nodiscard]] std::string quoted() const;

  // An empty value counts as none. These throw BadMzML where OpenMS would drop the term.
  [[nodiscard]] std::optional<double> real() const;
  [[nodiscard]] std::optional<int> whole() const;
  /// What turns the value into seconds. `usual` is for a term without a unit.
  [[nodiscard]] double secondsPerUnit(double usual) const;
};

/// Takes the term into `precursor` if it is an ion mobility, and the first of its kind.
void readMobility(const CvTerm& term, Precursor& precursor);

/// The analysers of a file's instrument configurations.
class InstrumentTerms {
 public:
  void beginConfiguration(const std::string& id) { current_ = &configurations_[id]; }
  void readOfAnalyser(const CvTerm& term);
  /// Unknown also if the configuration has analysers of both kinds.
  [[nodiscard]] Resolution resolutionOf(const std::string& id) const;

 private:
  struct Analysers {
    bool has_low = false;
    bool has_high = false;
  };

  std::map<std::string, Analysers> configurations_;
  Analysers* current_ = nullptr;
};

/// Collects what one spectrum and its scans say of themselves.
class ScanTerms {
 public:
  void setInstrument(Resolution resolution) { by_instrument_ = resolution; }
  void read(const CvTerm& term);
  /// Thermo's filter string, which starts with the analyser.
  void readFilter(std::u16string_view filter);

  /// Holds the mobility of any precursor that states none of its own.
  [[nodiscard]] const Precursor& mobility() const { return mobility_; }
  /// Takes the place of what `spectrum` lacks.
  void addTo(Spectrum& spectrum) const;

 private:
  std::string title_;
  std::string scan_;
  std::optional<double> elution_time_;
  Precursor mobility_;
  Resolution by_instrument_ = Resolution::kUnknown;
  Resolution by_filter_ = Resolution::kUnknown;
  bool is_negative_ = false;
};

/// Sorts the terms of one array into those for OpenMS, and those that forbid reading it.
class ArrayTerms {
 public:
  /// What was done to the numbers before Zstandard packed them, if it did.
  enum class Zstd { kNone, kPlain, kShuffled, kDictionary };

  /// The term that OpenMS is to be shown in its place, or 0.
  int read(const CvTerm& term);

  /// Throws BadMzML, naming the term, if the numbers would come out wrong.
  void requireReadable() const;
  [[nodiscard]] Zstd zstd() const { return zstd_; }
  [[nodiscard]] bool holdsMasses() const { return holds_masses_; }
  [[nodiscard]] bool holdsMobilities() const { return holds_mobilities_; }

 private:
  std::string unreadable_;
  /// It may be a compression that is newer than this reader.
  std::string unknown_;
  Zstd zstd_ = Zstd::kNone;
  bool states_compression_ = false;
  bool holds_masses_ = false;
  bool holds_mobilities_ = false;
};

}  // namespace prefilter
