"""Databases, and searches of them."""

import contextlib
import functools
import io
import json
import os
import re
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

import pyarrow as pa
import pyarrow.csv

from . import _core, _forks, _options, _spectra
from ._files import Path, readable, text_of
from ._options import OptionValue

Proteins = Path | Iterable[Path] | Mapping[str, str]


class _ProgressBar:
    """Appears once work has taken a second, so that short searches cost and show nothing."""

    def __init__(self, label: str, is_wanted: bool) -> None:
        self._label, self._is_wanted = label, is_wanted
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            with _forks.postponed():
                self._bar.close()

    def __call__(self, fraction: float) -> None:
        if self._is_wanted:
            with _forks.postponed():
                self._show(fraction)

    def _show(self, fraction: float) -> None:
        if self._bar is None:
            from tqdm.auto import tqdm

            shown = "{l_bar}{bar}| {elapsed}<{remaining}"
            self._bar = tqdm(
                desc=self._label, total=1, delay=1, leave=False, miniters=0, bar_format=shown
            )
        self._bar.update(min(fraction, 1) - self._bar.n)


def _settled(proteins: Proteins) -> list[str] | dict[str, str]:
    if isinstance(proteins, Mapping):
        return dict(proteins)
    paths = [proteins] if isinstance(proteins, str | os.PathLike) else proteins
    return [os.fspath(path) for path in paths]


def _temporary_folder() -> str:
    with _forks.postponed():
        return tempfile.gettempdir()


@contextlib.contextmanager
def _fasta_files(proteins: list[str] | dict[str, str]) -> Iterator[list[str]]:
    """Sequences go through a file too, so that one reader judges all proteins."""
    if isinstance(proteins, list):
        if not proteins:
            raise ValueError("the database needs at least one file")
        yield [readable(path) for path in proteins]
        return
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", prefix="sequences_", dir=_temporary_folder()
    ) as file:
        for header, sequence in proteins.items():
            if not isinstance(header, str) or not isinstance(sequence, str):
                raise TypeError(
                    f"proteins must map headers to sequences, both str, unlike {header!r}"
                )
            if re.search(r"[\r\n]", header) or re.search(r"[>;#]", sequence):
                raise _core.CorruptInput(f"{header!r} is not one header with one sequence")
            file.write(text_of(f">{header}\n{sequence}\n"))
        file.flush()
        if not proteins:
            raise ValueError("the database needs at least one sequence")
        try:
            yield [file.name]
        except _core.CorruptInput as error:
            raise _core.CorruptInput(
                str(error).replace(f"'{file.name}'", "the sequences")
            ) from None


