// What the reader of mzML leaves to OpenMS. The TOPP tool links it. The Python package cannot, and
// so has the plain core, and pyOpenMS for the rest.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "read/mzml/mzml_arrays.h"
#include "read/mzml/xml_listener.h"
#include "spectra/spectrum.h"

namespace prefilter {

/// What the core terms say of a spectrum.
struct CoreSpectrum {
  /// 0 for a level that is not read.
  int ms_level = 0;
  bool is_profile = false;
  /// In the unit of its term.
  std::optional<double> start_time{};
  std::size_t stated_length = 0;
  /// The m/z and the charges of each.
  std::vector<Precursor> selected_ions{};
  std::vector<EncodedArray> arrays{};
};

/// The stated charge, or else the possible ones.
inline std::vector<int> chargesOf(int stated, std::vector<int> possible) {
  if (stated > 0 || (stated < 0 && possible.empty())) return {stated};
  return possible;
}

/// Parses the XML, and reads the elements and terms that its listener shows it in turn: the root,
/// and a spectrum's level, time, selected ions and arrays. Throws BadMzML.
class MzMLCore {
 public:
  virtual ~MzMLCore() = default;

  virtual void parse(const std::string& document, const std::string& path,
                     XmlListener& listener) = 0;

  virtual void open(std::string_view element, XmlAttributes attributes) = 0;
  virtual void close(std::string_view element) = 0;
  virtual void readText(std::u16string_view text) = 0;
  /// OpenMS would read only the first of a precursor's, so each is a precursor to it.
  virtual void beginSelectedIon() = 0;
  /// `holder` is the element that the term stands in. A number is well-formed.
  virtual void readTerm(std::string_view holder, int id, const std::string& value) = 0;

  /// Once the spectrum has stated an MS level that is not read.
  [[nodiscard]] virtual bool skipsSpectrum() const = 0;
  /// Gives up on the open spectrum if it is a survey scan, and says whether it is.
  virtual bool skipIfSurvey() = 0;
  /// Just before the spectrum is closed. The core then keeps nothing of it.
  virtual CoreSpectrum takeSpectrum() = 0;
};

/// Any thread may call these. They throw BadMzML.
class MzMLLibraries {
 public:
  virtual ~MzMLLibraries() = default;

  [[nodiscard]] virtual std::unique_ptr<MzMLCore> makeCore(bool reads_surveys) const = 0;
  [[nodiscard]] virtual std::vector<double> fromNumpress(const std::string& bytes,
                                                         EncodedArray::Numpress kind) const = 0;
  /// By PeakPickerHiRes. The points may come in any order.
  [[nodiscard]] virtual std::vector<Peak> centroided(const std::vector<Peak>& profile) const = 0;
  [[nodiscard]] virtual bool looksLikeProfile(const std::vector<Peak>& points) const = 0;
};

}  // namespace prefilter
