"""Target-decoy competition."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby

from common import without_isoleucine

DECOY_TAG = "DECOY_"


@dataclass(frozen=True)
class Psm:
    """A spectrum's best hit."""

    peptide: str
    proteins: tuple[str, ...]
    # An e-value or a q-value: lower is better.
    doubt: float

    def is_only_in(self, tag: str) -> bool:
        return all(protein.startswith(tag) for protein in self.proteins)


def with_q_values(psms: Iterable[Psm]) -> list[Psm]:
    """The targets, each with the least FDR of any threshold that accepts it.

    The FDR is the tool's, (decoys + 1) / targets, whichever program the hits are from.
    """
    steps = []
    targets = decoys = 0
    for _, group in groupby(sorted(psms, key=lambda psm: psm.doubt), key=lambda psm: psm.doubt):
        tied = list(group)
        tied_targets = [psm for psm in tied if not psm.is_only_in(DECOY_TAG)]
        targets += len(tied_targets)
        decoys += len(tied) - len(tied_targets)
        steps.append((tied_targets, (decoys + 1) / max(targets, 1)))

    result = []
    q_value = 1.0
    for tied_targets, fdr in reversed(steps):
        q_value = min(q_value, fdr)
        result += [Psm(psm.peptide, psm.proteins, q_value) for psm in tied_targets]
    return result


def own_targets(rows: Iterable[Mapping[str, str]]) -> list[Psm]:
    """The first hits in the tool's table that are targets, with the q-values that it gave them."""
    return [
        Psm(without_isoleucine(row["unmodified_peptide"]), ("",), float(row["q_value"]))
        for row in rows
        if row["q_value"] and row["decoy"] == "0"
    ]


def accepted(targets: Iterable[Psm], fdr: float = 0.01) -> list[Psm]:
    return [psm for psm in targets if psm.doubt <= fdr]


def identified_peptides(psms: Iterable[Psm]) -> set[str]:
    """At 1% FDR among peptides, each of which competes with its best PSM."""
    best = {psm.peptide: psm for psm in sorted(psms, key=lambda psm: -psm.doubt)}
    return {psm.peptide for psm in accepted(with_q_values(best.values()))}
