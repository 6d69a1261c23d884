#include "bench/cue_table.h"

#include "base/text.h"
#include "identify/rank/match_scorer.h"
#include "identify/run.h"
#include "io/output_file.h"

namespace prefilter {

void writeCueTable(const std::string& path, SpectrumSource& spectra, const SearchSpace& space,
                   const SearchMethod& method, Console& console) {
  OutputFile file(path);
  MatchScorer scorer(space, method);
  StageClock clock;
  Summarizer summarizer(space, method, {});
  Run(method, spectra, console, clock).identify(space, summarizer, [&](const Results& results) {
    for (std::size_t i = 0; i < results.spectra.size(); ++i) {
      scorer.setSpectrum(results.spectra[i]);
      for (const Match& match : results.matches[i]) {
        const Explanation explanation = scorer.explain(match.peptide);
        std::string line = concat(results.spectra[i].native_id, '\t', match.spelling.residues, '\t',
                                  match.spelling.is_decoy ? 1 : 0, '\t', explanation.prior);
        for (const auto [of_n, of_c] : explanation.cues.table())
          append(line, '\t', of_n, '\t', of_c);
        file.write(line + '\n');
      }
    }
  });
  file.commit();
}

}  // namespace prefilter
