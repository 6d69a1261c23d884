#!/usr/bin/env bash
# Makes a folder from which the tool runs on a Linux machine without OpenMS, such as a GPU node.
# That machine needs a C library at least as new as this one's and, for the GPU, NVIDIA's driver.
set -euo pipefail

if [[ $# -ne 2 ]]; then
  echo "Usage: $0 BUILD_FOLDER NEW_BUNDLE_FOLDER" >&2
  exit 2
fi
build=$1
bundle=$2
repository=$(dirname "$(readlink -f "$0")")/..
openms_data=${OPENMS_DATA_PATH:-/usr/share/openms}
programs=(PeptidePrefilter PeptidePrefilterBenchmark)

for program in "${programs[@]}"; do
  [[ -x $build/bin/$program ]] || { echo "$build/bin/$program is missing; build first." >&2; exit 1; }
done
mkdir "$bundle"
mkdir -p "$bundle"/{bin,lib,libexec,licenses,share/openms,share/peptideprefilter}

for program in "${programs[@]}"; do
  install -s "$build/bin/$program" "$bundle/libexec/"
  cat >"$bundle/bin/$program" <<'LAUNCHER'
#!/bin/sh
self=$(readlink -f "$0")
bundle=$(dirname "$(dirname "$self")")
export LD_LIBRARY_PATH="$bundle/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export OPENMS_DATA_PATH="$bundle/share/openms"
exec "$bundle/libexec/$(basename "$self")" "$@"
LAUNCHER
  chmod +x "$bundle/bin/$program"
done

# The C library's parts must be the machine's own, because they go with its loader.
mapfile -t libraries < <(ldd "$build/bin/PeptidePrefilter" |
  sed -n 's/.* => \(\/.*\) (0x.*/\1/p' |
  grep -Ev '/lib(c|m|dl|rt|pthread|resolv)\.so')
cp -L -t "$bundle/lib" "${libraries[@]}"

tar -C "$openms_data" -ch --exclude='HMDB*' CHEMISTRY CV MAPPING SCHEMAS |
  tar -C "$bundle/share/openms" -x
cp -r "$repository/share/presets" "$bundle/share/peptideprefilter"

cp "$repository"/{LICENSE,NOTICE.md} "$bundle"
"$repository/share/packaging/copy-licenses.sh" "$bundle/licenses" "$openms_data/CV" "${libraries[@]}"

echo "Copy $bundle anywhere, and run its bin/PeptidePrefilter."
