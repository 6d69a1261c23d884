#!/usr/bin/env bash
# Checks that the sources compile against the headers of another OpenMS release, without building it.
# It needs Debian's OpenMS and a configured build/, which lend the headers that differ in no release.
# From 3.4 on, name the headers of Qt 6 and Eigen, as in $(pkg-config --cflags Qt6Core eigen3).
set -euo pipefail
[[ $# -ge 1 ]] || { echo "Usage: $0 OPENMS_SOURCE_FOLDER [COMPILER_FLAG...]" >&2; exit 2; }
openms=$(realpath "$1")
cd "$(dirname "$0")/../.."

generated=$(mktemp -d)
trap 'rm -rf "$generated"' EXIT
cp -r build/openms-generated/OpenMS "$generated"
sed -E -e 's/^#cmakedefine (OPENMS_COMPILER_GXX|OPENMS_64BIT_ARCH|OPENMS_HAS_(SYS|TIME|UNI))/#define \1/' \
  -e '/^#cmakedefine/d' -e 's/@\w*_(U?INT[0-9]+)_TYPE@/\L\1_t/' -e 's/@\w*_BYTE_TYPE@/uint8_t/' \
  -e 's/@\w+@/0/g' \
  "$openms/src/openms/include/OpenMS/config.h.in" >"$generated/OpenMS/config.h"

# Debian's headers lie on the default path, where they would stand in for any that has moved.
mkdir "$generated/system"
ln -s -t "$generated/system" /usr/include/*
rm "$generated/system/OpenMS"
mapfile -t system < <(g++ -xc++ -E -v /dev/null 2>&1 |
  sed -n -e "s|^ /usr/include$|-isystem$generated/system|p" -e 's|^ \(/[^ ]*\)$|-isystem\1|p')

read -ra qt < <(pkg-config --cflags Qt5Core)
git grep -lE 'OpenMS::|"tool/' 'src/*.cpp' 'tests/*.cpp' |
  xargs -n 1 -P "$(nproc)" g++ -std=c++20 -fsyntax-only -fPIC -fopenmp -DPREFILTER_VERSION='""' \
    -I. -Iinclude -Isrc -Itests -nostdinc -include stdint.h "${@:2}" "${qt[@]}" -isystem "$generated" \
    -isystem "$openms/src/openms/include" -isystem "$openms/src/openswathalgo/include" "${system[@]}"
echo "The sources compile against $openms."
