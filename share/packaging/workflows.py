"""Writes the example workflows for TOPPAS, with the options of the installed OpenMS."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from toppas_file import Workflow

SPECTRA = "ID/Ecoli_MS2_small.mzML"
DATABASE = "TOPPAS/data/Identification/target_decoy_Ecoli_K12_TaxID_83333.proteomes.fasta"
ION_TRAP = {"fragment:mass_tolerance": "0.5", "fragment:mass_tolerance_unit": "Da"}
FDR = "0.01"
AT_FDR = {"protein": "false", "FDR:PSM": FDR}
# FalseDiscoveryRate would pool shifted hits and further peptides with the others.
AT_OWN_FDR = {"report:fdr": FDR}
NO_DECOYS = {"remove_decoys": "true"}
BSA_DATABASE = "TOPPAS/data/BSA_Identification/18Protein_SoCe_Tr_detergents_trace.fasta"
OWN_DATA = (
    "<p>The inputs are OpenMS's ion-trap example. For your own data, double-click the two input "
    "nodes. For high-resolution spectra, set fragment:mass_tolerance to 20 ppm in {}.</p>"
)


@dataclass
class Paths:
    tool: Path
    openms_tools: Path
    openms_examples: Path


def add_prefilter(flow: Workflow, paths: Paths, options: dict[str, str]) -> tuple[Element, Element]:
    """Returns the nodes of the spectra and of the tool."""
    spectra = flow.input((0, 0), paths.openms_examples / SPECTRA)
    database = flow.input((0, 1), paths.openms_examples / DATABASE, for_every_round=True)
    settings = {**ION_TRAP, **options, "threads": "0"}
    prefilter = flow.tool((1, 1), paths.tool, settings)
    flow.connect(spectra, prefilter, into="in")
    flow.connect(database, prefilter, into="database")
    return spectra, prefilter


def identify(paths: Paths) -> Workflow:
    flow = Workflow(
        "<p>Takes each spectrum's best candidate, and keeps those at 1% FDR.</p>"
        + OWN_DATA.format("PeptidePrefilter")
    )
    _, prefilter = add_prefilter(flow, paths, {"decoys:string": "rev_", **AT_OWN_FDR})
    to_q_value = {
        "new_score": "q_value",
        "new_score_orientation": "lower_better",
        "new_score_type": "q-value",
    }
    switcher = flow.tool((2, 1), paths.openms_tools / "IDScoreSwitcher", to_q_value)
    kept = flow.tool((3, 1), paths.openms_tools / "IDFilter", NO_DECOYS)
    flow.connect(prefilter, switcher, out="out", into="in")
    flow.connect(switcher, kept, out="out", into="in")
    flow.connect(kept, flow.output((3, 0), "identified"), out="out")
    return flow


def reduce_and_search(paths: Paths) -> Workflow:
    flow = Workflow(
        "<p>Reduces the database, searches it with SimpleSearchEngine, and keeps the hits at 1% "
        "FDR. The search must use the decoys of the reduced database, and make none. "
        "SimpleSearchEngine knows only the tag DECOY_, which the reduced database gets unless "
        "you change decoys:string. PeptideIndexer then finds the other usual tags.</p>"
        + OWN_DATA.format("PeptidePrefilter and SimpleSearchEngine")
    )
    tolerances = {**ION_TRAP, "precursor:mass_tolerance": "20.0"}

    spectra, prefilter = add_prefilter(flow, paths, {})
    search = flow.tool(
        (2, 0),
        paths.openms_tools / "SimpleSearchEngine",
        {f"Search:{name}": value for name, value in tolerances.items()},
    )
    indexer = flow.tool(
        (3, 1), paths.openms_tools / "PeptideIndexer", {"missing_decoy_action": "warn"}
    )
    fdr = flow.tool((4, 0), paths.openms_tools / "FalseDiscoveryRate", AT_FDR)
    flow.connect(spectra, search, into="in")
    flow.connect(prefilter, search, out="out_fasta", into="database")
    flow.connect(search, indexer, out="out", into="in")
    flow.connect(prefilter, indexer, out="out_fasta", into="fasta")
    flow.connect(indexer, fdr, out="out", into="in")
    flow.connect(fdr, flow.output((4, 1), "identified"), out="out")
    return flow


def label_free(paths: Paths) -> Workflow:
    flow = Workflow(
        "<p>From centroided runs to label-free quantities of proteins and peptides.</p><p>The "
        "inputs are OpenMS's three runs of BSA. For your own data, double-click the three input "
        "nodes: the runs, the proteins, and the experimental design, which names the runs. For "
        "high-resolution spectra, set fragment:mass_tolerance to 20 ppm in PeptidePrefilter. The "
        "output 'proteins' has the groups at 1% FDR, whose quantities to keep.</p>"
    )
    bsa = paths.openms_examples / "BSA"
    runs = flow.input((0, 0), *(bsa / f"BSA{number}.mzML" for number in (1, 2, 3)))
    # ProteomicsLFQ needs equal search parameters, which the runs of one call have.
    spectra = flow.collector((1, 0), runs)
    prefilter = flow.tool((1, 1), paths.tool, {**ION_TRAP, **AT_OWN_FDR, "threads": "0"})
    settings = {"targeted_only": "true", "proteinFDR": "1.0"}
    lfq = flow.tool((2, 0), paths.openms_tools / "ProteomicsLFQ", settings)
    quantifier = flow.tool(
        (3, 0), paths.openms_tools / "ProteinQuantifier", {"include_all": "true"}
    )
    flow.connect(spectra, prefilter, into="in")
    database = flow.input((0, 1), paths.openms_examples / BSA_DATABASE)
    flow.connect(database, prefilter, into="database")
    flow.connect(prefilter, flow.output((1, 2), "proteins"), out="out_proteins")
    flow.connect(spectra, lfq, into="in")
    flow.connect(prefilter, lfq, out="out", into="ids")
    flow.connect(flow.input((2, -1), bsa / "experimental_design.tsv"), lfq, into="design")
    flow.connect(lfq, quantifier, out="out_cxml", into="in")
    # Without groups, proteins that share all their peptides would get no quantity.
    groups = flow.tool((2, 2), paths.openms_tools / "ProteinInference", {})
    flow.connect(prefilter, groups, out="out", into="in")
    flow.connect(groups, quantifier, out="out", into="protein_groups")
    flow.connect(lfq, flow.output((3, -1), "mzTab"), out="out")
    flow.connect(quantifier, flow.output((4, 0), "quantities"), out="out")
    return flow


def tmt(paths: Paths) -> Workflow:
    flow = Workflow(
        "<p>From centroided TMT 10-plex runs to a table of protein quantities for each run.</p>"
        "<p>Double-click the two input nodes to choose your runs and your proteins. In "
        "IsobaricAnalyzer, enter your reagents' correction matrix and set isotope_correction. For "
        "other labels, change its type and PeptidePrefilter's preset.</p>"
    )
    spectra = flow.input((0, 0))
    database = flow.input((0, 1), for_every_round=True)
    prefilter = flow.tool((1, 1), paths.tool, {"preset": "tmt", **AT_OWN_FDR, "threads": "0"})
    targets = flow.tool((2, 1), paths.openms_tools / "IDFilter", NO_DECOYS)
    reporters = flow.tool(
        (2, 0),
        paths.openms_tools / "IsobaricAnalyzer",
        {"type": "tmt10plex", "quantification:isotope_correction": "false"},
    )
    same_spectrum = {"rt_tolerance": "0.01", "mz_tolerance": "1.0", "mz_reference": "precursor"}
    mapper = flow.tool((3, 0), paths.openms_tools / "IDMapper", same_spectrum)
    quantifier = flow.tool((4, 0), paths.openms_tools / "ProteinQuantifier", {})
    flow.connect(spectra, prefilter, into="in")
    flow.connect(database, prefilter, into="database")
    flow.connect(prefilter, targets, out="out", into="in")
    flow.connect(spectra, reporters, into="in")
    flow.connect(reporters, mapper, out="out", into="in")
    flow.connect(targets, mapper, out="out", into="id")
    flow.connect(mapper, quantifier, out="out", into="in")
    flow.connect(quantifier, flow.output((4, 1), "quantities"), out="out")
    return flow


def crosslinks(paths: Paths) -> Workflow:
    flow = Workflow(
        "<p>Finds cross-linked peptides, in a few proteins or a whole proteome, and has XFDR "
        "estimate their FDR.</p><p>Double-click the two input nodes to choose your runs and your "
        "proteins. For another linker than BS3, change crosslink:linker in PeptidePrefilter.</p>"
    )
    prefilter = flow.tool((1, 1), paths.tool, {"crosslink:linker": "BS3", "threads": "0"})
    xfdr = flow.tool((2, 1), paths.openms_tools / "XFDR", {})
    flow.connect(flow.input((0, 0)), prefilter, into="in")
    flow.connect(flow.input((0, 1), for_every_round=True), prefilter, into="database")
    flow.connect(prefilter, xfdr, out="out", into="in")
    flow.connect(prefilter, flow.output((2, 0), "crosslinks"), out="out_crosslinks")
    flow.connect(xfdr, flow.output((3, 1), "identified"), out="out_idXML")
    return flow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tool", "openms_tools", "openms_examples", "out_folder"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    paths = Paths(arguments.tool, arguments.openms_tools, arguments.openms_examples)
    for make in (identify, reduce_and_search, label_free, tmt, crosslinks):
        make(paths).write(arguments.out_folder / f"{make.__name__}.toppas")


if __name__ == "__main__":
    main()
