// Digestion against a plain listing of every form of every stretch, and the GPU's against the
// host's.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <random>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "library/small_search.h"
#include "peptides/digestion.h"
#include "peptides/gpu_digester.h"
#include "search/batch.h"
#include "search/select/selector.h"
#include "support/skip.h"

namespace prefilter::test {
namespace {

SmallSearch randomSearch(unsigned seed) {
  std::mt19937 random(seed);
  Settings settings = plainSettings();
  settings.decoys.mode = DecoyMode::kGenerate;
  settings.digestion = {static_cast<Specificity>(seed % 3), random() % 4, 1 + random() % 6,
                        seed % 3 == 2 && seed % 4 == 0 ? 255 : 8 + random() % 12,
                        random() % 2 == 0};
  for (const char* const name :
       {"Oxidation (M)", "Phospho (S)", "Acetyl (Protein N-term)", "Gln->pyro-Glu (N-term Q)"}) {
    if (random() % 3 > 0) settings.chemistry.variable_modifications.emplace_back(name);
  }
  settings.modification_limits = {random() % 5, seed % 2 == 0 ? 4096 : 1 + random() % 9};
  Chemistry chemistry = smallChemistry(settings.chemistry);
  chemistry.modifications.push_back({.name = "Dioxidation (M)",
                                     .label = "(Dioxidation)",
                                     .residue = 'M',
                                     .delta = toMass(31.99)});
  chemistry.modifications.push_back({.name = "Amidated (C-term)",
                                     .label = ".(Amidated)",
                                     .site = Modification::Site::kCTerminus,
                                     .needs_protein_terminus = random() % 2 == 0,
                                     .delta = toMass(-0.984)});
  if (seed % 4 >= 2) {
    chemistry.modifications.push_back({.name = "GG (K)",
                                       .label = "(GG)",
                                       .residue = 'K',
                                       .delta = toMass(114.043),
                                       .blocks_cut = true});
  }
  if (seed % 5 < 2) {
    chemistry.modifications.push_back({.name = "Heavy (K)",
                                       .label = "(Heavy)",
                                       .residue = 'K',
                                       .delta = toMass(8.014),
                                       .stacking = Modification::Stacking::kLabel});
    if (seed % 5 == 0) {
      chemistry.modifications.back().channels = {1};
      chemistry.declared_channels = 2;
    }
  }
  // Few letters give many isomers, and copies give peptides many positions.
  std::vector<std::string> proteins = randomProteins(6, seed, "AAAGGGKKLIMPQS");
  proteins.push_back("M" + proteins[0] + "*" + proteins[1] + "X" + proteins[2] + "**MK");
  proteins.push_back(std::string(250, 'G') + "KM");
  // Longer than the window of the host's tables.
  proteins.push_back(std::string(500, 'G') + proteins[3]);
  return {proteins, settings, chemistry};
}

std::vector<Partition> someCuts(const PeptideTable& table) {
  const std::size_t middle = bucketOf(table.masses[table.size() / 2]);
  return {{}, {0, middle}, {middle, middle + 1}, {middle + 1, kBuckets}};
}

using Occurrences = std::set<std::tuple<Position, std::vector<Symbol>>>;

/// Knows only trypsin, and takes from the search only the choices of each site.
class PlainDigestion {
 public:
  explicit PlainDigestion(const SearchSpace& space) : space_(space) {
    const std::string_view residues = space.database.residues();
    const DigestionOptions& options = space.digestion;
    for (Position begin = 1; begin < residues.size(); ++begin) {
      const bool is_clipped = begin > 1 && residues.substr(begin - 2, 2) == "*M";
      const bool starts = residues[begin - 1] == '*' || (options.clip_methionine && is_clipped);
      const std::size_t room = residues.find_first_of("*X", begin) - begin;
      for (std::size_t size = options.min_length; size <= std::min(room, options.max_length);
           ++size) {
        position_ = begin;
        peptide_ = {&residues[begin], size, starts, residues[begin + size] == '*'};
        // Modifications only take cuts away.
        symbols_.assign(size + 2, space.alphabet.residue('A').standard);
        if (!isProduct(space.modification_limits.max_variable_modifications)) continue;
        for (const Channel& channel : space.alphabet.channels()) {
          modify(channel, 0, space.modification_limits.max_variable_modifications);
        }
      }
    }
  }

