#!/usr/bin/env bash
# Installs what the tests need on Debian 12, builds everything and runs all tests. Arguments go to
# CMake. PREFILTER_DATA may name a folder with the sample data that doc/benchmarks.md describes.
set -euo pipefail
cd "$(dirname "$0")/.."

mapfile -t packages <tests/debian-packages.txt
share/install-dependencies.sh "${packages[@]}"
[[ -x build/venv/bin/pip ]] || /usr/bin/python3 -m venv build/venv
build/venv/bin/pip install --quiet --disable-pip-version-check --no-compile -r tests/requirements.txt
[[ -x build/readers/bin/pip ]] || /usr/bin/python3 -m venv build/readers
build/readers/bin/pip install --quiet --disable-pip-version-check --no-compile \
  -r tests/requirements-readers.txt

cmake -S . -B build -DPREFILTER_TOOL=ON -DPREFILTER_TESTS=ON "$@"
cmake --build build --parallel "$(nproc)"

export OPENMS_DISABLE_UPDATE_CHECK=ON
if [[ -n ${PREFILTER_DATA:-} ]]; then
  rm -rf build/data
  mkdir build/data
  find "$PREFILTER_DATA/" -type f -exec cp --no-preserve=mode -t build/data {} +
  find build/data -name '*.xz' -exec unxz {} +
  find build/data -name '*.tar' -exec tar -C build/data -xf {} \; -delete
  export PREFILTER_DATA=$PWD/build/data
fi

ctest --test-dir build --parallel "$(nproc)" --output-on-failure
build/venv/bin/pytest --numprocesses "$(nproc)" --maxprocesses 4
