target_sources(prefilter_io_layer PRIVATE
  crosslink_job.cpp link_figures.cpp link_idxml.cpp link_report.cpp link_tables.cpp xi_names.cpp
  xi_table.cpp)
target_link_libraries(prefilter_io_layer PUBLIC prefilter_crosslinks_layer)
