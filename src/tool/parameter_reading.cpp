// From OpenMS's parameters to Settings, with the checks that span more than one value.
#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "io/chemistry_loader.h"
#include "io/openms_versions.h"
#include "tool/parameters.h"

namespace prefilter {
namespace {

constexpr double kFinestFragmentPpm = 1;
constexpr double kWidestFragmentDaltons = 5;
constexpr int kMostThreads = 1024;

void require(bool holds, const std::string& message) {
  if (!holds) throw InvalidOption(message);
}

/// The order of a list, and repeats in it, never change the output.
template <typename T>
std::vector<T> asSet(std::vector<T> values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

class Reader {
 public:
  explicit Reader(const OpenMS::Param& parameters) : parameters_(parameters) {}

  [[nodiscard]] std::string text(const std::string& name) const { return value(name).toString(); }
  [[nodiscard]] bool flag(const std::string& name) const { return value(name).toBool(); }
  [[nodiscard]] int integer(const std::string& name) const { return value(name); }
  [[nodiscard]] std::size_t count(const std::string& name) const {
    return static_cast<std::size_t>(integer(name));
  }
  [[nodiscard]] double number(const std::string& name) const { return finite(value(name), name); }

  [[nodiscard]] std::vector<std::string> texts(const std::string& name) const {
    const ParameterStrings list = value(name);
    return asSet(std::vector<std::string>(list.begin(), list.end()));
  }
  [[nodiscard]] std::vector<int> integers(const std::string& name) const {
    return asSet<int>(value(name));
  }
  [[nodiscard]] std::vector<double> numbers(const std::string& name) const {
    const std::vector<double> list = value(name);
    for (const double number : list) finite(number, name);
    return asSet(list);
  }
  [[nodiscard]] Tolerance tolerance(const std::string& name) const {
    return {number(name), text(name + "_unit") == "ppm"};
  }

 private:
  [[nodiscard]] const ParameterValue& value(const std::string& name) const {
    return parameters_.getValue(name);
  }

  // NaN passes OpenMS's range checks.
  static double finite(double number, const std::string& name) {
    require(std::isfinite(number), "-" + name + " must be a number");
    return number;
  }

  const OpenMS::Param& parameters_;
};

PrecursorOptions readPrecursor(const Reader& read) {
  PrecursorOptions options{.mode = kPrecursorModes.valueOf(read.text("precursor:mode")),
                           .tolerance = read.tolerance("precursor:mass_tolerance"),
                           .isotope_errors = read.integers("precursor:isotopes"),
                           .open_min = read.number("precursor:open_min"),
                           .open_max = read.number("precursor:open_max"),
                           .mass_offsets = read.numbers("precursor:mass_offsets"),
                           .min_charge = read.integer("precursor:min_charge"),
                           .max_charge = read.integer("precursor:max_charge"),
                           .isolation_width = read.number("precursor:isolation_width")};
  if (options.isotope_errors.empty()) options.isotope_errors = {0};
  require(options.tolerance.value > 0 || options.mode != PrecursorMode::kClosed,
          "-precursor:mass_tolerance must be above 0");
  require(options.open_min <= options.open_max, "-precursor:open_min is above -precursor:open_max");
  require(options.min_charge <= options.max_charge,
          "-precursor:min_charge is above -precursor:max_charge");
  return options;
}

FragmentOptions readFragment(const Reader& read) {
  FragmentOptions options{.tolerance = read.tolerance("fragment:mass_tolerance"), .ion_types = {}};
  for (const std::string& name : read.texts("fragment:ion_types")) {
    options.ion_types.push_back(kIonTypes.valueOf(name));
  }
  options.by_activation = read.flag("fragment:ion_types_by_activation");
  require(!options.ion_types.empty(), "-fragment:ion_types needs at least one of a b c x y z");
  require(!options.tolerance.in_ppm || options.tolerance.value >= kFinestFragmentPpm,
          "-fragment:mass_tolerance is below 1 ppm; for daltons, add "
          "-fragment:mass_tolerance_unit Da");
  require(options.tolerance.in_ppm || options.tolerance.value <= kWidestFragmentDaltons,
          "-fragment:mass_tolerance is above 5 Da; for ppm, set -fragment:mass_tolerance_unit ppm");
  return options;
}

DigestionOptions readDigestion(const Reader& read) {
  DigestionOptions options{.specificity = kSpecificities.valueOf(read.text("peptide:specificity")),
                           .missed_cleavages = read.count("peptide:missed_cleavages"),
                           .min_length = read.count("peptide:min_size"),
                           .max_length = read.count("peptide:max_size"),
                           .clip_methionine = read.flag("peptide:clip_methionine")};
  if (read.text("enzyme") == kUnspecificEnzyme) options.specificity = Specificity::kNone;
  require(options.min_length <= options.max_length, "-peptide:min_size is above -peptide:max_size");
  return options;
}

DecoyOptions readDecoys(const Reader& read) {
  DecoyOptions options{kDecoyModes.valueOf(read.text("decoys:mode")), read.text("decoys:string")};
  require(!options.tag.empty() && options.tag.find_first_of(" \t\r\n") == std::string::npos,
          "-decoys:string must be one word, such as DECOY_");
  return options;
}

ScoreOptions readScore(const Reader& read) {
  const ScoreOptions options{.type = kScoreTypes.valueOf(read.text("score:type")),
                             .normalized = read.flag("score:normalize"),
                             .max_peaks = read.count("score:max_peaks")};
  require(!options.normalized || !options.selectsPeaks(),
          "-score:normalize needs -score:type count or gaussian");
  return options;
}

SearcherOptions readSearcher(const Reader& read) {
  const int threads = read.integer("threads");
  require(threads >= 0 && threads <= kMostThreads,
          "-threads must be from 1 to " + std::to_string(kMostThreads) + ", or 0 for all cores");
  return {.engine = read.text("engine"),
          .threads = resolveThreads(static_cast<unsigned>(threads)),
          .gpu_device = read.integer("gpu:device"),
          .gpu_memory_bytes = read.count("memory:gpu_mb") << 20};
}

}  // namespace

Settings readSettings(const OpenMS::Param& parameters) {
  const Reader read(parameters);
  return {.chemistry = {read.text("enzyme"), read.texts("modifications:fixed"),
                        read.texts("modifications:variable")},
          .digestion = readDigestion(read),
          .modification_limits = {read.count("modifications:variable_max_per_peptide"),
                                  read.count("modifications:max_forms_per_peptide")},
          .discovers = read.flag("modifications:discover"),
          .decoys = readDecoys(read),
          .precursor = readPrecursor(read),
          .fragment = readFragment(read),
          .score = readScore(read),
          .top_hits = read.count("report:top_hits"),
          .max_total_hits = read.count("report:max_total_hits"),
          .searcher = readSearcher(read),
          .peptide_sort = kPeptideSorts.valueOf(read.text("gpu:peptide_sort")),
          .shortlist = kShortlistUses.valueOf(read.text("peptide:shortlist")),
          .host_memory_bytes = read.count("memory:host_mb") << 20};
}

ReductionOptions readReductionOptions(const OpenMS::Param& parameters) {
  const Reader read(parameters);
  const ReductionOptions options{.level = kEntryLevels.valueOf(read.text("out_fasta_level")),
                                 .chance_fraction = read.number("selection:chance_share"),
                                 .keep_all = read.flag("selection:keep_all")};
  require(!options.keep_all || options.level == EntryLevel::kProtein,
          "-selection:keep_all needs -out_fasta_level protein");
  return options;
}

}  // namespace prefilter
