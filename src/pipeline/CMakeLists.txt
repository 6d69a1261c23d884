prefilter_add_layer(pipeline
  USES write
  SOURCES link_analysis.cpp peptide_analysis.cpp pipeline.cpp)
