#!/usr/bin/env bash
# Tests the Python package against the tool. Run tests/run.sh first: the module is added to its build,
# and so compiles only its own files. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/../.."

environment=$PWD/build/python-venv
[[ -x $environment/bin/pip ]] || /usr/bin/python3 -m venv "$environment"
"$environment/bin/pip" install --quiet --disable-pip-version-check --no-compile \
  -r tests/python/requirements.txt

cmake -S . -B build --log-level=WARNING -DPREFILTER_PYTHON=ON -DPython_EXECUTABLE="$environment/bin/python"
cmake --build build --parallel "$(nproc)" --target prefilter_python
rm -rf build/python
cmake --install build --component python --prefix build/python >/dev/null

if [[ -n ${PREFILTER_DATA:-} && -d build/data ]]; then
  export PREFILTER_DATA=$PWD/build/data
fi
PYTHONPATH=$PWD/build/python "$environment/bin/pytest" tests/python "$@"
