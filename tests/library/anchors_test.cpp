// The oracle here has no index, segments or columns: it compares masses, for every anchor in turn.
// It takes the peptides from the table of all, and shares only the bins, steps and points.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <random>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "engine/gpu/memory_meter.h"
#include "library/named_hits.h"
#include "library/small_search.h"
#include "peptides/chemistry/fragments.h"
#include "search/anchors/anchor_search.h"
#include "search/anchors/score_bound.h"
#include "search/pass.h"
#include "search/select/selector.h"
#include "search/spectra_in_memory.h"
#include "support/skip.h"

namespace prefilter::test {
namespace {

std::pair<std::uint32_t, std::uint32_t> sumAndCostOf(std::span<const Symbol> symbols,
                                                     const RowRule& rule, const Query& query) {
  std::uint32_t sum = 0;
  std::uint32_t cost = 0;
  rule.forEachBin(symbols, [&](std::uint32_t bin) {
    const auto term = std::ranges::lower_bound(query.terms, bin, {}, &Term::bin);
    sum += term != query.terms.end() && term->bin == bin ? term->weight : 0;
    cost += query.cost_per_bin;
  });
  return {sum, cost};
}

class AnchorOracle {
 public:
  AnchorOracle(const SmallSearch& search, const SearchMethod& method,
               const PreparedSpectrum& spectrum)
      : search_(search),
        spectrum_{&spectrum},
        rule_(rowRule(FragmentIons(search.space.chemistry, search.space.alphabet),
                      search.settings.fragment.tolerance,
                      search.settings.fragment.ionTypesFor(spectrum.activation))),
        matrix_(search.space, rule_.masses, search.settings.fragment.tolerance),
        queries_(spectrum_, rule_, search.space, method) {
    listPairs();
  }

  [[nodiscard]] std::vector<NamedHit> hits(std::size_t anchors) const {
    std::vector<AnchorKey> keys;
    for (AnchorRow row = 0; row < matrix_.space().rowCount(); ++row) {
      const auto [matches, sum] = matchesOf(row);
      if (matches >= 2) keys.push_back(AnchorKeys::of(matrix_.space(), row, sum));
    }
    std::ranges::sort(keys, std::greater{});
    std::set<AnchorRow> best;
    for (std::size_t i = 0; i < std::min(anchors, keys.size()); ++i)
      best.insert(AnchorKeys::rowOf(keys[i]));
    return bestPeptidesOf(best);
  }

 private:
  struct Pair {
    std::uint32_t first_bin;
    std::uint32_t last_bin;
    std::uint32_t priority;
  };
  using Kind = std::pair<bool, std::uint32_t>;

  [[nodiscard]] const AnchorRule& anchorRule() const { return *matrix_.space().rule; }

  void listPairs() {
    std::vector<IonPoint> points;
    static_cast<void>(queries_.setPoints(0, points));
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t j = i + 1; j < points.size(); ++j) addPairs(points[i], points[j]);
    }
    std::map<std::uint32_t, std::size_t, std::greater<>> runs;
    for (const auto& [kind, pairs] : pairs_) {
      for (const Pair pair : pairs)
        runs[pair.priority] += pair.last_bin / 8 - pair.first_bin / 8 + 1;
    }
    for (std::size_t total = 0; const auto& [priority, count] : runs) {
      total += count;
      if (total > kMostColumnRuns) break;
      least_priority_ = priority;
    }
  }