  Occurrences occurrences;

 private:
  // NOLINTNEXTLINE(misc-no-recursion): as deep as the peptide is long
  void modify(const Channel& channel, std::size_t site, std::size_t left) {
    if (site == symbols_.size()) {
      if (isProduct(0)) occurrences.emplace(position_, symbols_);
      return;
    }
    const SiteChoices& choices = channel.at(peptide_, site);
    symbols_[site] = choices.standard;
    modify(channel, site + 1, left);
    for (const Symbol symbol : choices.variable().first(left > 0 ? choices.variable_count : 0)) {
      symbols_[site] = symbol;
      modify(channel, site + 1, left - 1);
    }
  }

  [[nodiscard]] bool isProduct(std::size_t spare_cuts) const {
    const auto isCut = [&](std::size_t bond) {
      const char* const after = peptide_.first + bond;
      const bool has_gg = space_.alphabet.letter(symbols_[bond]) == 'K' &&
                          toDaltons(space_.alphabet.mass(symbols_[bond])) > 200;
      return (after[-1] == 'K' || after[-1] == 'R') && *after != 'P' && !has_gg;
    };
    std::size_t missed = 0;
    for (std::size_t bond = 1; bond < peptide_.length; ++bond) missed += isCut(bond) ? 1 : 0;
    const bool has_first = peptide_.starts_protein || isCut(0);
    const bool has_last = peptide_.ends_protein || isCut(peptide_.length);
    const Specificity specificity = space_.digestion.specificity;
    return specificity == Specificity::kNone ||
           (missed <= space_.digestion.missed_cleavages + spare_cuts &&
            (specificity == Specificity::kSemi ? has_first || has_last : has_first && has_last));
  }

  const SearchSpace& space_;
  Position position_ = 0;
  Stretch peptide_;
  std::vector<Symbol> symbols_;
};

class Digestion : public testing::TestWithParam<unsigned> {
 protected:
  [[nodiscard]] PeptideTable tableOf(Partition partition) const {
    return buildPeptideTable(listOccurrences(search_.space, histogram_, partition, 1), 1);
  }

