prefilter_add_layer(matches
  USES spectra
  SOURCES first_hit.cpp notation.cpp peptide_matches.cpp)
