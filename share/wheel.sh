#!/usr/bin/env bash
# Builds the Python package's wheel for manylinux, with the GPU engines, into build/dist. It needs
# nvcc. Arguments go to pip wheel. The wheel runs where the C and C++ libraries are at least as new
# as here, which its name states.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$PWD/build/wheel-venv
"${PYTHON:-python3}" -m venv "$tools"
export PATH=$tools/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1
pip install --quiet --upgrade pip auditwheel patchelf

rm -rf build/dist build/raw-wheel
# auditwheel copies in ISA-L and Zstandard, if they are here. Python itself has bzip2 and xz.
pip wheel --no-deps --wheel-dir build/raw-wheel -C cmake.define.PREFILTER_CUDA=ON \
  -C 'cmake.define.PREFILTER_UNPACKERS=z;isal;zstd' "$@" .
auditwheel repair --wheel-dir build/dist build/raw-wheel/*.whl
auditwheel show build/dist/*.whl
