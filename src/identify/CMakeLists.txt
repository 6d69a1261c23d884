prefilter_add_layer(identify
  USES spectra
  SOURCES batch.cpp console.cpp discovery.cpp error_rates.cpp findings.cpp host_budget.cpp
          peak_signs.cpp rank/batch_rescorer.cpp rank/fragment_matcher.cpp rank/hypotheses.cpp
          rank/match_scorer.cpp rank/matches.cpp rank/peak_table.cpp rank/rescoring.cpp
          reduction.cpp run.cpp select/candidates.cpp
          select/partition_planner.cpp select/peptide_index.cpp select/precursor_coverage.cpp
          select/selector.cpp select/shortlist.cpp select/shortlist_scanner.cpp
          select/sum_bound.cpp shift_naming.cpp summary.cpp)
add_subdirectory(results)
