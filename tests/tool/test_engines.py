"""The whole tool writes the same files on every engine."""

import shutil

import pytest

from harness import TOOL
from reference import describe
from samples import PEPTIDES, scan_of

pytestmark = [
    pytest.mark.usefixtures("gpu"),
    pytest.mark.parametrize("mode", ["closed", "open", "off"]),
]


def assert_all_engines_agree(work, *options):
    option = next(option for option in describe(TOOL).options if option.name == "engine")
    engines = option.item.get("restrictions").split(",")
    engines.remove("cpu")
    assert work.search(*options, "-engine", "cpu").rows
    on_cpu = work.contents()
    differing = []
    for engine in engines:
        work.search(*options, "-engine", engine)
        if work.contents() != on_cpu:
            differing.append(engine)
    assert not differing


def test_made_up_spectra(work, mode):
    work.set_scans([scan_of(peptide) for peptide in PEPTIDES])
    assert_all_engines_agree(work, "-precursor:mode", mode)


@pytest.mark.parametrize("name", ["hek293_2", "hek293_3", "hek293_4"])
def test_real_spectra(work, data, mode, name):
    shutil.copyfile(data / f"{name}.mzML", work.spectra)
    shutil.copyfile(data / "human.fasta", work.database)
    assert_all_engines_agree(work, "-precursor:mode", mode, "-threads", "0")
