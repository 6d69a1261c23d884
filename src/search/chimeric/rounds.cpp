#include "search/chimeric/rounds.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "search/chimeric/peak_remover.h"
#include "search/rank/fragment_matcher.h"
#include "search/score/match_scorer.h"
#include "spectra/envelopes.h"
#include "spectra/peak_selection.h"

namespace prefilter {
namespace {

// An e-value of a third, which lies below any usual threshold of FDR. From there on, a hit takes
// its peaks away, and a further one is reported.
constexpr double kLeastScoreOfPeptide = 0.5;
// After a weaker further peptide, another round seldom pays.
constexpr double kLeastScoreToGoOn = 1;
// Without an envelope of this share, another round needs a remainder that has given this score.
constexpr float kLeastShareToGoOn = 0.05F;
constexpr double kScoreOfRichRemainder = 4;
// Beside an envelope's odds, an ion or two could reach that score among few candidates.
constexpr int kFewestOwnIons = 3;
// A further peptide is hardly ever a lower candidate, and each costs time.
constexpr std::size_t kCandidatesOfRemainder = 16;
// Fewer hardly make a hit.
constexpr std::size_t kFewestPeaksToSearch = 6;
// Two peptides share so long a stretch by chance once in several thousand.
constexpr std::size_t kResiduesOfRelatives = 5;
// What a mapping by m/z would take for the stated precursor, and so give its reporter ions.
constexpr Tolerance kSameIon{20};

// In m/z. A window that the file does not state is a guess, and may be wider.
constexpr double kMarginOfGuessedWindow = 1;
// In a wider window, or among more peptides, chance matches drown a weak peptide and cost much
// time. Only envelopes are searched there.
constexpr double kWidestWholeWindow = 50;
constexpr std::uint64_t kMostOccurrencesForWholeWindow = 64'000'000;

constexpr std::size_t kMixturesPerTask = 256;

/// By its site and mass, since it may have no name. iTRAQ's 4-plex is the lightest.
bool mayBeIsobaricTag(const Modification& modification) {
  const bool is_on_amines =
      modification.residue == 'K' ||
      (modification.site == Modification::Site::kNTerminus && !modification.needs_protein_terminus);
  return is_on_amines && toDaltons(modification.delta) >= 144;
}

/// A spectrum with hits, whose rows are those of one round's peptides.
struct Listed {
  PreparedSpectrum spectrum;
  HitList hits;
  std::size_t round = 0;
  /// Whether its hit is of another monoisotopic peak, so that the stated m/z may be a second ion's.
  bool leaves_stated_mz = false;
};

/// One measured spectrum on its way through the rounds.
struct Mixture {
  /// One for each stated precursor, and then one for each further peptide.
  std::vector<Listed> lists{};
  /// What no hit explains, ascending by m/z.
  std::vector<WeightedPeak> peaks{};
  /// Those that no list stands for.
  std::vector<Envelope> envelopes{};
  /// The residues of the hits that have taken their peaks.
  std::vector<std::string> sequences{};
  /// Those of the other first hits. Such a one may be the wrong relative of a right peptide.
  std::vector<std::string> weak_sequences{};
  /// For the next round.
  std::optional<PreparedSpectrum> query{};
};

bool areRelatives(std::string_view one, std::string_view other) {
  const std::size_t length = std::min({kResiduesOfRelatives, one.size(), other.size()});
  for (std::size_t start = 0; start + length <= one.size(); ++start) {
    if (other.find(one.substr(start, length)) != std::string_view::npos) return true;
  }
  return false;
}

/// Half of a window's envelopes are faint, and hardly one of those in a thousand has a hit.
bool mayGiveFragments(const Envelope& envelope) {
  return envelope.share >= 0.01F || envelope.isotopes >= 3;
}

void strikeOut(const Envelope* envelope, Mixture& mixture) {
  std::erase_if(mixture.envelopes, [&](const Envelope& open) {
    return envelope != nullptr && open.mz == envelope->mz && open.charge == envelope->charge;
  });
}

/// Takes a round's hits into mixtures. It holds scratch memory, so each thread needs its own.
class RoundTaker {
 public:
  RoundTaker(const SearchSpace& space, const SearchMethod& method, bool is_large_space)
      : space_(space),
        method_(method),
        is_large_space_(is_large_space),
        matcher_(FragmentIons(space.chemistry, space.alphabet), method.settings.fragment) {}

