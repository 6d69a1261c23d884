prefilter_add_layer(search
  USES matches
  SOURCES anchors/anchor_matrix.cpp anchors/anchor_queries.cpp anchors/anchor_search.cpp
          anchors/cpu_anchor_engine.cpp anchors/located_hits.cpp anchors/stretch_locator.cpp
          batch.cpp chimeric/peak_remover.cpp chimeric/rounds.cpp console.cpp
          crosslinks/batch_pairing.cpp crosslinks/fragment_evidence.cpp
          crosslinks/linkable_peptides.cpp crosslinks/linker.cpp crosslinks/pairing.cpp
          host_budget.cpp pass.cpp rank/fragment_matcher.cpp
          rank/matched_ions.cpp rank/ranking.cpp score/batch_rescorer.cpp score/hypotheses.cpp
          score/match_scorer.cpp score/peak_table.cpp score/rescoring.cpp score/site_localizer.cpp
          select/candidates.cpp select/partition_planner.cpp select/peptide_index.cpp
          select/precursor_coverage.cpp select/selector.cpp select/shortlist.cpp
          select/top_occurrences.cpp select/window_groups.cpp spectrum_store.cpp)

if(PREFILTER_HAS_CUDA)
  target_sources(prefilter_search_layer PRIVATE anchors/gpu_anchor_engine.cpp)
  target_compile_definitions(prefilter_search_layer PRIVATE PREFILTER_HAS_CUDA)
endif()
