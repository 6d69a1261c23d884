"""-out_fasta: what is selected, and that targets and decoys are treated alike."""

import random
import re

import pytest

from harness import TOOL, read_table, run
from samples import PEPTIDES, PROTEINS, ions, mass, mzml, noise_scans, scan_of, tryptic_peptides

PEPTIDE_LEVEL = ("-out_fasta_level", "peptide")
OWN_SEARCH = ("-selection:scope", "search", "-learn", "off")
FIRST_HITS = ("-report:top_hits", "1")


def read_fasta(path):
    entries = [entry.split("\n", 1) for entry in ("\n" + path.read_text()).split("\n>")[1:]]
    by_name = {header.split()[0]: lines.replace("\n", "") for header, lines in entries}
    assert len(by_name) == len(entries)
    return by_name


def reduce(work, *options):
    """The entries by name, and what the tool printed."""
    path = work.folder / "reduced.fasta"
    output = run(
        TOOL, "-in", work.spectra, "-database", work.database, "-out_fasta", path, *options
    )
    return read_fasta(path), output


def large_database():
    peptides = tryptic_peptides(10_000, seed=1)
    return {f"P{i}": "".join(peptides[10 * i : 10 * i + 10]) for i in range(1000)}, peptides


def test_proteins_come_with_their_decoys_from_all_inputs(work):
    second, path = work.folder / "second.mzML", work.folder / "reduced.fasta"
    second.write_text(mzml([scan_of(PEPTIDES[75])]))
    output = run(
        *(TOOL, "-in", work.spectra, second, "-database", work.database, "-out_fasta", path),
        *("-decoys:string", "rev_", *FIRST_HITS),
    )
    entries = read_fasta(path)
    assert list(entries) == ["P0", "P7", "rev_P0", "rev_P7"]
    assert entries["P7"] == PROTEINS["P7 protein 7"] != entries["rev_P7"]
    assert ">P7 protein 7\n" in path.read_text()
    share = (len(entries["P0"]) + len(entries["P7"])) / sum(map(len, PROTEINS.values()))
    assert f"2 target and 2 decoy proteins, with {share:.2%}" in output


@pytest.mark.parametrize("specificity", ["full", "semi", "none"])
def test_a_peptide_and_its_partner_select_the_same_pair(work, specificity):
    options = ("-peptide:specificity", specificity, *FIRST_HITS)
    whole, _ = reduce(work, *options, "-selection:keep_all")
    assert len(whole) == 2 * len(PROTEINS)

    work.set_scans([scan_of(PEPTIDES[12])])
    pair, _ = reduce(work, *options, *PEPTIDE_LEVEL)
    target, decoy = pair.values()
    assert target == PEPTIDES[12] != decoy
    assert sorted(target) == sorted(decoy)
    for name, sequence in pair.items():
        protein, first, last = re.fullmatch(r"(.*):(\d+)-(\d+)", name).groups()
        assert whole[protein][int(first) - 1 : int(last)] == sequence

    work.set_scans([scan_of(decoy)])
    assert reduce(work, *options, *PEPTIDE_LEVEL)[0] == pair


def test_a_shared_peptide_credits_every_protein(work):
    work.set_proteins({"A": "WWK*" + "ADEFGLHK", "B": "ADEFGIHK", "C": PEPTIDES[0]})
    work.set_scans([scan_of("ADEFGLHK")])
    entries, _ = reduce(work, *PEPTIDE_LEVEL, *FIRST_HITS)
    assert list(entries) == ["A:5-12", "B:1-8", "DECOY_A:5-12", "DECOY_B:1-8"]
    assert entries["B:1-8"] == "ADEFGIHK"


@pytest.mark.parametrize(
    ("decoy_names", "options", "expected"),
    [
        (("DECOY_B", "DECOY_A"), (), {"A", "DECOY_A"}),
        (("B_rev", "A_rev"), ("-decoys:string", "_rev"), {"A", "A_rev"}),
        (("rev_B", "rev_A"), (), {"A", "DECOY_A"}),
        # Names that tell nothing: the shorter decoy goes with the shorter target.
        (("DECOY_1", "DECOY_2"), (), {"A", "DECOY_1"}),
    ],
)
def test_a_databases_own_decoys_are_paired(work, decoy_names, options, expected):
    short, long = "".join(PEPTIDES[:2]), "".join(PEPTIDES[2:9])
    decoys = dict(
        zip(decoy_names, ["".join(PEPTIDES[10:12]), "".join(PEPTIDES[12:19])], strict=True)
    )
    work.set_proteins({"A": short, "B": long, **decoys})
    work.set_scans([scan_of(PEPTIDES[0])])
    assert set(reduce(work, *options, *FIRST_HITS)[0]) == expected


