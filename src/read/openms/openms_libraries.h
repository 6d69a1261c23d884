#pragma once

#include "read/mzml/mzml_libraries.h"

namespace prefilter {

/// Those of the OpenMS that the program links.
class OpenMsLibraries : public MzMLLibraries {
 public:
  [[nodiscard]] std::unique_ptr<MzMLCore> makeCore(bool reads_surveys) const override;
  [[nodiscard]] std::vector<double> fromNumpress(const std::string& bytes,
                                                 EncodedArray::Numpress kind) const override;
  [[nodiscard]] std::vector<Peak> centroided(const std::vector<Peak>& profile) const override;
  [[nodiscard]] bool looksLikeProfile(const std::vector<Peak>& points) const override;
};

const MzMLLibraries& openMsLibraries();

}  // namespace prefilter
