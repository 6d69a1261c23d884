#include "read/fasta/databases.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "read/fasta/fasta_reader.h"

namespace prefilter {
namespace {

// As MaxQuant, FragPipe, quantms and the Universal Contaminants library write them.
constexpr std::array<std::string_view, 4> kContaminantTags{"CON__", "Cont_", "contam_",
                                                           "contaminant_"};

/// "cRAP_", "cRAP-", "crap|", or "cRAP001" as in the Cambridge copy of that list.
bool startsWithCrapTag(std::string_view text) {
  constexpr std::string_view kTag = "cRAP";
  return startsWithIgnoringCase(text, kTag) &&
         text.find_first_of("_-|0123456789", kTag.size()) == kTag.size();
}

/// At its start, or after a database's name or a decoy's tag: "sp|Cont_P00761|TRYP_PIG".
bool hasContaminantTag(std::string_view accession) {
  // UniProt's entry name, in capitals after the second '|', may spell anything.
  const bool has_entry_name = std::ranges::count(accession, '|') >= 2;
  for (;;) {
    const auto isTag = [&](std::string_view tag) { return startsWithIgnoringCase(accession, tag); };
    if (std::ranges::any_of(kContaminantTags, isTag)) return true;
    const bool is_entry_name = has_entry_name && accession.starts_with("CRAP") &&
                               accession.find('|') == std::string_view::npos;
    if (startsWithCrapTag(accession) && !is_entry_name) return true;
    const std::size_t separator = accession.find_first_of("|_");
    if (separator == std::string_view::npos) return false;
    accession.remove_prefix(separator + 1);
  }
}

bool namesContaminants(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename();
  return startsWithIgnoringCase(name, "contam") || startsWithIgnoringCase(name, "crap");
}

void appendProteins(ProteinDatabase& database, ProteinDatabase further, const std::string& path,
                    const Warn& warn) {
  const std::size_t earlier = database.size();
  database.append({&further, 1}, 1);
  std::size_t repeated = 0;
  for (std::size_t i = earlier; i < database.size(); ++i) {
    repeated += database.firstWithAccessionOf(i) < earlier ? 1 : 0;
  }
  if (repeated == 0) return;
  warn(concat(repeated, " accessions of '", path,
              "' are also in an earlier file of -database; both sequences are searched"));
}

std::vector<DatabaseFile> readDatabases(const std::vector<std::string>& paths,
                                        const SearchMethod& method, const Warn& warn) {
  std::vector<DatabaseFile> files;
  std::uint64_t bytes = 0;
  for (const std::string& path : paths) {
    ProteinDatabase part = readFasta(path, method.settings.decoys, method.budget, warn);
    const bool are_all = paths.size() > 1 && namesContaminants(path);
    const auto isContaminant = [&](const Protein& protein) {
      return are_all || hasContaminantTag(protein.accession);
    };
    for (const std::size_t i : part.proteinsWhere(isContaminant, method.threads())) {
      part.markAsContaminant(i);
    }
    if (paths.size() > 1) {
      bytes += part.measure().bytes();
      method.budget.require(bytes, "the files of -database");
    }
    if (!files.empty()) part.markAllAsOfFile(static_cast<std::uint32_t>(files.size()));
    files.push_back({path, std::move(part)});
  }
  return files;
}

ProteinDatabase joinDatabases(std::vector<DatabaseFile> files, const Warn& warn) {
  ProteinDatabase database;
  for (DatabaseFile& file : files) {
    if (database.size() == 0) {
      database = std::move(file.proteins);
    } else {
      appendProteins(database, std::move(file.proteins), file.path, warn);
    }
  }
  return database;
}

}  // namespace

SearchSpace loadSearchSpace(const std::vector<std::string>& paths, const SearchMethod& method,
                            const ChemistryCatalogue& catalogue, const Warn& warn) {
  const Settings& settings = method.settings;
  const Chemistry chemistry = makeChemistry(settings.chemistry, catalogue);
  SearchSpace space{chemistry, Alphabet(chemistry, warn), settings.digestion,
                    settings.modification_limits};
  std::vector<DatabaseFile> files = readDatabases(paths, method, warn);
  const Specificity specificity = settings.digestion.specificity;
  std::optional<DecoySource> by_file;
  if (files.size() > 1) {
    by_file = provideDecoysByFile(files, settings.decoys, chemistry.cleavage, specificity,
                                  settings.threads(), warn);
  }
  space.database = joinDatabases(std::move(files), warn);
  space.decoys = by_file ? *by_file
                         : provideDecoys(space.database, settings.decoys, chemistry.cleavage,
                                         specificity, settings.threads(), warn);
  return space;
}

}  // namespace prefilter
