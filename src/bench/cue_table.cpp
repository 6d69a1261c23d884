#include "bench/cue_table.h"

#include "base/text.h"
#include "search/pass.h"
#include "search/rank/ranking.h"
#include "search/score/match_scorer.h"
#include "write/output_file.h"

namespace prefilter {

void writeCueTable(const std::string& path, SpectrumStore& spectra, const SearchSpace& space,
                   const SearchMethod& method, Console& console) {
  OutputFile file(path);
  MatchScorer scorer(space, method);
  StageClock clock;
  Pass pass(space, method, ChosenEngine(method.settings.searcher), Pass::Purpose::kRanking, console,
            clock);
  pass.run(spectra, console, [&](const SelectedPart& part) {
    const std::vector<MatchList> lists = rankCandidates(part, space, method);
    for (std::size_t i = 0; i < part.spectra.size(); ++i) {
      scorer.setSpectrum(part.spectra[i]);
      for (const Match& match : lists[i]) {
        const Explanation explanation = scorer.explain(match.peptide);
        std::string line = concat(part.spectra[i].native_id, '\t', match.spelling.residues, '\t',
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
