prefilter_add_layer(learn
  USES statistics
  SOURCES discovery.cpp file_warnings.cpp findings.cpp frequent_shifts.cpp link_findings.cpp
          peak_signs.cpp shift_naming.cpp)