  /// The mixture has its stated lists.
  void begin(Mixture& mixture, const PeptideTable& peptides) {
    PreparedSpectrum& first = mixture.lists.front().spectrum;
    if (method_.settings.fragment.takesAsIonTrap(first)) return;
    if (method_.windows.takesWholeWindow(first))
      chargeForEnvelopes(first, mixture.lists.front().hits);
    std::ranges::copy_if(first.envelopes, std::back_inserter(mixture.envelopes), mayGiveFragments);
    mixture.peaks = std::exchange(first.weaker_peaks, {});
    const auto middle =
        mixture.peaks.insert(mixture.peaks.end(), first.peaks.begin(), first.peaks.end());
    std::ranges::inplace_merge(mixture.peaks, middle, {}, &WeightedPeak::mz);
    if (takeStated(mixture, mixture.lists.size(), peptides)) planNext(mixture, 0);
  }

  /// `hits` are those of the mixture's `query`.
  void take(Mixture& mixture, PreparedSpectrum query, HitList hits, const PeptideTable& peptides,
            std::size_t round) {
    if (query.source == PrecursorSource::kStated) {
      std::erase_if(hits, [&](Hit hit) { return isRelative(mixture, peptides[hit.row]); });
      mixture.lists.front() = {std::move(query), std::move(hits), round};
      if (takeStated(mixture, 1, peptides)) planNext(mixture, round);
      return;
    }
    chargeForEnvelopes(query, hits);
    // Only those that every list has, whatever its length.
    hits.resize(std::min(hits.size(), kChanceDepth));
    std::erase_if(hits, [&](Hit hit) { return isKnown(mixture, query, peptides[hit.row]); });
    if (hits.empty() || scoreOf(hits) < kLeastScoreOfPeptide) return;
    if (ionsIn(query, peptides[hits.front().row]) < kFewestOwnIons) return;
    const bool goes_on = scoreOf(hits) >= kLeastScoreToGoOn;
    const PrecursorFit fit = method_.windows.fit(query, peptides[hits.front().row].mass);
    addFurther(mixture, {std::move(query), std::move(hits), round}, fit, peptides);
    if (goes_on) planNext(mixture, round);
  }

 private:
  [[nodiscard]] double scoreOf(const HitList& hits) const {
    return method_.scoring.reported(hits.front().score);
  }

  /// Chance matches of a whole window set the level of the scores. The few with an envelope stand
  /// above it by their odds, and so add to the e-value.
  void chargeForEnvelopes(const SpectrumHeader& query, HitList& hits) const {
    if (method_.windows.isolatedWidth(query) == 0) return;
    const double cost = kTrustInOdds * std::log10(1 + method_.windows.oddsOfEnvelopes(query));
    for (Hit& hit : hits) hit.score -= static_cast<std::int32_t>(cost / Scoring::kCalibratedUnit);
  }

  /// With L for I, and without modifications.
  [[nodiscard]] std::string residuesOf(const Peptide& peptide) const {
    std::string residues;
    for (const Symbol symbol : peptide.symbols.subspan(1, peptide.length()))
      residues += space_.alphabet.letter(symbol);
    return residues;
  }

  [[nodiscard]] bool hasRoom(const Mixture& mixture) const {
    return mixture.lists.size() < method_.settings.precursor.max_peptides;
  }

  void explain(Mixture& mixture, const FoundIon& found) const {
    removePeaksOf(found, mixture.lists.front().spectrum, space_, method_.settings.fragment,
                  mixture.peaks);
    mixture.sequences.push_back(residuesOf(found.peptide));
  }

