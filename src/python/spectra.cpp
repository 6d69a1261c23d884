#include "python/spectra.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "python/bindings.h"
#include "python/installation.h"
#include "read/limits.h"
#include "read/mgf.h"
#include "read/scan_number.h"
#include "search/spectra_in_memory.h"
#include "spectra/envelopes.h"
#include "spectra/survey_linker.h"

namespace prefilter {
namespace {

using Precursors = std::vector<std::pair<double, std::vector<int>>>;
using Windows = std::vector<std::pair<double, double>>;
using Envelopes = std::vector<std::tuple<double, int, int, float, float>>;
using Mobility = std::tuple<std::optional<double>, std::optional<double>, std::optional<double>>;

Spectrum& addPeaks(SpectrumList& list, std::span<const double> mz,
                   std::span<const double> intensity) {
  if (mz.size() != intensity.size() || mz.size() > kMostPeaksPerSpectrum) {
    throw std::invalid_argument(concat(
        "spectrum ", list.spectra.size(), " has ", mz.size(), " m/z values and ", intensity.size(),
        " intensities; it needs as many of each, and at most ", kMostPeaksPerSpectrum));
  }
  Spectrum& spectrum = list.spectra.emplace_back();
  spectrum.native_id = concat("index=", list.spectra.size() - 1);
  spectrum.peaks.reserve(mz.size());
  for (std::size_t i = 0; i < mz.size(); ++i)
    spectrum.peaks.push_back({mz[i], toIntensity(intensity[i])});
  return spectrum;
}

void addSpectrum(SpectrumList& list, const Array<double>& mz, const Array<double>& intensity,
                 const Precursors& precursors, const std::string& native_id, double retention_time,
                 int activation, const Windows& windows, const std::string& scan,
                 const std::string& title, const Mobility& mobility, bool is_negative,
                 const Envelopes& envelopes, int resolution) {
  Spectrum& spectrum = addPeaks(list, spanOf(mz), spanOf(intensity));
  if (envelopes.size() > kMostEnvelopes)
    throw std::invalid_argument(
        concat("a spectrum may have at most ", kMostEnvelopes, " envelopes"));
  for (const auto& [first_mz, charge, isotopes, height, share] : envelopes) {
    if (!isPlausibleMz(first_mz) || !std::in_range<std::uint8_t>(charge) ||
        !std::in_range<std::uint8_t>(isotopes) || !std::isfinite(height) || std::isnan(share) ||
        share < 0 || share > 1)
      throw std::invalid_argument(
          "an envelope needs an m/z, a charge, a number of isotopes, an intensity, and a share "
          "from 0 to 1");
    spectrum.envelopes.push_back({first_mz, height, share, static_cast<std::uint8_t>(charge),
                                  static_cast<std::uint8_t>(isotopes)});
  }
  if (!native_id.empty()) spectrum.native_id = native_id;
  if (std::isfinite(retention_time)) spectrum.retention_time = retention_time;
  spectrum.activation = static_cast<Activation>(activation & 3);
  spectrum.stated_resolution = static_cast<Resolution>(std::clamp(resolution, 0, 2));
  spectrum.scan = scan;
  spectrum.title = title;
  completeScan(spectrum);
  spectrum.is_negative = is_negative;
  const auto& [inverse_mobility, drift_time, faims_voltage] = mobility;
  for (const auto& [precursor_mz, charges] : precursors)
    addPrecursor({precursor_mz, charges, inverse_mobility, drift_time, faims_voltage}, spectrum);
  for (const auto& [low, high] : windows) {
    if (low < high && std::isfinite(high - low)) spectrum.isolation_windows.push_back({low, high});
  }
}

/// It stands after the spectra that were added so far.
void addSurvey(SpectrumList& list, const Array<double>& mz, const Array<double>& intensity,
               const Array<double>& mobilities, const Mobility& mobility, bool is_negative,
               bool is_profile) {
  if (mz.size() != intensity.size()) return;
  SpectrumHeader stated;
  std::tie(stated.inverse_mobility, stated.drift_time, stated.faims_voltage) = mobility;
  stated.is_negative = is_negative;
  SurveyScan& survey = list.surveys.emplace_back(surveyScanWith(stated));
  survey.position = list.spectra.size();
  survey.is_profile = is_profile;
  for (std::size_t i = 0; i < mz.size(); ++i)
    survey.peaks.push_back({mz(i), toIntensity(intensity(i))});
  for (const double value : spanOf(mobilities)) survey.mobilities.push_back(toIntensity(value));
  survey.tidy();
}

/// Turns the survey scans into the envelopes of the spectra around them.
void linkSurveys(SpectrumList& list) {
  if (list.surveys.empty()) return;
  for (std::size_t i = 0; i < list.spectra.size(); ++i) list.spectra[i].position = i;
  list = SurveyLinker().link(std::move(list), /*is_last=*/true).withEnvelopes();
}

void addArrays(SpectrumList& list, const Array<double>& mz, const Array<double>& intensity,
               const Array<std::int64_t>& offsets, const Array<double>& precursor_mz,
               const Array<int>& charge, const Array<double>& retention_time) {
  const std::size_t count = precursor_mz.size();
  const std::span bounds = spanOf(offsets);
  if (mz.size() != intensity.size())
    throw std::invalid_argument("mz and intensity differ in length");
  if (bounds.size() != count + 1 || charge.size() != count || retention_time.size() != count) {
    throw std::invalid_argument(
        "precursor_mz, charge and retention_time need one value for each spectrum");
  }
  if (bounds.front() != 0 || bounds.back() != std::ssize(spanOf(mz)) ||
      !std::ranges::is_sorted(bounds)) {
    throw std::invalid_argument("offsets must ascend from 0 to the number of peaks");
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t peaks = bounds[i + 1] - bounds[i];
    Spectrum& spectrum = addPeaks(list, spanOf(mz).subspan(bounds[i], peaks),
                                  spanOf(intensity).subspan(bounds[i], peaks));
    addPrecursor({precursor_mz(i), {charge(i)}}, spectrum);
    if (std::isfinite(retention_time(i))) spectrum.retention_time = retention_time(i);
  }
}

SpectrumList readSpectra(const std::filesystem::path& path) {
  const OpenInput open = spectrumFiles({path}, pyOpenMsReading(1, /*reads_surveys=*/true));
  SpectrumList list;
  for (const auto input = open(0); !input->atEnd();) {
    SpectrumList piece = input->next(0)();
    list.counts += piece.counts;
    std::ranges::move(piece.spectra, std::back_inserter(list.spectra));
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
  return list;
}

/// In the order of addSpectrum()'s arguments.
nb::tuple fieldsOf(const Spectrum& spectrum) {
  std::vector<double> mz;
  std::vector<double> intensity;
  for (const Peak& peak : spectrum.peaks) {
    mz.push_back(peak.mz);
    intensity.push_back(peak.intensity);
  }
  Precursors precursors{{spectrum.precursor_mz, spectrum.charges}};
  for (const Precursor& further : spectrum.further_precursors)
    precursors.emplace_back(further.mz, further.charges);
  Windows windows;
  for (const MzRange window : spectrum.isolation_windows)
    windows.emplace_back(window.low, window.high);
  Envelopes envelopes;
  for (const Envelope& one : spectrum.envelopes)
    envelopes.emplace_back(one.mz, one.charge, one.isotopes, one.intensity, one.share);
  return nb::make_tuple(
      mz, intensity, precursors, spectrum.native_id, spectrum.retention_time,
      static_cast<int>(spectrum.activation), windows, spectrum.scan, spectrum.title,
      Mobility{spectrum.inverse_mobility, spectrum.drift_time, spectrum.faims_voltage},
      spectrum.is_negative, envelopes, static_cast<int>(spectrum.stated_resolution));
}

std::optional<std::size_t> indexOf(const SpectrumList& list, std::string_view native_id) {
  const auto found = std::ranges::find(list.spectra, native_id, &Spectrum::native_id);
  if (found == list.spectra.end()) return std::nullopt;
  return found - list.spectra.begin();
}

}  // namespace

OpenInput loadedSpectra(const SpectraInputs& inputs, const Job& job) {
  const Settings& settings = job.settings;
  return [&inputs, files = spectrumFiles(job.spectra_paths,
                                         pyOpenMsReading(settings.threads(),
                                                         settings.precursor.looksBeyondStated()))](
             std::size_t input) -> std::unique_ptr<SpectraInput> {
    if (const std::shared_ptr<SpectrumList> list = inputs.load(input))
      return std::make_unique<SpectraInMemory>(list);
    return files(input);
  };
}

void bindSpectra(nb::module_& module) {
  nb::class_<SpectrumList>(module, "SpectrumList")
      .def(nb::init<>())
      .def("__len__", [](const SpectrumList& list) { return list.spectra.size(); })
      .def("add", addSpectrum)
      .def("add_survey", addSurvey)
      .def("link_surveys", linkSurveys, nb::call_guard<nb::gil_scoped_release>())
      .def("add_arrays", addArrays)
      .def("fields_of", [](const SpectrumList& list,
                           std::size_t index) { return fieldsOf(list.spectra.at(index)); })
      .def("index_of", indexOf);
  module.def("fields_of_mgf_parameters", [](const std::vector<std::string>& lines) {
    return fieldsOf(parseMgfParameters(lines, "a spectrum's parameters"));
  });
  module.def("read_spectra", readSpectra, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace prefilter
