prefilter_add_layer(crosslinks
  USES identify
  SOURCES fragment_evidence.cpp link_error_rates.cpp link_findings.cpp link_scorer.cpp
          link_store.cpp linkable_peptides.cpp linker.cpp pairing.cpp quick_scorer.cpp search.cpp)
