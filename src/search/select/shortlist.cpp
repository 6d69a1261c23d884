#include "search/select/shortlist.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <tuple>
#include <vector>

#include "base/arithmetic.h"
#include "base/parallel.h"
#include "peptides/chemistry/fragments.h"
#include "peptides/search_space.h"
#include "search/select/shortlist_scanner.h"

namespace prefilter {
namespace {

constexpr std::size_t kProteinsPerTask = 64;
// Indexing an occurrence costs about as much as scoring so many pairs.
constexpr double kPairsPerOccurrenceOnCpu = 12;
constexpr double kPairsPerOccurrenceOnGpu = 4;
// Likewise for scoring a repeat in full, keeping it, and sorting it among all that are kept.
constexpr std::uint64_t kPairsPerRepeat = 32;
// The first proteins may be unlike the rest, so this fraction of the work counts as free.
constexpr double kHeadStart = 0.02;

/// Returns false if it gave up.
bool scanProteins(const SearchSpace& space, const WindowDirectory& directory,
                  std::span<ShortlistSpectrum> queries, OccurrenceQuota& quota,
                  const Settings& settings, const std::function<void(double)>& report,
                  double cost_of_indexing) {
  std::deque<ShortlistScanner> scanners;
  while (scanners.size() < settings.threads()) {
    scanners.emplace_back(space, settings, directory, queries, quota);
  }
  const std::size_t proteins = proteinsToWalk(space);
  const std::size_t tasks = divideRoundingUp(proteins, kProteinsPerTask);
  const ProteinDatabase& database = space.database;
  const auto all_residues = static_cast<double>(database.startOf(proteins) - database.startOf(0));
  std::atomic<std::uint64_t> residues = 0;
  std::atomic<std::uint64_t> cost = 0;
  std::atomic<bool> is_too_slow = false;
  parallelFor(tasks, settings.threads(), [&](std::size_t task, unsigned worker) {
    if (is_too_slow || quota.isExhausted()) return;
    const std::size_t first = task * kProteinsPerTask;
    const std::size_t end = std::min(proteins, first + kProteinsPerTask);
    const auto [pairs, repeats] = scanners[worker].walk(first, end);
    const double done =
        static_cast<double>(residues += database.startOf(end) - database.startOf(first)) /
        all_residues;
    const auto spent = static_cast<double>(cost += pairs + kPairsPerRepeat * repeats);
    if (spent / (done + kHeadStart) * (1 - done) > cost_of_indexing) is_too_slow = true;
    report(done);
  });
  if (is_too_slow) return false;
  parallelFor(scanners.size(), settings.threads(),
              [&](std::size_t i, unsigned) { scanners[i].finish(); });
  return !quota.isExhausted();
}

/// Each occurrence once, in one bucket.
OccurrenceList listKept(std::span<ShortlistSpectrum> queries) {
  std::vector<OwnedOccurrence> kept;
  for (ShortlistSpectrum& spectrum : queries) spectrum.best.moveTo(kept);
  std::ranges::sort(kept, {}, [](const OwnedOccurrence& occurrence) {
    return std::tie(occurrence.position, occurrence.mass, occurrence.symbols);
  });
  kept.erase(std::ranges::unique(kept).begin(), kept.end());

  OccurrenceList list;
  list.bucket_starts = {0, kept.size()};
  for (const OwnedOccurrence& occurrence : kept) {
    list.symbols.insert(list.symbols.end(), occurrence.symbols.begin(), occurrence.symbols.end());
  }
  const Symbol* symbols = list.symbols.data();
  for (const OwnedOccurrence& occurrence : kept) {
    list.occurrences.push_back(
        makeOccurrence(occurrence.mass, {symbols, occurrence.symbols.size()}, occurrence.position));
    symbols += occurrence.symbols.size();
  }
  return list;
}

/// The memory that is needed beside the kept occurrences.
std::uint64_t fixedBytes(std::span<const PreparedSpectrum> spectra, const Settings& settings) {
  // A map's node, and later a row of the matrix.
  const std::uint64_t bytes_per_hit =
      128 + 6 * settings.digestion.max_length * settings.fragment.everyIonType().size();
  const std::uint64_t bytes_per_queue =
      PeptideQueues::bytesEach(spectra.size(), settings.digestion.max_length);
  // Up to nine bins, and three slots for each. As many again for a complement.
  const std::uint64_t terms_per_peak = settings.precursor.allowsShifts() ? 2 * 36 : 36;
  std::uint64_t bytes = 0;
  for (const PreparedSpectrum& spectrum : spectra) {
    bytes += sizeof(ShortlistSpectrum) + spectrum.peaks.size() * terms_per_peak * sizeof(Term) +
             settings.depth() * bytes_per_hit + settings.threads() * bytes_per_queue;
  }
  return bytes;
}

/// It stands in two vectors that may be twice as large as needed, and then in the list.
std::uint64_t bytesPerKept(const Settings& settings) {
  return 4 * sizeof(OwnedOccurrence) + sizeof(Occurrence) + 3 * (settings.digestion.max_length + 2);
}

}  // namespace

double costOfIndexing(const BatchWork& work) {
  // A single partition is built once for the whole run.
  const double indexed = work.partitions == 1
                             ? work.fraction_of_run * static_cast<double>(work.all_occurrences)
                             : static_cast<double>(work.covered_occurrences);
  return indexed * (work.on_gpu ? kPairsPerOccurrenceOnGpu : kPairsPerOccurrenceOnCpu);
}

bool shortlistIsQuicker(const BatchWork& work) {
  return (work.all_occurrences > kMostOccurrencesOfSmallSpace || work.partitions > 1) &&
         work.pairs < costOfIndexing(work);
}

std::optional<OccurrenceList> shortlist(const SearchSpace& space,
                                        std::span<const PreparedSpectrum> spectra,
                                        const SearchMethod& method, std::uint64_t bytes,
                                        const std::function<void(double)>& report,
                                        double cost_of_indexing) {
  const Settings& settings = method.settings;
  const std::uint64_t most_kept =
      (bytes - std::min(bytes, fixedBytes(spectra, settings))) / bytesPerKept(settings);
  // Most peptides have a position or two.
  if (most_kept < 2 * spectra.size() * settings.depth()) return std::nullopt;

  const FragmentIons ions(space.chemistry, space.alphabet);
  std::map<Activation, RowRule> rules;
  std::vector<ShortlistSpectrum> queries(spectra.size());
  for (std::size_t i = 0; i < spectra.size(); ++i) {
    const Activation activation = spectra[i].activation;
    if (!rules.contains(activation)) {
      rules.emplace(activation, rowRule(ions, settings.fragment.tolerance,
                                        settings.fragment.ionTypesFor(activation)));
    }
    queries[i].rule = &rules.at(activation);
  }
  const SumBound bound(settings.fragment.tolerance);
  parallelFor(spectra.size(), settings.threads(), [&](std::size_t i, unsigned) {
    auto& [rule, query, slots, has_term, best] = queries[i];
    method.scoring.setWeights(spectra[i], query);
    slots = bound.slotsOf(query.terms, rule->binning);
    for (const Term term : query.terms) has_term.set(term.bin % has_term.size());
  });
  OccurrenceQuota quota(static_cast<std::int64_t>(most_kept));
  const WindowDirectory directory(spectra, method.windows);
  if (!scanProteins(space, directory, queries, quota, settings, report, cost_of_indexing)) {
    return std::nullopt;
  }
  return listKept(queries);
}

}  // namespace prefilter
