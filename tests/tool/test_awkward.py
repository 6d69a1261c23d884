"""Real files from many instruments and converters."""

import pytest

from harness import TOOL, run

CORRUPT = 3
# MS2 spectra read, as OpenMS's FileInfo counts them, and searched.
SPECTRA = {
    "agilent_ids.mzML.gz": (255, 255),
    "bom_not_indexed.mzML": (10, 10),
    "dia_swath.mzML": (750, 750),
    "empty_spectrum.mzML": (1, 0),
    "etd.mzML": (2, 2),
    "ethcd.mgf": (1, 1),
    "ethcd.mzML": (60, 60),
    "global_parameters.mgf": (2, 2),
    "ion_trap.mzML": (15, 15),
    "lower_case_extension.mzml": (11, 11),
    "ms1_only.mzML": (0, 0),
    "no_charge.mzML.gz": (108, 108),
    "no_charge_crlf.mgf": (35, 35),
    "no_precursor.mzML": (1, 0),
    "numpress.mzML": (50, 49),
    "one_peak_spectra.mzML.gz": (2229, 0),  # each peak has an intensity of 0
    "possible_charge.mzML": (1, 1),
    "profile_ms2.mzML": (2, 2),
    "profile_no_charge.mzML": (2, 2),
    "sciex_ids.mzML": (34, 34),
    "timstof_pasef.mzML.gz": (101, 99),
    "tmt_ms3.mzML": (37, 37),
    "waters_ids_ms1_only.mzML": (0, 0),
    "zlib_single_spectrum.mzML": (1, 1),
}
PROTEINS = {
    "ambiguous_residues.fasta": "7 targets, 4 decoys from the database",
    "bom.fasta": "1 targets, 1 generated",
    "crlf_contaminants.fasta": "116 targets, 116 generated",
    "existing_decoys.fasta": "3 targets, 3 decoys from the database",
    "lower_case.fasta": "5 targets, 5 generated",
    "nextprot.peff": "5 targets, 5 generated",
    "selenocysteine.fasta": "384 targets, 384 generated",
    "semicolon_comments.fasta": "3 targets, 3 generated",
    "stop_codons.fasta": "1 targets, 1 decoys from the database",
}


@pytest.fixture
def awkward(data):
    folder = data / "awkward"
    if not folder.is_dir():
        pytest.skip("needs the folder 'awkward' in PREFILTER_DATA")
    return folder


@pytest.mark.parametrize("name", SPECTRA)
def test_every_spectrum_is_accounted_for(work, awkward, name):
    work.spectra = awkward / name
    read, searched = SPECTRA[name]
    output = work.search().output
    assert f"Spectra:  {read} read, {searched} searched, {read - searched} skipped" in output
    assert "While loading" not in output


def test_every_protein_is_read(work, awkward):
    work.spectra = awkward / "global_parameters.mgf"
    for name, counts in PROTEINS.items():
        work.database = awkward / name
        assert f"Proteins: {counts}" in work.search().output, name
    work.database = awkward / "peff_header_inline_mod.fasta"
    assert "has '(' at position 1" in work.refusal(CORRUPT)


def test_a_real_spectrum_gives_its_known_peptide(work, awkward):
    work.spectra = awkward / "zlib_single_spectrum.mzML"
    with work.database.open("a") as file:
        file.write(">known\nLQSRPAAPPAPGPGQLTLR\n")
    for mode in ("closed", "isolation", "off"):
        assert work.search("-precursor:mode", mode).best() == ["LQSRPAAPPAPGPGQLTLR"]


@pytest.mark.parametrize(
    ("name", "share"), [("etd.mzML", "1 of the 2"), ("ethcd.mzML", "39 of the 60")]
)
def test_real_activations_are_known(work, awkward, name, share):
    work.spectra = awkward / name
    assert f"Warning: {share} spectra" in work.search().output


def test_dia_and_ion_mobility_files_state_their_windows(work, awkward):
    spectra = ("-in", awkward / "dia_swath.mzML", awkward / "timstof_pasef.mzML.gz")
    options = ("-database", work.database, "-out_tsv", work.table, "-precursor:mode", "isolation")
    output = run(TOOL, *spectra, *options)
    assert "849 searched" in output
    assert "without a stated isolation window" not in output
