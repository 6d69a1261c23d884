#!/usr/bin/env bash
# Follows doc/install.md as a new user would: builds the .deb in a fresh clone, installs it into a
# minimal Debian 12, and runs both example workflows there. It needs root. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/../.."
share/install-dependencies.sh debootstrap git
export OPENMS_DISABLE_UPDATE_CHECK=ON DEBIAN_FRONTEND=noninteractive

clone=$(mktemp -d)
system=$(mktemp -d)
chmod 755 "$system"
trap 'rm -rf --one-file-system "$clone" "$system"' EXIT
in_system() { unshare --mount --pid --fork --root="$system" --wd=/root --mount-proc bash -euc "$1"; }
manual_command() { grep -m 1 "$1" doc/install.md | sed 's/.*sudo //'; }

git clone --quiet "file://$PWD" "$clone"
"$clone/share/package.sh" "$@"
debootstrap --variant=minbase bookworm "$system" >/dev/null
cp "$clone"/build/peptideprefilter_*.deb "$system/root"
"$clone/share/bundle.sh" "$clone/build" "$system/root/bundle"
rm -rf "$clone"

examples=/usr/share/doc/openms/examples
share/install-dependencies.sh openms-doc
cp "$examples/ID/Ecoli_MS2_small.mzML" "$examples"/TOPPAS/data/Identification/target*.fasta \
  "$system/root"
search='-in *.mzML -database *.fasta -decoys:string rev_ -no_progress -out_tsv'

echo "== The bundle, before anything is installed"
in_system "bundle/bin/PeptidePrefilter $search bundle.tsv"

echo "== The .deb with nothing but its dependencies"
in_system "apt-get update -qq && apt-get install -y -qq --no-install-recommends ./*.deb >/dev/null"
in_system "PeptidePrefilter $search package.tsv && cmp bundle.tsv package.tsv"

echo "== The manual's commands"
in_system "$(manual_command 'apt install') -y -qq >/dev/null"
for workflow in identify reduce_and_search; do
  in_system "$(manual_command 'ExecutePipeline -in' | sed "s/identify/$workflow/") >/dev/null"
  found=$(cat "$system"/root/TOPPAS_out/identified/*.idXML | grep -c '<PeptideHit')
  echo "$workflow.toppas identifies $found spectra at 1% FDR."
  rm -r "$system/root/TOPPAS_out"
done

in_system "apt-get remove -y -qq peptideprefilter >/dev/null && dpkg --verify topp openms-common"
