"""The exceptions for files that cannot be read."""

import gzip

import pytest

import peptideprefilter as pp

FASTA = b">P\nPEPTIDEK\n"
MGF = b"BEGIN IONS\nPEPMASS=500\n100 1\nEND IONS\n"
READERS = pytest.mark.parametrize(("read", "text"), [(pp.Database, FASTA), (pp.Spectra.read, MGF)])


@READERS
def test_a_missing_or_empty_file_and_a_folder(tmp_path, read, text):
    path = tmp_path / "input"
    with pytest.raises(FileNotFoundError, match="input"):
        read(path)
    path.touch()
    with pytest.raises(pp.CorruptInput, match="it is empty"):
        read(path)
    with pytest.raises(pp.CorruptInput, match="not an ordinary file"):
        read(tmp_path)
    path.write_bytes(gzip.compress(text))
    assert read(path)


@READERS
def test_gzip_data_that_is_cut_short_or_followed_by_text(tmp_path, read, text):
    path = tmp_path / "input.gz"
    for damaged in (gzip.compress(text)[:-9], gzip.compress(text) + text):
        path.write_bytes(damaged)
        with pytest.raises(pp.CorruptInput, match="gzip data is damaged"):
            read(path)
