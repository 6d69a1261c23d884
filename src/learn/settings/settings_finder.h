// Climbs from the given options to those that explain the most of the sample.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "learn/settings/learner.h"
#include "learn/settings/probe_proteins.h"
#include "learn/settings/proposals.h"

namespace prefilter {

/// It takes no option for given, so that the data can contradict the user.
class SettingsFinder {
 public:
  /// Leaves `space` with the chemistry and the digestion of some probe, unless a pass is kept.
  SettingsFinder(const LearningTask& task, SearchSpace& space);

  /// None if too few spectra have a sure hit.
  [[nodiscard]] const std::optional<MassSettings>& masses() const { return masses_; }
  /// In the order in which they were taken.
  [[nodiscard]] const std::vector<Proposal>& adopted() const { return adopted_; }

  /// Both of the given options with these changes, among the proteins that have hits.
  std::pair<Probe, Probe> compare(const Changes& one, const Changes& other);

 private:
  bool suitsAsGiven();
  void limitProteins();
  void survey();
  void surveyNarrowly();
  [[nodiscard]] bool hasPoorFile() const;
  void fitMasses();
  void refitMasses();
  void refine();
  bool putBarrenFilesLast();

  struct Contender {
    Proposal proposal;
    Probe probe;
    /// Whether that probe had all proteins and spectra that one can have.
    bool is_confirmed = false;
    double gain = 0;
  };
  bool adoptBestProposal();
  [[nodiscard]] std::vector<Proposal> proposals() const;
  /// Nothing if the proposal changes nothing, or cannot be followed.
  [[nodiscard]] std::optional<Proposal> usable(Proposal proposal) const;
  [[nodiscard]] Changes changesToTry(const Proposal& proposal) const;
  std::optional<Contender> screen(const Proposal& proposal, const Probe& before,
                                  std::optional<ProbeProteins>& part);
  bool adoptBestOf(std::vector<Contender> contenders);
  /// Without `part`, of as many proteins as time allows.
  Probe probeWith(const Changes& changes, std::optional<ProbeProteins>& part,
                  std::size_t most_spectra);

  [[nodiscard]] OptionValues values() const;
  [[nodiscard]] SearchSpace& whole() { return limited_ ? limited_->space : space_; }
  [[nodiscard]] ProbeProteins proteinsWithHits(double other_residues);
  [[nodiscard]] std::optional<ProbeProteins> proteinsToScreen();

  const LearningTask& task_;
  SearchSpace& space_;
  ProbeSearch search_{task_.sample, task_.names.size(), task_.catalogue, task_.engine};
  std::vector<FileTraits> files_ = traitsOfFiles(task_.sample, task_.names.size());
  /// In place of a space that is too large to try things in, or that must not change.
  std::optional<ProbeProteins> limited_;
  /// The peptides for each residue that the given options make.
  double given_density_ = 1;
  /// The last of whole() with the adopted proposals.
  Probe probe_;
  bool has_narrow_survey_ = false;
  std::optional<MassSettings> masses_;
  std::vector<Proposal> adopted_;
};

}  // namespace prefilter
