"""What the spectra of other packages state reaches the table, as it does from the tool's files."""

import base64
import os
import re
import struct

import numpy as np
import pyopenms
import pytest
from pyteomics import mgf as pyteomics_mgf
from pyteomics import ms2, mzxml
from pyteomics import mzml as pyteomics_mzml

import peptideprefilter as pp
from samples import PEPTIDES, PROTEINS, PROTON, mgf, mzml, scan_of

# The default range of charges would not find it.
SCAN = scan_of(PEPTIDES[0], 5)
PEAKS = "".join(f"{mz} {height}\n" for mz, height in SCAN.peaks)
STATED = {"peptide": PEPTIDES[0], "charge": 5, "scan": "77", "retention_time": 90}


@pytest.fixture(scope="module")
def database():
    return pp.Database(PROTEINS, top_hits=1)


def only_hit(hits, columns):
    hits.validate(full=True)
    (hit,) = hits.select(list(columns)).to_pylist()
    return hit


def write_mzxml(path, peaks, attributes=""):
    numbers = [number for peak in peaks for number in peak]
    packed = base64.b64encode(struct.pack(f">{len(numbers)}d", *numbers)).decode()
    array = f'<peaks precision="64" byteOrder="network" compressionType="none">{packed}</peaks>'
    path.write_text(
        '<mzXML xmlns="http://sashimi.sourceforge.net/schema_revision/mzXML_3.2"><msRun>'
        f'<scan num="76" msLevel="1">{array}</scan>'
        f'<scan num="77" msLevel="2" retentionTime="PT90S" {attributes}>'
        '<precursorMz possibleCharges="5,6" windowWideness="2" activationMethod="ETD+SA">'
        f"{SCAN.mz}</precursorMz>{array}</scan></msRun></mzXML>"
    )
    return str(path)


def test_pyteomics_reader_of_mzxml(database, tmp_path):
    path = write_mzxml(tmp_path / "run.mzXML", SCAN.peaks, 'compensationVoltage="-45"')
    spectra = pp.Spectra(mzxml.read(path))
    stated = {**STATED, "native_id": "scan=77", "faims_voltage": -45}
    assert only_hit(database.search(spectra), stated) == stated
    (spectrum,) = spectra
    assert spectrum.isolation_windows == [(SCAN.mz - 1, SCAN.mz + 1)]
    assert spectrum.activation == "EThcD"


def test_pyteomics_profile_spectra_are_centroided(tmp_path):
    profile = [
        (mz + step / 500, height * np.exp(-step * step / 6))
        for mz, height in sorted(SCAN.peaks)
        for step in range(-6, 7)
    ]
    mz, intensity = np.transpose(profile)
    for source in (
        mzxml.read(write_mzxml(tmp_path / "run.mzXML", profile, 'centroided="0"')),
        [{"m/z array": mz, "intensity array": intensity, "profile spectrum": ""}],
        mzxml.read(write_mzxml(tmp_path / "picked.mzXML", SCAN.peaks, 'centroided="0"')),
    ):
        (spectrum,) = pp.Spectra(source)
        assert sorted(spectrum.mz) == pytest.approx(sorted(mz for mz, _ in SCAN.peaks), abs=1e-3)


def test_pyteomics_reader_of_ms2(database, tmp_path):
    # The S line has another isotope, as an instrument may choose it.
    lines = "".join(f"Z\t{z}\t{(SCAN.mz - PROTON) * z + PROTON:.3f}\n" for z in (5, 6))
    path = tmp_path / "run.ms2"
    path.write_text(f"H\ta\tb\nS\t000077\t000077\t{SCAN.mz + 0.6}\nI\tRTime\t1.5\n{lines}{PEAKS}")
    spectra = pp.Spectra(ms2.read(str(path)))
    assert only_hit(database.search(spectra), STATED) == STATED
    assert (spectra[0].charge, spectra[0].further_precursors) == ([5, 6], [])


