#include "shortlist/sifter.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "candidates/mirror.h"

namespace prefilter {
namespace {

bool resolvesResidues(const SearchSpace& space, Tolerance tolerance) {
  const Alphabet& alphabet = space.alphabet;
  Mass lightest = kAllMasses.high;
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    if (!alphabet.hasMass(letter)) continue;
    const Alphabet::Choices& site = alphabet.residue(letter);
    lightest = std::min(lightest, alphabet.mass(site.standard));
    for (const Symbol symbol : site.variable) lightest = std::min(lightest, alphabet.mass(symbol));
  }
  const double heaviest_form = toDaltons(std::ranges::max(alphabet.masses())) *
                               static_cast<double>(space.digestion.max_length + 2);
  // The tolerance is two bins, which leaves room for ions that are heavier than their symbols.
  return toDaltons(lightest) > tolerance.daltonsAt(heaviest_form);
}

}  // namespace

Sifter::Sifter(const SearchSpace& space, const SearchOptions& options,
               const WindowDirectory& directory, std::span<Contest> contests, LeaderRoom& room)
    : alphabet_(space.alphabet),
      directory_(directory),
      contests_(contests),
      room_(room),
      depth_(options.depth()),
      has_mirror_images_(decoysMirrorTargets(space)),
      mirror_distance_(space.database.startOf(proteinsToWalk(space)) - space.database.startOf(0)),
      resolves_residues_(resolvesResidues(space, options.fragment.tolerance)),
      walker_(space),
      bound_(space.alphabet.masses(), options.fragment.tolerance),
      queues_(contests.size(), options.digestion.max_length) {}

void Sifter::walk(std::size_t first_protein, std::size_t end_protein) {
  const auto mayCompete = [&directory = directory_](const Occurrence& peptide) {
    // Looked up first, so that no branch is needed.
    const bool may_be_held = directory.mayHold(peptide.mass);
    return peptide.variable_sites > 0 || may_be_held;
  };
  walker_.walk(first_protein, end_protein, mayCompete, [&](const Occurrence& peptide) {
    walker_.forEachForm(peptide, [&](std::span<const Symbol> symbols, Mass mass) {
      directory_.forEachSpectrum(mass, [&](std::size_t spectrum) {
        if (!queues_.hasRoom(spectrum, symbols)) scoreQueue(spectrum);
        queues_.push(spectrum, {peptide.place, peptide.mirrored_place}, symbols);
      });
    });
  });
}

void Sifter::finish() {
  for (std::size_t spectrum = 0; spectrum < contests_.size(); ++spectrum) scoreQueue(spectrum);
}

void Sifter::scoreQueue(std::size_t spectrum) {
  Contest& contest = contests_[spectrum];
  bound_.setQuery(contest.slots, *contest.rule);
  const std::int64_t least_cost_per_bond = resolves_residues_ ? contest.query.cost_per_bin : 0;
  queues_.drain(spectrum, [&](FormPlaces places, std::span<const Symbol> symbols) {
    const std::int64_t least_cost = least_cost_per_bond * (std::ssize(symbols) - 3);
    const auto mayLead = [&](std::int64_t most) {
      return most - least_cost >= contest.leaders.floor() && most > 0;
    };
    const auto [most, most_of_image] =
        has_mirror_images_ ? bound_.of<2>(symbols) : std::array{bound_.of<1>(symbols)[0], 0U};
    if (mayLead(most)) offer(contest, places.own, symbols);
    if (mayLead(most_of_image)) {
      mirror_image_.assign(symbols.begin(), symbols.end());
      std::reverse(mirror_image_.begin() + 1, mirror_image_.end() - 1);
      offer(contest, places.mirrored + mirror_distance_, mirror_image_);
    }
  });
}

void Sifter::offer(Contest& contest, Place place, std::span<const Symbol> symbols) {
  const std::optional<std::int64_t> score = scorer_(contest, symbols);
  if (!score || *score < contest.leaders.floor() || room_.isExhausted()) return;
  Leader form{alphabet_.water(), {symbols.begin(), symbols.end()}, place};
  for (const Symbol symbol : symbols) form.mass += alphabet_.mass(symbol);
  room_.take(contest.leaders.offer(*score, std::move(form), depth_));
}

}  // namespace prefilter
