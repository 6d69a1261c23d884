#include "shortlist/sifter.h"

#include <algorithm>
#include <cstring>

namespace prefilter {
namespace {

constexpr std::size_t kBytesOfAllQueues = std::size_t{12} << 20;
constexpr std::size_t kLeastQueueBytes = 2048;
constexpr std::size_t kMostQueueBytes = 16'384;

Mass resolvedMass(const Alphabet& alphabet, Tolerance tolerance) {
  Mass lightest = kAllMasses.high;
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    if (!alphabet.hasMass(letter)) continue;
    const Alphabet::Choices& site = alphabet.residue(letter);
    lightest = std::min(lightest, alphabet.mass(site.standard));
    for (const Symbol symbol : site.variable) lightest = std::min(lightest, alphabet.mass(symbol));
  }
  // The tolerance is two bins, which leaves room for ions that are heavier than their peptide.
  if (tolerance.in_ppm) return toMass(toDaltons(lightest) / tolerance.daltonsAt(1));
  return toDaltons(lightest) > tolerance.value ? kAllMasses.high : kAllMasses.low;
}

}  // namespace

Sifter::Sifter(const SearchSpace& space, const SearchOptions& options,
               const WindowDirectory& directory, std::span<Contest> contests, LeaderRoom& room)
    : directory_(directory),
      contests_(contests),
      room_(room),
      depth_(options.depth()),
      resolved_mass_(resolvedMass(space.alphabet, options.fragment.tolerance)),
      walker_(space),
      bound_(space.alphabet.masses(), options.fragment.tolerance),
      queue_bytes_(queueBytes(contests.size(), options)),
      queues_(contests.size() * queue_bytes_),
      queued_bytes_(contests.size()) {}

std::size_t Sifter::queueBytes(std::size_t spectra, const SearchOptions& options) {
  const std::size_t longest_form = sizeof(Header) + options.digestion.max_length + 2;
  return longest_form +
         std::clamp(kBytesOfAllQueues / (spectra + 1), kLeastQueueBytes, kMostQueueBytes);
}

void Sifter::walk(std::size_t first_protein, std::size_t end_protein) {
  const auto mayCompete = [&](const Occurrence& peptide) {
    return peptide.modifiable > 0 || directory_.mayHold(peptide.mass);
  };
  walker_.walk(first_protein, end_protein, mayCompete, [&](const Occurrence& peptide) {
    walker_.forEachForm(peptide, [&](std::span<const Symbol> symbols, Mass mass) {
      directory_.forEachSpectrum(
          mass, [&](std::size_t spectrum) { enqueue(spectrum, mass, peptide.place, symbols); });
    });
  });
}

void Sifter::finish() {
  for (std::size_t spectrum = 0; spectrum < contests_.size(); ++spectrum) scoreQueue(spectrum);
}

inline void Sifter::enqueue(std::size_t spectrum, Mass mass, Place place,
                            std::span<const Symbol> symbols) {
  const auto bytes = static_cast<std::uint32_t>(sizeof(Header) + symbols.size());
  if (queued_bytes_[spectrum] + bytes > queue_bytes_) scoreQueue(spectrum);
  std::uint8_t* const end = &queues_[spectrum * queue_bytes_ + queued_bytes_[spectrum]];
  queued_bytes_[spectrum] += bytes;
  __builtin_prefetch(end + bytes + sizeof(Header), 1);
  const Header header{mass, place & ((Place{1} << 48) - 1), symbols.size() & 0xFFFFU};
  std::memcpy(end, &header, sizeof header);
  std::ranges::copy(symbols, end + sizeof header);
}

void Sifter::scoreQueue(std::size_t spectrum) {
  Contest& contest = contests_[spectrum];
  bound_.setQuery(contest.slots, *contest.rule);
  const std::int64_t cost_per_bin = contest.query.cost_per_bin;
  const std::uint8_t* next = &queues_[spectrum * queue_bytes_];
  const std::uint8_t* const end = next + std::exchange(queued_bytes_[spectrum], 0);
  while (next != end) {
    Header form{};
    std::memcpy(&form, next, sizeof form);
    const std::span<const Symbol> symbols(next + sizeof form, form.symbol_count);
    next = symbols.data() + symbols.size();
    const std::int64_t fewest_bins = form.mass < resolved_mass_ ? std::ssize(symbols) - 3 : 0;
    const std::int64_t most = bound_(symbols);
    if (most > 0 && most - cost_per_bin * fewest_bins >= contest.leaders.floor()) {
      score(contest, form, symbols);
    }
  }
}

/// As an engine scores the form's row.
void Sifter::score(Contest& contest, Header form, std::span<const Symbol> symbols) const {
  const std::vector<Term>& terms = contest.query.terms;
  std::int64_t sum = 0;
  std::int64_t bins = 0;
  const auto addBin = [&](std::uint32_t bin) {
    ++bins;
    if (!contest.has_term[bin % contest.has_term.size()]) return;
    const auto term = std::ranges::lower_bound(terms, bin, {}, &Term::bin);
    if (term != terms.end() && term->bin == bin) sum += term->weight;
  };
  if (contest.rule->series_count <= 2) {
    contest.rule->forEachBin<2>(symbols, addBin);
  } else {
    contest.rule->forEachBin(symbols, addBin);
  }
  const std::int64_t score = sum - contest.query.cost_per_bin * bins;
  if (sum > 0 && score >= contest.leaders.floor() && !room_.isExhausted()) {
    room_.take(contest.leaders.offer(
        score, {form.mass, {symbols.begin(), symbols.end()}, form.place}, depth_));
  }
}

}  // namespace prefilter
