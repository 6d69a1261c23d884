#!/usr/bin/env bash
# Makes the folder from which Generic KNIME Nodes generates a plugin. The target knime_plugin runs it.
set -euo pipefail
build=$1 plugin=$2 description=$3
here=$(dirname "$(readlink -f "$0")")
repository=$here/../../..

rm -rf "$plugin"
# The generator fails without the icons, or without a folder contributing-plugins.
mkdir -p "$plugin"/{contributing-plugins,descriptors,icons,payload}
cp "$here/icon.png" "$plugin/icons/category.png"
cp "$here/icon.png" "$plugin/icons/PeptidePrefilter.png"
cp "$build/packaging/plugin.properties" "$repository/LICENSE" "$plugin"
grep '^Copyright' "$repository/LICENSE" >"$plugin/COPYRIGHT"
echo "$description" >"$plugin/DESCRIPTION"
cp "$here/mime.types" "$plugin/descriptors"
"$build/bin/PeptidePrefilter" -write_ctd "$plugin/descriptors"

# A node runs the first file with the tool's name, so the program takes the place of its launcher.
payload=$plugin/payload/unpacked
"$repository/share/bundle.sh" "$build" "$payload" >/dev/null
cd "$payload"
rm bin/*
mv libexec/PeptidePrefilter bin
rm -r libexec
cp "$here/binaries.ini" .
zip --quiet -1 --recurse-paths ../binaries_lnx_64.zip .
rm -r "$payload"
