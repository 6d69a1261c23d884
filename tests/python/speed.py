"""Times the package beside the tool and beside sagepy, on one thread, in a closed search.

All times are CPU times.

Usage: speed.py TOOL PYTHON_WITH_SAGEPY FASTA MZML...
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from subprocess import PIPE

import numpy as np

import peptideprefilter as pp

MANY = 100_000
# The two programs take turns, since the speed of a shared machine drifts.
TURNS = 10
# sagepy needs a Python with an older NumPy. It gets the tool's default settings.
SAGE = """
import sys, time
from pathlib import Path
from sagepy import core as sage
modifications = {"static_mods": {"C": "[UNIMOD:4]"}, "variable_mods": {"M": ["[UNIMOD:35]"]}}
index = sage.SageSearchConfiguration(
    fasta=Path(sys.argv[1]).read_text(),
    enzyme_builder=sage.EnzymeBuilder(2, 7, 40, "KR", "P", True),
    peptide_min_mass=0, peptide_max_mass=10_000, max_variable_mods=2, generate_decoys=True,
    **modifications).generate_indexed_database()
tolerance = sage.Tolerance(ppm=(-20, 20))
scorer = sage.Scorer(
    precursor_tolerance=tolerance, fragment_tolerance=tolerance, min_matched_peaks=4,
    min_isotope_err=0, max_isotope_err=1, report_psms=10, annotate_matches=False, **modifications)
processor = sage.SpectrumProcessor(take_top_n=150, deisotope=True)
spectra = sage.read_spectra(sys.argv[2], ms_level=2)
for _ in sys.stdin:
    seconds = []
    for spectrum in spectra:
        start = time.process_time()
        scorer.score(index, processor.process(spectrum))
        seconds.append(time.process_time() - start)
    print(*seconds, flush=True)
"""


def one_at_a_time(databases, spectra, sage_python, fasta, mzml):
    seconds = {name: [] for name in [*databases, "sagepy"]}
    command = [sage_python, "-c", SAGE, fasta, mzml]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True) as sage:
        for _ in range(TURNS):
            print(file=sage.stdin, flush=True)
            seconds["sagepy"] += map(float, sage.stdout.readline().split())
            for (name, database), spectrum in itertools.product(databases.items(), spectra):
                start = time.process_time()
                database.search(spectrum)
                seconds[name].append(time.process_time() - start)
    for name, times in seconds.items():
        median, worst = np.percentile(times, [50, 99]) * 1000
        print(f"one of {len(spectra)} spectra, {name}: median {median:.3f} ms, 99% {worst:.3f} ms")


def many_from_arrays(database, distinct, tool, fasta):
    spectra = list(itertools.islice(itertools.cycle(distinct), MANY))
    offsets = np.cumsum([0, *(len(one.mz) for one in spectra)])
    peaks = [
        np.concatenate([getattr(one, name) for one in spectra]) for name in ("mz", "intensity")
    ]
    precursors = [
        np.array([getattr(one, name) for one in spectra]) for name in ("precursor_mz", "charge")
    ]
    start = time.process_time()
    hits = database.search(
        pp.Spectra.from_arrays(*peaks, *precursors, offsets=offsets), progress=False
    )
    seconds = time.process_time() - start

    texts = [
        f"BEGIN IONS\nPEPMASS={one.precursor_mz}\nCHARGE={one.charge}+\n"
        + "".join(f"{mz} {height:.9g}\n" for mz, height in zip(one.mz, one.intensity, strict=True))
        + "END IONS\n"
        for one in distinct
    ]
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "many.mgf").open("w") as file:
            file.writelines(itertools.islice(itertools.cycle(texts), MANY))
        command = [tool, "-in", "many.mgf", "-database", fasta, "-out_tsv", "hits.tsv"]
        before = os.times()
        subprocess.check_output([*command, "-engine", "cpu", "-threads", "1"], cwd=folder)
        after = os.times()
    of_tool = after.children_user - before.children_user
    of_tool += after.children_system - before.children_system
    print(f"{MANY} spectra, {hits.num_rows} hits: {seconds:.1f} s")
    print(f"that is {seconds / of_tool:.2f} of the {of_tool:.1f} s that the tool takes from MGF")


def main():
    tool, sage_python, fasta, *files = (str(Path(word).absolute()) for word in sys.argv[1:])
    database = pp.Database(fasta, engine="cpu", threads=1, progress=False)
    runs = [list(pp.Spectra.read(path)) for path in files]
    # Like sagepy, this one seeks no further peptides.
    plain = pp.Database(fasta, engine="cpu", threads=1, progress=False, chimeric_max_peptides=1)
    databases = {"package": database, "package for one peptide": plain}
    for one in databases.values():
        one.search(runs[-1][0])
    one_at_a_time(databases, runs[0], sage_python, fasta, files[0])
    many_from_arrays(database, [one for run in runs for one in run], tool, fasta)


if __name__ == "__main__":
    main()
