"""Ion types chosen for each spectrum from its activation."""

import pytest

from harness import read_table
from samples import PEPTIDES, PROTON, WATER, mass, scan_of

HCD, ETD, ETHCD = 1000422, 1000598, 1002631
AMMONIA, HYDROGEN = 17.026549, 1.007825


def electron_peaks(peptide):
    bonds = range(1, len(peptide))
    c_ions = [mass(peptide[:bond]) + AMMONIA for bond in bonds]
    z_ions = [mass(peptide[bond:]) + WATER - AMMONIA + HYDROGEN for bond in bonds]
    return [(ion + PROTON, 100.0) for ion in c_ions + z_ions]


def scan_by(activation, peptide):
    scan = scan_of(peptide, activation=activation)
    if activation == (ETD,):
        scan.peaks = []
    if activation != (HCD,):
        scan.peaks += electron_peaks(peptide)
    return scan


@pytest.mark.parametrize("shortlist", ["never", "always"])
def test_each_spectrum_is_searched_as_if_its_ion_types_were_configured(work, shortlist):
    ion_types = {(ETD,): "cz", (HCD,): "by", (ETHCD,): "bcyz", (): "ay"}
    activations = list(ion_types) * 2
    work.set_scans([scan_by(*pair) for pair in zip(activations, PEPTIDES, strict=False)])
    pin = work.folder / "hits.pin"
    options = ("-precursor:mode", "off", "-peptide:shortlist", shortlist, "-out_pin", pin)

    def by_scan(rows, activation):
        return [row for row in rows if activations[int(row["ScanNr"]) - 1] == activation]

    result = work.search(
        *options, "-fragment:ion_types", *"ay", "-fragment:ion_types_by_activation"
    )
    assert [peptide.replace("(Carbamidomethyl)", "") for peptide in result.best()] == PEPTIDES[:8]
    mixed = read_table(pin)
    for activation, types in ion_types.items():
        work.search(*options, "-fragment:ion_types", *types)
        alone = by_scan(read_table(pin), activation)
        assert [
            {name: row[name] for name in alone[0]} for row in by_scan(mixed, activation)
        ] == alone