  void addPairs(IonPoint light, IonPoint heavy) {
    const Mass distance = heavy.mass - light.mass;
    if (distance > anchorRule().steps[anchorRule().step_count - 1].high + toMass(2)) return;
    const Mass tolerance = std::max(light.tolerance, heavy.tolerance);
    for (std::uint32_t step = 0; step < anchorRule().step_count; ++step) {
      const MassRange masses = anchorRule().steps[step];
      const Mass error = std::abs(distance - std::clamp(distance, masses.low, masses.high));
      if (error > tolerance) continue;
      const Mass eighths = 8 * error / (tolerance + 1);
      const Mass priority = light.weight + heavy.weight - 50 - 50 * eighths * eighths / 64;
      for (std::uint32_t i = 0; i < rule_.series_count; ++i) {
        if (((light.series & heavy.series) >> i & 1) == 0) continue;
        const Mass mass = light.mass - rule_.series[i].offset;
        pairs_[{rule_.series[i].holds_n_terminus, step}].push_back(
            {anchorRule().binOf(mass - light.tolerance), anchorRule().binOf(mass + light.tolerance),
             static_cast<std::uint32_t>(std::max<Mass>(priority, 0))});
      }
    }
  }

  /// The terminus and up to 20 residues, from the anchor inwards.
  [[nodiscard]] std::vector<const SiteChoices*> sitesOf(AnchorRow row,
                                                        const Channel& channel) const {
    const SearchSpace& space = search_.space;
    const char* residue = &space.database.residues()[row / 2];
    const auto hasMass = [&] { return *residue != kChainEnd && space.alphabet.hasMass(*residue); };
    if (!hasMass()) return {};
    const std::size_t letter = letterIndex(*residue);
    std::vector sites{
        row % 2 == 0 ? &channel.n_termini[space.digestion.startsProtein(residue) ? 1 : 0][letter]
                     : &channel.c_termini[residue[1] == kChainEnd ? 1 : 0][letter]};
    for (; hasMass() && sites.size() <= std::min<std::size_t>(20, space.digestion.max_length);
         residue += row % 2 == 0 ? 1 : -1) {
      sites.push_back(&channel.residues[letterIndex(*residue)]);
    }
    return sites;
  }

  /// The distinct masses of these sites, each with the fewest modifications that give it.
  [[nodiscard]] std::map<Mass, std::size_t> massesOf(std::span<const SiteChoices* const> sites,
                                                     std::size_t most) const {
    if (sites.empty()) return {{0, 0}};
    std::map<Mass, std::size_t> masses;
    const auto add = [&](Mass mass, std::size_t count) {
      if (count <= most && (!masses.contains(mass) || count < masses[mass])) masses[mass] = count;
    };
    for (const auto& [mass, count] : massesOf(sites.subspan(1), most)) {
      add(mass + rule_.masses[sites[0]->standard], count);
      for (const Symbol symbol : sites[0]->variable()) add(mass + rule_.masses[symbol], count + 1);
    }
    return masses;
  }

  /// One for each way to modify at most `most` of the sites, which are one or two.
  [[nodiscard]] std::vector<Mass> stepsOf(std::span<const SiteChoices* const> sites,
                                          std::size_t most) const {
    Mass plain = 0;
    for (const SiteChoices* const site : sites) plain += rule_.masses[site->standard];
    std::vector steps{plain};
    for (const SiteChoices* const site : sites.first(most > 0 ? sites.size() : 0)) {
      for (const Symbol symbol : site->variable()) {
        const Mass shift = rule_.masses[symbol] - rule_.masses[site->standard];
        if (shift != 0) steps.push_back(plain + shift);
      }
    }
    return steps;
  }

  void match(AnchorRow row, Mass ion, Mass step_mass, std::pair<int, std::uint32_t>& total) const {
    const auto* const step = std::ranges::find_if(
        anchorRule().steps, [&](MassRange masses) { return masses.contains(step_mass); });
    const auto found = pairs_.find({row % 2 == 0, step - anchorRule().steps.begin()});
    if (found == pairs_.end()) return;
    const std::uint32_t bin = anchorRule().binOf(ion);
    for (const Pair pair : found->second) {
      if (pair.priority < least_priority_ || bin < pair.first_bin || bin > pair.last_bin) continue;
      total = {total.first + 1, total.second + 1 + pair.priority / 12};
    }
  }