  /// Takes the peaks of the first `count` lists' hits. Returns false if the stated precursor is to
  /// be searched again instead, since an open search has given it another ion's peptide.
  bool takeStated(Mixture& mixture, std::size_t count, const PeptideTable& peptides) {
    for (Listed& stated : std::span(mixture.lists).first(count)) {
      if (!method_.windows.takesWholeWindow(stated.spectrum)) {
        for (const int charge : stated.spectrum.charges)
          strikeOut(selectedEnvelopeOf(stated.spectrum, charge), mixture);
      }
      if (stated.hits.empty()) continue;
      const Peptide peptide = peptides[stated.hits.front().row];
      if (scoreOf(stated.hits) < kLeastScoreOfPeptide) {
        mixture.weak_sequences.push_back(residuesOf(peptide));
        continue;
      }
      const Explanation found = explanationOf(stated.spectrum, peptide);
      strikeOut(envelopeOf(stated.spectrum, found.precursor), mixture);
      stated.leaves_stated_mz =
          found.precursor.isotope_error != 0 && !mayHaveReporterIons(space_.chemistry);
      const bool is_of_other_ion = found.precursor.is_coisolated && count == 1 &&
                                   method_.settings.precursor.mode == PrecursorMode::kOpen;
      if (!is_of_other_ion || !hasRoom(mixture)) {
        explain(mixture, {peptide, found.precursor.charge, found.shift});
        continue;
      }
      Listed further{stated.spectrum, std::exchange(stated.hits, {}), stated.round};
      further.hits.resize(std::min(further.hits.size(), kChanceDepth));
      addFurther(mixture, std::move(further), found.precursor, peptides);
      mixture.query = {mixture.lists.front().spectrum,
                       weighAnew(mixture.peaks, method_.settings.score.max_peaks)};
      return false;
    }
    return true;
  }

  Explanation explanationOf(const PreparedSpectrum& spectrum, const Peptide& peptide) {
    if (!method_.settings.precursor.allowsShifts())
      return {.precursor = method_.windows.fit(spectrum, peptide.mass)};
    if (!scorer_) scorer_.emplace(space_, method_);
    scorer_->setSpectrum(spectrum);
    return scorer_->explain(peptide);
  }

  int ionsIn(const PreparedSpectrum& spectrum, const Peptide& peptide) {
    matcher_.setSpectrum(spectrum);
    const FragmentMatches ions = matcher_.match(peptide.symbols, 0);
    return std::reduce(ions.matched.begin(), ions.matched.end());
  }

  [[nodiscard]] bool isRelative(const Mixture& mixture, const Peptide& peptide) const {
    const std::string residues = residuesOf(peptide);
    return std::ranges::any_of(
        mixture.sequences, [&](const std::string& known) { return areRelatives(residues, known); });
  }

  /// Whether the peptide is an earlier hit's relative, or a rival for a stated precursor.
  [[nodiscard]] bool isKnown(const Mixture& mixture, const SpectrumHeader& query,
                             const Peptide& peptide) const {
    if (isRelative(mixture, peptide) ||
        std::ranges::count(mixture.weak_sequences, residuesOf(peptide)) > 0)
      return true;
    const double mz = mzOf(query, method_.windows.fit(query, peptide.mass), peptide);
    return std::ranges::any_of(mixture.lists, [&](const Listed& listed) {
      const SpectrumHeader& stated = listed.spectrum;
      // The list of a whole window is for no one ion.
      return stated.source == PrecursorSource::kStated && !listed.leaves_stated_mz &&
             !method_.windows.takesWholeWindow(stated) &&
             std::abs(mz - stated.precursor_mz) <= kSameIon.daltonsAt(mz);
    });
  }

  /// As the instrument has measured it, or would have.
  static double mzOf(const SpectrumHeader& query, const PrecursorFit& fit, const Peptide& peptide) {
    if (fit.envelope)
      return query.envelopes[*fit.envelope].mz - fit.isotope_error * kIsotopeDaltons / fit.charge;
    return mzAtCharge(toDaltons(peptide.mass) + kProtonDaltons, fit.charge) *
           (1 + 1e-6 * query.precursor_offset_ppm);
  }

