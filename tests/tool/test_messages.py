"""The help, and what the tool says of a mistake, and where."""

from xml.etree import ElementTree

import pytest

from harness import REPOSITORY, TOOL, run, streams

BAD_OPTION = 6


def test_the_help_is_short_and_looks_things_up():
    assert len(streams(TOOL, "--help")[0].splitlines()) < 100
    assert len(run(TOOL, "--helphelp")) < 20_000
    for topic, found in [
        ("phospho", "UNIMOD:21,"),
        ("79.966", "Phospho"),
        ("UNIMOD:35", "Oxidation"),
        ("lys-c", "Lys-C/P"),
        ("preset", "tmtpro"),
        ("top_hits", "From 1 to 10000"),
    ]:
        assert found in run(TOOL, "--help", topic)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["-precursor:mass_tolerence", "5"], "'-precursor:mass_tolerance'"),
        (["-top_hits", "5"], "'-report:top_hits'"),
        (["--threads", "2"], "'-threads'"),
        (["-enzyme", "trypsine"], "'Trypsin'"),
        (["-precursor:mode", "wide"], "'open'"),
        (["-preset", "tmt_pro"], "'tmtpro'"),
        (["-report:top_hits", "ten"], "a whole number, from 1 to 10000"),
        (["-precursor:open_max", "1,5"], "a decimal point"),
        (["-peptide:clip_methionine", "true"], "is a flag"),
        (["-enzyme", "no", "cleavage"], "needs quotes"),
        (["-modifications:variable", "Phosho (S)"], "'Phospho (S)'"),
        (["-modifications:variable", "Phospho (STG)"], "Y, T, S"),
        (["-modifications:fixed", "UNIMOD:4"], "'Carbamidomethyl ("),
        (["-modifications:fixed", "57.02 (C)"], "-modifications:fixed_masses"),
        (["-modifications:variable_masses", "nan (K)"], "a mass"),
        (["-modifications:variable_masses", "15.99\n" * 99], "a site"),
    ],
)
def test_a_mistake_gets_one_line_on_stderr(work, options, advice):
    out, error = streams(*work.command(*options), expect=BAD_OPTION)
    assert "Error" not in out
    (line,) = error.splitlines()
    assert options[0] in line
    assert advice in line


def test_a_mistake_in_an_ini_file_names_the_file(work):
    ini = work.folder / "tool.ini"
    ini.write_text(
        (REPOSITORY / "share/presets/hla.ini").read_text().replace("min_size", "min_sise")
    )
    (line,) = streams(*work.command("-ini", ini), expect=BAD_OPTION)[1].splitlines()
    assert "tool.ini" in line
    assert "'-peptide:min_size'" in line


def test_what_is_given_in_vain_gets_a_warning_on_stderr_and_in_the_log(work):
    log, presets = work.folder / "run.log", REPOSITORY / "share/presets"
    options = (
        "-ini",
        presets / "tryptic.ini",
        "-ini",
        presets / "tmt.ini",
        "-log",
        log,
        "-report:top_hits",
        1,
        "-report:top_hits",
        2,
        "-precursor:open_max",
        300,
        "-enzyme",
        "no cleavage",
        "-peptide:specificity",
        "none",
    )
    inputs = ("-in", work.spectra, work.spectra, "-database", work.database)
    out, error = streams(TOOL, *inputs, "-out_tsv", work.table, *options)
    assert "Warning" not in out
    assert "Peptides: " in out
    for option in ("-ini", "-report:top_hits", "-precursor:open_max", "-enzyme", "-in"):
        assert f"Warning: {option} " in error
        assert f"Warning: {option} " in log.read_text()
    assert len(work.table.read_text().splitlines()) == 1 + 2 * 5


def test_write_ini_keeps_letters_beyond_ascii(work):
    ini, spectra = work.folder / "tool.ini", work.spectra.rename(work.folder / "é试 &1.mzML")
    run(TOOL, "-in", spectra, "-write_ini", ini)
    run(TOOL, "-ini", ini, "-write_ini", ini)
    run(TOOL, "-ini", ini, "-database", work.database, "-out_tsv", work.table)
    assert str(spectra) in work.table.read_text(encoding="utf-8")


def test_write_ini_keeps_the_values_that_are_given(work):
    old = (REPOSITORY / "tests/released/format_1/defaults.ini").read_text()
    ini = work.folder / "tool.ini"
    ini.write_text(
        old.replace('name="database" value=""', f'name="database" value="{work.database}"')
    )
    run(TOOL, "-ini", ini, "-in", work.spectra, "-out_tsv", work.table)

    run(
        TOOL,
        "-ini",
        ini,
        "-write_ini",
        ini,
        "-preset",
        "tmt",
        "-modifications:variable",
        "Phospho (ST)",
    )
    tree = ElementTree.parse(ini)
    for name, values in {
        "database": [str(work.database)],
        "preset": ["tmt"],
        "variable": ["Phospho (S)", "Phospho (T)"],
    }.items():
        assert [item.get("value") for item in tree.find(f".//ITEMLIST[@name='{name}']")] == values
    assert "Phospho (Y)" in tree.find(".//ITEMLIST[@name='variable']").get("restrictions")
