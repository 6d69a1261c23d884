"""The package's table is the tool's, cell for cell."""

import gzip

import numpy as np
import pyarrow.csv
import pytest

import peptideprefilter as pp
from harness import REPOSITORY, TOOL, run
from samples import (
    PEPTIDES,
    PROTEINS,
    PROTON,
    WATER,
    Scan,
    fasta,
    ions,
    mass,
    mgf,
    noise_scans,
    scan_of,
)

# OpenMS 2.6 may miss the last bit when it parses a number. The errors are relative and absolute.
READ_FROM_MZML = {
    "precursor_mz": (1e-15, 0),
    "retention_time": (1e-15, 0),
    "mass_difference": (2e-7, 2e-9),
}


def assert_same(hits, path):
    types = pyarrow.csv.ConvertOptions(column_types=hits.schema)
    written = pyarrow.csv.read_csv(
        path, parse_options=pyarrow.csv.ParseOptions(delimiter="\t"), convert_options=types
    )
    hits.validate(full=True)
    assert hits.column_names == written.column_names
    assert hits.num_rows == written.num_rows > 0
    for name in hits.column_names:
        if name in READ_FROM_MZML:
            np.testing.assert_allclose(hits[name], written[name], *READ_FROM_MZML[name])
        else:
            assert hits[name].equals(written[name]), name


def compare(spectra, database, folder, options, output="-out_tsv"):
    words = []
    for name, value in options.items():
        words += [
            f"-{name}",
            *([] if value is True else value if isinstance(value, list) else [value]),
        ]
    run(TOOL, "-in", *spectra, "-database", database, output, folder / "tool.tsv", *words)
    hits = pp.search(spectra, database, **options)
    assert_same(hits, folder / "tool.tsv")
    return hits


@pytest.mark.parametrize(
    "options",
    [
        {"report:features": True, "report:fragments": True},
        {"precursor:mode": "open", "threads": 2},
        {"precursor:mode": "off", "report:top_hits": 50, "decoys:mode": "off"},
        {"precursor:mode": "isolation", "fragment:ion_types_by_activation": True},
        {
            "preset": ["phospho", "tryptic"],
            "enzyme_rule": "(?<=[KRF])",
            "modifications:variable_masses": ["464.286 (W)"],
        },
        {
            "modifications:metabolic_label": "15N",
            "peptide:specificity": "semi",
            "precursor:mode": "open",
            "score:type": "weighted",
        },
    ],
)
def test_every_mode_gives_the_tools_table(work, options):
    scans = [
        scan_of(peptide, isolation_target=700, isolation_reach=90) for peptide in PEPTIDES[:20]
    ]
    scans += [
        scan_of(PEPTIDES[30], 3, stated=False, possible_charges=(3, 4), activation=(1000598,)),
        *noise_scans(20),
    ]
    work.set_scans(scans)
    second = work.folder / "second.mgf.gz"
    second.write_bytes(gzip.compress(mgf(scans[10:30]).encode()))
    files = [work.spectra, second]
    hits = compare(files, work.database, work.folder, options)
    assert pp.Database(work.database, **options).search(files).equals(hits)


def test_discovery_finds_the_same_modifications(work):
    shifted = [
        scan_of(peptide.replace("M", "m", 1)) for peptide in (f"M{one}" for one in PEPTIDES[:30])
    ]
    work.set_scans(shifted)
    work.database.write_text(fasta({f"P{i}": f"AKM{one}" for i, one in enumerate(PEPTIDES)}))
    options = {"modifications:discover": True, "modifications:variable": []}
    hits = compare([work.spectra], work.database, work.folder, options)
    assert pp.discovered_shifts(hits)["name"].to_pylist() == ["Oxidation"]


def test_cross_links_are_the_same(work):
    first, second = "AGDKFESTR", "LNVHKWQYR"
    work.set_proteins({**PROTEINS, "linked": f"MR{first}{second}"})
    total = mass(first + second) + 2 * WATER + 138.06808
    fragments = [ion for peptide in (first, second) for ion in ions(peptide) if ion < 450]
    work.set_scans([Scan([(ion, 100.0) for ion in sorted(fragments)], total / 3 + PROTON, 3)])
    hits = compare([work.spectra], work.database, work.folder, {"preset": "bs3"}, "-out_crosslinks")
    assert {hits["peptide_a"][0].as_py(), hits["peptide_b"][0].as_py()} == {first, second}


def test_an_ini_file_of_the_tool_is_read_and_keywords_override_it(work):
    ini = work.folder / "tool.ini"
    run(
        TOOL,
        "-write_ini",
        ini,
        "-report:top_hits",
        3,
        "-precursor:mode",
        "off",
        "-out_tsv",
        "a.tsv",
    )
    assert pp.search(work.spectra, work.database, ini=ini).num_rows == 5 * 3
    assert pp.search(work.spectra, work.database, ini=ini, top_hits=2).num_rows == 5 * 2
    released = pp.Database(work.database, ini=REPOSITORY / "tests/released/format_1/defaults.ini")
    assert released.options["score_type"] == "weighted"


def test_a_real_run(data, tmp_path):
    hits = compare([data / "hek293_2.mzML"], data / "human.fasta", tmp_path, {})
    assert hits.num_rows > 1000


def test_each_file_has_its_own_fdr_and_only_accepted_hits_are_returned(work):
    paths = [work.database, work.folder / "second.fasta"]
    work.set_proteins({"first": "".join(PEPTIDES[:100])})
    paths[1].write_text(fasta({"second": "".join(PEPTIDES[100:])}))
    work.set_scans([scan_of(peptide) for peptide in PEPTIDES[80:102]])
    options = ("-fdr:by_database", "-report:fdr", 0.01)
    run(TOOL, "-in", work.spectra, "-database", *paths, "-out_tsv", work.table, *options)
    hits = pp.search(work.spectra, paths, by_database=True, report_fdr=0.01)
    assert_same(hits, work.table)
    # The two hits of the second file pass only in a pool with the others.
    assert hits.num_rows == 20
    assert pp.search(work.spectra, paths, report_fdr=0.01).num_rows == 22
    assert pp.Database(paths, linker="BS3", fdr=0.05).options["crosslink_fdr"] == 0.05


@pytest.mark.parametrize("stated_by", ["filter", "instrument"])
def test_the_analyser_is_taken_as_by_the_tool(work, stated_by):
    terms = ((1000512, "ITMS + c NSI d Full ms2"),) if stated_by == "filter" else ()
    scans = [scan_of(peptide, terms=terms) for peptide in PEPTIDES[:5]]
    for scan in scans:
        scan.peaks = [(mz + 0.2, height) for mz, height in scan.peaks]
    work.set_scans(scans)
    if stated_by == "instrument":
        trap = (
            '<instrumentConfigurationList><instrumentConfiguration id="instrument"><componentList>'
            '<analyzer><cvParam accession="MS:1000264"/></analyzer></componentList>'
            "</instrumentConfiguration></instrumentConfigurationList><run"
        )
        work.spectra.write_text(work.spectra.read_text().replace("<run", trap))
    options = {"fragment:ion_trap_tolerance": 0.5, "report:top_hits": 1}
    hits = compare([work.spectra], work.database, work.folder, options)
    assert min(hits["score"].to_pylist()) > 4
    spectra = pp.Spectra.read(work.spectra)
    assert {spectrum.resolution for spectrum in spectra} == {"low"}
    assert pp.search(list(spectra), work.database, **options)["score"] == hits["score"]
