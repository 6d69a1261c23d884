"""From keywords and INI files to the tool's options, which the library defines and checks."""

import collections
import functools
import inspect
import os
import warnings
from collections.abc import Iterable, Mapping

import numpy as np
import pyarrow as pa

from . import _chemistry, _core
from ._files import Path, readable

OptionValue = bool | float | Path | Iterable[float] | Iterable[Path] | None


class SearchWarning(UserWarning):
    """Something about the input or the options that did not stop the search."""


def issue(messages: Iterable[str]) -> None:
    """At the caller's line, by which Python tells whether it has shown a warning already."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, SearchWarning, stacklevel=level)


@functools.cache
def _described() -> dict[str, _core.Option]:
    _chemistry.load()
    return {option.name: option for option in _core.describe_options()}


@functools.cache
def _names_by_keyword() -> dict[str, str]:
    """`report:top_hits` is `report_top_hits`, and `top_hits` too, since no other ends in that."""
    names = list(_described())
    endings = collections.Counter(name.rpartition(":")[2] for name in names)
    short = {ending: name for name in names if endings[ending := name.rpartition(":")[2]] == 1}
    # `report:fdr` ends in that too, but callers of earlier releases mean this one.
    short["fdr"] = "crosslink:fdr"
    return short | {name.replace(":", "_"): name for name in names}


def options() -> pa.Table:
    """Lists the keywords of a search, with their defaults and meanings."""
    return pa.Table.from_pylist(
        [
            {
                "keyword": name.replace(":", "_"),
                "default": repr(option.default),
                "meaning": option.description,
            }
            for name, option in _described().items()
        ]
    )


def name_of(keyword: str) -> str:
    known = _names_by_keyword()
    if (name := known.get(keyword.replace(":", "_"))) is None:
        raise TypeError(f"there is no option {keyword!r}{_core.advice_on(keyword, list(known))}")
    return name


def words_of(value: object) -> list[str]:
    if isinstance(value, bool | np.bool_):
        return ["true" if value else "false"]
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return [str(item) for item in value]
    return [] if value is None else [str(value)]


def _named_words(keywords: Mapping[str, OptionValue]) -> dict[str, list[str]]:
    given: dict[str, list[str]] = {}
    for keyword, value in keywords.items():
        if (name := name_of(keyword)) in given:
            raise TypeError(f"the option {keyword!r} is given under two names")
        given[name] = words_of(value)
    return given


def is_output(keyword: str) -> bool:
    return _described()[name_of(keyword)].is_output


def read_outputs(keywords: Mapping[str, OptionValue]) -> list[tuple[str, list[str]]]:
    if not all(map(is_output, keywords)):
        raise TypeError("a Database has its options already; give them when you make it")
    return list(_named_words(keywords).items())


def _has_default(values: _core.OptionValues, name: str) -> bool:
    return values[name] == _described()[name].default


def read(
    ini: Path | None, keywords: Mapping[str, OptionValue]
) -> tuple[_core.OptionValues, list[str]]:
    """The values, and warnings about them. Keywords override the INI file."""
    _chemistry.load()
    if any(map(is_output, keywords)):
        raise TypeError("outputs belong to a search, not to its Database")
    path = None if ini is None else readable(os.fspath(ini))
    values, messages = _core.read_options(path, list(_named_words(keywords).items()))
    if "fdr" in keywords and _has_default(values, "crosslink:linker"):
        message = (
            "`fdr` is the FDR of cross-links, and has no effect without a linker; "
            "`report_fdr` keeps only the accepted hits"
        )
        # The library lets an option of cross-links pass only at its default.
        if not _has_default(values, "crosslink:fdr"):
            raise _core.InvalidOption(message)
        messages.append(message)
    return values, messages


def as_keywords(values: _core.OptionValues) -> dict[str, OptionValue]:
    return {
        name.replace(":", "_"): values[name]
        for name, option in _described().items()
        if not option.is_output
    }
