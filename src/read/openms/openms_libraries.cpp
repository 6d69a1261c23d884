#include "read/openms/openms_libraries.h"

#include <OpenMS/FORMAT/MSNumpressCoder.h>
#include <OpenMS/KERNEL/MSSpectrum.h>

#include "read/openms/openms_internals.h"
#include "read/openms/openms_versions.h"

// openms_versions.h knows where it is.
#include PREFILTER_PEAK_PICKER_H

namespace prefilter {
namespace {

OpenMS::MSSpectrum openMsSpectrumOf(const std::vector<Peak>& peaks) {
  OpenMS::MSSpectrum spectrum;
  spectrum.reserve(peaks.size());
  for (const Peak& peak : peaks) spectrum.push_back({peak.mz, peak.intensity});
  return spectrum;
}

}  // namespace

std::unique_ptr<MzMLCore> OpenMsLibraries::makeCore(bool reads_surveys) const {
  return makeOpenMsCore(reads_surveys);
}

std::vector<double> OpenMsLibraries::fromNumpress(const std::string& bytes,
                                                  EncodedArray::Numpress kind) const {
  using OpenMS::MSNumpressCoder;
  MSNumpressCoder::NumpressConfig config;
  config.np_compression = static_cast<MSNumpressCoder::NumpressCompression>(kind);
  std::vector<double> numbers;
  try {
    MSNumpressCoder().decodeNPRaw(bytes, numbers, config);
  } catch (const OpenMS::Exception::BaseException& error) {
    throw BadMzML(error.what());
  }
  return numbers;
}

std::vector<Peak> OpenMsLibraries::centroided(const std::vector<Peak>& profile) const {
  thread_local const OpenMS::PeakPickerHiRes kPicker;
  OpenMS::MSSpectrum points = openMsSpectrumOf(profile);
  points.sortByPosition();
  OpenMS::MSSpectrum picked;
  kPicker.pick(points, picked);
  std::vector<Peak> peaks;
  peaks.reserve(picked.size());
  for (const auto& peak : picked) peaks.push_back({peak.getMZ(), peak.getIntensity()});
  return peaks;
}

bool OpenMsLibraries::looksLikeProfile(const std::vector<Peak>& points) const {
  return openMsSpectrumOf(points).getType(true) == OpenMS::SpectrumSettings::SpectrumType::PROFILE;
}

const MzMLLibraries& openMsLibraries() {
  static const OpenMsLibraries kLibraries;
  return kLibraries;
}

}  // namespace prefilter
