"""Checks the workflow's configuration, and turns it into names and command-line options."""

import hashlib
import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from join import DECOY_PREFIX

DEFAULTS: dict[str, Any] = {
    "spectra": None,
    "database": None,
    "gpus": 1,
    "threads": 8,
    "memory_mb": 8000,
    "level": "protein",
    "chance_share": 0.2,
    "planned_files": None,
    "search_tool": "CometAdapter",
    "comet_parameters": None,
    "fdr": 0.01,
    "prefilter": {},
    "search": {},
}
# The options that the workflow sets itself, and why.
RESERVED = {
    "in": "set 'spectra'",
    "database": "set 'database'",
    "threads": "set 'threads'",
    "memory:host_mb": "set 'memory_mb'",
    "gpu:device": "set 'gpus'",
    "out_fasta_level": "set 'level'",
    "selection:chance_share": "set 'chance_share'",
    "Search:decoys": "fresh decoys would understate the FDR",
    "default_params_file": "set 'comet_parameters', since Comet must make no decoys",
    **dict.fromkeys(
        ["out", "out_fasta", "out_report", "out_tsv", "out_pin", "pin_out"],
        "the workflow names the outputs",
    ),
    "out_parameters": "set 'comet_parameters'",
}
LEAST_CHANCE_SHARE = 1e-6
RUNS_TO_LEARN_FROM = 3
COMET_LINK = "comet.params"
SPECTRA_NAME = re.compile(r"([^.].*)\.mzml(\.gz)?", re.IGNORECASE | re.DOTALL)


class SettingError(Exception):
    pass


@dataclass(frozen=True)
class Settings:
    links: dict[str, Path]  # Each input file, by the plain name of its link.
    runs: dict[str, str]  # The name of each run's link.
    database: str
    gpus: int
    threads: int
    memory_mb: int
    fdr: float
    engine: str
    decoy_tag: str
    search_tool: str  # Or "comet-ms", which takes the copy of its parameters.
    # Quoted for the shell.
    runs_to_learn_from: str  # Empty if there is nothing to learn for all runs.
    prefilter_options: str
    search_options: str
    indexer_options: str


def read_settings(config: Mapping[str, Any]) -> Settings:
    for key in config:
        _require(key in DEFAULTS, f"There is no setting '{key}', only {', '.join(DEFAULTS)}.")
    config = {**DEFAULTS, **config}

    folder, database = _path(config, "spectra"), _path(config, "database")
    _require(database.is_file(), f"'database' is not a file: {database}")
    database_link = "database.fasta" + (".gz" if database.suffix == ".gz" else "")
    runs, links = _find_runs(folder)
    if config["planned_files"] is None:
        config["planned_files"] = len(runs)

    gpus = _count(config, "gpus", 0)
    level = _choice(config, "level", "protein", "peptide")
    prefilter = _options(config, "prefilter")
    _require(
        prefilter.get("decoys:mode", "auto") not in ("off", False),
        "The FDR needs decoys: remove 'decoys:mode' from 'prefilter'.",
    )
    # Not 'auto': a job that was given a GPU must not quietly use the CPU.
    engine = prefilter.pop("engine", "gpu" if gpus else "cpu")
    # Runs that learned different enzymes would make different decoys, which cannot be joined.
    learns_once = "ini" not in prefilter and prefilter.get("learn", "on") == "on"
    if learns_once:
        prefilter.pop("learn", None)
    typical = _typical_runs(list(links.values())) if learns_once else []
    # The join must know the tag, whatever an INI or a parameter file has.
    prefilter.setdefault("decoys:string", DECOY_PREFIX)
    prefilter["out_fasta_level"] = level
    prefilter["selection:chance_share"] = share_of_one_file(
        _fraction(config, "chance_share"), _count(config, "planned_files", 1)
    )

    search_tool = _choice(config, "search_tool", "CometAdapter", "SimpleSearchEngine")
    if config["comet_parameters"] is not None:
        parameters = _path(config, "comet_parameters")
        _require(parameters.is_file(), f"'comet_parameters' is not a file: {parameters}")
        _require(
            search_tool == "CometAdapter" and not config["search"],
            "'comet_parameters' takes the place of 'search_tool' and 'search'.",
        )
        links[COMET_LINK] = parameters
        prefilter["next_parameters"] = f"inputs/{COMET_LINK}"
        search_tool = "comet-ms"
    search, indexer = _search_options(search_tool, level, _options(config, "search"))
    return Settings(
        links={**links, database_link: database},
        runs=runs,
        database=database_link,
        gpus=gpus,
        threads=_count(config, "threads", 1),
        memory_mb=_count(config, "memory_mb", 500),
        fdr=_fraction(config, "fdr"),
        engine=str(engine),
        decoy_tag=str(prefilter["decoys:string"]),
        search_tool=search_tool,
        runs_to_learn_from=shlex.join(map(str, typical)),
        prefilter_options=_command_line(prefilter),
        search_options=_command_line(search),
        indexer_options=_command_line(indexer),
    )


