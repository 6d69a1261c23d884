#!/usr/bin/env bash
# Builds the tool on Debian 12, and packs it as build/peptideprefilter_*.deb. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

share/install-dependencies.sh topp python3 dpkg-dev file
cmake -S . -B build -DPREFILTER_TOOL=ON "$@"
cmake --build build --parallel "$(nproc)" --target package
