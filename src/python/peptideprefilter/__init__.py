"""Finds the best candidate peptides for each MS2 spectrum, on a GPU or the CPU.

>>> import peptideprefilter as pp
>>> hits = pp.search("run.mzML", "proteins.fasta", precursor_mode="open", top_hits=10)
>>> hits.to_pandas()
"""

from ._chemistry import modifications
from ._core import VERSION, CannotWrite, CorruptInput, EngineError, InvalidOption
from ._engine import top_n
from ._next_tools import plot_match, to_mokapot, to_psm_utils
from ._options import SearchWarning, options
from ._results import Results, identify
from ._search import Database, discovered_shifts, search
from ._spectra import Spectra
from ._spectrum import Envelope, Spectrum

__version__ = VERSION
__all__ = [
    "CannotWrite",
    "CorruptInput",
    "Database",
    "EngineError",
    "Envelope",
    "InvalidOption",
    "Results",
    "SearchWarning",
    "Spectra",
    "Spectrum",
    "discovered_shifts",
    "identify",
    "modifications",
    "options",
    "plot_match",
    "search",
    "to_mokapot",
    "to_psm_utils",
    "top_n",
]