  /// Gives the list its first hit's precursor, and keeps the hits that fit it.
  void addFurther(Mixture& mixture, Listed further, const PrecursorFit& fit,
                  const PeptideTable& peptides) const {
    const Peptide peptide = peptides[further.hits.front().row];
    PreparedSpectrum& spectrum = further.spectrum;
    strikeOut(envelopeOf(spectrum, fit), mixture);
    spectrum.precursor_mz = mzOf(spectrum, fit, peptide);
    spectrum.charges = {fit.charge};
    spectrum.surveyed_isotope = 0;
    spectrum.envelopes =
        fit.envelope ? std::vector{spectrum.envelopes[*fit.envelope]} : std::vector<Envelope>();
    spectrum.isolation_windows = mixture.lists.front().spectrum.isolation_windows;
    spectrum.source = PrecursorSource::kCoisolated;
    spectrum.precursor_number = static_cast<int>(mixture.lists.size());
    const double daltons = (spectrum.calibratedMz() - kProtonDaltons) * fit.charge;
    std::erase_if(further.hits, [&](Hit hit) {
      const Mass mass = peptides.masses[hit.row];
      return mass != peptide.mass &&
             std::abs(toDaltons(mass) - daltons) > method_.windows.envelopeTolerance(daltons);
    });
    explain(mixture, {peptide, fit.charge});
    mixture.lists.push_back(std::move(further));
  }

  /// Those in which every peptide is searched.
  [[nodiscard]] std::vector<MzRange> wholeWindowsOf(const Mixture& mixture) const {
    const PrecursorOptions& options = method_.settings.precursor;
    std::vector<MzRange> windows = mixture.lists.front().spectrum.isolation_windows;
    const bool is_asked_for = options.mode == PrecursorMode::kIsolation;
    if (windows.empty()) {
      const double reach =
          options.isolation_width / 2 + (is_asked_for ? 0 : kMarginOfGuessedWindow);
      for (const Listed& listed : mixture.lists) {
        const double mz = listed.spectrum.precursor_mz;
        if (listed.spectrum.source == PrecursorSource::kStated)
          windows.push_back({mz - reach, mz + reach});
      }
    }
    std::erase_if(windows, [&](MzRange window) {
      return !is_asked_for && (is_large_space_ || window.high - window.low > kWidestWholeWindow);
    });
    return windows;
  }

  void planNext(Mixture& mixture, std::size_t round) const {
    // After a further peptide, the rest hardly pays unless the survey scans have more to show.
    const bool shows_no_more =
        mixture.lists.back().spectrum.source == PrecursorSource::kCoisolated &&
        !mixture.lists.front().spectrum.envelopes.empty() &&
        std::ranges::none_of(mixture.envelopes, [](const Envelope& one) {
          return one.charge != 1 && one.share >= kLeastShareToGoOn;
        });
    if (shows_no_more && scoreOf(mixture.lists.back().hits) < kScoreOfRichRemainder) return;
    // Each round digests a large space anew.
    if (!hasRoom(mixture) || mixture.peaks.size() < kFewestPeaksToSearch ||
        (is_large_space_ && round > 0)) {
      return;
    }
    PreparedSpectrum query{mixture.lists.front().spectrum, {}};
    query.source = PrecursorSource::kRemainder;
    query.charges.clear();
    query.envelopes = mixture.envelopes;
    query.isolation_windows = wholeWindowsOf(mixture);
    if (query.isolation_windows.empty() && query.envelopes.empty()) return;
    // Beside a selected ion, the weakest peaks are mostly noise, and take as long as the others.
    const std::size_t most_peaks = method_.settings.score.max_peaks;
    const bool is_dia = method_.settings.precursor.mode == PrecursorMode::kIsolation;
    query.peaks = weighAnew(mixture.peaks, is_dia ? most_peaks : most_peaks - most_peaks / 3);
    mixture.query = std::move(query);
  }

