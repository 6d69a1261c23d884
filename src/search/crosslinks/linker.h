#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace prefilter {

/// Where one end of a linker reacts.
struct ReactiveSites {
  static constexpr std::string_view kAny = "any";
  static constexpr std::string_view kNTerminus = "Protein N-term";
  static constexpr std::string_view kCTerminus = "Protein C-term";

  std::string residues{};
  bool n_terminus = false;
  bool c_terminus = false;
  /// A photoreactive end takes every residue, modified or not.
  bool any = false;

  /// From letters and the three words above. Throws InvalidOption for any other.
  static ReactiveSites named(std::span<const std::string> names);
  [[nodiscard]] std::vector<std::string> names() const;

  bool operator==(const ReactiveSites&) const = default;
};

/// All masses are in daltons.
struct Linker {
  std::string name;
  /// What a link adds to its two peptides.
  double mass = 0;
  ReactiveSites end_a{};
  ReactiveSites end_b{};
  /// What it adds to one peptide when its other end was quenched.
  std::vector<double> mono_links{};
  /// What stays on a peptide when a collision breaks the linker.
  std::vector<double> stubs{};
};

std::span<const Linker> knownLinkers();
/// Throws InvalidOption if there is none of that name.
const Linker& linkerNamed(std::string_view name);

struct CrosslinkOptions {
  Linker linker;
  /// Residues with which an end that takes lysine also reacts, but less often.
  std::string minor_sites = "STY";
  /// How many peptides the engine picks for each spectrum, as one half of a pair.
  std::size_t first_peptides = 256;
  /// About how many partners are then tried for a spectrum.
  std::size_t partners = 15'000;
  /// What the summary, the report and the table for xiVIEW accept.
  double fdr = 0.01;
};

}  // namespace prefilter
