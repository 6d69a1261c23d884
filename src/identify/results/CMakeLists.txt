# What a search has found, as outputs and front ends read it.
target_sources(prefilter_identify_layer PRIVATE
  match_store.cpp matched_ions.cpp notation.cpp peptide_list.cpp protein_inference.cpp
  search.cpp
  ../rank/site_localizer.cpp)
