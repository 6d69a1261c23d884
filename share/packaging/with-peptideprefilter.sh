#!/usr/bin/env bash
# Runs TOPPAS or ExecutePipeline with a PeptidePrefilter that is installed apart from OpenMS.
# Those programs look for tools only beside their own file, so a copy runs in a folder of links.
set -euo pipefail

if [[ $# -eq 0 || $1 == -* ]]; then
  echo "Usage: ${0##*/} TOPPAS|ExecutePipeline [ARGUMENT...]" >&2
  exit 2
fi
program=$(command -v "$1") || { echo "$1 is not on the PATH; install OpenMS's tools." >&2; exit 1; }
program=$(readlink -f "$program")
here=$(dirname "$(readlink -f "$0")")

links=$(mktemp -d)
trap 'rm -rf "$links"' EXIT
ln -s -t "$links" "${program%/*}"/*
ln -sf -t "$links" "$here/PeptidePrefilter"
cp --remove-destination -t "$links" "$program"

# OpenMS aborts if a tool is registered twice.
if [[ ! -e ${OPENMS_DATA_PATH:-@OpenMS_DATA_DIR@}/TOOLS/INTERNAL/PeptidePrefilter.ttd ]]; then
  export OPENMS_TTD_INTERNAL_PATH=$here/@registry_from_bin@
fi
# OpenMS 3.6 reads a file once, also if this is its own folder.
export OPENMS_TOOL_REGISTRY_PATH=$here/@table_registry_from_bin@
"$links/${program##*/}" "${@:2}"
