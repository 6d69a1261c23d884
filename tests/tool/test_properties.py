"""What holds for any options and inputs, tried on seeded random ones."""

import math
import random
import re
from collections import defaultdict
from xml.etree import ElementTree

import pytest

from harness import TOOL, run
from samples import ISOTOPE, Scan, fasta, mzml, noise_scans, scan_of

CORRUPT, BAD_OPTION = 3, 6
MODIFICATIONS = [
    "Oxidation (M)",
    "Phospho (S)",
    "Acetyl (Protein N-term)",
    "Gln->pyro-Glu (N-term Q)",
    "Amidated (C-term)",
]


def random_options(draw):
    shortest = draw.randint(1, 8)
    score = draw.choice(["weighted", "count", "gaussian"])
    fragment = draw.choice([(5, "ppm"), (50, "ppm"), (0.02, "Da"), (0.6, "Da")])
    return {
        "enzyme": [draw.choice(["Trypsin", "Lys-N", "Asp-N", "Chymotrypsin", "no cleavage"])],
        "peptide:specificity": [draw.choice(["full", "semi", "none"])],
        "peptide:missed_cleavages": [draw.randint(0, 3)],
        "peptide:min_size": [shortest],
        "peptide:max_size": [shortest + draw.randint(5, 25)],
        "precursor:mode": [draw.choice(["closed", "open", "off"])],
        "precursor:mass_tolerance": [draw.choice([0.05, 0.4, 30])],
        "precursor:mass_tolerance_unit": ["Da"],
        "precursor:isotopes": draw.sample(range(-1, 3), draw.randint(1, 3)),
        "precursor:open_min": [-draw.randint(0, 200)],
        "precursor:open_max": [draw.randint(0, 200)],
        "fragment:mass_tolerance": [fragment[0]],
        "fragment:mass_tolerance_unit": [fragment[1]],
        "fragment:ion_types": [draw.choice("by"), *draw.sample("acxz", draw.randint(0, 3))],
        "modifications:variable": draw.sample(MODIFICATIONS, draw.randint(0, 4)),
        "modifications:variable_max_per_peptide": [draw.randint(0, 3)],
        "decoys:mode": [draw.choice(["auto", "generate", "off"])],
        "score:type": [score],
        **({"score:normalize": []} if score != "weighted" and draw.random() < 0.5 else {}),
        "report:top_hits": [draw.randint(1, 12)],
    }


def words(options):
    return [word for name, values in options.items() for word in (f"-{name}", *values)]


def random_sample(draw):
    """Proteins with repeats and odd residues, and spectra of their parts among useless ones."""
    parts = [
        "".join(draw.choices("ACDEFGHIKLMNPQRSTVWY", k=draw.randint(8, 13))) for _ in range(20)
    ]
    proteins = {f"P{i}": "".join(draw.choices([*parts, *"X*UJ"], k=4)) for i in range(8)}
    proteins |= {f"S{i}": part for i, part in enumerate(parts[:10])}
    scans = [
        scan_of(part, draw.randint(1, 4), draw.choice([0, 0, ISOTOPE, 16]), draw.random() < 0.7)
        for part in parts
    ]
    scans += [*noise_scans(3, draw.random()), Scan(mz=500), Scan([(300, 1)]), Scan([(99, 0)], 400)]
    for i, scan in enumerate(scans):
        scan.native_id = f"scan={i}"
    return proteins, scans


def lists_of(rows):
    lists = defaultdict(list)
    for row in rows:
        lists[row["native_id"]].append({**row, "retention_time": None})
    return lists


def check_hit(hit, options, proteins):
    peptide, value = hit["unmodified_peptide"], {k: v[0] for k, v in options.items() if v}
    assert value["peptide:min_size"] <= len(peptide) <= value["peptide:max_size"]

    as_leucine = str.maketrans("IJ", "LL")
    targets = [name for name in hit["proteins"].split(";") if name in proteins]
    assert hit["decoy"] == ("0" if targets else "1")
    for name in targets:
        assert peptide.translate(as_leucine) in proteins[name].translate(as_leucine)

    if value["precursor:mode"] == "closed":
        assert int(hit["isotope_error"]) in options["precursor:isotopes"]
        error = float(hit["mass_difference"]) - int(hit["isotope_error"]) * ISOTOPE
        assert abs(error) <= value["precursor:mass_tolerance"] + 1e-4
    if value["precursor:mode"] == "open":
        low, high = value["precursor:open_min"], value["precursor:open_max"]
        assert low - 1e-4 <= float(hit["mass_difference"]) <= high + 1e-4


