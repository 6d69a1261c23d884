#include "peptides/protein_database.h"

#include <algorithm>
#include <utility>

namespace prefilter {

void ProteinDatabase::add(Protein protein, std::string_view sequence) {
  firsts_.push_back(first_by_accession_.try_emplace(protein.accession, size()).first->second);
  proteins_.push_back(std::move(protein));
  residues_ += sequence;
  residues_ += kChainEnd;
  starts_.push_back(residues_.size());
}

void ProteinDatabase::extendLast(std::string_view sequence) {
  residues_.insert(residues_.size() - 1, sequence);
  starts_.back() = residues_.size();
}

DatabaseSize ProteinDatabase::measure() const {
  DatabaseSize total{.residues = residues_.size() - size() - 1};
  for (const Protein& protein : proteins_) {
    total.addHeader(protein.accession.size(), protein.description.size());
  }
  return total;
}

std::size_t ProteinDatabase::decoyCount() const {
  return static_cast<std::size_t>(std::ranges::count(proteins_, true, &Protein::is_decoy));
}

std::size_t ProteinDatabase::proteinAt(Position position) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts_, position) - starts_.begin() -
                                  1);
}

}  // namespace prefilter
