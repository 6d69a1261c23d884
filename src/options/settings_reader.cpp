// From the options to Settings, with the checks that span more than one value.
#include "options/settings_reader.h"

#include <string>
#include <string_view>

#include "base/parallel.h"
#include "base/text.h"
#include "options/chemistry/modification_names.h"
#include "options/learning_options.h"

namespace prefilter {
namespace {

constexpr double kFinestFragmentPpm = 1;
constexpr double kWidestFragmentDaltons = 5;

void require(bool holds, const std::string& message) {
  if (!holds) throw InvalidOption(message);
}

ChemistryOptions readChemistry(const OptionValues& read) {
  return {.enzyme = read.text("enzyme"),
          .fixed_modifications = read.texts("modifications:fixed"),
          .variable_modifications = read.texts("modifications:variable"),
          .fixed_masses = read.texts("modifications:fixed_masses"),
          .variable_masses = read.texts("modifications:variable_masses"),
          .metabolic_label = kMetabolicLabels.valueOf(read.text("modifications:metabolic_label")),
          .enzyme_rule = read.text("enzyme_rule"),
          .channels = read.texts("modifications:channels"),
          .labile = read.texts("modifications:labile"),
          .blocking = read.texts("modifications:blocking"),
          .diagnostic_mzs = read.numbers("modifications:diagnostic_ions")};
}

bool cutsEverywhere(const OptionValues& read) {
  return read.text("enzyme") == kUnspecificEnzyme && read.text("enzyme_rule").empty();
}

PrecursorOptions readPrecursor(const OptionValues& read) {
  PrecursorOptions options{.mode = kPrecursorModes.valueOf(read.text("precursor:mode")),
                           .tolerance = readTolerance(read, "precursor"),
                           .isotope_errors = read.integers("precursor:isotopes"),
                           .open_min = read.number("precursor:open_min"),
                           .open_max = read.number("precursor:open_max"),
                           .mass_offsets = read.numbers("precursor:mass_offsets"),
                           .min_charge = read.integer("precursor:min_charge"),
                           .max_charge = read.integer("precursor:max_charge"),
                           .isolation_width = read.number("precursor:isolation_width"),
                           .max_peptides = read.count("chimeric:max_peptides")};
  if (options.isotope_errors.empty()) options.isotope_errors = {0};
  require(options.tolerance.value > 0 || options.mode != PrecursorMode::kClosed,
          "-precursor:mass_tolerance must be above 0");
  require(options.open_min <= options.open_max, "-precursor:open_min is above -precursor:open_max");
  require(options.min_charge <= options.max_charge,
          "-precursor:min_charge is above -precursor:max_charge");
  return options;
}

FragmentOptions readFragment(const OptionValues& read) {
  FragmentOptions options{.tolerance = readTolerance(read, "fragment"), .ion_types = {}};
  for (const std::string& name : read.texts("fragment:ion_types")) {
    options.ion_types.push_back(kIonTypes.valueOf(name));
  }
  options.by_activation = read.flag("fragment:ion_types_by_activation");
  options.ion_trap_daltons = read.number("fragment:ion_trap_tolerance");
  require(!options.ion_types.empty(), "-fragment:ion_types needs at least one of a b c x y z");
  require(!options.tolerance.in_ppm || options.tolerance.value >= kFinestFragmentPpm,
          "-fragment:mass_tolerance is below 1 ppm; for daltons, add "
          "-fragment:mass_tolerance_unit Da");
  require(options.tolerance.in_ppm || options.tolerance.value <= kWidestFragmentDaltons,
          "-fragment:mass_tolerance is above 5 Da; for ppm, set -fragment:mass_tolerance_unit ppm");
  return options;
}

DigestionOptions readDigestion(const OptionValues& read) {
  DigestionOptions options{.specificity = kSpecificities.valueOf(read.text("peptide:specificity")),
                           .missed_cleavages = read.count("peptide:missed_cleavages"),
                           .min_length = read.count("peptide:min_size"),
                           .max_length = read.count("peptide:max_size"),
                           .clip_methionine = read.flag("peptide:clip_methionine")};
  if (cutsEverywhere(read)) options.specificity = Specificity::kNone;
  require(options.min_length <= options.max_length, "-peptide:min_size is above -peptide:max_size");
  return options;
}

DecoyOptions readDecoys(const OptionValues& read) {
  DecoyOptions options{kDecoyModes.valueOf(read.text("decoys:mode")), read.text("decoys:string")};
  require(!options.tag.empty() && options.tag.find_first_of(" \t\r\n") == std::string::npos,
          "-decoys:string must be one word, such as DECOY_");
  return options;
}

ScoreOptions readScore(const OptionValues& read) {
  const ScoreOptions options{.type = kScoreTypes.valueOf(read.text("score:type")),
                             .normalized = read.flag("score:normalize"),
                             .max_peaks = read.count("score:max_peaks")};
  require(!options.normalized || !options.selectsPeaks(),
          "-score:normalize needs -score:type count or gaussian");
  return options;
}

SearcherOptions readSearcher(const OptionValues& read) {
  return {.engine = read.text("engine"),
          .threads = resolveThreads(static_cast<unsigned>(read.integer("threads"))),
          .gpu_device = read.integer("gpu:device"),
          .gpu_memory_bytes = read.count("memory:gpu_mb") << 20};
}

void warnOfIdleOptions(const OptionValues& values, const Settings& settings, const Warn& warn) {
  const auto idle = [&](bool is_idle, std::initializer_list<std::string_view> names,
                        std::string_view why) {
    for (const std::string_view name : names) {
      if (is_idle && values.isGiven(name)) warn(concat('-', name, " has no effect ", why));
    }
  };
  const PrecursorMode mode = settings.precursor.mode;
  const std::string in_mode = concat("with -precursor:mode ", kPrecursorModes.nameOf(mode));
  idle(mode != PrecursorMode::kOpen && !settings.discovers,
       {"precursor:open_min", "precursor:open_max"}, in_mode);
  idle(mode != PrecursorMode::kIsolation && !settings.hasRounds(), {"precursor:isolation_width"},
       in_mode);
  idle(mode == PrecursorMode::kOff, {"precursor:mass_offsets"}, in_mode);

  const bool is_unspecific = values.text("peptide:specificity") == "none";
  idle(is_unspecific && !cutsEverywhere(values), {"enzyme", "enzyme_rule"},
       "with -peptide:specificity none, which searches every stretch of a protein");
  idle(!is_unspecific && cutsEverywhere(values), {"peptide:specificity"},
       "with an enzyme that cuts everywhere");
  idle(is_unspecific || cutsEverywhere(values), {"peptide:missed_cleavages"},
       "where every bond is cut");
  idle(!is_unspecific && !settings.chemistry.enzyme_rule.empty(), {"enzyme"},
       "beside -enzyme_rule");
}

}  // namespace

Tolerance readTolerance(const OptionValues& values, std::string_view section) {
  const std::string name = concat(section, ":mass_tolerance");
  return {values.number(name), values.text(name + "_unit") == "ppm"};
}

Settings readSettings(const OptionValues& values, const ChemistryCatalogue& catalogue,
                      const Warn& warn) {
  Settings settings{.chemistry = withExactNames(readChemistry(values), catalogue),
                    .digestion = readDigestion(values),
                    .modification_limits = {values.count("modifications:variable_max_per_peptide"),
                                            values.count("modifications:max_forms_per_peptide")},
                    .discovers = values.flag("modifications:discover"),
                    .decoys = readDecoys(values),
                    .precursor = readPrecursor(values),
                    .fragment = readFragment(values),
                    .score = readScore(values),
                    .top_hits = values.count("report:top_hits"),
                    .max_total_hits = values.count("report:max_total_hits"),
                    .reports_features = values.flag("report:features"),
                    .reports_fragments = values.flag("report:fragments"),
                    .searcher = readSearcher(values),
                    .peptide_sort = kPeptideSorts.valueOf(values.text("gpu:peptide_sort")),
                    .shortlist = kShortlistUses.valueOf(values.text("peptide:shortlist")),
                    .anchors = kAnchorUses.valueOf(values.text("peptide:anchors")),
                    .host_memory_bytes = values.count("memory:host_mb") << 20,
                    .learning = kLearnings.valueOf(values.text("learn")),
                    .calibrations = readCalibrations(values)};
  warnOfIdleOptions(values, settings, warn);
  return settings;
}

ReductionOptions readReductionOptions(const OptionValues& values) {
  const ReductionOptions options{.level = kEntryLevels.valueOf(values.text("out_fasta_level")),
                                 .scope = kSelectionScopes.valueOf(values.text("selection:scope")),
                                 .chance_fraction = values.number("selection:chance_share"),
                                 .keep_all = values.flag("selection:keep_all")};
  require(!options.keep_all || options.level == EntryLevel::kProtein,
          "-selection:keep_all needs -out_fasta_level protein");
  return options;
}

}  // namespace prefilter
