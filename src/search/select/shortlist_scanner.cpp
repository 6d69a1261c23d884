#include "search/select/shortlist_scanner.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "kernels/shared/row_score.h"

namespace prefilter {
namespace {

bool resolvesResidues(const SearchSpace& space, Tolerance tolerance) {
  const Alphabet& alphabet = space.alphabet;
  Mass lightest = kAllMasses.high;
  for (std::size_t i = 0; i < alphabet.masses().size(); ++i) {
    const auto symbol = static_cast<Symbol>(i);
    if (letterIndex(alphabet.letter(symbol)) >= kLetters) continue;
    lightest = std::min(
        {lightest, alphabet.mass(symbol), alphabet.mass(symbol) - alphabet.labileMass(symbol)});
  }
  const double heaviest_peptide = toDaltons(std::ranges::max(alphabet.masses())) *
                                  static_cast<double>(space.digestion.max_length + 2);
  // The tolerance is two bins, which leaves room for ions that are heavier than their symbols.
  return toDaltons(lightest) > tolerance.daltonsAt(heaviest_peptide);
}

}  // namespace

ShortlistScanner::ShortlistScanner(const SearchSpace& space, const Settings& settings,
                                   const WindowDirectory& directory,
                                   std::span<ShortlistSpectrum> spectra, OccurrenceQuota& quota)
    : alphabet_(space.alphabet),
      directory_(directory),
      spectra_(spectra),
      quota_(quota),
      depth_(settings.depth()),
      has_mirror_images_(decoysMirrorTargets(space)),
      mirror_distance_(space.database.startOf(proteinsToWalk(space)) - space.database.startOf(0)),
      resolves_residues_(resolvesResidues(space, settings.fragment.tolerance)),
      digester_(space),
      bound_(settings.fragment.tolerance),
      queues_(spectra.size(), settings.digestion.max_length) {}

ShortlistScanner::Effort ShortlistScanner::walk(std::size_t first_protein,
                                                std::size_t end_protein) {
  const auto queue = [&](std::span<const Symbol> symbols, Mass mass, MirroredPositions positions) {
    if (!directory_.mayHold(mass)) return;
    directory_.forEachSpectrum(mass, [&](std::size_t spectrum) {
      ++effort_.pairs;
      if (!queues_.hasRoom(spectrum, symbols)) scoreQueue(spectrum);
      queues_.push(spectrum, positions, symbols);
    });
  };
  digester_.digest(first_protein, end_protein, {}, queue);
  return std::exchange(effort_, {});
}

void ShortlistScanner::finish() {
  for (std::size_t spectrum = 0; spectrum < spectra_.size(); ++spectrum) scoreQueue(spectrum);
}

void ShortlistScanner::scoreQueue(std::size_t index) {
  ShortlistSpectrum& spectrum = spectra_[index];
  bound_.setQuery(spectrum.slots, *spectrum.rule);
  const std::int64_t least_cost_per_bond = resolves_residues_ ? spectrum.query.cost_per_bin : 0;
  queues_.drain(index, [&](MirroredPositions positions, std::span<const Symbol> symbols) {
    const std::int64_t least_cost = least_cost_per_bond * (std::ssize(symbols) - 3);
    const auto mayBeKept = [&](std::int64_t most) {
      return most - least_cost >= spectrum.best.floor() && most > 0;
    };
    const auto [most, most_of_image] =
        has_mirror_images_ ? bound_.of<2>(symbols) : std::array{bound_.of<1>(symbols)[0], 0U};
    if (mayBeKept(most)) offer(spectrum, positions.own, symbols);
    if (mayBeKept(most_of_image)) {
      mirror_image_.assign(symbols.begin(), symbols.end());
      std::reverse(mirror_image_.begin() + 1, mirror_image_.end() - 1);
      offer(spectrum, positions.mirrored + mirror_distance_, mirror_image_);
    }
  });
}

void ShortlistScanner::offer(ShortlistSpectrum& spectrum, Position position,
                             std::span<const Symbol> symbols) {
  const std::vector<Term>& terms = spectrum.query.terms;
  row_.resize(spectrum.rule->ionCount(symbols.size(), 1) + RowWriter::kSpareBins);
  const std::span bins(row_.data(), row_writer_.write(*spectrum.rule, symbols, row_.data()));
  std::uint32_t sum = 0;
  for (const std::uint32_t bin : bins) {
    if (!spectrum.has_term[bin % spectrum.has_term.size()]) continue;
    const auto term = std::ranges::lower_bound(terms, bin, {}, &Term::bin);
    if (term != terms.end() && term->bin == bin) sum += term->weight;
  }
  const HitKey key = scoreRow(/*row=*/0, sum, /*scale=*/1, static_cast<std::uint32_t>(bins.size()),
                              spectrum.query.cost_per_bin);
  const std::int32_t score = hitOf(key).score;
  if (key == kNoHit || score < spectrum.best.floor() || quota_.isExhausted()) return;

  OwnedOccurrence occurrence{alphabet_.water(), {symbols.begin(), symbols.end()}, position};
  for (const Symbol symbol : symbols) occurrence.mass += alphabet_.mass(symbol);
  const auto [growth, is_repeat] = spectrum.best.offer(score, std::move(occurrence), depth_);
  quota_.take(growth);
  effort_.repeats += is_repeat ? 1 : 0;
}

}  // namespace prefilter