  /// How many there are, and their weight.
  [[nodiscard]] std::pair<int, std::uint32_t> matchesOf(AnchorRow row) const {
    const SearchSpace& space = search_.space;
    const std::size_t most = space.modification_limits.max_variable_modifications;
    std::pair<int, std::uint32_t> total;
    const std::vector of_first = sitesOf(row, space.alphabet.channels().front());
    if (of_first.empty() ||
        (space.digestion.specificity == Specificity::kFull && !matrix_.space().isSpecific(row))) {
      return total;
    }
    for (const Channel& channel : space.alphabet.channels()) {
      const std::vector all = sitesOf(row, channel);
      const std::span sites(all);
      for (std::size_t bond = 2; bond < sites.size(); ++bond) {
        const std::size_t end = std::min(bond + 2, sites.size());
        if (all != of_first &&
            std::ranges::equal(sites.first(end), std::span(of_first).first(end), {},
                               &SiteChoices::standard, &SiteChoices::standard)) {
          continue;
        }
        for (const auto& [ion, count] : massesOf(sites.first(bond), most)) {
          for (std::size_t length = 1; bond + length <= end; ++length) {
            for (const Mass step : stepsOf(sites.subspan(bond, length), most - count))
              match(row, ion, step, total);
          }
        }
      }
    }
    return total;
  }

  [[nodiscard]] std::vector<NamedHit> bestPeptidesOf(const std::set<AnchorRow>& anchors) const {
    Query query;
    queries_.setWeights(0, query);
    const std::vector<MassRange> windows = queries_.windowsOf(0);
    std::vector<NamedHit> hits;
    for (std::size_t row = 0; row < search_.peptides.size(); ++row) {
      const Peptide peptide = search_.peptides[row];
      const auto hasAnchor = [&](Position first) {
        return anchors.contains(2 * first) || anchors.contains(2 * (first + peptide.length()) - 1);
      };
      if (std::ranges::none_of(peptide.positions, hasAnchor) ||
          std::ranges::none_of(windows, [&](MassRange w) { return w.contains(peptide.mass); })) {
        continue;
      }
      const auto [sum, cost] = sumAndCostOf(peptide.symbols, rule_, query);
      if (sum == 0) continue;
      hits.push_back({static_cast<std::int32_t>(sum - cost),
                      {peptide.symbols.begin(), peptide.symbols.end()},
                      {peptide.positions.begin(), peptide.positions.end()}});
    }
    std::ranges::sort(hits, {}, [](const NamedHit& hit) {
      return std::pair(-hit.score, fingerprintOf(hit.symbols));
    });
    hits.resize(std::min(hits.size(), search_.settings.depth()));
    return hits;
  }

  const SmallSearch& search_;
  std::array<const PreparedSpectrum*, 1> spectrum_;
  RowRule rule_;
  AnchorMatrix matrix_;
  AnchorQueries queries_;
  /// By whether they are N-terminal, and by step.
  std::map<Kind, std::vector<Pair>> pairs_;
  std::uint32_t least_priority_ = kPairPriorities;
};

Settings wideSettings() {
  Settings settings = plainSettings();
  settings.decoys.mode = DecoyMode::kGenerate;
  settings.digestion = {Specificity::kNone, 2, 6, 24};
  settings.precursor.mode = PrecursorMode::kOpen;
  settings.anchors = AnchorUse::kAlways;
  return settings;
}

/// Two thirds of a peptide's ions among noise, and for every other one a shift of the precursor.
std::vector<PreparedSpectrum> wideSpectraOf(const SmallSearch& search, const SearchMethod& method,
                                            std::size_t count, std::mt19937& random) {
  std::vector<PreparedSpectrum> spectra;
  while (spectra.size() < count) {
    const auto activation = static_cast<Activation>(random() % 4);
    Spectrum spectrum = search.spectrumOf(random() % search.peptides.size(), activation, random);
    std::erase_if(spectrum.peaks, [](Peak peak) { return peak.intensity == 1; });
    if (spectra.size() % 2 == 1) spectrum.precursor_mz += 14.0037;
    if (random() % 4 == 0) spectrum.charges.clear();
    spectra.push_back(method.scoring.prepare(spectrum));
  }
  return spectra;
}

