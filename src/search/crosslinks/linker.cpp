#include "search/crosslinks/linker.h"

#include <algorithm>
#include <utility>

#include "base/errors.h"
#include "base/text.h"

namespace prefilter {
namespace {

constexpr double kWaterQuench = 18.010565;
constexpr double kAmmoniaQuench = 17.026549;

ReactiveSites amines() { return {.residues = "K", .n_terminus = true}; }
ReactiveSites acids() { return {.residues = "DE", .c_terminus = true}; }
ReactiveSites anyResidue() { return {.any = true}; }

/// Two NHS esters, of which water or ammonia may quench one.
Linker diester(std::string name, double mass, std::vector<double> stubs = {}) {
  return {std::move(name), mass, amines(), amines(), {mass + kAmmoniaQuench, mass + kWaterQuench},
          std::move(stubs)};
}

}  // namespace

ReactiveSites ReactiveSites::named(std::span<const std::string> names) {
  ReactiveSites sites;
  for (const std::string& name : names) {
    if (name == kAny) {
      sites.any = true;
    } else if (name == kNTerminus) {
      sites.n_terminus = true;
    } else if (name == kCTerminus) {
      sites.c_terminus = true;
    } else if (name.size() == 1 && name[0] >= 'A' && name[0] <= 'Z') {
      sites.residues += name;
    } else {
      throw InvalidOption(concat('\'', name, "' is no site for a linker"));
    }
  }
  return sites;
}

std::vector<std::string> ReactiveSites::names() const {
  std::vector<std::string> all;
  for (const char residue : residues) all.emplace_back(1, residue);
  if (n_terminus) all.emplace_back(kNTerminus);
  if (c_terminus) all.emplace_back(kCTerminus);
  if (any) all.emplace_back(kAny);
  return all;
}

std::span<const Linker> knownLinkers() {
  static const std::vector<Linker> linkers{
      diester("BS3", 138.068080),
      diester("DSS", 138.068080),
      diester("BS2G", 96.021129),
      diester("DSG", 96.021129),
      diester("PhoX", 209.971810),
      diester("DSSO", 158.003765, {54.010565, 85.982635, 103.993200}),
      diester("DSBU", 196.084792, {85.052764, 111.032028}),
      {"EDC", -18.010565, amines(), acids()},
      {"DMTMM", -18.010565, amines(), acids()},
      // The diazirine that finds no residue ends as an alkene or an alcohol.
      {"SDA", 82.041865, amines(), anyResidue(), {82.041865, 100.052430}},
  };
  return linkers;
}

const Linker& linkerNamed(std::string_view name) {
  const auto found = std::ranges::find(knownLinkers(), name, &Linker::name);
  if (found == knownLinkers().end()) throw InvalidOption(concat('\'', name, "' is no linker"));
  return *found;
}

}  // namespace prefilter
