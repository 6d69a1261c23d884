#include "shortlist/shortlist.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <tuple>
#include <vector>

#include "candidates/mirror.h"
#include "candidates/packing.h"
#include "core/arithmetic.h"
#include "core/parallel.h"
#include "shortlist/sifter.h"

namespace prefilter {
namespace {

constexpr std::size_t kProteinsPerTask = 64;

void sift(const SearchSpace& space, const WindowDirectory& directory, std::span<Contest> contests,
          LeaderRoom& room, const SearchOptions& options,
          const std::function<void(double)>& report) {
  std::deque<Sifter> sifters;
  while (sifters.size() < options.threads())
    sifters.emplace_back(space, options, directory, contests, room);
  const std::size_t proteins = proteinsToWalk(space);
  const std::size_t tasks = divideRoundingUp(proteins, kProteinsPerTask);
  std::atomic<std::size_t> done = 0;
  parallelFor(tasks, options.threads(), [&](std::size_t task, unsigned worker) {
    if (room.isExhausted()) return;
    const std::size_t first = task * kProteinsPerTask;
    sifters[worker].walk(first, std::min(proteins, first + kProteinsPerTask));
    report(static_cast<double>(++done) / static_cast<double>(tasks));
  });
  parallelFor(sifters.size(), options.threads(),
              [&](std::size_t i, unsigned) { sifters[i].finish(); });
}

/// Each form once, in one bucket.
FormList listLeaders(std::span<Contest> contests) {
  std::vector<Leader> leaders;
  for (Contest& contest : contests) contest.leaders.moveTo(leaders);
  std::ranges::sort(leaders, {}, [](const Leader& form) {
    return std::tie(form.place, form.mass, form.symbols);
  });
  leaders.erase(std::ranges::unique(leaders).begin(), leaders.end());

  FormList list;
  list.bucket_starts = {0, leaders.size()};
  for (const Leader& form : leaders) {
    list.symbols.insert(list.symbols.end(), form.symbols.begin(), form.symbols.end());
  }
  const Symbol* symbols = list.symbols.data();
  for (const Leader& form : leaders) {
    list.forms.push_back(makeForm(form.mass, {symbols, form.symbols.size()}, form.place));
    symbols += form.symbols.size();
  }
  return list;
}

/// The memory that is needed beside the leaders.
std::uint64_t fixedBytes(std::span<const Spectrum* const> spectra, const SearchOptions& options) {
  // A map's node, and later a row of the matrix.
  const std::uint64_t bytes_per_hit =
      128 + 6 * options.digestion.max_length * options.fragment.everyIonType().size();
  const std::uint64_t bytes_per_queue =
      FormQueues::bytesEach(spectra.size(), options.digestion.max_length);
  // Up to nine bins, and three slots for each.
  constexpr std::uint64_t kTermsPerPeak = 36;
  std::uint64_t bytes = 0;
  for (const Spectrum* const spectrum : spectra) {
    bytes += sizeof(Contest) + spectrum->peaks.size() * kTermsPerPeak * sizeof(Term) +
             options.depth() * bytes_per_hit + options.threads() * bytes_per_queue;
  }
  return bytes;
}

/// A leader in two vectors that may have twice the room that they fill, and then as a form.
std::uint64_t bytesPerLeader(const SearchOptions& options) {
  return 4 * sizeof(Leader) + sizeof(Form) + 3 * (options.digestion.max_length + 2);
}

}  // namespace

std::optional<FormList> shortlist(const SearchSpace& space,
                                  std::span<const Spectrum* const> spectra,
                                  const SearchOptions& options, std::uint64_t bytes,
                                  const std::function<void(double)>& report) {
  const std::uint64_t most_leaders =
      (bytes - std::min(bytes, fixedBytes(spectra, options))) / bytesPerLeader(options);
  // Most peptides have a place or two.
  if (most_leaders < 2 * spectra.size() * options.depth()) return std::nullopt;

  const Scoring scoring(options.score, options.fragment.tolerance);
  const FragmentIons ions(space.chemistry, space.alphabet);
  std::map<Activation, RowRule> rules;
  std::vector<Contest> contests(spectra.size());
  for (std::size_t i = 0; i < spectra.size(); ++i) {
    const Activation activation = spectra[i]->activation;
    if (!rules.contains(activation)) {
      rules.emplace(activation, rowRule(ions, options.fragment.tolerance,
                                        options.fragment.ionTypesFor(activation)));
    }
    contests[i].rule = &rules.at(activation);
  }
  const SumBound bound(ions.masses(), options.fragment.tolerance);
  parallelFor(spectra.size(), options.threads(), [&](std::size_t i, unsigned) {
    auto& [rule, query, slots, has_term, leaders] = contests[i];
    scoring.setWeights(*spectra[i], query);
    slots = bound.slotsOf(query.terms, rule->binning);
    for (const Term term : query.terms) has_term.set(term.bin % has_term.size());
  });
  LeaderRoom room(static_cast<std::int64_t>(most_leaders));
  sift(space, WindowDirectory(spectra, PrecursorWindows(options.precursor)), contests, room,
       options, report);
  if (room.isExhausted()) return std::nullopt;
  return listLeaders(contests);
}

}  // namespace prefilter