NamedHits hitsOfAnchors(const SmallSearch& search, const SearchMethod& method,
                        std::span<const PreparedSpectrum> spectra, AnchorSearch::Room room,
                        std::size_t anchors) {
  StageClock clock;
  AnchorSearch anchor_search(search.space, method, {.threads = method.threads()}, room, anchors,
                             clock);
  EXPECT_EQ(anchor_search.isOnGpu(), room.gpu_bytes > 0);
  return namedHitsOf(anchor_search.search(spectra, [](double) {}));
}

constexpr std::uint64_t kAmpleBytes = 1 << 30;

/// The seed chooses the settings.
class Anchors : public testing::TestWithParam<unsigned> {
 protected:
  static Settings settingsOf(unsigned seed) {
    Settings settings = wideSettings();
    settings.searcher.threads = 1 + seed % 2;
    settings.digestion.specificity = static_cast<Specificity>(seed % 3);
    settings.digestion.clip_methionine = seed % 2 == 1;
    if (seed % 5 == 1) settings.digestion = {settings.digestion.specificity, 1, 2, 12};
    if (seed % 4 == 3) settings.decoys.mode = DecoyMode::kOff;
    settings.chemistry = std::array<ChemistryOptions, 4>{
        {{"Trypsin", {}, {"Oxidation (M)", "Acetyl (Protein N-term)"}},
         {"Trypsin", {"TMT6plex (N-term)"}, {"Oxidation (M)", "Phospho (S)"}},
         {"Trypsin", {}, {"HexNAc (T)", "Gln->pyro-Glu (N-term Q)"}},
         {"Trypsin", {}, {}}}}[seed % 4];
    if (seed % 2 == 0) settings.fragment.by_activation = true;
    if (seed % 5 == 2) settings.fragment.tolerance = {0.05, false};
    if (seed == 7) settings.fragment.tolerance = {0.5, false};
    if (seed == 9) settings.fragment.ion_types = {IonType::kA, IonType::kB, IonType::kY};
    if (seed % 5 == 3) settings.precursor.mode = PrecursorMode::kOff;
    if (seed % 5 == 4) settings.precursor.mass_offsets = {900};
    if (seed % 7 == 5) settings.top_hits = 300;
    return settings;
  }

  /// With two channels of labels on lysine for some seeds.
  static Chemistry chemistryOf(const Settings& settings, unsigned seed) {
    Chemistry chemistry = smallChemistry(settings.chemistry);
    if (seed % 4 != 3) return chemistry;
    chemistry.declared_channels = 2;
    Modification& label = chemistry.modifications.emplace_back(
        Modification{"Label:13C(6) (K)", "(Label:13C(6))", Modification::Site::kResidue, 'K', false,
                     false, toMass(6.020129)});
    label.stacking = Modification::Stacking::kLabel;
    label.channels = {1};
    return chemistry;
  }

  /// Copies, with I for L or in another context, give peptides several positions.
  static std::vector<std::string> proteinsOf(unsigned seed) {
    std::vector<std::string> proteins = randomProteins(12, seed);
    proteins.push_back("M" + proteins[0] + "*" + proteins[1] + "X" + proteins[2]);
    std::ranges::replace(proteins.back(), 'L', 'I');
    proteins.push_back(proteins[3].substr(proteins[3].size() / 2) + proteins[4]);
    return proteins;
  }

  void expectTheOracles(std::span<const AnchorSearch::Room> rooms) {
    std::mt19937 random(GetParam());
    const std::vector<PreparedSpectrum> spectra = wideSpectraOf(search_, method_, 4, random);
    const std::size_t anchors = GetParam() % 2 == 0 ? 5 : 100;
    NamedHits expected;
    for (const PreparedSpectrum& spectrum : spectra) {
      expected.push_back(AnchorOracle(search_, method_, spectrum).hits(anchors));
    }
    EXPECT_TRUE(std::ranges::any_of(expected, [](const auto& hits) { return !hits.empty(); }));
    for (const AnchorSearch::Room room : rooms) {
      EXPECT_TRUE(hitsOfAnchors(search_, method_, spectra, room, anchors) == expected);
    }
  }