def test_mgf_means_the_same_on_every_way(database, tmp_path):
    from matchms.exporting import save_as_mgf
    from matchms.importing import load_from_mgf

    path = tmp_path / "run.mgf"
    lines = f"TITLE=run.77.77.5\nPEPMASS={SCAN.mz}\nCHARGE=5+\nRTINSECONDS=90\n"
    lines += "INVERSE_REDUCED_MOBILITY=0.9\n"
    path.write_text(f"BEGIN IONS\n{lines}{PEAKS}END IONS\n")
    loaded = list(load_from_mgf(str(path)))
    sources = [path, pyteomics_mgf.MGF(str(path)), loaded]
    for style in ("matchms", "massbank"):
        saved = str(tmp_path / f"{style}.mgf")
        save_as_mgf(loaded, saved, style)
        sources += [saved, pyteomics_mgf.MGF(saved)]
    stated = {**STATED, "inverse_mobility": 0.9}
    for source in sources:
        assert only_hit(database.search(source), stated) == stated, source


@pytest.mark.parametrize(
    ("element", "accession", "name", "column"),
    [
        ("<scan>", 1002814, "mean inverse reduced ion mobility", "inverse_mobility"),
        ("<scan>", 1002815, "inverse reduced ion mobility", "inverse_mobility"),
        ("<selectedIon>", 1002815, "inverse reduced ion mobility", "inverse_mobility"),
        ("<scan>", 1002476, "ion mobility drift time", "drift_time"),
        ("<scan>", 1001581, "FAIMS compensation voltage", "faims_voltage"),
    ],
)
def test_ion_mobility_in_mzml_is_read_on_every_way(
    database, work, element, accession, name, column
):
    term = f'<cvParam cvRef="MS" accession="MS:{accession}" name="{name}" value="0.9"/>'
    text = mzml([SCAN]).replace(element, element + term)
    # Pyteomics goes by the names of terms, which the samples leave out.
    for number, known in {744: "selected ion m/z", 41: "charge state", 523: "64-bit float"}.items():
        text = text.replace(f'{number:07}"'[1:] + ' name=""', f'{number:06}" name="{known}"')
    work.spectra.write_text(re.sub(r'<cvParam[^>]*(?<!511)" name=""[^>]*>', "", text))
    run = pyopenms.MSExperiment()
    pyopenms.MzMLFile().load(str(work.spectra), run)
    for source in (work.spectra, run, pyteomics_mzml.MzML(str(work.spectra))):
        assert database.search(source)[column].to_pylist() == [0.9], source


@pytest.mark.parametrize(
    ("terms", "activation"),
    [
        (["higher energy beam-type collision-induced dissociation"], "HCD"),
        (["electron transfer dissociation", "collision energy", "collision gas"], "ETD"),
    ],
)
def test_pyteomics_activation(terms, activation):
    precursors = {"precursor": [{"activation": dict.fromkeys(terms, "")}]}
    (spectrum,) = pp.Spectra([{"ms level": 2, "precursorList": precursors}])
    assert spectrum.activation == activation


def test_text_that_is_not_utf_8_gives_a_valid_table(work):
    work.database = work.database.rename(work.folder / os.fsdecode(b"prot\xe9ins.fasta"))
    peak_list = work.folder / os.fsdecode(b"r\xe9sultat.mgf")
    peak_list.write_bytes(mgf([SCAN]).replace("TITLE", "SCANS=7\xff\nTITLE").encode("latin-1"))
    database = pp.Database(work.database, top_hits=1)
    expected = {"file": f"{work.folder}/r\ufffdsultat.mgf", "scan": "7\ufffd"}
    assert only_hit(database.search(peak_list), expected) == expected
    assert pp.Spectra.read(peak_list)[0].scan == "7\ufffd"
    assert database.search(work.spectra.rename(peak_list))["peptide"].to_pylist() == PEPTIDES[:5]

    texts = dict.fromkeys(["native_id", "scan", "title"], "é\udcff")
    spectrum = pp.Spectrum(*zip(*SCAN.peaks, strict=True), SCAN.mz, 5, **texts)
    hits = pp.search(pp.Spectra([spectrum], "é\udcff"), {"é\udcff": PEPTIDES[0]}, top_hits=1)
    assert set(only_hit(hits, [*texts, "file", "proteins"]).values()) == {"é\ufffd"}


def test_another_format_is_named(database, work):
    work.spectra.write_bytes(struct.pack("<2i", 4, 3) + bytes(2048))
    with pytest.raises(pp.CorruptInput, match=r"cms2.*msconvert"):
        database.search(work.spectra)
