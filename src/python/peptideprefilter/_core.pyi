from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

_Value = bool | int | float | str | list[int] | list[float] | list[str]
_NamedWords = Sequence[tuple[str, Sequence[str]]]
_Floats = NDArray[np.float64]
_ShowProgress = Callable[[float], None]

VERSION: str
MOST_HITS: int

class InvalidOption(ValueError): ...
class CorruptInput(ValueError): ...
class CannotWrite(OSError): ...
class EngineError(RuntimeError): ...

def set_catalogue(
    elements: Mapping[str, Sequence[tuple[float, float]]],
    amino_acids: Mapping[str, Mapping[str, int]],
    unimod: Sequence[tuple[str, str, str, int, float, int, float]],
    enzymes: Mapping[str, str],
    /,
) -> None: ...
def look_up_modifications(words: str, /) -> list[tuple[str, int, float]]: ...

class Option:
    name: str
    default: _Value
    description: str
    least: float | None
    most: float | None
    choices: list[str]
    is_input: bool
    is_output: bool
    is_required: bool
    is_advanced: bool
    holds_floats: bool
    holds_ints: bool

class OptionValues:
    options: list[Option]
    sections: dict[str, str]
    def __getitem__(self, name: str, /) -> _Value: ...

def describe_options() -> list[Option]: ...
def read_options(ini: str | None, given: _NamedWords) -> tuple[OptionValues, list[str]]: ...
def run_command(arguments: Sequence[bytes], /) -> int: ...
def advice_on(typed: str, names: Sequence[str], /) -> str: ...

class SpectrumList:
    def __len__(self) -> int: ...
    def add(
        self,
        mz: _Floats,
        intensity: _Floats,
        precursors: Sequence[tuple[float, Sequence[int]]],
        native_id: str,
        retention_time: float,
        activation: int,
        windows: Sequence[tuple[float, float]],
        scan: str,
        title: str,
        mobility: tuple[float | None, float | None, float | None],
        is_negative: bool,
        envelopes: Sequence[tuple[float, int, int, float, float]],
        resolution: int,
        /,
    ) -> None: ...
    def add_survey(
        self,
        mz: _Floats,
        intensity: _Floats,
        mobilities: _Floats,
        mobility: tuple[float | None, float | None, float | None],
        is_negative: bool,
        is_profile: bool,
        /,
    ) -> None: ...
    def link_surveys(self) -> None: ...
    def add_arrays(
        self,
        mz: _Floats,
        intensity: _Floats,
        offsets: NDArray[np.int64],
        precursor_mz: _Floats,
        charge: NDArray[np.int32],
        retention_time: _Floats,
        /,
    ) -> None: ...
    def fields_of(self, index: int, /) -> tuple[Any, ...]: ...
    def index_of(self, native_id: str, /) -> int | None: ...

def check_format(path: str, /) -> list[str]: ...
def fields_of_mgf_parameters(lines: Sequence[str], /) -> tuple[Any, ...]: ...
def read_spectra(path: str, /) -> SpectrumList: ...

class SpectraInputs:
    def __init__(
        self,
        names: Sequence[str],
        files: Sequence[str],
        load: Callable[[int], SpectrumList | None],
        /,
    ) -> None: ...

class Outcome:
    engine: str
    shifts: str
    warnings: list[str]
    learned: str
    values: OptionValues | None
    feature_names: list[str]
    def record_batches(self) -> list[pa.RecordBatch]: ...

def calibrated_mzs(mzs: Sequence[float], calibration: str, seconds: float, /) -> list[float]: ...

class Database:
    warnings: list[str]
    protein_count: int
    def __init__(
        self,
        paths: Sequence[str],
        are_users_files: bool,
        values: OptionValues,
        keeps_index: bool,
        show_progress: _ShowProgress,
        /,
    ) -> None: ...
    def search(
        self,
        inputs: SpectraInputs,
        outputs: _NamedWords,
        with_proteins: bool,
        scratch_folder: str,
        show_progress: _ShowProgress,
        /,
    ) -> Outcome: ...

class SearcherOptions:
    def __init__(self, engine: str, threads: int, gpu_device: int, /) -> None: ...

def top_n(
    row_offsets: NDArray[np.uint64],
    bins: NDArray[np.uint32],
    bin_count: int,
    query_offsets: NDArray[np.uint64],
    query_bins: NDArray[np.uint32],
    weights: NDArray[np.uint16],
    options: SearcherOptions,
    rows: NDArray[np.int64],
    scores: NDArray[np.int32],
    /,
) -> None: ...