 private:
  SearchMethod method_{settingsOf(GetParam())};
  SmallSearch search_{proteinsOf(GetParam()), method_.settings,
                      chemistryOf(method_.settings, GetParam())};
};

TEST_P(Anchors, GiveTheOraclesHitsInAnyMemory) {
  expectTheOracles(std::array<AnchorSearch::Room, 2>{{{kAmpleBytes, 0}, {1, 0}}});
}

TEST_P(Anchors, OnTheGpuGiveTheOraclesHits) {
  if (!requireEngine(kGpuEngine)) return;
  expectTheOracles(
      std::array<AnchorSearch::Room, 2>{{{kAmpleBytes, kAmpleBytes}, {1, kAmpleBytes}}});
}

INSTANTIATE_TEST_SUITE_P(Seeds, Anchors, testing::Range(0U, 12U));

/// Repeats of few letters give so many matches that the GPU's tables and buffers overflow.
TEST(AnchorsOnAGpu, GiveTheCpusHitsWithinASmallBudget) {
  if (!requireEngine(kGpuEngine)) return;
  Settings settings = wideSettings();
  settings.searcher.threads = 4;
  settings.chemistry.variable_modifications = {"Oxidation (M)", "Phospho (S)"};
  SmallSearch search(randomProteins(20, 1, "AGGKSMV"), settings);
  const SearchMethod method(settings);
  std::mt19937 random(1);
  const std::vector<PreparedSpectrum> spectra = wideSpectraOf(search, method, 6, random);
  for (const std::string& protein : randomProteins(2000, 2, "AGGKSMV")) {
    search.space.database.add({std::to_string(search.space.database.size()), ""}, protein);
  }
  const NamedHits expected = hitsOfAnchors(search, method, spectra, {kAmpleBytes, 0}, 1000);
  for (const std::uint64_t gpu_bytes : {kAmpleBytes, 66 * kMebibyte}) {
    gpu::memoryMeter().takePeak();
    EXPECT_TRUE(hitsOfAnchors(search, method, spectra, {kAmpleBytes, gpu_bytes}, 1000) == expected);
    EXPECT_LE(gpu::memoryMeter().takePeak(), gpu_bytes);
  }
}

TEST(AnchorSelection, FindsTheBestOfAllPeptidesWhateverTheOrderOfTheProteins) {
  Settings settings = wideSettings();
  settings.searcher.engine = "cpu";
  std::vector<std::string> proteins = randomProteins(60, 1);
  const SmallSearch search(proteins, settings);
  const SearchMethod method(settings);
  std::mt19937 random(1);
  const std::vector<PreparedSpectrum> spectra = wideSpectraOf(search, method, 20, random);
  const auto withoutPositions = [](NamedHits lists) {
    for (std::vector<NamedHit>& hits : lists) {
      for (NamedHit& hit : hits) hit.positions.clear();
    }
    return lists;
  };
  const NamedHits found = hitsOfAnchors(search, method, spectra, {kAmpleBytes, 0}, 20);
  std::ranges::reverse(proteins);
  EXPECT_TRUE(withoutPositions(hitsOfAnchors(SmallSearch(proteins, settings), method, spectra,
                                             {kAmpleBytes, 0}, 20)) == withoutPositions(found));

  settings.anchors = AnchorUse::kNever;
  const SearchMethod exhaustive(settings);
  StageClock clock;
  Selector selector(search.space, exhaustive, ChosenEngine(settings.searcher), clock);
  const NamedHits of_all = namedHitsOf(selector.select(spectra, 1, [](double) {}));
  for (std::size_t i = 0; i < spectra.size(); ++i) EXPECT_EQ(found[i][0].score, of_all[i][0].score);
}

