// What every idXML has, whatever its hits are.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "options/job.h"
#include "peptides/peptide_description.h"
#include "spectra/spectrum.h"
#include "write/output_file.h"

namespace prefilter {

/// What an idXML says about the search that made it.
struct IdXmlRun {
  const Job& job;
  const Settings& settings;
  const SearchSpace& space;
  /// Those that the spectra of all inputs state.
  std::span<const int> stated_charges;
  LabelledTexts further_parameters;
};

/// All before an input's first PeptideIdentification. `is_named` says which proteins its hits name.
void writeIdXmlStart(const IdXmlRun& run, std::size_t input, const std::vector<bool>& is_named,
                     OutputFile& file);
inline constexpr std::string_view kIdXmlEnd = "\t</IdentificationRun>\n</IdXML>\n";

/// What follows the hits of a PeptideIdentification: scan, title, precursor number and mobility.
void appendSpectrumParameters(std::string& text, const SpectrumHeader& spectrum);

/// The attributes of a PeptideHit that say where it lies. Returns whether that is in one protein.
bool appendEvidence(std::string& text, std::span<const Evidence> evidence, std::size_t length,
                    const ProteinDatabase& database);

constexpr std::string_view targetDecoy(bool in_target, bool in_decoy) {
  if (!in_decoy) return "target";
  return in_target ? "target+decoy" : "decoy";
}

/// Users' text must come as Markup.
template <typename Value>
void appendParameter(std::string& text, std::string_view type, std::string_view name,
                     const Value& value) {
  append(text, "\t\t\t\t<UserParam type=\"", type, "\" name=\"", name, "\" value=\"", value,
         "\"/>\n");
}

}  // namespace prefilter
