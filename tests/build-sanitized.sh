#!/usr/bin/env bash
# usage: tests/build-sanitized.sh address|thread|fuzz [TARGET...]
# Builds the host code with Clang's sanitizers, in a folder of that name within build/.
set -euo pipefail
cd "$(dirname "$0")/.."

kind=${1:-}
case $kind in
  address) sanitizers=address,undefined ;;
  thread) sanitizers=thread ;;
  fuzz) sanitizers=address,undefined,fuzzer-no-link ;;
  *) sed -n '2s/# //p' "$0" >&2 && exit 2 ;;
esac
shift

share/install-dependencies.sh clang-22 libclang-rt-22-dev llvm-22 libgtest-dev ninja-build
# Only OpenMS uses OpenMP, and it brings GCC's.
CC=clang-22 CXX=clang++-22 cmake -S . -B "build/$kind" -G Ninja --log-level=WARNING \
  -DPREFILTER_SANITIZE="$sanitizers" -DPREFILTER_CUDA=OFF -DPREFILTER_TOOL=ON -DPREFILTER_TESTS=ON \
  -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O1 -DOpenMP_CXX_FLAGS=-fopenmp=libgomp \
  -DOpenMP_CXX_LIB_NAMES= -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
ninja -C "build/$kind" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@"
