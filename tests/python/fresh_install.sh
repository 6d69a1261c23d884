#!/usr/bin/env bash
# Installs a wheel into a fresh environment outside the checkout, and searches there. Without one, it
# builds the committed tree from its git URL, as on a machine with a compiler and no -dev package.
# That takes minutes.
# Usage: fresh_install.sh [WHEEL]. FRESH_FOLDER names a folder to work in and to keep.
set -euo pipefail
repository=$(cd "$(dirname "$0")/../.." && pwd)
package=${1:+$(realpath "$1")}
folder=${FRESH_FOLDER:-$(mktemp -d)}
[[ -n ${FRESH_FOLDER:-} ]] || trap 'rm -rf "$folder"' EXIT
cd "$folder"

"${PYTHON:-/usr/bin/python3}" -m venv fresh
SKBUILD_CMAKE_DEFINE='PREFILTER_UNPACKERS=none;PREFILTER_CUDA=OFF' fresh/bin/pip install --quiet \
  "${package:-git+file://$repository@$(git -C "$repository" rev-parse HEAD)}"
PYTHONPATH=$repository/tests/tool:$repository/tests/python fresh/bin/python -B - <<'END'
import bz2, gzip, lzma, zipfile
from pathlib import Path

import peptideprefilter as pp
import samples
import timstof

peptides = samples.PEPTIDES[:5]
scans = [samples.scan_of(peptide) for peptide in peptides]
timstof.write(Path("run.d"), scans)
text = samples.mzml(scans).encode()
for index, pack in enumerate([bytes, gzip.compress, bz2.compress, lzma.compress, samples.zstd_frame]):
    Path(f"{index}.mzML").write_bytes(pack(text[:999]) + pack(text[999:]))
with zipfile.ZipFile("5.mzML", "w", zipfile.ZIP_DEFLATED) as archive:
    archive.writestr("run.mzML", text)
Path("proteins.fasta").write_text(samples.fasta(samples.PROTEINS))
hits = pp.search(sorted(Path().glob("*.mzML")), "proteins.fasta", precursor_mode="open", top_hits=10)
assert [hit["peptide"] for hit in hits.to_pylist() if hit["rank"] == 1] == 6 * peptides

loaded = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
assert not [path for path in loaded if path.startswith("/usr") and ("OpenMS" in path or "Qt" in path)]
print(f"peptideprefilter {pp.__version__} found all peptides, without the system's OpenMS or Qt")
END

fresh/bin/peptideprefilter -in run.d -database proteins.fasta -out hits.idparquet \
  -out_proteins proteins.tsv -out_report report.html -out_fasta reduced.fasta >/dev/null
grep -q '^P0' proteins.tsv
grep -q '^>P0' reduced.fasta
test -s report.html
echo "The command reads a timsTOF folder, and writes proteins, a report and a reduced database"

fresh/bin/pip install --quiet --no-compile 'peptideprefilter[rescoring]'
awk 'BEGIN {
  print "SpecId\tLabel\tScanNr\tscore\tlength\tPeptide\tProteins"
  for (i = 1; i <= 3000; ++i)
    printf "%d\t%d\t%d\t%f\t%d\tK.P%dK.A\tP\n", i, i % 3 ? 1 : -1, i, rand() + (i % 3 == 1), 7 + i % 10, i
}' >hits.pin
fresh/bin/mokapot --verbosity 0 hits.pin
test -s mokapot.psms.txt
echo "mokapot runs with the extra 'rescoring'"
