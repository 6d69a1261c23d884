"""The Python package's command beside the TOPP tool."""

import argparse
import itertools
import math
import re
import statistics
import tempfile
from pathlib import Path

from common import Commands, add_files, print_header, print_row
from programs import Finished, ProgramError, run
from workloads import write_repeated

_HIT_FORMATS = ("idXML", "mzid", "mzTab", "pepXML")
_OUTPUTS = {
    **dict.fromkeys(["tsv", "peptides", "proteins", "modifications", "crosslinks"], "tsv"),
    **{"pin": "pin", "report": "html", "fasta": "fasta", "settings": "ini"},
    **dict.fromkeys(["xifdr", "xiview"], "csv"),
}
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)")
# The report's bar for a stage.
_TIME = re.compile(r'<span class="bar" style="[^"]*"></span>[\d.]+ s<')
# The last bit of a precursor m/z is a larger part of a mass difference, which is a float.
_LAST_BIT = {"rel_tol": 2e-7, "abs_tol": 2e-9}


def add_commands(commands: Commands) -> None:
    outputs = commands.add_parser("pip-outputs", help="every output of pip's command and the tool")
    outputs.add_argument("--formats", nargs="+", default=_HIT_FORMATS, help="of -out, in turn")
    outputs.set_defaults(run=compare_outputs)
    speed = commands.add_parser("pip-speed", help="the time and memory of both")
    speed.add_argument("--count", type=int, default=100_000, help="spectra to search")
    speed.add_argument("--repeats", type=int, default=3, help="runs; the median counts")
    speed.set_defaults(run=compare_speed)
    for parser in (outputs, speed):
        add_files(parser)
        parser.add_argument("--command", default="peptideprefilter", help="the package's command")


def _programs(arguments: argparse.Namespace) -> dict[str, str | Path]:
    return {"tool": arguments.bin.resolve() / "PeptidePrefilter", "pip": arguments.command}


def _is_same(one: str | None, other: str | None) -> bool:
    if one is None or other is None:
        return False
    ours, theirs = _NUMBER.split(one), _NUMBER.split(other)
    return ours[::2] == theirs[::2] and all(
        math.isclose(float(a), float(b), **_LAST_BIT)
        for a, b in zip(ours[1::2], theirs[1::2], strict=True)
    )


def compare_outputs(arguments: argparse.Namespace) -> None:
    spectra = [path.resolve() for path in arguments.spectra]
    endings = zip(range(len(spectra)), itertools.cycle(arguments.formats))
    words = ["-in", *spectra, "-database", arguments.database.resolve(), "-test"]
    words += ["-out", *(f"hits{index}.{ending}" for index, ending in endings)]
    for name, ending in _OUTPUTS.items():
        words += [f"-out_{name}", f"{name}.{ending}"]
    differing = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, program in _programs(arguments).items():
            (folder := Path(scratch, name)).mkdir()
            run([program, *words, *arguments.tool_options], folder)
        print_header(["output", "lines", "with another last bit", "different"])
        for path in sorted(Path(scratch, "tool").iterdir()):
            texts = [Path(scratch, name, path.name).read_text() for name in ("tool", "pip")]
            pairs = list(
                itertools.zip_longest(*(_TIME.sub("", text).splitlines() for text in texts))
            )
            unequal = [pair for pair in pairs if pair[0] != pair[1]]
            different = [pair for pair in unequal if not _is_same(*pair)]
            print_row([path.name, len(pairs), len(unequal) - len(different), len(different)])
            differing += different[:1]
    if differing:
        raise ProgramError("\n".join(f"tool: {a}\npip:  {b}" for a, b in differing))


def compare_speed(arguments: argparse.Namespace) -> None:
    programs = _programs(arguments)
    results: dict[str, list[Finished]] = {name: [] for name in programs}
    with tempfile.TemporaryDirectory() as folder:
        spectra = Path(folder, "spectra.mzML")
        write_repeated(arguments.spectra, arguments.count, spectra)
        words = ["-in", spectra, "-database", arguments.database, "-out_tsv", f"{folder}/hits.tsv"]
        # They take turns, since the speed of a shared machine drifts.
        for _ in range(arguments.repeats):
            for name, program in programs.items():
                results[name].append(run([program, *words, *arguments.tool_options]))
    print_header(["command", "engine", "seconds", "CPU seconds", "peak MB", "stages"])
    for name, runs in results.items():
        median = statistics.median_low(one.seconds for one in runs)
        result = next(one for one in runs if one.seconds == median)
        figures = (result.seconds, result.cpu_seconds, max(one.peak_megabytes for one in runs))
        engine = result.line("Engine").split()[0]
        print_row([name, engine, *(round(one, 1) for one in figures), result.line("Seconds")])
