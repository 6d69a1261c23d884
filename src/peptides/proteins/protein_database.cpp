#include "peptides/proteins/protein_database.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/parallel.h"

namespace prefilter {

void ProteinDatabase::add(Protein protein, std::string_view sequence) {
  tally(protein, 1);
  proteins_.push_back(std::move(protein));
  firsts_.emplace_back();
  while (indexed_ < size()) indexNext(hashOf(indexed_));
  residues_.push_back(kChainEnd);
  starts_.emplace_back();
  extendLast(sequence);
}

void ProteinDatabase::extendLast(std::string_view sequence) {
  const std::size_t end = residues_.size() - 1;
  residues_.resize(residues_.size() + sequence.size());
  std::ranges::copy(sequence, &residues_[end]);
  residues_.back() = kChainEnd;
  starts_.back() = residues_.size();
}

void ProteinDatabase::append(std::span<ProteinDatabase> parts, unsigned threads) {
  while (indexed_ < size()) indexNext(hashOf(indexed_));
  // Where each part goes. Its residues start with the chain end that the part before ends in.
  std::vector<std::pair<std::size_t, Position>> places;
  std::size_t count = size();
  Position end = residues_.size() - 1;
  for (const ProteinDatabase& part : parts) {
    places.emplace_back(count, end);
    count += part.size();
    end += part.residues_.size() - 1;
    decoys_ += part.decoys_;
    contaminants_ += part.contaminants_;
  }
  proteins_.resize(count);
  firsts_.resize(count);
  starts_.resize(count + 1);
  residues_.resize(end + 1);

  const std::size_t first_new = indexed_;
  std::vector<std::uint32_t> hashes(count - first_new);
  parallelFor(parts.size(), threads, [&](std::size_t number, unsigned /*worker*/) {
    ProteinDatabase part = std::move(parts[number]);
    const auto [first, shift] = places[number];
    std::ranges::copy(part.residues().substr(1), residues_.data() + shift + 1);
    for (std::size_t i = 0; i < part.size(); ++i) {
      proteins_[first + i] = std::move(part.proteins_[i]);
      starts_[first + i + 1] = part.starts_[i + 1] + shift;
      hashes[first + i - first_new] = hashOf(first + i);
    }
  });
  // The table is far larger than a cache, so the slots are fetched ahead.
  constexpr std::size_t kAhead = 16;
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    indexNext(hashes[i]);
    if (i + kAhead < hashes.size())
      __builtin_prefetch(&slots_[hashes[i + kAhead] & (slots_.size() - 1)]);
  }
}

void ProteinDatabase::appendChangedCopies(
    unsigned threads, const std::function<void(Protein&, std::span<char>)>& change) {
  constexpr std::size_t kProteinsPerTask = 256;
  const std::size_t count = size();
  const std::size_t shift = residues_.size() - 1;
  proteins_.resize(2 * count);
  firsts_.resize(2 * count);
  starts_.resize(2 * count + 1);
  residues_.reserve(2 * shift + 1);
  residues_.resize(2 * shift + 1);
  // A sequence may be read with the chain end before it, so all of those come first.
  parallelForBlocks(count, kProteinsPerTask, threads, [&](std::size_t begin, std::size_t end) {
    std::copy(&residues_[starts_[begin]], &residues_[starts_[end] - 1] + 1,
              &residues_[starts_[begin] + shift]);
  });
  parallelForBlocks(count, kProteinsPerTask, threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      proteins_[count + i] = proteins_[i];
      firsts_[count + i] = count + firsts_[i];
      starts_[count + i + 1] = starts_[i + 1] + shift;
      change(proteins_[count + i], {&residues_[starts_[i] + shift], sequence(i).size()});
    }
  });
  for (const Protein& copy : std::span(proteins_).subspan(count)) tally(copy, 1);
}

void ProteinDatabase::reserve(const DatabaseSize& size) {
  residues_.reserve(size.residues);
  proteins_.reserve(size.proteins);
  firsts_.reserve(size.proteins);
  starts_.reserve(size.proteins + 1);
}

std::vector<std::size_t> ProteinDatabase::proteinsWhere(
    const std::function<bool(const Protein&)>& holds, unsigned threads) const {
  constexpr std::size_t kProteinsPerTask = 16'384;
  std::vector<std::uint8_t> is_found(size());
  parallelForBlocks(size(), kProteinsPerTask, threads, [&](std::size_t begin, std::size_t end) {
    std::transform(proteins_.data() + begin, proteins_.data() + end, &is_found[begin], holds);
  });
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < size(); ++i) {
    if (is_found[i] != 0) found.push_back(i);
  }
  return found;
}

ProteinDatabase::Slot& ProteinDatabase::slotOf(std::uint32_t hash,
                                               std::optional<std::string_view> accession) {
  for (std::size_t i = hash;; ++i) {
    Slot& slot = slots_[i & (slots_.size() - 1)];
    if (slot.protein_plus_one == 0 ||
        (slot.hash == hash && proteins_[slot.protein_plus_one - 1].accession == accession))
      return slot;
  }
}

std::uint32_t ProteinDatabase::hashOf(std::size_t index) const {
  return static_cast<std::uint32_t>(std::hash<std::string>{}(proteins_[index].accession));
}

void ProteinDatabase::indexNext(std::uint32_t hash) {
  if (2 * indexed_ >= slots_.size()) {
    const BigVector<Slot> old =
        std::exchange(slots_, BigVector<Slot>(std::max<std::size_t>(16, 2 * slots_.size())));
    for (const Slot slot : old) {
      if (slot.protein_plus_one != 0) slotOf(slot.hash, std::nullopt) = slot;
    }
  }
  Slot& slot = slotOf(hash, proteins_[indexed_].accession);
  if (slot.protein_plus_one == 0) slot = {hash, static_cast<std::uint32_t>(indexed_ + 1)};
  firsts_[indexed_++] = slot.protein_plus_one - 1;
}

DatabaseSize ProteinDatabase::measure() const {
  DatabaseSize total{.residues = residues_.size() - size() - 1};
  for (const Protein& protein : proteins_) {
    total.addHeader(protein.accession.size(), protein.description.size());
  }
  return total;
}

void ProteinDatabase::mark(std::size_t index, bool Protein::*flag) {
  tally(proteins_[index], -1);
  proteins_[index].*flag = true;
  tally(proteins_[index], 1);
}

void ProteinDatabase::tally(const Protein& protein, int times) {
  decoys_ += protein.is_decoy ? times : 0;
  contaminants_ += protein.is_contaminant && !protein.is_decoy ? times : 0;
}

std::size_t ProteinDatabase::proteinAt(Position position) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts_, position) - starts_.begin() -
                                  1);
}

}  // namespace prefilter
