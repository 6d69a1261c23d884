#include "learn/settings/settings_finder.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/arithmetic.h"
#include "learn/settings/gain.h"

namespace prefilter {
namespace {

// The tryptic peptides of two human proteomes with their decoys.
constexpr double kMostPeptidesToSurvey = 6e7;
// The semi-specific ones of one, in narrow windows.
constexpr double kMostPeptidesToProbe = 2e8;
// A search of more would take minutes on the CPU, which the user should choose.
constexpr double kMostPeptidesToAdopt = 4e9;
constexpr double kHarmlessGrowth = 2;
// A twelfth of a human proteome, which shows a tenth more hits in so many spectra.
constexpr double kResiduesToScreen = 1.6e6;
constexpr double kSpectraToScreen = 600;
// Enough for a chance level beside the proteins with hits.
constexpr double kResiduesBesideHits = 2e5;
// With fewer hits, their proteins say too little of the sample.
constexpr std::size_t kFewestPeptidesToScreen = 30;
constexpr std::size_t kMostSpectraToCompare = 1000;
constexpr std::size_t kMostSpectraIfCostly = 300;
constexpr std::size_t kMostAdoptions = 10;
// Of the sample. A few blanks in a cohort are not worth trying every proposal again.
constexpr double kEnoughFertile = 0.8;
// Half of the default tolerances, so that no hits lie hidden beyond them.
constexpr double kLargestHarmlessOffsetPpm = 10;

double residuesOf(const SearchSpace& space) {
  return static_cast<double>(space.database.residues().size());
}

Changes ofSection(Changes changes, std::string_view section) {
  std::erase_if(changes, [&](const auto& change) { return !change.first.starts_with(section); });
  return changes;
}

/// For a space that would be too slow in a survey's windows.
Changes narrowSurveyWindow() {
  return {{"precursor:mode", {"closed"}},
          {"precursor:mass_tolerance", {"50"}},
          {"precursor:mass_tolerance_unit", {"ppm"}}};
}

std::vector<std::size_t> hitsByInput(const Probe& probe, const SpectrumSample& sample,
                                     std::size_t inputs) {
  std::vector<std::size_t> counts(inputs);
  for (const ProbeHit& hit : probe.sure) ++counts[sample[hit.spectrum].input];
  return counts;
}

}  // namespace

SettingsFinder::SettingsFinder(const LearningTask& task, SearchSpace& space)
    : task_(task), space_(space) {
  if (task.settings.precursor.mode == PrecursorMode::kIsolation) {
    for (FileTraits& file : files_) file.window_step = task.settings.precursor.isolation_width;
  }
  if (task.kept_pass != nullptr && suitsAsGiven()) return;
  limitProteins();
  survey();
  if (!probe_.hasEvidence()) surveyNarrowly();
  // A poor yield may be of near misses under a wrong label or enzyme, whose errors would mislead.
  while (hasPoorFile() && adoptBestProposal()) {
  }
  if (adopted_.empty()) fitMasses();
  if (!adopted_.empty() || has_narrow_survey_) refitMasses();
  refine();
  if (putBarrenFilesLast()) refine();
}

void SettingsFinder::refine() {
  const std::size_t adopted_before = adopted_.size();
  while (masses_ && adoptBestProposal()) {
  }
  if (masses_ &&
      (adopted_.size() > adopted_before || masses_->largest_offset_ppm > kLargestHarmlessOffsetPpm))
    refitMasses();
}

/// Proposals are judged on the start of the sample. Files that nothing has given hits take places
/// there, and so hide a small gain in the others. Returns whether they took many.
bool SettingsFinder::putBarrenFilesLast() {
  if (!masses_ || task_.sample.size() <= kMostSpectraToCompare) return false;
  const auto isFertile = [&](const SampledSpectrum& one) {
    return std::ranges::count(masses_->uncalibrated, one.input) == 0;
  };
  const std::size_t fertile = std::ranges::count_if(task_.sample, isFertile);
  if (fertile == 0 || fractionOf(fertile, task_.sample.size()) > kEnoughFertile) return false;
  std::ranges::stable_partition(task_.sample, isFertile);
  std::optional<ProbeProteins> no_part;
  probe_ = probeWith({}, no_part, kMostSpectraToCompare);
  return true;
}

/// If so, the index that is kept serves the search too.
bool SettingsFinder::suitsAsGiven() {
  if (!task_.settings.score.isCalibrated() || !task_.settings.calibrations.empty()) return false;
  probe_ = search_.run(*task_.kept_pass, space_);
  if (probe_.isPoor()) return false;
  MassSettings masses =
      massSettingsOf(probe_, task_.sample, files_, task_.given, /*may_narrow=*/false);
  const auto isMet = [&](const auto& change) {
    return task_.given.isGiven(change.first) || change.first == "fragment:resolution" ||
           wordsOf(task_.given.value(change.first)) == change.second;
  };
  if (masses.largest_offset_ppm > kLargestHarmlessOffsetPpm ||
      !std::ranges::all_of(masses.windows, isMet))
    return false;
  masses.windows.clear();
  masses_ = std::move(masses);
  return true;
}

void SettingsFinder::limitProteins() {
  given_density_ = search_.peptidesPerResidue(task_.given);
  const double residues = kMostPeptidesToSurvey / given_density_;
  const bool is_large = residuesOf(space_) > residues;
  if (task_.kept_pass == nullptr) {
    if (!is_large) return;
    // Its first hits, sure or not, name the proteins that matter.
    const Changes window =
        task_.given.isGiven("precursor:mass_tolerance") ? Changes() : narrowSurveyWindow();
    const OptionValues first = task_.given + ofSection(surveyWindows(files_), "fragment:") + window;
    // In most samples the specific peptides do, which are a twentieth.
    const bool is_semi = task_.settings.digestion.specificity == Specificity::kSemi;
    // So that a budget is refused at once, and with what the user's own search needs.
    if (is_semi && task_.settings.host_memory_bytes > 0) probe_ = search_.run(first, space_, 0);
    if (is_semi) probe_ = search_.run(first + Changes{{"peptide:specificity", {"full"}}}, space_);
    if (!is_semi || probe_.isPoor()) probe_ = search_.run(first, space_);
  }
  std::ranges::move(probe_.unsure, std::back_inserter(probe_.sure));
  limited_.emplace(space_, probe_.sure, is_large ? residues / 4 : residues,
                   task_.settings.threads());
}

/// A file that yields little is also tried at the other resolution, whatever it states or seems.
void SettingsFinder::survey() {
  const auto run = [&](std::span<const FileTraits> files) {
    return search_.run(task_.given + surveyWindows(files), whole());
  };
  probe_ = run(files_);
  const std::vector<std::size_t> hits = hitsByInput(probe_, task_.sample, task_.names.size());
  std::vector<FileTraits> flipped = files_;
  bool flips_any = false;
  for (std::size_t i = 0; i < flipped.size(); ++i) {
    Resolution& resolution = flipped[i].resolution;
    if (resolution == Resolution::kUnknown ||
        fractionOf(hits[i], flipped[i].spectra) >= kLeastUsualYield ||
        !isBeyondChance(flipped[i].spectra, 0))
      continue;
    resolution = resolution == Resolution::kLow ? Resolution::kHigh : Resolution::kLow;
    flips_any = true;
  }
  if (!flips_any) return;
  Probe other = run(flipped);
  const std::vector<std::size_t> other_hits = hitsByInput(other, task_.sample, task_.names.size());
  std::vector<bool> is_better(files_.size());
  for (std::size_t i = 0; i < files_.size(); ++i) {
    is_better[i] = other_hits[i] > hits[i] && isBeyondChance(other_hits[i], files_[i].spectra);
    if (is_better[i]) files_[i] = flipped[i];
  }
  const auto isOfBetter = [&](const ProbeHit& hit) -> bool {
    return is_better[task_.sample[hit.spectrum].input];
  };
  std::erase_if(probe_.sure, isOfBetter);
  std::ranges::copy_if(other.sure, std::back_inserter(probe_.sure), isOfBetter);
  std::ranges::sort(probe_.sure, {}, &ProbeHit::spectrum);
  std::erase_if(probe_.unsure, isOfBetter);
}

/// Weak spectra of a few proteins stand out only among the few peptides of the given window.
void SettingsFinder::surveyNarrowly() {
  Probe narrow = search_.run(task_.given + ofSection(surveyWindows(files_), "fragment:"), whole());
  if (!narrow.hasEvidence()) return;
  probe_ = std::move(narrow);
  has_narrow_survey_ = true;
}

bool SettingsFinder::hasPoorFile() const {
  std::vector<Probe> by_input(task_.names.size());
  for (std::size_t i = 0; i < probe_.spectra; ++i) ++by_input[task_.sample[i].input].spectra;
  for (const ProbeHit& hit : probe_.sure)
    by_input[task_.sample[hit.spectrum].input].sure.push_back(hit);
  return probe_.isPoor() || std::ranges::any_of(by_input, [](const Probe& one) {
           return one.spectra >= kFewestSpectraToLearn && one.isPoor();
         });
}

void SettingsFinder::fitMasses() {
  if (probe_.hasEvidence())
    masses_ = massSettingsOf(probe_, task_.sample, files_, task_.given,
                             !task_.settings.chemistry.has_linker);
}

/// The first fit had fewer hits, and none that lay beyond the survey's windows.
void SettingsFinder::refitMasses() {
  ProbeProteins part = proteinsWithHits(kResiduesBesideHits);
  Probe wide = search_.run(values() + ofSection(surveyWindows(files_), "precursor:"), part.space);
  std::swap(probe_, wide);
  fitMasses();
  probe_ = std::move(wide);
}

OptionValues SettingsFinder::values() const {
  Changes changes = masses_ ? masses_->windows + masses_->calibrations : surveyWindows(files_);
  if (!masses_ && has_narrow_survey_) changes = ofSection(changes, "fragment:");
  for (const Proposal& proposal : adopted_) changes = changes + proposal.changes;
  return task_.given + changes;
}

ProbeProteins SettingsFinder::proteinsWithHits(double other_residues) {
  return {whole(), probe_.sure, other_residues, task_.settings.threads()};
}

std::optional<Proposal> SettingsFinder::usable(Proposal proposal) const {
  const OptionValues now = values();
  const auto isNoChange = [&](const auto& change) {
    return now.holds(change.first, change.second);
  };
  if (std::ranges::all_of(proposal.changes, isNoChange)) return {};
  if (task_.keeps_space && ofSection(proposal.changes, "fragment:").empty()) return {};
  for (const auto& [name, words] : std::exchange(proposal.extras, {})) {
    if (!task_.given.isGiven(name)) proposal.changes[name] = words;
  }
  const double density = search_.peptidesPerResidue(now + proposal.changes);
  if (density >
      std::max(kHarmlessGrowth * given_density_, kMostPeptidesToAdopt / residuesOf(space_)))
    return {};
  return proposal;
}

Probe SettingsFinder::probeWith(const Changes& changes, std::optional<ProbeProteins>& part,
                                std::size_t most_spectra) {
  const OptionValues changed = values() + changes;
  if (part) return part->weighed(search_.run(changed, part->space, most_spectra));
  const double residues = kMostPeptidesToProbe / search_.peptidesPerResidue(changed);
  if (residues >= residuesOf(whole())) return search_.run(changed, whole(), most_spectra);
  ProbeProteins own = proteinsWithHits(residues);
  return own.weighed(search_.run(changed, own.space, most_spectra));
}

std::optional<ProbeProteins> SettingsFinder::proteinsToScreen() {
  const double residues =
      kResiduesToScreen * std::max(1.0, kSpectraToScreen / static_cast<double>(probe_.spectra));
  if (probe_.peptides() < kFewestPeptidesToScreen || 2 * residues > residuesOf(whole())) return {};
  return proteinsWithHits(residues);
}

std::vector<Proposal> SettingsFinder::proposals() const {
  std::vector<Proposal> all;
  if (task_.settings.learning != Learning::kOn || task_.settings.chemistry.has_linker ||
      adopted_.size() == kMostAdoptions)
    return all;
  for (Proposal& proposal :
       (masses_ ? refinementsOf : alternativesTo)({values(), probe_, task_.sample, files_})) {
    if (auto kept = usable(std::move(proposal))) all.push_back(std::move(*kept));
  }
  // A larger space holds the smaller ones, so it is tried only when none of them gains.
  std::ranges::stable_sort(all, {}, &Proposal::cost);
  return all;
}

Changes SettingsFinder::changesToTry(const Proposal& proposal) const {
  return proposal.cost == Proposal::Cost::kHuge && !masses_
             ? proposal.changes + narrowSurveyWindow()
             : proposal.changes;
}

std::optional<SettingsFinder::Contender> SettingsFinder::screen(
    const Proposal& proposal, const Probe& before, std::optional<ProbeProteins>& part) {
  const bool is_huge = proposal.cost == Proposal::Cost::kHuge;
  const std::size_t spectra = is_huge ? kMostSpectraIfCostly : kMostSpectraToCompare;
  Contender contender{proposal, probeWith(changesToTry(proposal), part, spectra),
                      !part && !is_huge};
  if (proposal.narrow) {
    // It has to show something new, but its many peptides may cost it more hits than that.
    if (!Gain(proposal, contender.probe, before, task_.sample).is_beyond_chance) return {};
    std::optional<Proposal> narrowed = usable(proposal.narrow(contender.probe));
    if (!narrowed) return {};
    contender.proposal = std::move(*narrowed);
    if (!is_huge) contender.probe = probeWith(changesToTry(contender.proposal), part, spectra);
  }
  const Gain gain(contender.proposal, contender.probe, before, task_.sample);
  if (gain.harms_a_file && gain.is_beyond_chance && !proposal.for_some_files.empty()) {
    const std::optional<Proposal> for_some =
        usable({proposal.name + " in some files", proposal.for_some_files});
    return for_some ? screen(*for_some, before, part) : std::nullopt;
  }
  contender.gain = gain.fraction;
  return gain.pays ? std::optional(std::move(contender)) : std::nullopt;
}

bool SettingsFinder::adoptBestOf(std::vector<Contender> contenders) {
  std::ranges::stable_sort(contenders, std::greater{}, &Contender::gain);
  std::optional<ProbeProteins> no_part;
  std::optional<Probe> before = masses_ ? std::nullopt : std::optional(probe_);
  for (Contender& one : contenders) {
    if (!one.is_confirmed) {
      if (!before) before = probeWith({}, no_part, kMostSpectraToCompare);
      one.probe = probeWith(changesToTry(one.proposal), no_part, kMostSpectraToCompare);
      if (!Gain(one.proposal, one.probe, *before, task_.sample).pays) continue;
    }
    adopted_.push_back(std::move(one.proposal));
    probe_ = std::move(one.probe);
    return true;
  }
  return false;
}

bool SettingsFinder::adoptBestProposal() {
  const std::vector<Proposal> all = proposals();
  if (all.empty()) return false;
  std::optional<ProbeProteins> part = proteinsToScreen();
  const Probe before = masses_ || part ? probeWith({}, part, kMostSpectraToCompare) : probe_;
  std::vector<Contender> contenders;
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::optional<Contender> contender = screen(all[i], before, part);
    // Labels and enzymes rule each other out, so the first that suits spares the others.
    const bool suits = contender && !masses_ && !contender->probe.isPoor();
    if (contender) contenders.push_back(std::move(*contender));
    const bool is_last_of_its_cost = i + 1 == all.size() || all[i + 1].cost != all[i].cost;
    if ((suits || is_last_of_its_cost) && adoptBestOf(std::exchange(contenders, {}))) return true;
  }
  return false;
}

std::pair<Probe, Probe> SettingsFinder::compare(const Changes& one, const Changes& other) {
  ProbeProteins part = proteinsWithHits(kResiduesToScreen / std::max(1.0, given_density_));
  return {search_.run(task_.given + one, part.space, kMostSpectraToCompare),
          search_.run(task_.given + other, part.space, kMostSpectraToCompare)};
}

}  // namespace prefilter
