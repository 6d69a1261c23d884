prefilter_add_layer(peptides
  USES engine
  SOURCES alphabet.cpp decoy_pairs.cpp decoys.cpp fragments.cpp mass_histogram.cpp occurrences.cpp
          peptide_table.cpp peptide_walker.cpp protein_database.cpp search_space.cpp)