class Database:
    """Proteins that are digested and indexed once, to be searched many times.

    `proteins` is a FASTA file, several, or a mapping of headers to sequences. All options of its
    searches are set here, as for `search`. Threads may share it; their searches take turns.
    A copy that is unpickled reads the files and builds its index again.
    """

    _keeps_index = True

    def __init__(
        self,
        proteins: Proteins,
        *,
        ini: Path | None = None,
        progress: bool = True,
        **options: OptionValue,
    ) -> None:
        given = {keyword: _options.words_of(value) for keyword, value in options.items()}
        values, warnings = _options.read(ini, given)
        source = _settled(proteins)
        with _fasta_files(source) as paths, _ProgressBar("indexing", progress) as bar:
            self._core = _core.Database(
                paths, isinstance(source, list), values, self._keeps_index, bar
            )
        self._options = json.dumps(_options.as_keywords(values))
        _options.issue(warnings + self._core.warnings)
        # By process, since a forked child must not wait for a search of its parent.
        self._turns: dict[int, threading.Lock] = {}
        if "next_parameters" in given:
            given["next_parameters"] = list(map(os.path.abspath, given["next_parameters"]))
        self._make_again = functools.partial(
            type(self),
            source if isinstance(source, dict) else [os.path.abspath(path) for path in source],
            ini=ini and os.path.abspath(ini),
            progress=progress,
            **given,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self._make_again, ()

    @classmethod
    def from_sequences(cls, sequences: Iterable[str], **options: Any) -> Self:
        """Proteins without headers, which are named protein_1, protein_2 and so on."""
        return cls({f"protein_{n}": one for n, one in enumerate(_listed(sequences), 1)}, **options)

    @classmethod
    def from_peptides(cls, peptides: Iterable[str], **options: Any) -> Self:
        """Peptides that are searched whole, whatever their lengths. Each is its own accession."""
        entries = {peptide: peptide for peptide in _listed(peptides)}
        lengths = [len(peptide) for peptide in entries] or [1]
        whole: dict[str, Any] = {
            "enzyme": "no cleavage",
            "peptide:specificity": "full",
            "peptide:min_size": max(1, min(lengths)),
            "peptide:max_size": max(lengths),
        }
        given = {_options.name_of(keyword) for keyword in options.keys() - {"ini", "progress"}}
        return cls(
            entries,
            **{name: value for name, value in whole.items() if name not in given},
            **options,
        )

    @property
    def options(self) -> dict[str, OptionValue]:
        """Every option's value, by its keyword."""
        return dict(json.loads(self._options))

    def search(self, spectra: object, *, progress: bool = True, **outputs: OptionValue) -> pa.Table:
        """As `search`, with its outputs. The q-values are of the spectra of this one call."""
        return self._tables(_spectra.runs_in(spectra), outputs, False, progress)[0]

    def _tables(
        self,
        runs: list[str | _spectra.Spectra],
        outputs: Mapping[str, OptionValue],
        with_proteins: bool,
        progress: bool,
    ) -> list[pa.Table]:
        inputs = _spectra.inputs_of(runs)
        files = _options.read_outputs(outputs)
        turn = self._turns.setdefault(os.getpid(), threading.Lock())
        with turn, _ProgressBar("searching", progress) as bar:
            outcome = self._core.search(inputs, files, with_proteins, _temporary_folder(), bar)
        _options.issue(outcome.warnings)
        used = outcome.values
        metadata = {
            "options": json.dumps(_options.as_keywords(used)) if used else self._options,
            "features": json.dumps(outcome.feature_names),
            "engine": outcome.engine,
            "shifts": outcome.shifts,
            "learned": outcome.learned,
        }
        hits, *others = (pa.Table.from_batches([batch]) for batch in outcome.record_batches())
        return [hits.replace_schema_metadata(metadata), *others]

    def __repr__(self) -> str:
        return f"<Database: {self._core.protein_count} proteins and decoys>"


class _DatabaseForOneSearch(Database):
    """Leaves the search free to index only the peptides that its spectra need."""

    _keeps_index = False


def _listed(sequences: Iterable[str]) -> list[str]:
    listed = list(sequences)
    if isinstance(sequences, str) or not all(isinstance(one, str) for one in listed):
        raise TypeError("sequences must be a list of str")
    return listed


def search(
    spectra: object,
    database: Proteins | Database,
    *,
    ini: Path | None = None,
    progress: bool = True,
    **options: OptionValue,
) -> pa.Table:
    """Finds the best peptides for each spectrum, and returns a table with the columns of -out_tsv.

    Args:
        spectra: One or more files or `Spectra`; or one or more spectra, each a
            `Spectrum` or one of pyOpenMS, Pyteomics or matchms.
        database: One or more FASTA files, a mapping of headers to sequences, or a `Database`.
        ini: An INI file of the tool. The keywords override it.
        progress: Whether work that takes over a second shows a bar.
        options: The tool's options, with `_` for `:`, such as `precursor_mode="open"` or
            `preset=["tmtpro", "phospho"]`. `options()` lists them. The section may be left out
            where the rest is unique, as in `top_hits=10`. Outputs such as
            `out_fasta="reduced.fasta"` are written too.

    Raises:
        InvalidOption, CorruptInput, CannotWrite, EngineError: With the tool's messages.
    """
    return tables_of_search(spectra, database, False, ini=ini, progress=progress, **options)[0]


def tables_of_search(
    spectra: object,
    database: Proteins | Database,
    with_proteins: bool,
    /,
    *,
    ini: Path | None = None,
    progress: bool = True,
    **options: OptionValue,
) -> list[pa.Table]:
    """The hits, and with proteins also the peptides and the protein groups."""
    runs = _spectra.runs_in(spectra)
    outputs = {key: options.pop(key) for key in list(options) if _options.is_output(key)}
    if not isinstance(database, Database):
        database = _DatabaseForOneSearch(database, ini=ini, progress=progress, **options)
    elif options or ini is not None:
        raise TypeError("a Database has its options already; give them when you make it")
    return database._tables(runs, outputs, with_proteins, progress)


def metadata_of(hits: pa.Table, key: str) -> str:
    try:
        return str(hits.schema.metadata[key.encode()].decode())
    except (AttributeError, KeyError, TypeError):
        raise TypeError("hits must be the Arrow table of a search, or some of its rows") from None


def discovered_shifts(hits: pa.Table) -> pa.Table:
    """The mass shifts that a search with `discover=True` found, as in -out_modifications."""
    text = io.BytesIO(metadata_of(hits, "shifts").encode())
    return pyarrow.csv.read_csv(text, parse_options=pyarrow.csv.ParseOptions(delimiter="\t"))
