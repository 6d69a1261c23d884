#include "io/databases.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "io/chemistry_loader.h"
#include "io/fasta_reader.h"

namespace prefilter {
namespace {

// As MaxQuant, FragPipe, quantms and the Universal Contaminants library write them.
constexpr std::array<std::string_view, 4> kContaminantTags{"CON__", "Cont_", "contam_",
                                                           "contaminant_"};

bool startsWithIgnoringCase(std::string_view text, std::string_view start) {
  return equalIgnoringCase(text.substr(0, start.size()), start);
}

/// At its start, or after a database's name or a decoy's tag: "sp|Cont_P00761|TRYP_PIG".
bool hasContaminantTag(std::string_view accession) {
  for (;;) {
    const auto isTag = [&](std::string_view tag) { return startsWithIgnoringCase(accession, tag); };
    if (std::ranges::any_of(kContaminantTags, isTag)) return true;
    const std::size_t separator = accession.find_first_of("|_");
    if (separator == std::string_view::npos) return false;
    accession.remove_prefix(separator + 1);
  }
}

bool namesContaminants(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename();
  return startsWithIgnoringCase(name, "contam") || startsWithIgnoringCase(name, "crap");
}

void appendProteins(ProteinDatabase& database, const ProteinDatabase& further,
                    const std::string& path, const Warn& warn) {
  const std::size_t earlier = database.size();
  std::size_t repeated = 0;
  for (std::size_t i = 0; i < further.size(); ++i) {
    database.add(further.protein(i), further.sequence(i));
    repeated += database.firstWithAccessionOf(earlier + i) < earlier ? 1 : 0;
  }
  if (repeated == 0) return;
  warn(concat(repeated, " accessions of '", path,
              "' are also in an earlier file of -database; both sequences are searched"));
}

ProteinDatabase readDatabases(const std::vector<std::string>& paths, const SearchMethod& method,
                              const Warn& warn) {
  ProteinDatabase database;
  for (const std::string& path : paths) {
    ProteinDatabase part = readFasta(path, method.settings.decoys, method.budget, warn);
    const bool are_all = paths.size() > 1 && namesContaminants(path);
    for (std::size_t i = 0; i < part.size(); ++i) {
      if (are_all || hasContaminantTag(part.protein(i).accession)) part.markAsContaminant(i);
    }
    if (database.size() == 0) {
      database = std::move(part);
    } else {
      appendProteins(database, part, path, warn);
      method.budget.require(database.measure().bytes(), "the files of -database");
    }
  }
  return database;
}

}  // namespace

SearchSpace loadSearchSpace(const std::vector<std::string>& paths, const SearchMethod& method,
                            const Warn& warn) {
  const Settings& settings = method.settings;
  const Chemistry chemistry = loadChemistry(settings.chemistry);
  SearchSpace space{chemistry, Alphabet(chemistry, warn), settings.digestion,
                    settings.modification_limits};
  ProteinDatabase& database = space.database;
  database = readDatabases(paths, method, warn);
  space.decoys = provideDecoys(database, settings.decoys, chemistry.cleavage,
                               settings.digestion.specificity, settings.threads(), warn);
  // Leaving out the contaminants then takes as many false targets as decoys.
  const std::size_t targets = database.size() / 2;
  for (std::size_t i = 0; space.decoys.generated && i < targets; ++i) {
    if (database.protein(i).is_contaminant) database.markAsContaminant(targets + i);
  }
  return space;
}

}  // namespace prefilter
