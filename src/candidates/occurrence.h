#pragma once

#include <cstdint>
#include <string_view>

#include "candidates/protein_database.h"
#include "common/mass.h"

namespace prefilter {

/// A peptide at one place in the database, before variable modifications.
struct Occurrence {
  std::string_view residues;
  Place place = 0;
  /// Where it would begin if its chain were reversed.
  Place mirrored_place = 0;
  bool starts_protein = false;
  bool ends_protein = false;
  Mass mass = 0;
  /// How many of its residues and termini could have a variable modification.
  std::uint32_t variable_sites = 0;
};

}  // namespace prefilter
