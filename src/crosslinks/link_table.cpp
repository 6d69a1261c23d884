#include "crosslinks/link_table.h"

namespace prefilter {

void LinkedDescription::assign(const LinkedPeptide& linked, const LinkablePeptides& peptides) {
  placed = linked;
  peptide = peptides[linked.row];
  spelling = spellingOf(peptide, peptides.space().database);
  description.assign(peptide, spelling.residues, peptides.space());
}

double linkerDaltonsOf(const LinkMatch& match, const Linker& linker) {
  return match.mono_link + (match.a.site ? linker.mass : 0);
}

}  // namespace prefilter
