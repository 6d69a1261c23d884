#include "options/chemistry/modification_behaviour.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "options/chemistry/modification_names.h"
#include "options/nearest_names.h"

namespace prefilter {
namespace {

/// Beside biotins and the remnants of ubiquitin and its kin. Trypsin still cuts after some
/// methylated residues.
constexpr std::array<std::string_view, 26> kBlockingOnLysine{
    "Acetyl",           "ADP-Ribosyl",   "Benzoyl",           "Butyryl",
    "Carboxyethyl",     "Carboxymethyl", "Crotonyl",          "GGQ",
    "Gluratylation",    "Hex",           "hydroxyisobutyryl", "Lactyl",
    "Lactylation",      "Lipoyl",        "Malonyl",           "Myristoyl",
    "Palmitoyl",        "Propionyl",     "pupylation",        "Succinyl",
    "SUMO2135",         "SUMO3549",      "Trimethyl",         "3-phosphoglyceryl",
    "CAMthiopropanoyl", "Hex(2)"};

/// Beside the sugars with "Hex" in their title. UniMod lists their loss for some sites or for none.
constexpr std::array<std::string_view, 8> kLabile{"ADP-Ribosyl",    "Galactosyl", "Glucuronyl",
                                                  "Glycosyl",       "Hep",        "MurNAc",
                                                  "phosphoRibosyl", "Sulfo"};

struct DiagnosticIon {
  /// A part of the titles that have it.
  std::string_view group;
  double mz;
};

/// The oxonium ions of sugars with their usual losses, and for ADP-ribose those of adenine,
/// adenosine less water, AMP and ADP. Plain hexoses give too weak an ion to miss.
constexpr std::array<DiagnosticIon, 14> kDiagnosticIons{{{"HexNAc", 204.086649},
                                                         {"HexNAc", 186.076084},
                                                         {"HexNAc", 168.065520},
                                                         {"HexNAc", 138.054955},
                                                         {"GlcNAc", 204.086649},
                                                         {"NeuAc", 292.102693},
                                                         {"NeuAc", 274.092128},
                                                         {"NeuGc", 308.097608},
                                                         {"NeuGc", 290.087043},
                                                         {"Bacillosamine", 229.118283},
                                                         {"ADP-Ribosyl", 136.061772},
                                                         {"ADP-Ribosyl", 250.093466},
                                                         {"ADP-Ribosyl", 348.070361},
                                                         {"ADP-Ribosyl", 428.036692}}};

}  // namespace

bool blocksCut(const UniModEntry& entry) {
  // Deamidated arginine is citrulline.
  if (entry.name == "Deamidated (R)") return true;
  std::string_view title = entry.title;
  if (title.starts_with("Label:")) title.remove_prefix(title.find('+') + 1);
  // Heavy forms, such as "Acetyl:2H(3)", block as the light ones do.
  title = title.substr(0, title.find(':'));
  return siteOf(entry.name) == "K" && (title.ends_with("GG") || title.starts_with("LRGG") ||
                                       containsIgnoringCase(title, "biotin") ||
                                       std::ranges::count(kBlockingOnLysine, title) > 0);
}

bool isLabile(const UniModEntry& entry) {
  return entry.title.find("Hex") != std::string::npos ||
         std::ranges::count(kLabile, entry.title) > 0 ||
         (entry.neutral_loss > 0 && std::abs(entry.neutral_loss - entry.daltons) < 0.001);
}

std::vector<double> diagnosticIonsOf(const UniModEntry& entry) {
  std::vector<double> mzs;
  for (const auto& [group, mz] : kDiagnosticIons) {
    if (entry.title.find(group) != std::string::npos) mzs.push_back(mz);
  }
  return mzs;
}

}  // namespace prefilter
