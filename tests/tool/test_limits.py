"""Input past a limit of doc/inputs.md is refused, within a cap on memory and time."""

import base64
import gzip
import re
import resource
import struct
import zlib

import pytest

from harness import IS_SANITIZED, TOOL, run
from samples import PEPTIDES, Scan, mzml, scan_of, tryptic_peptides

CORRUPT, BAD_OPTION = 3, 6
MIB = 1 << 20
MOST_PEAKS = 4_000_000
unsanitized = pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer's memory is outside the budget")


@pytest.fixture
def capped():
    """Arguments for a run. A sanitizer needs terabytes of addresses, and more time."""

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (100 if IS_SANITIZED else 10,) * 2)
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB,) * 2)

    return {"preexec_fn": cap}


def with_zlib_arrays(numbers, spectra=1):
    text = base64.b64encode(zlib.compress(numbers)).decode()
    document = mzml([Scan([], 500)] * spectra).replace("1000576", "1000574")
    return document.replace("<binary>", "<binary>" + text)


def inserted(place, text):
    return mzml([scan_of(PEPTIDES[0])]).replace(place, place + text, 1)


def group_of(terms):
    group = f'<referenceableParamGroup id="a">{"<cvParam/>" * terms}</referenceableParamGroup>'
    return f"<referenceableParamGroupList>{group}</referenceableParamGroupList>"


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: with_zlib_arrays(bytes(8 * MOST_PEAKS + 8)), "4000000 peaks"),
        (lambda: with_zlib_arrays(bytes(8 * MOST_PEAKS // 2), spectra=9), "4 peaks for each byte"),
        (lambda: "BEGIN IONS\n" + "1\n" * (MOST_PEAKS + 1), "4000000 peaks"),
        (lambda: inserted("<binary>", "A" * 131 * MIB), "128 MiB"),
        (lambda: "BEGIN IONS\n" + ("#" * MIB + "\n") * 131, "128 MiB"),
        (lambda: "BEGIN IONS\nTITLE=" + "a" * 17 * MIB, "16 MiB"),
        (lambda: inserted('1.1.0">', " " * 17 * MIB), "16 MiB"),
        (lambda: inserted("<scan>", "<a>" * MIB), "100"),
        (lambda: inserted('1.1.0">', group_of(1001)), "1000 terms"),
        (lambda: inserted("</precursor>", "<precursor/>" * MIB), "1000 precursors"),
        (lambda: inserted("<scanList", "".join(f' a{i}=""' for i in range(MIB))), "1000 attrib"),
    ],
    ids=[
        "array",
        "arrays",
        "MGF peaks",
        "spectrum",
        "MGF spectrum",
        "line",
        "header",
        "nesting",
        "group",
        "precursors",
        "attributes",
    ],
)
def test_spectra(work, capped, make, limit):
    work.spectra.write_text(make())
    output = work.refusal(CORRUPT, **capped)
    work.spectra.unlink()
    assert "spectra.mzML" in output
    assert f"the limit of {limit}" in output


def test_a_crowded_spectrum_within_the_limit_is_searched(work, capped):
    crowd = (500 + i * 1e-6 for i in range(MOST_PEAKS // 10))
    work.spectra.write_text(with_zlib_arrays(struct.pack(f"<{MOST_PEAKS // 10}d", *crowd)))
    assert "1 read, 1 searched" in work.search(**capped).output


def test_a_line_of_fasta(work, capped):
    work.database.write_text(">A\n" + "A" * 17 * MIB)
    assert "line 2 is longer than the limit of 16 MiB" in work.refusal(CORRUPT, **capped)


@pytest.mark.parametrize("name", ["spectra", "database"])
def test_gzip_that_unpacks_to_gigabytes(work, capped, name):
    getattr(work, name).write_bytes(gzip.compress((b"#" * 1023 + b"\n") * 1024) * 2000)
    assert "the limit of 200 times its size" in work.refusal(CORRUPT, **capped)


def test_modified_forms_are_capped_and_counted(work, capped):
    work.set_proteins({"A": "STY" * 80 + "K"})
    phospho = [f"Phospho ({residue})" for residue in "STY"]
    options = ("-modifications:variable_max_per_peptide", 255, "-peptide:max_size", 255)
    result = work.search("-modifications:variable", *phospho, *options, **capped)
    assert "up to 8192 peptides" in result.output
    assert "2 capped at -modifications:max_forms_per_peptide" in result.output


def test_hits_in_all(work, capped):
    options = ("-precursor:mode", "off", "-report:max_total_hits")
    assert len(work.search(*options, 50).rows) == 50
    assert "the limit of 49 hits" in work.refusal(BAD_OPTION, *options, 49, **capped)


def measured(work, *options, expect=0):
    """The output and the peak MiB. Through a shell, or the peak would start at this process's."""
    output = run("sh", "-c", '"$@"; exit $?', "sh", *work.command(*options), expect=expect)
    return output, int(re.search(r"Peak Memory Usage: (\d+) MB", output)[1])


def budget_named_in(output):
    return int(re.search(r"needs at least -memory:host_mb (\d+)", output)[1])


@unsanitized
def test_a_large_database_is_refused_unread_or_read_within_the_budget(work):
    with work.database.open("a") as file:
        file.writelines(f">Q{i}\n{'AK*' * 70}\n" for i in range(150_000))
    options = ("-engine", "cpu", "-memory:host_mb")
    refusal, peak = measured(work, *options, 150, expect=BAD_OPTION)
    assert "the database alone" in refusal
    assert peak < 100

    least = budget_named_in(refusal)
    assert "the database alone" in measured(work, *options, least - 1, expect=BAD_OPTION)[0]
    assert measured(work, *options, least + 10)[1] < least


@unsanitized
def test_a_non_specific_search_stays_within_the_budget(work):
    work.set_proteins({f"Q{i}": "".join(tryptic_peptides(40, i)) for i in range(35)})
    options = ("-engine", "cpu", "-peptide:specificity", "none", "-precursor:mode", "off")
    output, peak = measured(work, *options, "-memory:host_mb", 170)
    assert int(re.search(r"up to (\d+) peptides", output)[1]) > 1_000_000
    assert peak <= 170


def laughter(root):
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(10))
    return f'<!DOCTYPE {root} [<!ENTITY e0 "ha">{entities}]>'


def outside(root, folder):
    secret = folder / "secret.txt"
    secret.write_text("<the_secret")
    return f'<!DOCTYPE {root} [<!ENTITY e10 SYSTEM "{secret.as_uri()}">]>'


def test_entities_in_mzml_are_neither_loaded_nor_expanded(work, capped):
    for doctype in (laughter("mzML"), outside("mzML", work.folder)):
        work.spectra.write_text(inserted("<scan>", "&e10;").replace("<mzML", doctype + "<mzML"))
        output = work.refusal(CORRUPT, **capped)
        assert "'e10' not found" in output
        assert "the_secret" not in output


def test_an_ini_file_may_declare_no_entities(work, capped):
    ini = work.folder / "tool.ini"
    run(TOOL, "-write_ini", ini)
    text = ini.read_text().replace("</PARAMETERS>", "&e10;</PARAMETERS>")
    for doctype in (laughter("PARAMETERS"), outside("PARAMETERS", work.folder)):
        ini.write_text(text.replace("<PARAMETERS", doctype + "<PARAMETERS"))
        assert "must not have a <!DOCTYPE>" in work.refusal(CORRUPT, "-ini", ini, **capped)
    ini.write_text(" " * 17 * MIB)
    assert "the limit of 16 MiB" in work.refusal(CORRUPT, "-ini", ini, **capped)
