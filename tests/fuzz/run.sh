#!/usr/bin/env bash
# usage: tests/fuzz/run.sh NAME SECONDS
# Fuzzes one target, from its seeds and from what earlier runs found. All that it writes, an input
# that fails too, goes to build/fuzz/NAME.
set -euo pipefail
cd "$(dirname "$0")/../.."
name=$1 seconds=$2

tests/build-sanitized.sh fuzz "${name}_fuzzer"
mkdir -p "build/fuzz/$name/corpus"

# Each refusal of an mzML file costs a new parser, and loading OpenMS's vocabularies would allow
# three of those a second. So OpenMS gets data that has only the terms of the dictionary.
if [[ $name == mzml ]]; then
  export OPENMS_DATA_PATH=$PWD/build/fuzz/mzml/openms
  mkdir -p "$OPENMS_DATA_PATH"/{CV,MAPPING}
  ln -sf /usr/share/openms/CHEMISTRY "$OPENMS_DATA_PATH"
  touch "$OPENMS_DATA_PATH"/CV/{quality,unit,brenda,goslim_goa}.obo
  echo '<CvMapping/>' >"$OPENMS_DATA_PATH/MAPPING/ms-mapping.xml"
  awk 'NR == FNR { known[$0]; next }
    /^id: / && (wanted = ("\"" $2 "\"") in known) { print "[Term]" }
    /^(id|name|xref): / && wanted' tests/fuzz/words.dict /usr/share/openms/CV/psi-ms.obo \
    >"$OPENMS_DATA_PATH/CV/psi-ms.obo"
fi

# Xerces leaks the name of a file whose first bytes OpenMS fails to unpack.
if [[ $name == ini ]]; then
  echo leak:libxerces-c >build/fuzz/ini/leaks.supp
  export LSAN_OPTIONS=suppressions=build/fuzz/ini/leaks.supp
fi

"build/fuzz/bin/${name}_fuzzer" -max_total_time="$seconds" -timeout=60 -print_final_stats=1 \
  -close_fd_mask=3 -dict=tests/fuzz/words.dict -artifact_prefix="build/fuzz/$name/" \
  "build/fuzz/$name/corpus" "tests/fuzz/seeds/$name"