TEST(AnchorSelection, CutsABatchWhoseHitsLieInMorePlacesThanFitTheBudget) {
  Settings settings = wideSettings();
  settings.searcher.engine = "cpu";
  settings.decoys.mode = DecoyMode::kOff;
  const std::string protein = "MADEFGHKLNPQRSTVWYCAGLDESKTFNRPVQ";
  SmallSearch search({protein}, settings);
  std::mt19937 random(1);
  const auto list = std::make_shared<SpectrumList>();
  for (int i = 0; i < 48; ++i) {
    list->spectra.push_back(
        search.spectrumOf(search.peptides.size() / 2 + i, Activation::kCollision, random));
  }
  constexpr std::size_t kStrains = 500;
  for (std::size_t i = 1; i < kStrains; ++i)
    search.space.database.add({std::to_string(i), ""}, protein);

  const auto hitsWithin = [&](std::uint64_t mebibytes) {
    settings.host_memory_bytes = mebibytes * kMebibyte;
    SilentConsole console;
    StageClock clock;
    Pass pass(search.space, SearchMethod(settings), ChosenEngine(settings.searcher),
              Pass::Purpose::kRanking, console, clock);
    SpectrumStore spectra(
        1, [&](std::size_t) { return std::make_unique<SpectraInMemory>(list); }, clock, nullptr);
    NamedHits all;
    std::size_t most_positions = 0;
    pass.run(spectra, console, [&](const SelectedPart& part) {
      const NamedHits hits = namedHitsOf(
          {{part.lists.begin(), part.lists.end()}, std::make_shared<PeptideTable>(part.peptides)});
      all.insert(all.end(), hits.begin(), hits.end());
      most_positions = std::max(most_positions, part.peptides.positions.size());
    });
    return std::pair(all, most_positions);
  };
  const auto [whole, all_positions] = hitsWithin(2000);
  ASSERT_EQ(whole.size(), list->spectra.size());
  EXPECT_EQ(whole.back().front().positions.size(), kStrains);
  const auto [cut, most_positions] = hitsWithin(140);
  EXPECT_TRUE(cut == whole);
  EXPECT_LE(most_positions, all_positions / 2);
}

TEST(CutBatch, KeepsTheOrderTheFilesAndThePrecursorsOfASpectrumTogether) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    Batch batch{.spectra = {}, .parts = {}, .fraction_read = 0.5};
    for (std::size_t file = 0; file < 4; ++file) {
      batch.parts.push_back({file, true, random() % 6, {.searched = 1}});
      for (std::size_t i = 0; i < batch.parts.back().size; ++i) {
        PreparedSpectrum& spectrum = batch.spectra.emplace_back();
        spectrum.native_id = std::to_string(file);
        spectrum.position = batch.spectra.size();
        spectrum.precursor_number = i > 0 && random() % 3 == 0 ? 1 : 0;
      }
    }
    const std::size_t most = 1 + random() % 5;
    std::size_t spectra = 0;
    std::size_t files = 0;
    double done = 0.25;
    for (const Batch& piece : cutBatch(batch, most, done)) {
      std::size_t i = 0;
      for (const FilePart& part : piece.parts) {
        EXPECT_EQ(part.file, files);
        EXPECT_EQ(part.counts.searched, part.is_last ? 1 : 0);
        for (const PreparedSpectrum& one : std::span(piece.spectra).subspan(i, part.size)) {
          EXPECT_EQ(one.native_id, std::to_string(part.file));
          EXPECT_EQ(one.position, ++spectra);
          EXPECT_TRUE(one.precursor_number == 0 ? i < most : i > 0);
          ++i;
        }
        files += part.is_last ? 1 : 0;
      }
      EXPECT_EQ(i, piece.spectra.size());
      EXPECT_GT(piece.fraction_read, std::exchange(done, piece.fraction_read));
    }
    EXPECT_EQ(std::tuple(spectra, files, done), std::tuple(batch.spectra.size(), 4U, 0.5));
  }
}

