// A FASTA file is refused, or gives named proteins of letters that fit the room measured for them.
#include <algorithm>

#include "fuzz/fuzz_target.h"
#include "input/fasta_reader.h"

namespace prefilter::test {

void fuzz(std::string_view input) {
  static const ScratchFolder folder;
  const std::string path = folder.write("proteins.fasta", input);
  DatabaseSize room;
  ProteinDatabase database;
  try {
    room = measureFasta(path, [](std::string_view) {});
    database = readFasta(
        path, [](const std::string&) {}, room);
  } catch (const CorruptInput&) {
    return;
  }
  expect(database.size() == room.proteins && database.measure().bytes() <= room.bytes(),
         "the database fits its room");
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
