#include "options/next/next_parameters.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "options/presets.h"
#include "options/settings_reader.h"

namespace prefilter {
namespace {

constexpr std::size_t kLargestParameterFile = 1 << 20;

/// The engines take neither UTF-16 nor a byte-order mark, nor lines that end in CR alone.
std::string plainTextOf(const std::string& path) {
  std::string text(kLargestParameterFile + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file) throw CorruptInput(path, std::generic_category().message(errno));
  file.read(text.data(), std::ssize(text));
  text.resize(file.gcount());
  if (std::optional<WideTextDecoder> decoder = WideTextDecoder::forStart(text))
    text = decoder->decode(text);
  if (constexpr std::string_view kMark = "\xEF\xBB\xBF"; text.starts_with(kMark))
    text.erase(0, kMark.size());
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return file.eof() ? text : "";
}

std::unique_ptr<NextEngine> engineOfFile(const std::string& path) {
  const std::string text = plainTextOf(path);
  std::unique_ptr<NextEngine> engine;
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first != std::string::npos && (text[first] == '{' || text[first] == '/')) {
#ifdef PREFILTER_HAS_JSON
    engine = asSageParameters(path, text);
#else
    throw CorruptInput(path,
                       "this build reads no JSON; install nlohmann-json3-dev and build again");
#endif
  }
  if (!engine) engine = asCometParameters(path, text);
  if (!engine) engine = asFraggerParameters(path, text);
  if (engine) return engine;
  throw CorruptInput(
      path,
      "-next_parameters takes Comet's comet.params, Sage's JSON or MSFragger's fragger.params");
}

/// Whether the user has chosen this option, or one that it only makes sense with.
bool isDecided(const std::string& name, const OptionValues& values) {
  static const std::vector<Words> kGroups{
      {"enzyme", "enzyme_rule"},
      {"precursor:mass_tolerance", "precursor:mass_tolerance_unit"},
      {"fragment:mass_tolerance", "fragment:mass_tolerance_unit"},
      {"fragment:ion_types", "fragment:ion_types_by_activation"},
      {"modifications:fixed", "modifications:fixed_masses"},
      {"modifications:variable", "modifications:variable_masses"}};
  const auto isGiven = [&](const std::string& option) { return values.isGiven(option); };
  return isGiven(name) || std::ranges::any_of(kGroups, [&](const Words& group) {
           return std::ranges::count(group, name) > 0 && std::ranges::any_of(group, isGiven);
         });
}

/// Whether the user's own choices leave this option without effect, or contradict it.
bool isOverruled(const OptionWords& option, const OptionValues& values) {
  const std::string& name = option.name;
  if (option.words == Words{std::string(kUnspecificEnzyme)})
    return values.isGiven("peptide:specificity");
  if (name.starts_with("enzyme") || name == "peptide:missed_cleavages" ||
      name == "peptide:specificity")
    return values.text("peptide:specificity") == "none" ||
           values.text("enzyme") == kUnspecificEnzyme;
  const std::string mode = values.text("precursor:mode");
  if (name.starts_with("precursor:open_"))
    return values.isGiven("precursor:mode") && mode != "open";
  return name == "precursor:mass_offsets" && mode == "off";
}

/// Knows the engine by the file's content. Null if the option is not given.
std::shared_ptr<const NextParameters> readNextParameters(const OptionValues& values,
                                                         const ChemistryCatalogue& catalogue) {
  const bool has_option = values.list().find(kNextParametersOption) != nullptr;
  const std::string path = has_option ? values.text(kNextParametersOption) : "";
  if (path.empty()) return nullptr;
  const std::shared_ptr<const NextEngine> engine = engineOfFile(path);
  const StatedSearch stated = engine->search();
  try {
    const std::vector<OptionWords> options = optionsOf(stated, catalogue);
    OptionValues alone(values.list());
    for (const auto& [name, words] : options) alone.set(name, words);
    return std::make_shared<NextParameters>(
        engine, stated, options, alone, readSettings(alone, catalogue, [](const std::string&) {}));
  } catch (const InvalidOption& error) {
    throw CorruptInput(path, concat("in the search that it describes, ", error.what()));
  }
}

void checkCopy(const Job& job) {
  if (job.parameters_path.empty()) return;
  // A KNIME node gives every output a file.
  const auto isNamed = [&](const auto& output) { return !(job.*output.second).empty(); };
  if (!job.next_engine && std::ranges::all_of(kOutputPaths, isNamed)) return;
  if (!job.next_engine) throw InvalidOption("-out_parameters needs -next_parameters");
  if (job.fasta_path.empty()) throw InvalidOption("-out_parameters needs -out_fasta");
  if (job.settings.decoys.mode == DecoyMode::kOff) {
    throw InvalidOption(
        "-out_parameters cannot go with -decoys:mode off, since the next engine's FDR needs the "
        "decoys of -out_fasta; 'auto' uses the database's own if it has any");
  }
  static_cast<void>(job.next_engine->copyFor(databaseToSearch(job)));
}

}  // namespace

OptionValues withPresetsAndNextParameters(OptionValues values,
                                          const ChemistryCatalogue& catalogue) {
  OptionValues chosen = withPresets(values);
  const std::shared_ptr<const NextParameters> next = readNextParameters(values, catalogue);
  if (!next) return chosen;
  values.next_parameters = next;
  if (!chosen.hasDefault("crosslink:linker")) {
    throw InvalidOption(concat("-next_parameters cannot go with -crosslink:linker, since ",
                               next->engine->name(), " does not search for pairs of peptides"));
  }
  for (const OptionWords& option : next->options) {
    if (!isDecided(option.name, chosen) && !isOverruled(option, chosen))
      values.set(option.name, option.words);
  }
  // The steps after the engine expect that tag too.
  const std::string& tag = next->stated.decoy_tag;
  if (const std::string word = tag.substr(0, tag.find_first_of(" \t\r\n")); !word.empty())
    values.setUnlessGiven("decoys:string", {word});
  // What a preset adds to a list joins the file's.
  return withPresets(std::move(values));
}

void addNextEngine(Job& job, const Warn& warn) {
  if (const NextParameters* const next = job.values->next_parameters.get()) {
    job.next_engine = next->engine;
    job.next_search = next->options;
    for (const std::string& setting : next->stated.unfollowed)
      warn(concat("the tool cannot follow ", next->engine->name(), "'s ", setting));
  }
  checkCopy(job);
}

DatabaseToSearch databaseToSearch(const Job& job) {
  // The engines resolve a relative path from wherever they are started.
  return {job.shownPath(std::filesystem::absolute(job.fasta_path)), job.settings.decoys.tag,
          job.reduction.level == EntryLevel::kPeptide};
}

}  // namespace prefilter