TEST(AnchorSelection, IsForWideSearchesOfResolvedIons) {
  Settings wide = wideSettings();
  wide.anchors = AnchorUse::kAuto;
  const auto takesThemIf = [&](auto change) {
    Settings settings = wide;
    change(settings);
    return takesAnchors(settings, 100'000'000);
  };
  EXPECT_FALSE(takesAnchors(wide, 10'000'000));
  EXPECT_TRUE(takesThemIf([](Settings& s) { s.digestion.specificity = Specificity::kSemi; }));
  EXPECT_FALSE(takesThemIf([](Settings& s) { s.digestion.specificity = Specificity::kFull; }));
  EXPECT_FALSE(takesThemIf([](Settings& s) { s.precursor.mode = PrecursorMode::kClosed; }));
  EXPECT_FALSE(takesThemIf([](Settings& s) { s.precursor.open_max = 0; }));
  EXPECT_FALSE(takesThemIf([](Settings& s) { s.fragment.tolerance = {0.5, false}; }));
  EXPECT_FALSE(takesThemIf([](Settings& s) { s.score.type = ScoreType::kWeighted; }));
}

TEST(ScoreBound, IsNeverBelowTheScoreAndMostlyNearIt) {
  std::mt19937 random(1);
  for (const Tolerance tolerance :
       {Tolerance{3}, Tolerance{20}, Tolerance{0.02, false}, Tolerance{0.5, false}}) {
    Settings settings = wideSettings();
    settings.fragment.tolerance = tolerance;
    settings.chemistry.variable_modifications = {"Oxidation (M)", "Gln->pyro-Glu (N-term Q)"};
    const SmallSearch search(randomProteins(3, 1), settings);
    const SearchMethod method(settings);
    const RowRule rule = rowRule(FragmentIons(search.space.chemistry, search.space.alphabet),
                                 tolerance, settings.fragment.ion_types);
    for (const PreparedSpectrum& spectrum : wideSpectraOf(search, method, 3, random)) {
      Query query;
      method.scoring.setWeights(spectrum, query);
      ScoreBound bound;
      bound.set(rule, query);
      std::size_t near = 0;
      for (std::size_t row = 0; row < search.peptides.size(); ++row) {
        const std::span symbols = search.peptides[row].symbols;
        const auto [sum, cost] = sumAndCostOf(symbols, rule, query);
        const auto score = static_cast<std::int32_t>(sum - cost);
        ASSERT_GE(bound.of(symbols), score);
        near += bound.of(symbols) < score + 500 ? 1 : 0;
      }
      EXPECT_GT(near, search.peptides.size() / 2);
    }
  }
}

TEST(StretchLocator, FindsEveryCopyInItsPart) {
  std::string residues = "*";
  for (const std::string& protein : randomProteins(300, 1, "AILKUX")) residues += protein + "*";
  std::string as_leucine = residues;
  std::ranges::replace(as_leucine, 'I', 'L');
  constexpr Position kBegin = 500;
  const Position end = residues.size() - 500;
  const StretchLocator locator(residues, kBegin, end, 2);
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const std::size_t first = random() % residues.size();
    std::string_view stretch = std::string_view(residues).substr(first, 1 + random() % 12);
    stretch = stretch.substr(0, stretch.find('*'));
    if (stretch.empty()) continue;
    std::set<Position> expected;
    const std::string wanted = as_leucine.substr(first, stretch.size());
    for (auto at = as_leucine.find(wanted, kBegin); at < end; at = as_leucine.find(wanted, at + 1))
      expected.insert(at);
    std::set<Position> found;
    locator.locate(stretch, [&](Position position) { found.insert(position); });
    EXPECT_EQ(found, expected);
  }
}

}  // namespace
}  // namespace prefilter::test
