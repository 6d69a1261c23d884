#include "write/reduced_fasta.h"

#include <string_view>

#include "base/text.h"
#include "peptides/proteins/decoy_pairs.h"
#include "peptides/proteins/decoys.h"
#include "write/output_file.h"

namespace prefilter {
namespace {

constexpr std::size_t kResiduesPerLine = 80;

std::string record(std::string_view name, std::string_view description, std::string_view sequence) {
  std::string text = concat('>', name, description.empty() ? "" : " ", description, '\n');
  for (std::size_t begin = 0; begin < sequence.size(); begin += kResiduesPerLine) {
    append(text, sequence.substr(begin, kResiduesPerLine), '\n');
  }
  return text;
}

}  // namespace

Reduction writeReducedFasta(const std::string& path, const DatabaseReducer& reducer,
                            const SearchSpace& space, const std::string& decoy_tag,
                            bool allows_suffix) {
  const EntryLevel level = reducer.level();
  const ProteinDatabase& database = space.database;
  const bool tag_is_suffix =
      allows_suffix && space.decoys.tag_is_suffix && space.decoys.tag == decoy_tag;
  const bool makes_partners =
      level == EntryLevel::kPeptide && !space.decoys.generated && database.decoyCount() > 0;

  OutputFile file(path);
  Reduction reduction{.level = level,
                      .database_residues = database.residues().size() - database.size() - 1,
                      .tag_is_suffix = tag_is_suffix};
  reducer.forEachEntry([&](Entry entry) {
    // OpenMS would read the next header as its sequence.
    if (entry.length == 0) return;
    const std::size_t index = database.proteinAt(entry.position);
    const Protein& protein = database.protein(index);
    std::string name(untaggedAccession(protein, space.decoys));
    if (level == EntryLevel::kPeptide) {
      const std::size_t start = entry.position - database.startOf(index);
      append(name, ':', start + 1, '-', start + entry.length);
    }
    const auto write = [&](bool is_decoy, std::string_view mark, std::string_view sequence) {
      const std::string_view tag = is_decoy ? std::string_view(decoy_tag) : "";
      file.write(record(tag_is_suffix ? concat(name, mark, tag) : concat(tag, name, mark),
                        protein.description, sequence));
      ++(is_decoy ? reduction.decoys : reduction.targets);
      reduction.residues += sequence.size();
    };

    const std::string_view sequence = database.residues().substr(entry.position, entry.length);
    write(protein.is_decoy, "", sequence);
    if (makes_partners && !protein.is_decoy) {
      write(true, ":reversed",
            decoySequence(sequence, space.chemistry.cleavage, space.digestion.specificity));
    }
  });
  file.commit();
  return reduction;
}

}  // namespace prefilter