  SmallSearch search_ = randomSearch(GetParam());
  MassHistogram histogram_ = countPeptides(search_.space, 1);
};

TEST_P(Digestion, GivesEveryFormOnceInAnyPartition) {
  const Alphabet& alphabet = search_.space.alphabet;
  const Occurrences all = PlainDigestion(search_.space).occurrences;
  Occurrences found;
  for (const Partition partition : someCuts(search_.peptides)) {
    if (partition == Partition{}) continue;
    const PeptideTable table = tableOf(partition);
    for (std::size_t row = 0; row < table.size(); ++row) {
      const auto [mass, symbols, positions] = table[row];
      Mass sum = alphabet.water();
      for (const Symbol symbol : symbols) sum += alphabet.mass(symbol);
      ASSERT_TRUE(mass == sum && partition.masses().contains(mass));
      for (const Position position : positions) {
        ASSERT_TRUE(found.emplace(position, std::vector(symbols.begin(), symbols.end())).second);
      }
    }
  }
  EXPECT_EQ(found.size(), histogram_.count({}).peptides);
  EXPECT_TRUE(std::ranges::includes(all, found));
  EXPECT_TRUE(histogram_.losses.capped > 0 || found.size() == all.size());
}

TEST_P(Digestion, ScansResiduesAsTheTablesGiveThem) {
  const DigestRule rule = digestRuleOf(search_.space);
  const std::span<const Channel> channels = search_.space.alphabet.channels();
  const std::string_view residues = search_.space.database.residues();
  std::vector<std::tuple<Position, Mass, std::vector<Symbol>>> scanned;
  DigestionLosses losses;
  for (const char& first : residues) {
    if (first == kChainEnd) continue;
    forEachOccurrenceFrom(
        &first, rule, channels, {}, losses,
        [&](std::size_t channel) { return ResidueScanner(&first, rule, channels[channel]); },
        [&](std::span<const Symbol> symbols, Mass mass) {
          scanned.emplace_back(&first - residues.data(), mass,
                               std::vector(symbols.begin(), symbols.end()));
        });
  }
  decltype(scanned) looked_up;
  Digester(search_.space)
      .digest(0, residues.size(), {},
              [&](std::span<const Symbol> symbols, Mass mass, Position position) {
                looked_up.emplace_back(position, mass, std::vector(symbols.begin(), symbols.end()));
              });
  EXPECT_TRUE(scanned == looked_up);
  EXPECT_TRUE(losses == histogram_.losses);
}

TEST_P(Digestion, OnTheGpuGivesTheHostsTables) {
  if (!requireEngine(kGpuEngine)) return;
  const std::unique_ptr<GpuDigester> digester = GpuDigester::make(search_.space, {});
  const MassHistogram histogram = digester->count();
  ASSERT_TRUE(histogram.by_bucket == histogram_.by_bucket);
  EXPECT_TRUE(histogram.losses == histogram_.losses);
  for (const Partition partition : someCuts(search_.peptides)) {
    const std::unique_ptr<PeptideStore> store =
        digester->build(partition, histogram.count(partition));
    HitList all_rows(store->size().rows);
    for (std::uint32_t row = 0; row < all_rows.size(); ++row) all_rows[row].row = row;
    const std::shared_ptr<const PeptideTable> table = store->fetch({&all_rows, 1});
    const PeptideTable expected = tableOf(partition);
    EXPECT_TRUE(table->masses == expected.masses);
    EXPECT_TRUE(table->symbol_offsets == expected.symbol_offsets);
    EXPECT_TRUE(table->symbols == expected.symbols);
    EXPECT_TRUE(table->position_offsets == expected.position_offsets);
    EXPECT_TRUE(table->positions == expected.positions);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Digestion, testing::Range(0U, 18U));

TEST(GpuSelection, GivesTheCandidatesOfTheCpuInAnyPartitions) {
  if (!requireEngine(kGpuEngine)) return;
  Settings settings = plainSettings();
  settings.decoys.mode = DecoyMode::kGenerate;
  settings.digestion = {Specificity::kNone, 0, 5, 30};
  settings.fragment.by_activation = true;
  const SmallSearch search(randomProteins(400, 3), settings);
  std::mt19937 random(1);
  SpectrumList read;
  for (int i = 0; i < 30; ++i) {
    read.spectra.push_back(search.spectrumOf(random() % search.peptides.size(),
                                             static_cast<Activation>(i % 3), random));
  }
  // Neighbours in mass share a block of the screen.
  for (int i = 0; i < 171; ++i) {
    const std::size_t row = search.peptides.size() / 3 + random() % (search.peptides.size() / 50);
    read.spectra.push_back(search.spectrumOf(row, static_cast<Activation>(i % 3), random));
  }

  const auto select = [&](const std::string& engine, std::size_t gpu_bytes) {
    settings.searcher = {.engine = engine, .threads = 4, .gpu_memory_bytes = gpu_bytes};
    const SearchMethod method(settings);
    StageClock clock;
    Selector selector(search.space, method, ChosenEngine(settings.searcher), clock);
    EXPECT_EQ(selector.plannedPartitions() > 1, gpu_bytes > 0);
    const Candidates candidates = selector.select(prepare(read, method).spectra, 1, [](double) {});
    std::vector<std::tuple<std::int32_t, Mass, std::vector<Position>>> hits;
    for (const HitList& list : candidates.lists) {
      for (const Hit hit : list) {
        const auto [mass, symbols, positions] = (*candidates.peptides)[hit.row];
        hits.emplace_back(hit.score, mass, std::vector(positions.begin(), positions.end()));
      }
    }
    return hits;
  };
  // The wider precursor windows are screened, with both kinds of bins.
  for (const auto& [mode, precursor, fragment] :
       {std::tuple(PrecursorMode::kClosed, Tolerance{}, Tolerance{}),
        std::tuple(PrecursorMode::kClosed, Tolerance{20, false}, Tolerance{10, true}),
        std::tuple(PrecursorMode::kClosed, Tolerance{20, false}, Tolerance{0.5, false}),
        std::tuple(PrecursorMode::kOpen, Tolerance{}, Tolerance{0.02, false})}) {
    settings.precursor.mode = mode;
    settings.precursor.tolerance = precursor;
    settings.fragment.tolerance = fragment;
    const auto expected = select("cpu", 0);
    EXPECT_TRUE(select("gpu", 0) == expected);
    EXPECT_TRUE(select("gpu", 128 * kMebibyte) == expected);
  }
}

}  // namespace
}  // namespace prefilter::test
