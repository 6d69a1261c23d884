#include "peptides/chemistry/label_channels.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <iterator>
#include <map>
#include <string>
#include <utility>

namespace prefilter {
namespace {

using Site = Modification::Site;
using Modifications = std::vector<const Modification*>;

// A lighter mass is more likely deamidation, or an isotope error.
constexpr double kLightestLabelDaltons = 3;
constexpr double kHeaviestLabelDaltons = 12;
constexpr std::array<std::string_view, 8> kAmineReagents{"Diethyl", "DiLeu", "Dimethyl", "ICPL",
                                                         "iTRAQ",   "mTRAQ", "shTMT",    "TMT"};

/// Labels that come together, and all labels that their presence rules out, themselves included.
struct Labelling {
  Modifications labels;
  Modifications settled;
};

/// The ways of isotopes in amino acids, as in SILAC: one label for each of K, R and the termini.
/// Others, such as proline made from heavy arginine, stay variable, but for one way with all.
std::vector<Labelling> isotopeLabellings(const Modifications& variable) {
  std::map<std::pair<Site, char>, Modifications> by_site;
  for (const Modification* const one : variable) {
    if (one->isLabel() && (one->accession > 0 || toDaltons(one->delta) >= kLightestLabelDaltons))
      by_site[{one->site, one->residue}].push_back(one);
  }
  std::vector<Labelling> ways(1);
  Labelling heaviest;
  for (const auto& [site, labels] : by_site) {
    heaviest.labels.push_back(*std::ranges::max_element(labels, {}, &Modification::delta));
    std::ranges::copy(labels, std::back_inserter(heaviest.settled));
    if (site.first == Site::kResidue && site.second != 'K' && site.second != 'R') continue;
    for (const Labelling& shorter : std::exchange(ways, {})) {
      for (const Modification* const label : labels) {
        Labelling& way = ways.emplace_back(shorter);
        way.labels.push_back(label);
        std::ranges::copy(labels, std::back_inserter(way.settled));
      }
    }
  }
  if (heaviest.labels.size() > ways.front().labels.size()) ways.push_back(std::move(heaviest));
  std::erase_if(ways, [](const Labelling& way) { return way.labels.empty(); });
  return ways;
}

/// A mass without a name may be one, unless it blocks a cut, and so is whatever comes in several
/// isotopes.
bool isReagent(const Modification& modification, const Modifications& variable) {
  const auto isItsName = [&](std::string_view name) {
    return modification.title.starts_with(name);
  };
  const auto isItsHeavyForm = [&](const Modification* other) {
    if (reagentOf(*other) != reagentOf(modification)) return false;
    const double apart = std::abs(toDaltons(other->delta - modification.delta));
    return reagentOf(*other) != other->title ||
           (other->accession == 0 && other->site == Site::kNTerminus &&
            apart >= kLightestLabelDaltons && apart < kHeaviestLabelDaltons);
  };
  return (modification.accession == 0 && !modification.blocks_cut) ||
         std::ranges::any_of(kAmineReagents, isItsName) ||
         std::ranges::any_of(variable, isItsHeavyForm);
}

/// The ways of a reagent for amines, such as dimethyl: one mass on K and on every N-terminus.
std::vector<Labelling> reagentLabellings(const Modifications& variable) {
  std::vector<Labelling> ways;
  Modifications all;
  for (const Modification* const terminal : variable) {
    if (terminal->isLabel() || terminal->site != Site::kNTerminus ||
        terminal->residue != Modification::kAnyResidue || terminal->needs_protein_terminus) {
      continue;
    }
    const auto on_lysine = std::ranges::find_if(variable, [&](const Modification* other) {
      return other->site == Site::kResidue && other->residue == 'K' &&
             weighTheSame(other->delta, terminal->delta) && isReagent(*other, variable);
    });
    if (on_lysine == variable.end() || !isReagent(*terminal, variable)) continue;
    ways.push_back({{terminal, *on_lysine}, {}});
    all.insert(all.end(), {terminal, *on_lysine});
  }
  for (Labelling& way : ways) way.settled = all;
  return ways;
}

/// Leaves one that includes a label, as "Label:13C(6)+GG" does, to the channels with that label.
std::vector<LabelChannel> withoutForeignLabels(std::vector<LabelChannel> channels) {
  Modifications all;
  for (const LabelChannel& one : channels) std::ranges::copy(one.labels, std::back_inserter(all));
  for (LabelChannel& channel : channels) {
    const Modifications variable = channel.variable;
    std::erase_if(channel.variable, [&](const Modification* one) {
      const auto isItsLabel = [&](const Modification* label) {
        return label->residue == one->residue && one->title.starts_with(label->title + '+');
      };
      return std::ranges::any_of(all, isItsLabel) && std::ranges::none_of(variable, isItsLabel) &&
             std::ranges::none_of(channel.labels, isItsLabel);
    });
  }
  return channels;
}

}  // namespace

bool weighTheSame(Mass one, Mass other) { return std::abs(toDaltons(one - other)) < 0.001; }

std::string_view reagentOf(const Modification& modification) {
  const std::string_view title = modification.title;
  const std::size_t colon = title.find(':');
  const bool has_isotopes = title.find('(', colon) != std::string_view::npos &&
                            std::isdigit(static_cast<unsigned char>(title[colon + 1])) != 0;
  return has_isotopes ? title.substr(0, colon) : title;
}

std::vector<LabelChannel> labelChannelsOf(std::span<const Modification> modifications,
                                          std::size_t declared_channels) {
  Modifications variable;
  for (const Modification& one : modifications) {
    if (!one.isOnEverySite()) variable.push_back(&one);
  }
  std::vector<LabelChannel> channels(declared_channels, {{}, variable});
  for (const Modification& one : modifications) {
    for (const std::size_t channel : one.channels) channels[channel].labels.push_back(&one);
  }
  if (declared_channels > 0) return withoutForeignLabels(std::move(channels));

  channels.push_back({{}, variable});
  for (const auto& ways : {isotopeLabellings(variable), reagentLabellings(variable)}) {
    std::vector<LabelChannel> labelled;
    for (const Labelling& way : ways) {
      for (LabelChannel channel : channels) {
        std::ranges::copy(way.labels, std::back_inserter(channel.labels));
        for (const Modification* const settled : way.settled) std::erase(channel.variable, settled);
        labelled.push_back(std::move(channel));
      }
    }
    channels.insert(channels.begin(), labelled.begin(), labelled.end());
  }
  return withoutForeignLabels(std::move(channels));
}

}  // namespace prefilter
