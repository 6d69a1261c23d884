prefilter_add_layer(peptides
  USES engine
  SOURCES chemistry/alphabet.cpp chemistry/fragments.cpp chemistry/label_channels.cpp digestion.cpp
          mass_histogram.cpp occurrences.cpp peptide_store.cpp peptide_table.cpp
          proteins/decoy_pairs.cpp proteins/decoys.cpp proteins/protein_database.cpp
          search_space.cpp)

if(PREFILTER_HAS_CUDA)
  target_sources(prefilter_peptides_layer PRIVATE gpu_digester.cpp)
  target_compile_definitions(prefilter_peptides_layer PRIVATE PREFILTER_HAS_CUDA)
endif()
