#pragma once

#include <array>
#include <string_view>

namespace prefilter {

/// A mass shift that open searches of most samples find.
struct CommonShift {
  double daltons;
  /// About the fraction of a run's spectra that has it, if it was not declared.
  float frequency;
  std::string_view residues;
  /// It may also lie at the N-terminus, before these residues. X is any.
  std::string_view first_residues{};
  /// Whether no enzyme cuts after a residue that has it.
  bool blocks_cut = false;
  /// Whether no ion keeps it, so that it has no site. The peptide needs one of `residues` even so.
  bool falls_off = false;
};

/// Only the order of magnitude of a frequency matters. None was fitted.
inline constexpr std::array kCommonShifts{
    CommonShift{-18.010565, 0.005F, "DST", "E"},  // water loss, pyroglutamate
    CommonShift{-17.026549, 0.01F, "N", "Q"},     // ammonia loss, pyroglutamate
    CommonShift{0.984016, 0.02F, "N"},            // deamidation
    CommonShift{0.984016, 0.005F, "Q"},
    CommonShift{14.015650, 0.003F, "EKR"},  // methylation
    CommonShift{15.994915, 0.04F, "M"},     // oxidation
    CommonShift{15.994915, 0.004F, "PW"},
    CommonShift{21.981943, 0.005F, "DE"},            // sodium
    CommonShift{27.994915, 0.005F, "KST", "X"},      // formylation
    CommonShift{31.989829, 0.003F, "CMW"},           // dioxidation
    CommonShift{37.955882, 0.002F, "DE"},            // potassium
    CommonShift{39.994915, 0.002F, "", "C"},         // cyclised carbamidomethyl
    CommonShift{42.010565, 0.005F, "K", "X", true},  // acetylation
    CommonShift{43.005814, 0.01F, "K", "X"},         // carbamylation
    CommonShift{52.911464, 0.003F, "DE"},            // iron
    CommonShift{57.021464, 0.04F, "C"},              // carbamidomethylation
    CommonShift{57.021464, 0.004F, "HKM", "X"},
    CommonShift{79.956815, 0.004F, "Y", "", false, true},  // sulfation
    CommonShift{79.956815, 0.001F, "ST", "", false, true},
    CommonShift{79.966331, 0.01F, "STY"},             // phosphorylation
    CommonShift{114.042927, 0.003F, "CK", "", true},  // two carbamidomethyls, ubiquitin's remnant
};

}  // namespace prefilter
