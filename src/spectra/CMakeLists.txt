prefilter_add_layer(spectra
  USES peptides
  SOURCES peak_selection.cpp precursor_windows.cpp scoring.cpp spectrum_list.cpp)
