// A FASTA file is refused, or gives named proteins of letters.
#include <algorithm>

#include "fuzz/fuzz_target.h"
#include "read/fasta/fasta_reader.h"

namespace prefilter::test {

void fuzz(std::string_view input) {
  static const ScratchFolder folder;
  const std::string path = folder.write("proteins.fasta", input);
  static const HostBudget budget([] {
    Settings settings;
    settings.searcher.threads = 1;
    return settings;
  }());
  ProteinDatabase database;
  try {
    database = readFasta(path, {}, budget, [](const std::string&) {});
  } catch (const CorruptInput&) {
    return;
  }
  expect(std::ranges::all_of(database.residues(),
                             [](char c) { return (c >= 'A' && c <= 'Z') || c == kChainEnd; }),
         "residues are letters");
  for (std::size_t i = 0; i < database.size(); ++i) {
    const Protein& protein = database.protein(i);
    expect(!protein.accession.empty(), "each protein has an accession");
    expect(protein.accession.find_first_of(" \t\r\n") == std::string::npos &&
               protein.description.find_first_of("\r\n") == std::string::npos,
           "a header can be written back as one line");
  }
}

}  // namespace prefilter::test
