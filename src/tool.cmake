# From proteins and peaks to a matrix and queries. It needs no OpenMS either.
add_library(prefilter_proteomics STATIC
  candidates/alphabet.cpp
  candidates/census.cpp
  candidates/chain_sums.cpp
  candidates/decoy_sequence.cpp
  candidates/decoys.cpp
  candidates/digester.cpp
  candidates/form_generator.cpp
  candidates/form_list.cpp
  candidates/form_sorting.cpp
  candidates/fragment_options.cpp
  candidates/fragment_table.cpp
  candidates/mirror.cpp
  candidates/packing.cpp
  candidates/peptide_table_builder.cpp
  candidates/protein_database.cpp
  candidates/row_writer.cpp
  common/binning.cpp
  reduction/protein_pairs.cpp
  rescoring/fragment_matcher.cpp
  spectra/deisotoping.cpp
  spectra/peak_selection.cpp
  spectra/precursor_windows.cpp
  spectra/scoring.cpp)
prefilter_configure_target(prefilter_proteomics)
target_link_libraries(prefilter_proteomics PUBLIC prefilter::engine)

# Files, options and the run that connects the stages.
add_library(prefilter_pipeline STATIC
  input/database_loader.cpp
  input/fasta_reader.cpp
  input/input_file.cpp
  input/line_reader.cpp
  input/mgf_parser.cpp
  input/mgf_slicer.cpp
  input/mzml_slicer.cpp
  input/spectrum_reader.cpp
  memory/free_memory.cpp
  memory/host_budget.cpp
  memory/piece_planner.cpp
  openms/chemistry_loader.cpp
  openms/fasta_parser.cpp
  openms/ini_check.cpp
  openms/mzml_arrays.cpp
  openms/mzml_handler.cpp
  openms/mzml_parser.cpp
  openms/xml_platform.cpp
  options/parameter_definitions.cpp
  options/parameter_reading.cpp
  output/idxml_header.cpp
  output/idxml_writer.cpp
  output/match.cpp
  output/output_file.cpp
  output/pin_writer.cpp
  output/text.cpp
  output/tsv_writer.cpp
  pipeline/best_hits.cpp
  pipeline/candidate_index.cpp
  pipeline/file_warnings.cpp
  pipeline/job.cpp
  pipeline/loaded_piece.cpp
  pipeline/outputs.cpp
  pipeline/piecewise_search.cpp
  pipeline/progress.cpp
  pipeline/reach.cpp
  pipeline/run_job.cpp
  pipeline/search_space_loader.cpp
  pipeline/spectrum_source.cpp
  pipeline/summary.cpp
  reduction/reduced_fasta.cpp
  reduction/selection.cpp
  report/chart.cpp
  report/findings.cpp
  report/report_page.cpp
  report/run_statistics.cpp
  shortlist/form_scorer.cpp
  shortlist/shortlist.cpp
  shortlist/sifter.cpp
  shortlist/sum_bound.cpp
  shortlist/window_directory.cpp
  tool/search_tool.cpp)
prefilter_configure_target(prefilter_pipeline)
target_compile_definitions(prefilter_pipeline PUBLIC PREFILTER_VERSION="${PROJECT_VERSION}")
target_link_libraries(prefilter_pipeline PUBLIC prefilter_proteomics OpenMS::OpenMS)

add_executable(PeptidePrefilter tool/main.cpp tool/tool_registration.cpp)
add_executable(PeptidePrefilterBenchmark
  benchmark/main.cpp benchmark/peptide_sorts.cpp benchmark/uniform_workload.cpp)
foreach(program PeptidePrefilter PeptidePrefilterBenchmark)
  prefilter_configure_target(${program})
  target_link_libraries(${program} PRIVATE prefilter_pipeline)
endforeach()
