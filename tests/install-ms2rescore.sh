#!/usr/bin/env bash
# Puts MS²Rescore into build/ms2rescore, where the test of its recipe finds it. It imports PyTorch,
# whose wheel takes 6 GB with CUDA's libraries, so that comes from conda-forge and needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

environment=$PWD/build/ms2rescore
[[ -x $environment/bin/pip ]] || micromamba create --quiet --yes --no-pyc --prefix "$environment" \
  --channel conda-forge python=3.11 pip 'pytorch=2.13.0=cpu_generic*' lightning=2.6.6 numpy=2.4.6
"$environment/bin/pip" install --quiet --disable-pip-version-check --root-user-action ignore \
  --no-compile --no-deps -r tests/requirements-ms2rescore.txt
# It shares pandas, scikit-learn and psm_utils with the tests, which tests/run.sh installs.
packages=lib/python3.11/site-packages
echo "$PWD/build/venv/$packages" >"$environment/$packages/tests.pth"
