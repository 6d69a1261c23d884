"""Checks that an installed wheel takes the GPU, and finds there what it finds on the CPU."""

import sys
from pathlib import Path

import peptideprefilter as pp

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tool"))
import samples

peptides = samples.tryptic_peptides(50_000)
proteins = {f"P{i}": "".join(peptides[i : i + 50]) for i in range(0, len(peptides), 50)}
scans = [samples.scan_of(peptide) for peptide in peptides[:2000]] + samples.noise_scans(2000)
spectra = pp.Spectra(
    pp.Spectrum(*zip(*scan.peaks, strict=True), scan.mz, scan.charge) for scan in scans
)


def both_ways(**options):
    """A Database learns less than a search alone."""
    yield pp.search(spectra, proteins, threads=0, progress=False, **options)
    yield pp.Database(proteins, threads=0, **options).search(spectra, progress=False)


for mode in ("closed", "open", "off"):
    on_cpu = both_ways(precursor_mode=mode, engine="cpu")
    for hits, expected in zip(both_ways(precursor_mode=mode), on_cpu, strict=True):
        assert hits.schema.metadata[b"engine"] == b"gpu"
        assert hits.equals(expected)
        print(f"{mode}: the GPU gives the same {hits.num_rows} hits")
loaded = Path("/proc/self/maps").read_text()
assert "libcudart" not in loaded, "the wheel must need only the driver"
