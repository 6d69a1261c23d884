prefilter_add_layer(statistics
  USES search
  SOURCES error_rates.cpp found_proteins.cpp link_error_rates.cpp peptide_list.cpp
          protein_inference.cpp reduction.cpp)
