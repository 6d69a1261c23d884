"""Modifications by name and by mass, labels, rare residues, and enzymes by their rule."""

import pytest

from samples import PEPTIDES, PROTON, RESIDUES, WATER, Scan

BAD_OPTION = 6
BARE = {**RESIDUES, "C": 103.009185, "U": 150.95364}
CARBAMIDOMETHYL, TMTPRO, HEAVY_K, NITROGEN_15 = 57.021464, 304.207146, 8.014199, 0.997035
NITROGENS = {"K": 2, "N": 2, "Q": 2, "W": 2, "H": 3, "R": 4}


def scan_with(peptide, shifts, n_offset=0.0, c_offset=0.0):
    """`shifts` are by position, from the bare residue. The offsets turn b and y into other ions."""
    residues = [BARE[residue] + shifts.get(i, 0) for i, residue in enumerate(peptide)]
    bonds = range(1, len(peptide))
    ions = [sum(residues[:i]) + n_offset for i in bonds]
    ions += [sum(residues[i:]) + WATER + c_offset for i in bonds]
    peaks = [(ion + PROTON, 100.0 + i % 7) for i, ion in enumerate(sorted(ions))]
    return Scan(peaks, (sum(residues) + WATER) / 2 + PROTON)


def find(work, peptide, scan, *options):
    work.set_proteins({"wanted": f"{PEPTIDES[0]}{peptide}", "others": "".join(PEPTIDES[1:30])})
    work.set_scans([scan])
    result = work.search(*options)
    assert result.best("unmodified_peptide") == [peptide]
    assert abs(float(result.rows[0]["mass_difference"])) < 1e-4
    return result


VARIABLE, FIXED_MASSES = "-modifications:variable", "-modifications:fixed_masses"
VARIABLE_MASSES = "-modifications:variable_masses"


@pytest.mark.parametrize(
    ("peptide", "shifts", "options", "spelled"),
    [
        ("GLSUAEWQQK", {}, [], "GLSUAEWQQK"),
        (
            "CAEWCQQK",
            {0: 39.994915, 4: CARBAMIDOMETHYL},
            [VARIABLE, "Pyro-carbamidomethyl (N-term C)"],
            ".(Pyro-carbamidomethyl)CAEWC(Carbamidomethyl)QQK",
        ),
        (
            "GLSAEWQQK",
            {0: TMTPRO, 8: TMTPRO + HEAVY_K},
            ["-preset", "tmtpro", VARIABLE, "Label:13C(6)15N(2) (K)"],
            ".(TMTpro)GLSAEWQQK[+312.221345]",
        ),
        (
            "GLSAEWQQK",
            {0: TMTPRO, 2: 79.966331, 8: TMTPRO},
            ["-preset", "phospho", "tmtpro"],
            ".(TMTpro)GLS(Phospho)AEWQQK(TMTpro)",
        ),
        ("GLTAEWQQK", {2: 79.966331}, [VARIABLE, "Phospho (STY)"], "GLT(Phospho)AEWQQK"),
        ("GLSAEWQQK", {2: 79.966331}, [VARIABLE, "UNIMOD:21 (S)"], "GLS(Phospho)AEWQQK"),
        (
            "GLSAEWQQK",
            {0: 28.0313, 2: -18.0106},
            [FIXED_MASSES, "28.0313 (N-term)", "-18.0106 (S)"],
            ".[+28.031300]GLS[-18.010600]AEWQQK",
        ),
        (
            "GLCAEWQQK",
            {2: 464.286},
            ["-modifications:fixed", VARIABLE_MASSES, "464.2860 (C)"],
            "GLC[+464.286000]AEWQQK",
        ),
    ],
)
def test_a_modified_peptide_is_found_with_its_mass(work, peptide, shifts, options, spelled):
    result = find(work, peptide, scan_with(peptide, shifts), *options)
    assert result.best() == [spelled]
    assert "Warning" not in result.output


def test_a_variable_mass_adds_to_the_fixed_modification_and_says_so(work):
    scan = scan_with("GLCAEWQQK", {2: CARBAMIDOMETHYL + 464.286})
    assert (
        "+521.307464 Da in all"
        in find(work, "GLCAEWQQK", scan, VARIABLE_MASSES, "464.2860 (C)").output
    )


def test_a_sample_grown_on_nitrogen_15(work):
    peptide = "GIHCAEWNLR"
    shifts = {i: NITROGEN_15 * NITROGENS.get(residue, 1) for i, residue in enumerate(peptide)}
    shifts[3] += CARBAMIDOMETHYL
    label = ("-modifications:metabolic_label", "15N")
    by_collision = find(work, peptide, scan_with(peptide, shifts), *label)
    assert by_collision.best()[0].startswith(
        "G(Label:15N(1))I(Label:15N(1))H(Label:15N(3))C[+58.018"
    )

    scan = scan_with(peptide, shifts, 17.026549 + NITROGEN_15, -16.018724 - NITROGEN_15)
    by_electrons = find(work, peptide, scan, *label, "-fragment:ion_types", "c", "z")
    assert float(by_electrons.rows[0]["score"]) > 0.7 * float(by_collision.rows[0]["score"])


def test_an_enzyme_by_its_rule(work):
    work.set_proteins({"P": "AAAGGGSKGLSAEWQQFDDDEEEAK"})
    work.set_scans([scan_with("GLSAEWQQF", {})])
    assert work.search().best() == []
    assert work.search("-enzyme_rule", "(?<=[KF])").best() == ["GLSAEWQQF"]
    assert "looks further" in work.refusal(BAD_OPTION, "-enzyme_rule", "(?<=K)|(?<=ENLYFQ)")
