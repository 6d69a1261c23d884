cmake_minimum_required(VERSION 3.25)
project(PrefilterFetchExample LANGUAGES CXX)

set(PREFILTER_URL "" CACHE STRING "The git URL of PeptidePrefilter")
set(PREFILTER_REVISION main CACHE STRING "Its branch, tag or commit")
set(PREFILTER_TOOL OFF CACHE STRING "The engine needs no OpenMS")

include(FetchContent)
FetchContent_Declare(PeptidePrefilter
  GIT_REPOSITORY "${PREFILTER_URL}" GIT_TAG "${PREFILTER_REVISION}")
FetchContent_MakeAvailable(PeptidePrefilter)

add_executable(top_candidates ../top_candidates.cpp)
target_link_libraries(top_candidates PRIVATE prefilter::engine)
