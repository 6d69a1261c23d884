"""A made-up TMT run whose ratios are known, and the table that ProteinQuantifier makes."""

import csv

import pytest

from samples import PEPTIDES, PROTON, WATER, Scan, mass

TMT = 229.162932
REPORTERS = (
    126.127726, 127.124761, 127.131081, 128.128116, 128.134436,
    129.131471, 129.137790, 130.134825, 130.141145, 131.138180,
)  # fmt: skip
RATIOS = {f"P{i}": [1 + (channel * (i + 1)) % 7 for channel in range(10)] for i in range(4)}


def tmt_scans():
    """Ten peptides of each protein in RATIOS, each after a survey scan."""
    scans = []
    for index, peptide in enumerate(PEPTIDES[: 10 * len(RATIOS)]):
        whole = mass(peptide) + WATER + TMT * (1 + peptide.count("K"))
        b_ions = [mass(peptide[:bond]) + TMT for bond in range(1, len(peptide))]
        peaks = [(mz + PROTON, 500.0) for ion in b_ions for mz in (ion, whole - ion)]
        heights = (ratio * (100.0 + index) for ratio in RATIOS[f"P{index // 10}"])
        peaks += zip(REPORTERS, heights, strict=True)
        mz = whole / 2 + PROTON
        scans += [Scan([(mz, 1e5)], level=1), Scan(sorted(peaks), mz)]
    return scans


def read_quantities(path):
    """By protein, its abundance in each run or channel."""
    lines = (line for line in path.read_text().splitlines() if not line.startswith("#"))
    return {
        row["protein"]: [float(row[name]) for name in row if name.startswith("abundance")]
        for row in csv.DictReader(lines, delimiter="\t")
    }


def assert_known_ratios(path):
    found = {name: [one / row[0] for one in row] for name, row in read_quantities(path).items()}
    assert found == {name: pytest.approx(ratios, rel=1e-3) for name, ratios in RATIOS.items()}


def assert_albumin_in_three_runs(path):
    """OpenMS's three runs are digests of it."""
    quantities = read_quantities(path)
    (albumin,) = (row for name, row in quantities.items() if "ALBU_BOVIN" in name)
    assert len(albumin) == 3
    assert min(albumin) > 0
    assert albumin == [max(run) for run in zip(*quantities.values(), strict=True)]
