prefilter_add_layer(openms
  USES read
  SOURCES openms_internals.cpp openms_libraries.cpp)
target_link_libraries(prefilter_openms_layer PUBLIC prefilter::OpenMS)