@pytest.mark.parametrize("seed", range(8))
def test_hits_obey_the_options_and_depend_on_nothing_else(work, seed):
    draw = random.Random(seed)
    options, (proteins, scans) = random_options(draw), random_sample(draw)
    work.set_proteins(proteins)
    work.set_scans(scans)
    pin = work.folder / "hits.pin"
    result = work.search(*words(options), "-out_pin", pin)

    counts = re.search(r"(\d+) read, (\d+) searched, (\d+) skipped", result.output)
    assert int(counts[1]) == int(counts[2]) + int(counts[3]) == len(scans)
    lists, (top_hits,) = lists_of(result.rows), options["report:top_hits"]
    assert lists
    for hits in lists.values():
        assert [int(hit["rank"]) for hit in hits] == list(range(1, top_hits + 1))[: len(hits)]
        scores = [float(hit["score"]) for hit in hits]
        assert scores == sorted(scores, reverse=True)
        assert len({hit["peptide"] for hit in hits}) == len(hits)
        for hit in hits:
            check_hit(hit, options, proteins)

    in_idxml = [hit.get("sequence") for hit in ElementTree.parse(work.idxml).iter("PeptideHit")]
    assert in_idxml == [row["peptide"] for row in result.rows]
    header, *psms = (line.split("\t") for line in pin.read_text().splitlines())
    assert len(psms) == len(result.rows)
    assert all(math.isfinite(float(x)) for psm in psms for x in psm[1 : header.index("Peptide")])

    # Not on the depth, the threads, or the order of spectra, peaks and listed values.
    for order in (scans, *(scan.peaks for scan in scans), *options.values()):
        draw.shuffle(order)
    work.set_scans(scans)
    deeper = work.search(*words({**options, "report:top_hits": [500]}), "-threads", 3)
    assert {name: hits[:top_hits] for name, hits in lists_of(deeper.rows).items()} == lists


def edges_of_ranges(node, prefix=""):
    """For each number in an INI file with a range, the values at its ends."""
    for child in node:
        name = prefix + child.get("name")
        if child.tag == "NODE":
            yield from edges_of_ranges(child, name + ":")
        elif child.get("type") in ("int", "double") and child.get("restrictions"):
            low, high = child.get("restrictions").split(":")
            yield name, [low or "-2147483647", high or "2147483647"]


@pytest.fixture(scope="module")
def edges(tmp_path_factory):
    ini = tmp_path_factory.mktemp("edges") / "tool.ini"
    run(TOOL, "-write_ini", ini)
    return dict(edges_of_ranges(ElementTree.parse(ini).find("NODE/NODE")))


def search_or_refusal(work, refusal_code, *options):
    """Returns the message if the run was refused. It must then have changed no file."""
    before = work.contents()
    more = ("-out_fasta", work.folder / "kept.fasta", "-out_report", work.folder / "run.html")
    output = run(*work.command(*options, *more), expect=(0, refusal_code), errors="replace")
    if "Error: " in output:
        assert work.contents() == before
        return output[output.index("Error: ") :]
    assert ElementTree.parse(work.idxml).find("IdentificationRun") is not None
    assert not re.search(r"\b(nan|inf)\b", (work.folder / "run.html").read_text())
    return None


@pytest.mark.parametrize("seed", range(8))
def test_options_at_the_ends_of_their_ranges_work_or_are_named(work, edges, seed):
    draw = random.Random(seed)
    options, (proteins, scans) = random_options(draw), random_sample(draw)
    options |= {name: [draw.choice(edges[name])] for name in draw.sample(sorted(edges), 4)}
    work.set_proteins(proteins)
    work.set_scans(scans)
    message = search_or_refusal(work, BAD_OPTION, *words(options))
    assert message is None or any(f"-{name}" in message for name in options)


@pytest.mark.parametrize("seed", range(8))
def test_damaged_inputs_are_searched_or_named(work, seed):
    draw = random.Random(seed)
    proteins, scans = random_sample(draw)
    path, text = draw.choice([(work.spectra, mzml(scans)), (work.database, fasta(proteins))])
    content = bytearray(text.encode())
    start, source = draw.randrange(len(content)), draw.randrange(len(content))
    patch = draw.choice([b"", draw.randbytes(2), b"9" * 12, content[source : source + 200]])
    content[start : start + draw.choice([1, 4, 300])] = patch
    path.write_bytes(content)
    message = search_or_refusal(work, CORRUPT)
    assert message is None or path.name in message


def test_threads_that_all_meet_bad_values_agree_with_one(work):
    text = mzml(noise_scans(10) * 130)
    # The first slice is read alone.
    start, rest = text[: 3 << 19], text[3 << 19 :]
    work.spectra.write_text(start + rest.replace('41" name="" value="2"', '41" name="" value=""'))
    alone = work.search()
    assert "without a stated charge" in alone.output
    assert work.search("-threads", 4).rows == alone.rows