def test_a_target_peptide_gets_a_partner_where_none_is_known(work):
    work.set_proteins({"A": "ADEFGHLK", "DECOY_1": "WYVTSQNR"})
    work.set_scans([scan_of("ADEFGHLK"), scan_of("WYVTSQNR")])
    assert reduce(work, *PEPTIDE_LEVEL)[0] == {
        "A:1-8": "ADEFGHLK",
        "DECOY_A:1-8:reversed": "ALHGFEDK",
        "DECOY_1:1-8": "WYVTSQNR",
    }


def assert_blind_to_labels(work, entries, *options):
    def swapped(name):
        return name.removeprefix("DECOY_") if name.startswith("DECOY_") else f"DECOY_{name}"

    whole, _ = reduce(work, *OWN_SEARCH, "-selection:keep_all")
    work.set_proteins({swapped(name): sequence for name, sequence in whole.items()})
    assert reduce(work, *options)[0] == {swapped(name): entries[name] for name in entries}


def test_many_spectra_still_shrink_the_database_whatever_the_labels(work):
    proteins, peptides = large_database()
    work.set_proteins(proteins)
    work.set_scans([*(scan_of(peptide) for peptide in peptides[:1000:10]), *noise_scans(3000)])
    options = (*OWN_SEARCH, "-precursor:mode", "off", "-threads", "2")
    assert len(reduce(work, *options, "-selection:chance_share", "1")[0]) > 0.95 * 2000
    entries, _ = reduce(work, *options)
    assert entries.keys() >= {f"P{i}" for i in range(100)}
    assert len(entries) < 0.5 * 2000
    assert_blind_to_labels(work, entries, *options[:-2])


def test_short_lists_with_negative_scores_do_not_turn_the_rule_around(work):
    proteins, peptides = large_database()
    work.set_proteins(dict(list(proteins.items())[:500]))
    work.set_scans([*(scan_of(peptide) for peptide in peptides[:50:10]), *noise_scans(1000)])
    shares = [(*OWN_SEARCH, "-selection:chance_share", share) for share in (1, 0.2, 0.02)]
    kept = [reduce(work, *options)[0] for options in shares]
    assert kept[0].keys() >= kept[1].keys() >= kept[2].keys() >= {f"P{i}" for i in range(5)}


def unusual_scans(peptides):
    """Each is all that its protein shows, and lies beyond the default search."""
    inside = peptides[150][3:] + peptides[151][:5]
    other_inside = peptides[160][3:] + peptides[161][:5]
    mixture = scan_of(peptides[0], isolation_target=scan_of(peptides[0]).mz, isolation_reach=3)
    second = min(peptides[300:], key=lambda one: abs(scan_of(one).mz - mixture.mz - 1))
    mixture.peaks = sorted(mixture.peaks + [(mz, 30) for mz in ions(second)])
    return {
        "P11": scan_of(peptides[110][3:] + peptides[111]),
        "P12": scan_of(peptides[120], shift=114.043),
        "P13": scan_of(peptides[130], shift=23e-6 * mass(peptides[130])),
        "P15": scan_of(inside),
        "P17": scan_of(peptides[170], charge=1, stated=False),
        "P16": scan_of(other_inside, shift=203.079),
        f"P{peptides.index(second) // 10}": mixture,
    }


def test_the_wide_scope_keeps_what_another_search_could_find(work):
    proteins, peptides = large_database()
    work.set_proteins(dict(list(proteins.items())[:200]))
    unusual = unusual_scans(peptides[:2000])
    work.set_scans([*map(scan_of, peptides[:100]), *unusual.values()])
    narrow = ("-learn", "off", "-chimeric:max_peptides", "1", *FIRST_HITS)
    options = (*narrow, "-out_tsv", work.table)
    own, _ = reduce(work, *options, "-selection:scope", "search")
    hits = work.table.read_text()
    wide, output = reduce(work, *options)
    assert work.table.read_text() == hits
    assert not unusual.keys() & own.keys()
    assert wide.keys() >= unusual.keys() | {f"P{i}" for i in range(10)}
    assert len(wide) < 0.25 * 400
    assert "6 spectra again, with one free end" in output

    work.set_scans([*map(scan_of, peptides[:100]), *unusual.values(), *noise_scans(200)])
    noisy, _ = reduce(work, "-threads", "1")
    assert noisy.keys() >= unusual.keys()
    assert len(noisy) < 0.5 * 400
    assert_blind_to_labels(work, noisy, "-threads", "2", "-engine", "cpu", "-memory:host_mb", "300")