def share_of_one_file(chance_share: float, files: int) -> float:
    """Chance picks anew in each file, so n files that each keep s keep 1 - (1 - s)^n together."""
    return max(float(f"{1 - (1 - chance_share) ** (1 / files):.6g}"), LEAST_CHANCE_SHARE)


def version(path: Path) -> str:
    """Changes when the file is replaced, even by an older one."""
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def plain_name(name: str) -> str:
    """Depends on no other file, so a run keeps its name when the folder changes."""
    plain = re.sub(r"[^A-Za-z0-9_.-]", "_", name)[:100]
    if plain == name:
        return name
    return f"{plain}-{hashlib.sha256(os.fsencode(name)).hexdigest()[:8]}"


def _find_runs(folder: Path) -> tuple[dict[str, str], dict[str, Path]]:
    _require(folder.is_dir(), f"'spectra' is not a folder: {folder}")
    runs: dict[str, str] = {}
    links: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        match = SPECTRA_NAME.fullmatch(path.name)
        if not match:
            continue
        _require(path.is_file(), f"{path} is not a file.")
        run = plain_name(match[1])
        if run in runs:
            raise SettingError(f"{links[runs[run]]} and {path} would both be the run '{run}'.")
        runs[run] = f"{run}.mzML" + (".gz" if match[2] else "")
        links[runs[run]] = path
    _require(bool(runs), f"There is no .mzML or .mzML.gz file in {folder}")
    return runs, links


def _typical_runs(paths: list[Path]) -> list[Path]:
    """Spread over the larger half, since blanks and failed runs are small."""
    larger = sorted(paths, key=lambda path: -path.stat().st_size)[: (len(paths) + 1) // 2]
    return larger[:: max(1, len(larger) // RUNS_TO_LEARN_FROM)][:RUNS_TO_LEARN_FROM]


def _search_options(
    tool: str, level: str, given: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options of the search, and those with which PeptideIndexer finds its peptides again."""
    search: dict[str, Any]
    if tool == "comet-ms":
        search, enzyme = {}, "unspecific cleavage"
    elif tool == "CometAdapter":
        _require(
            level == "protein",
            "CometAdapter cannot search without cleavage: "
            "'level: peptide' needs 'comet_parameters' or 'search_tool: SimpleSearchEngine'.",
        )
        search = {"comet_executable": "comet-ms", **given}
        enzyme = search.get("enzyme", "Trypsin")
    else:
        search = {"Search:enzyme": "no cleavage" if level == "peptide" else "Trypsin", **given}
        enzyme = search["Search:enzyme"]
    is_specific = search.get("num_enzyme_termini", "fully") == "fully"
    return search, {
        "decoy_string": DECOY_PREFIX,
        "decoy_string_position": "prefix",
        "IL_equivalent": True,
        # A small search may match no decoy. That there are decoys is checked by the join.
        "missing_decoy_action": "warn",
        "enzyme:name": enzyme,
        "enzyme:specificity": "full" if is_specific and "second_enzyme" not in search else "none",
    }


def _command_line(options: Mapping[str, Any]) -> str:
    words: list[str] = []
    for name, value in sorted(options.items()):
        if value is True:
            words.append(f"-{name}")
        elif value is not False:
            words += [f"-{name}", *map(str, value if isinstance(value, list) else [value])]
    return shlex.join(words)


def _options(config: Mapping[str, Any], key: str) -> dict[str, Any]:
    options = config[key] or {}
    _require(isinstance(options, Mapping), f"'{key}' must map names of options to values.")
    for name, value in options.items():
        _require(not str(name).startswith("-"), f"Write '{name}' in '{key}' without the dash.")
        _require(name not in RESERVED, f"'{key}' cannot hold '{name}': {RESERVED.get(name)}.")
        _require(
            isinstance(value, str | int | float | list),
            f"'{name}' in '{key}' must be a text, a number, a list or true.",
        )
        _require(
            not (name == "precursor:mode" and value is False),
            "Write 'off' in quotes for 'precursor:mode': YAML reads it as false.",
        )
    return dict(options)


def _path(config: Mapping[str, Any], key: str) -> Path:
    _require(config[key] is not None, f"The setting '{key}' is missing.")
    return Path(str(config[key])).expanduser().absolute()


def _count(config: Mapping[str, Any], key: str, least: int) -> int:
    value = config[key]
    _require(
        type(value) is int and value >= least,
        f"'{key}' must be a whole number of at least {least}, not {value!r}.",
    )
    return int(value)


def _fraction(config: Mapping[str, Any], key: str) -> float:
    value = config[key]
    _require(
        type(value) in (int, float) and 0 < value <= 1,
        f"'{key}' must be a number above 0 and at most 1, not {value!r}.",
    )
    return float(value)


def _choice(config: Mapping[str, Any], key: str, *choices: str) -> str:
    value = config[key]
    _require(value in choices, f"'{key}' must be {' or '.join(choices)}, not {value!r}.")
    return str(value)


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise SettingError(message)