  const SearchSpace& space_;
  const SearchMethod& method_;
  bool is_large_space_;
  FragmentMatcher matcher_;
  /// Its tables are large, and only a search with shifts needs it.
  std::optional<MatchScorer> scorer_;
};

/// Takes the spectra out of the batch, with their first round's hits.
std::vector<Mixture> mixturesOf(Batch& batch, std::vector<HitList> lists, unsigned threads) {
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < lists.size(); ++i) {
    if (batch.spectra[i].precursor_number == 0) starts.push_back(i);
  }
  std::vector<Mixture> mixtures(starts.size());
  starts.push_back(lists.size());
  parallelForBlocks(
      mixtures.size(), kMixturesPerTask, threads, [&](std::size_t i, std::size_t end) {
        for (; i < end; ++i) {
          for (std::size_t list = starts[i]; list < starts[i + 1]; ++list)
            mixtures[i].lists.push_back({std::move(batch.spectra[list]), std::move(lists[list])});
        }
      });
  batch.spectra.clear();
  return mixtures;
}

/// Puts the spectra back into the batch, and their hits into one table.
Candidates gather(std::span<Mixture> mixtures, std::span<const Candidates> rounds,
                  const SearchMethod& method, Batch& batch) {
  std::vector<std::size_t> starts{0};
  for (FilePart& part : batch.parts) {
    const std::size_t first = starts.back();
    for (std::size_t stated = 0; stated < part.size;) {
      const std::vector<Listed>& lists = mixtures[starts.size() - 1].lists;
      stated += std::ranges::count(lists, PrecursorSource::kStated,
                                   [](const Listed& one) { return one.spectrum.source; });
      starts.push_back(starts.back() + lists.size());
    }
    part.counts.coisolated = starts.back() - first - part.size;
    part.size += part.counts.coisolated;
  }
  batch.spectra.resize(starts.back());
  std::vector<HitList> lists(starts.back());
  std::vector<std::size_t> sources(starts.back());
  const auto moveOut = [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) {
      Mixture mixture = std::move(mixtures[i]);
      for (std::size_t at = starts[i]; Listed & listed : mixture.lists) {
        batch.spectra[at] = std::move(listed.spectrum);
        lists[at] = std::move(listed.hits);
        lists[at].resize(std::min(lists[at].size(), method.settings.rankedHits()));
        sources[at++] = listed.round;
      }
    }
  };
  parallelForBlocks(mixtures.size(), kMixturesPerTask, method.threads(), moveOut);
  std::vector<const PeptideTable*> tables;
  tables.reserve(rounds.size());
  for (const Candidates& round : rounds) tables.push_back(round.peptides.get());
  Candidates all = joinLists(std::move(lists), sources, tables, method.threads());
  all.are_rescored = true;
  return all;
}

}  // namespace

bool mayHaveReporterIons(const Chemistry& chemistry) {
  return std::ranges::any_of(chemistry.modifications, mayBeIsobaricTag);
}

Candidates searchInRounds(Batch& batch, const SearchSpace& space, std::uint64_t occurrences,
                          const SearchMethod& method, const RoundStages& stages) {
  const auto search = [&](std::span<const PreparedSpectrum> spectra) {
    Candidates found = stages.select(spectra);
    for (std::size_t i = 0; HitList & hits : found.lists) {
      if (spectra[i++].source == PrecursorSource::kRemainder)
        hits.resize(std::min(hits.size(), kCandidatesOfRemainder));
    }
    stages.rescore(spectra, found);
    return found;
  };
  std::vector<Candidates> rounds;
  rounds.push_back(search(batch.spectra));
  std::vector<Mixture> mixtures =
      mixturesOf(batch, std::move(rounds.back().lists), method.threads());
  std::vector<std::optional<RoundTaker>> takers(method.threads());
  for (auto& taker : takers)
    taker.emplace(space, method, occurrences > kMostOccurrencesForWholeWindow);
  parallelFor(mixtures.size(), method.threads(), [&](std::size_t i, unsigned worker) {
    takers[worker]->begin(mixtures[i], *rounds.back().peptides);
    if (!mixtures[i].query) mixtures[i].peaks = std::vector<WeightedPeak>();
  });

  for (;;) {
    std::vector<Mixture*> asking;
    std::vector<PreparedSpectrum> queries;
    queries.reserve(mixtures.size());
    for (Mixture& mixture : mixtures) {
      if (!mixture.query) continue;
      asking.push_back(&mixture);
      queries.push_back(std::move(*mixture.query));
      mixture.query.reset();
    }
    if (queries.empty()) return gather(mixtures, rounds, method, batch);
    Candidates& found = rounds.emplace_back(search(queries));
    parallelFor(asking.size(), method.threads(), [&](std::size_t i, unsigned worker) {
      takers[worker]->take(*asking[i], std::move(queries[i]), std::move(found.lists[i]),
                           *found.peptides, rounds.size() - 1);
      if (!asking[i]->query) asking[i]->peaks = std::vector<WeightedPeak>();
    });
  }
}

}  // namespace prefilter
