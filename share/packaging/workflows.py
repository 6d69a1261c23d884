"""Writes the example workflows for TOPPAS, with the options of the installed OpenMS."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from topp_ini import default_ini
from toppas_file import Workflow, find_option

SPECTRA = "ID/Ecoli_MS2_small.mzML"
DATABASE = "TOPPAS/data/Identification/target_decoy_Ecoli_K12_TaxID_83333.proteomes.fasta"
ION_TRAP = {"fragment:mass_tolerance": "0.5", "fragment:mass_tolerance_unit": "Da"}
FDR = "0.01"
OWN_DATA = (
    "<p>The inputs are OpenMS's ion-trap example. For your own data, double-click the two input "
    "nodes. For high-resolution spectra, set fragment:mass_tolerance to 20 ppm in {}.</p>"
)


@dataclass
class Paths:
    tool: Path
    openms_tools: Path
    openms_examples: Path


def add_prefilter(flow: Workflow, paths: Paths, decoy_tag: str) -> tuple[Element, Element]:
    """Returns the nodes of the spectra and of the tool."""
    spectra = flow.input((0, 0), paths.openms_examples / SPECTRA)
    database = flow.input((0, 1), paths.openms_examples / DATABASE, for_every_round=True)
    settings = {**ION_TRAP, "decoys:string": decoy_tag, "threads": "0"}
    prefilter = flow.tool((1, 1), paths.tool, settings)
    flow.connect(spectra, prefilter, into="in")
    flow.connect(database, prefilter, into="database")
    return spectra, prefilter


def identify(paths: Paths) -> Workflow:
    flow = Workflow(
        "<p>Takes each spectrum's best candidate, and keeps those at 1% FDR.</p>"
        + OWN_DATA.format("PeptidePrefilter")
    )
    id_filter = paths.openms_tools / "IDFilter"
    is_renamed = find_option(default_ini(id_filter)[1], "score:psm") is not None  # in OpenMS 3.2

    _, prefilter = add_prefilter(flow, paths, decoy_tag="rev_")
    fdr = flow.tool((2, 1), paths.openms_tools / "FalseDiscoveryRate", {"protein": "false"})
    kept = flow.tool((3, 1), id_filter, {"score:psm" if is_renamed else "score:pep": FDR})
    flow.connect(prefilter, fdr, out="out", into="in")
    flow.connect(fdr, kept, out="out", into="in")
    flow.connect(kept, flow.output((3, 0), "identified"), out="out")
    return flow


def reduce_and_search(paths: Paths) -> Workflow:
    flow = Workflow(
        "<p>Reduces the database, searches it with SimpleSearchEngine, and keeps the hits at 1% "
        "FDR. The search must use the decoys of the reduced database, and make none. "
        "<b>Leave decoys:string at DECOY_</b>, whatever tag your database has: the reduced "
        "database gets that tag, and SimpleSearchEngine knows no other.</p>"
        + OWN_DATA.format("PeptidePrefilter and SimpleSearchEngine")
    )
    tolerances = {**ION_TRAP, "precursor:mass_tolerance": "20.0"}

    spectra, prefilter = add_prefilter(flow, paths, decoy_tag="DECOY_")
    search = flow.tool(
        (2, 0),
        paths.openms_tools / "SimpleSearchEngine",
        {f"Search:{name}": value for name, value in tolerances.items()},
    )
    fdr = flow.tool(
        (3, 0), paths.openms_tools / "FalseDiscoveryRate", {"protein": "false", "FDR:PSM": FDR}
    )
    flow.connect(spectra, search, into="in")
    flow.connect(prefilter, search, out="out_fasta", into="database")
    flow.connect(search, fdr, out="out", into="in")
    flow.connect(fdr, flow.output((3, 1), "identified"), out="out")
    return flow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tool", "openms_tools", "openms_examples", "out_folder"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    paths = Paths(arguments.tool, arguments.openms_tools, arguments.openms_examples)
    for make in (identify, reduce_and_search):
        make(paths).write(arguments.out_folder / f"{make.__name__}.toppas")


if __name__ == "__main__":
    main()
