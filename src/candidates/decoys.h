#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "candidates/chemistry.h"
#include "candidates/digester.h"
#include "candidates/protein_database.h"
#include "common/errors.h"

namespace prefilter {

enum class DecoyMode {
  /// Use the database's decoys, or generate them if it has none.
  kAuto,
  /// Generate decoys, in place of any that the database has.
  kGenerate,
  /// Generate none. Those of the database are still known as decoys.
  kOff,
};

struct DecoyOptions {
  DecoyMode mode = DecoyMode::kAuto;
  std::string tag = "DECOY_";
};

/// Where a search's decoys came from, and how their accessions are marked.
struct DecoySource {
  bool generated = false;
  std::string tag;
  bool tag_is_suffix = false;
};

/// Marks the database's own decoys, or appends one decoy per target, in the targets' order.
DecoySource provideDecoys(ProteinDatabase& database, const DecoyOptions& options,
                          const CleavageRule& rule, Specificity specificity, unsigned threads,
                          const Warn& warn);

/// Whether a tag on so many of a database's entries is more than chance.
bool isOnMany(std::size_t entries, std::size_t proteins);

/// Whether the accession has `tag`, or a usual one, at either end.
bool looksLikeDecoy(std::string_view accession, std::string_view tag);

}  // namespace prefilter
