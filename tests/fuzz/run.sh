#!/usr/bin/env bash
# usage: tests/fuzz/run.sh NAME SECONDS
# Fuzzes one target, from its seeds and from what earlier runs found. All that it writes, an input
# that fails too, goes to build/fuzz/NAME.
set -euo pipefail
cd "$(dirname "$0")/../.."
name=$1 seconds=$2

tests/build-sanitized.sh fuzz "${name}_fuzzer"
mkdir -p "build/fuzz/$name/corpus"
"build/fuzz/bin/${name}_fuzzer" -max_total_time="$seconds" -timeout=60 -print_final_stats=1 \
  -close_fd_mask=3 -dict=tests/fuzz/words.dict -artifact_prefix="build/fuzz/$name/" \
  "build/fuzz/$name/corpus" "tests/fuzz/seeds/$name"
