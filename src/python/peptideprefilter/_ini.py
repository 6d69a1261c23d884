"""OpenMS's INI files, to and from the library's options."""

import contextlib
import pathlib
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import pyopenms

from . import _core
from ._files import scratch_folder

_NUMBERS = {"int": int, "double": float, "float": float}
_NOT_IN_FILES = ("ini", "write_ini", "write_ctd", "instance")


def _word(item: ElementTree.Element, holder: ElementTree.Element) -> str:
    text = item.get("value", "")
    if (kind := _NUMBERS.get(holder.get("type", ""))) is None:
        return text
    # Python alone would take 1_0, and the digits of any script.
    if text.isascii() and "_" not in text:
        with contextlib.suppress(ValueError):
            return str(kind(text)).removesuffix(".0")
    needed = "a whole number" if kind is int else "a number, with a decimal point"
    raise ValueError(f"'{holder.get('name')}' is '{text}', but needs {needed}")


def _items(node: ElementTree.Element, prefix: str = "") -> Iterator[tuple[str, list[str]]]:
    for child in node:
        path = prefix + child.get("name", "")
        if child.tag == "NODE":
            yield from _items(child, path + ":")
        else:
            items = child if child.tag == "ITEMLIST" else [child]
            yield path, [_word(item, child) for item in items]


def items_of(text: str) -> list[tuple[str, list[str]]]:
    """Each with its full path. As in OpenMS, the last of one name counts."""
    try:
        return list(dict(_items(ElementTree.fromstring(text))).items())
    except ElementTree.ParseError as error:
        raise ValueError(f"its XML is damaged ({error})") from None


def _add(parameters: Any, key: str, option: _core.Option, value: object) -> None:
    tags = {
        "input file": option.is_input,
        "output file": option.is_output,
        "required": option.is_required,
        "advanced": option.is_advanced,
    }
    choices = [("*." if option.is_input or option.is_output else "") + c for c in option.choices]
    if isinstance(value, bool):
        value, choices = str(value).lower(), ["true", "false"]
    kind = float if option.holds_floats else int if option.holds_ints else None
    if kind and value == []:
        # pyOpenMS takes a list's type from its items.
        value = [kind()]
    parameters.setValue(key, value, option.description, [tag for tag in tags if tags[tag]])
    if choices:
        parameters.setValidStrings(key, choices)
    for side, bound in (("Min", option.least), ("Max", option.most)):
        if kind and bound is not None:
            getattr(parameters, f"set{side}{kind.__name__.title()}")(key, kind(bound))


def _parameters(tool: str, description: str, values: _core.OptionValues) -> ElementTree.Element:
    parameters, section = pyopenms.Param(), f"{tool}:{values['instance']}:"
    parameters.setValue(f"{tool}:version", _core.VERSION, "Version of the tool.", ["advanced"])
    for option in values.options:
        if option.name not in _NOT_IN_FILES:
            _add(parameters, section + option.name, option, values[option.name])
    parameters.setSectionDescription(tool, description)
    for name, meaning in values.sections.items():
        parameters.setSectionDescription(section + name, meaning)
    with scratch_folder() as folder:
        pyopenms.ParamXMLFile().store(f"{folder}/tool.ini", parameters)
        text = pathlib.Path(folder, "tool.ini").read_bytes()
    if b"</PARAMETERS>" not in text:
        raise OSError("the temporary folder is full")
    # OpenMS writes UTF-8, but declares Latin-1.
    root = ElementTree.fromstring(text.decode())
    for option in values.options:
        if values[option.name] == []:
            steps = (f"*[@name='{name}']" for name in (section + option.name).split(":"))
            for items in root.findall("/".join(steps)):
                del items[:]
                items.text = None
    return root


def _document(root: ElementTree.Element) -> bytes:
    declaration = '<?xml version="1.0" encoding="UTF-8"?>'
    return f"{declaration}\n{ElementTree.tostring(root, 'unicode')}\n".encode()


def as_ini(tool: str, description: str, values: _core.OptionValues) -> bytes:
    return _document(_parameters(tool, description, values))


def as_ctd(tool: str, description: str, values: _core.OptionValues) -> bytes:
    """pyOpenMS has a writer for it, but no way to make that writer's arguments."""
    root = ElementTree.Element(
        "tool", ctdVersion="1.7", version=_core.VERSION, name=tool, category="Identification"
    )
    ElementTree.SubElement(root, "description").text = description
    root.append(_parameters(tool, description, values))
    return _document(root)
