"""Hands OpenMS's elements, residues, modifications and enzymes to the library."""

import functools
import re
import string

import pyarrow as pa
import pyopenms

from . import _core


@functools.cache
def unimod() -> list[tuple[str, str, str, int, float, int, float]]:
    """Name, title, description, accession, mass, nitrogens and neutral loss, for each site."""
    database = pyopenms.ModificationsDB()
    entries = map(database.getModification, range(database.getNumberOfModifications()))
    return [
        (
            entry.getFullId(),
            entry.getId(),
            entry.getFullName(),
            entry.getUniModRecordId(),
            entry.getDiffMonoMass(),
            entry.getDiffFormula().getElementalComposition().get("N", 0),
            max(entry.getNeutralLossMonoMasses(), default=0.0),
        )
        for entry in entries
        if entry.getUniModRecordId() > 0
    ]


@functools.cache
def load() -> None:
    residues, proteases = pyopenms.ResidueDB(), pyopenms.ProteaseDB()
    formulas = {
        letter: residues.getResidue(letter).getFormula().getElementalComposition()
        for letter in string.ascii_uppercase
    }
    elements = {
        symbol: [
            (isotope.getMZ(), isotope.getIntensity())
            for isotope in pyopenms.ElementDB()
            .getElement(symbol)
            .getIsotopeDistribution()
            .getContainer()
        ]
        for formula in formulas.values()
        for symbol in formula
    }
    enzymes = {name: proteases.getEnzyme(name).getRegEx() for name in proteases.getAllNames()}
    _core.set_catalogue(elements, formulas, unimod(), enzymes)


def find_cuts(rule: str, text: str) -> list[int]:
    """For the library. pyOpenMS digests only with the enzymes that it has names for."""
    try:
        return [cut.start() for cut in re.finditer(rule, text)]
    except re.error as error:
        raise _core.InvalidOption(
            f"enzyme_rule {rule!r} is not a valid regular expression: {error}"
        ) from None


def modifications(words: str | float) -> pa.Table:
    """Looks modifications up by a part of their name, by "UNIMOD:21", or by mass."""
    load()
    columns = ("name", "accession", "mass")
    found = _core.look_up_modifications(str(words))
    return pa.table({name: [entry[i] for entry in found] for i, name in enumerate(columns)})
