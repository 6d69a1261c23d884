#!/usr/bin/env bash
# Builds the committed tree from its git URL as a user would, installs that wheel into a fresh
# environment outside the checkout, and searches there. It takes minutes. Arguments go to pip wheel.
set -euo pipefail
repository=$(cd "$(dirname "$0")/../.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

/usr/bin/python3 -m venv fresh
fresh/bin/pip wheel --quiet --no-deps "$@" "git+file://$repository@$(git -C "$repository" rev-parse HEAD)"
fresh/bin/pip install --quiet --no-compile ./peptideprefilter-*.whl
PYTHONPATH=$repository/tests/tool fresh/bin/python -B - <<'END'
from pathlib import Path

import peptideprefilter as pp
import samples

peptides = samples.PEPTIDES[:5]
Path("run.mzML").write_text(samples.mzml([samples.scan_of(peptide) for peptide in peptides]))
Path("proteins.fasta").write_text(samples.fasta(samples.PROTEINS))
hits = pp.search("run.mzML", "proteins.fasta", precursor_mode="open", top_hits=10)
assert [hit["peptide"] for hit in hits.to_pylist() if hit["rank"] == 1] == peptides

loaded = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
assert not [path for path in loaded if path.startswith("/usr") and ("OpenMS" in path or "Qt" in path)]
print(f"peptideprefilter {pp.__version__} found all peptides, without the system's OpenMS or Qt")
END

wheels=(./peptideprefilter-*.whl)
fresh/bin/pip install --quiet --no-compile "${wheels[0]}[rescoring]"
awk 'BEGIN {
  print "SpecId\tLabel\tScanNr\tscore\tlength\tPeptide\tProteins"
  for (i = 1; i <= 3000; ++i)
    printf "%d\t%d\t%d\t%f\t%d\tK.P%dK.A\tP\n", i, i % 3 ? 1 : -1, i, rand() + (i % 3 == 1), 7 + i % 10, i
}' >hits.pin
fresh/bin/mokapot --verbosity 0 hits.pin
test -s mokapot.psms.txt
echo "mokapot runs with the extra 'rescoring'"