def test_a_selection_that_does_not_fit_is_refused_before_the_search(work):
    proteins, peptides = large_database()
    work.set_proteins(proteins)
    work.set_scans([scan_of(peptides[0]), *noise_scans(3)])
    options = ("-out_fasta", work.folder / "reduced.fasta", "-threads", "1", "-memory:host_mb")
    least, refusals = "1", []
    while "Error:" in (output := run(*work.command(*options, least), expect=(0, 6))):
        assert "Plan:" not in output
        assert not work.table.exists()
        refusals.append(output)
        assert len(refusals) < 8
        least = re.search(r"at least -memory:host_mb (\d+)", output)[1]
    assert "while selecting for -out_fasta" in refusals[-1]
    assert "P0" in read_fasta(options[1])


def test_a_redundant_database_shrinks_too(work):
    proteins, _ = large_database()
    work.set_proteins(
        {f"{name}.{copy}": text for name, text in proteins.items() for copy in range(6)}
    )
    work.set_scans(noise_scans(1000))
    assert len(reduce(work, *OWN_SEARCH, "-precursor:mode", "off")[0]) < 0.5 * 6 * 2000


def strains(peptides, variants=15):
    """Proteins in which each peptide has so many isomers that they fill its list of hits."""
    generator = random.Random(0)

    def isomer(peptide):
        i = generator.randrange(len(peptide) - 2)
        return peptide[:i] + peptide[i + 1] + peptide[i] + peptide[i + 2 :]

    proteins = {f"S{i}": "".join(map(isomer, peptides)) for i in range(variants)}
    return {**proteins, **{f"own{i}": peptide for i, peptide in enumerate(peptides)}}


@pytest.mark.parametrize("level", ["protein", "peptide"])
@pytest.mark.parametrize("mode", ["closed", "open"])
def test_what_scores_as_well_as_an_accepted_hit_is_kept_among_strains(work, level, mode):
    work.set_proteins(strains(PEPTIDES))
    shifted = [scan_of(peptide, shift=203.079) for peptide in PEPTIDES[100:]] * 2
    work.set_scans([*map(scan_of, PEPTIDES[:100] * 2), *shifted, *noise_scans(50)])
    options = ("-out_fasta_level", level, "-precursor:mode", mode, "-out_tsv", work.table)
    entries, _ = reduce(work, *options, *OWN_SEARCH, "-selection:chance_share", "0.0001")
    kept = " ".join(entries.values())
    rows = read_table(work.table)
    for is_shifted in [False, True][: 2 if mode == "open" else 1]:
        pool = [row for row in rows if (row["shift"] != "0") == is_shifted]
        passed = [row for row in pool if row["q_value"] and float(row["q_value"]) <= 0.01]
        assert len(passed) >= 150
        least = min(float(row["score"]) for row in passed)
        assert all(
            row["unmodified_peptide"] in kept for row in pool if float(row["score"]) >= least
        )
    assert 2 * sum(name.startswith("DECOY_") for name in entries) == len(entries)


@pytest.mark.parametrize("decoys", ["auto", "off"])
def test_a_run_too_small_for_one_percent_keeps_its_plain_hits_among_strains(work, decoys):
    work.set_proteins(strains(PEPTIDES[:30]))
    work.set_scans([*map(scan_of, PEPTIDES[:30]), *noise_scans(30)])
    entries, _ = reduce(work, "-decoys:mode", decoys, "-selection:chance_share", "0.0001")
    assert entries.keys() >= {f"own{i}" for i in range(30)}


def test_warnings_and_refusals(work):
    entries, output = reduce(work, "-decoys:mode", "off", *FIRST_HITS)
    assert list(entries) == ["P0"]
    assert "would understate the FDR" in output
    assert "-out_fasta_level protein" in work.refusal(6, "-selection:keep_all", *PEPTIDE_LEVEL)
    assert "would replace" in work.refusal(6, "-out_fasta", work.database)

    work.set_scans([])
    entries, output = reduce(work)
    assert not entries
    assert "nothing was selected" in output
