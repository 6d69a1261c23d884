"""Names and descriptions stay text in every output, whatever they hold and whatever the locale."""

import os
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import needs, run
from samples import PEPTIDES, scan_of

CANNOT_WRITE = 5
# Their bytes in UTF-8 end in 0xA0 and 0x85, which are white space in Latin-1.
ACCENTS = "é𝛼àÅ"
WORDS = [
    "=1+1",
    "+SUM(A1)",
    "-2+3",
    "@cmd",
    '"open',
    "<script>x</script>",
    "a&amp;b&c",
    "it's]]><!--",
    "back\\slash%s{0}",
    ACCENTS,
]


def every_output(work):
    names = {"-out_pin": "hits.pin", "-out_fasta": "kept.fasta", "-out_report": "run.html"}
    return [word for option, name in names.items() for word in (option, work.folder / name)]


def as_cell(text):
    escaped = text.replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r")
    return "'" + escaped if text[0] in '=+-@"' else escaped


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def odd(work):
    """A finished search in which spectrum i has protein i as its hit, and all names are odd."""
    work.native_ids = [f"{word} \t{word}\r\n." for word in WORDS]
    work.headers = [f"{word} {word}\t{word}" for word in WORDS]
    work.tag = "<i>&é_"
    work.spectra = work.folder / f"=<b>&\"'\t{ACCENTS}.mzML"
    work.database = work.folder / f"@<u>&lt;{ACCENTS}.fasta"
    work.set_proteins(dict(zip(work.headers, PEPTIDES, strict=False)))
    work.set_scans([scan_of(PEPTIDES[i], native_id=name) for i, name in enumerate(work.native_ids)])
    work.result = work.search(*every_output(work), "-decoys:string", work.tag)
    return work


@needs("XMLValidator")
def test_idxml_fasta_and_html_hold_the_text_unharmed(odd):
    assert "the file is valid" in run("XMLValidator", "-in", odd.idxml)
    tree = ElementTree.parse(odd.idxml)
    spectra = tree.iter("PeptideIdentification")
    assert [spectrum.get("spectrum_reference") for spectrum in spectra] == odd.native_ids
    accessions = {protein.get("accession") for protein in tree.iter("ProteinHit")}
    assert accessions == {tag + word for word in WORDS for tag in ("", odd.tag)}
    assert tree.find("SearchParameters").get("db") == odd.database.name
    assert tree.find(".//*[@name='spectra_data']").get("value") == f"[{odd.spectra.name}]"

    lines = (odd.folder / "kept.fasta").read_text(encoding="utf-8").split("\n")
    headers = {f">{tag}{header}" for header in odd.headers for tag in ("", odd.tag)}
    assert {line for line in lines if line.startswith(">")} == headers

    page = Page(odd.folder / "run.html")
    assert {odd.spectra.name, odd.database.name, odd.tag} <= set(page.texts)
    assert not page.tags & {"b", "i", "u", "script"}


def test_no_cell_shifts_or_becomes_a_formula(odd):
    assert odd.result.best("native_id") == [as_cell(name) for name in odd.native_ids]
    assert odd.result.best("proteins") == [as_cell(word).replace(";", "%3B") for word in WORDS]
    assert set(odd.result.best("file")) == {as_cell(odd.spectra.name)}
    assert odd.result.best() == PEPTIDES[: len(WORDS)]

    mokapot = pytest.importorskip("mokapot")
    psms = mokapot.read_pin(str(odd.folder / "hits.pin")).data
    best = psms[psms["SpecId"].str.endswith(":1")]
    assert list(best["SpecId"]) == [as_cell(f"{odd.spectra.name}:{i}:1") for i in odd.native_ids]
    assert list(best["Proteins"]) == [as_cell(word) for word in WORDS]
    assert list(best["Peptide"]) == [f"-.{peptide}.-" for peptide in PEPTIDES[: len(WORDS)]]


def test_what_is_no_text_is_replaced(work):
    work.set_proteins({"a\0b\x1ac\ufffed\uffff": PEPTIDES[0]})
    result = work.search(*every_output(work), "-decoys:string", os.fsdecode(b"caf\xe9_"))
    expected = {"a�b�c�d�", "caf�_a�b�c�d�"}
    proteins = ElementTree.parse(result.idxml).iter("ProteinHit")
    assert {protein.get("accession") for protein in proteins} == expected
    assert {row["proteins"] for row in result.rows} == expected
    pin = (work.folder / "hits.pin").read_text(encoding="utf-8")
    assert {line.split("\t")[-1] for line in pin.splitlines()[1:]} == expected
    assert "caf�_" in Page(work.folder / "run.html").texts


def test_a_comma_in_a_file_name_does_not_make_two_files_of_it(work):
    work.spectra = work.spectra.rename(work.folder / "0,5 ug.mzML")
    tree = ElementTree.parse(work.search().idxml)
    assert tree.find(".//*[@name='spectra_data']").get("value") == "[0\\|5 ug.mzML]"


@pytest.mark.parametrize("name", [":colon", f"=<&>\"'\t{ACCENTS}", "XXXXXX"])
def test_an_output_gets_the_name_that_was_asked_for(work, name):
    work.idxml = Path(f"{name}.idXML")
    before = work.contents().keys()
    work.search(cwd=work.folder)
    assert work.contents().keys() - before == {work.folder / work.idxml, work.table}


def test_an_output_name_that_is_not_utf_8_is_refused(work):
    work.idxml = work.folder / os.fsdecode(b"caf\xe9.idXML")
    assert "not UTF-8" in work.refusal(CANNOT_WRITE, errors="replace")


@pytest.mark.skipif(
    not Path("/usr/share/i18n/locales/de_DE").exists(), reason="needs Debian's locales"
)
@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1"])
def test_a_comma_decimal_locale_changes_nothing(work, tmp_path_factory, encoding):
    locales, name = tmp_path_factory.mktemp("locales"), f"de_DE.{encoding}"
    run("localedef", "-i", "de_DE", "-f", encoding, locales / name)
    german = {"LOCPATH": str(locales), "LC_ALL": name}
    assert run("locale", "decimal_point", env=german) == ",\n"

    def written(env):
        tolerance = ("-fragment:mass_tolerance", "0.05", "-fragment:mass_tolerance_unit", "Da")
        chemistry = ("-precursor:mode", "open", "-modifications:variable", "Phospho (S)")
        output = work.search(*every_output(work), *tolerance, *chemistry, env=env).output
        assert not re.search(r"\d,\d", output)
        times = re.compile(rb'<section id="time">.*?</section>', re.DOTALL)
        return {path: times.sub(b"", content) for path, content in work.contents().items()}

    work.spectra = work.spectra.rename(work.folder / f"{ACCENTS}.mzML")
    work.idxml = work.folder / f"{ACCENTS}.idXML"
    work.set_proteins({f"{ACCENTS} {ACCENTS}": "".join(PEPTIDES[:5])})
    assert written(german) == written({"LC_ALL": "C"})
