#!/usr/bin/env bash
# usage: tests/run-sanitized.sh address|thread [TEST_FILE...]
# Runs the tests under AddressSanitizer with UBSan, or under ThreadSanitizer. It takes pytest and
# the unpacked sample data from tests/run.sh, which must have run before. Files limit pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

kind=${1:-}
tests/build-sanitized.sh "$kind"
shift
cores=$(nproc)

export OPENMS_DISABLE_UPDATE_CHECK=ON PREFILTER_BIN=$PWD/build/$kind/bin PREFILTER_SANITIZED=1
[[ -z ${PREFILTER_DATA:-} ]] || export PREFILTER_DATA=$PWD/build/data
# The usual exit code, 1, is also one of the tool's. Short stacks save a quarter of the time.
export ASAN_OPTIONS=exitcode=66:malloc_context_size=5
export UBSAN_OPTIONS=exitcode=66:print_stacktrace=1
export LSAN_OPTIONS=suppressions=$PWD/tests/support/leak-sanitizer.supp:print_suppressions=0
# ThreadSanitizer cannot follow the OpenMP threads of OpenMS's own reader, which tests compare with.
export TSAN_OPTIONS=suppressions=$PWD/tests/support/thread-sanitizer.supp OMP_NUM_THREADS=1

run_ctest() { ctest --test-dir "build/$kind" --parallel "$cores" --output-on-failure "$@"; }
run_ctest --exclude-regex '^Package\.|FromPython'
if [[ $kind == address ]]; then
  # Python has to load the runtime first, and does not free all its own memory.
  LD_PRELOAD=$(clang-22 -print-file-name="libclang_rt.asan-$(uname -m).so") \
  ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 run_ctest --tests-regex FromPython
fi
# Most of a short run would go to OpenMS's loading of databases that these tests do not use.
tests/support/trim_openms_data.py /usr/share/openms "build/$kind/openms"
export OPENMS_DATA_PATH=$PWD/build/$kind/openms
# The tests that are left out spend their time in other programs, or need all of UniMod.
build/venv/bin/pytest --numprocesses "$cores" --maxprocesses 4 "$@" \
  --ignore=tests/tool/test_{benchmark,knime,masses,packages,pepxml_modifications}.py \
  --ignore=tests/tool/test_{python_readers,recipes,toppas,workflow}.py \
  --deselect=tests/tool/test_formats.py::test_mzidentml_keeps_the_psis_rules
