#!/usr/bin/env python3
"""Copies OpenMS's data with only the modifications and vocabularies that the tool's tests use."""

import re
import shutil
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
UNUSED = ["CHEMISTRY/PSI-MOD", "CHEMISTRY/XLMOD", "CV/brenda", "CV/goslim_goa", "CV/quality"]

source, target = map(Path, sys.argv[1:])
shutil.rmtree(target, ignore_errors=True)
for folder in ("CHEMISTRY", "CV", "MAPPING", "SCHEMAS"):
    shutil.copytree(source / folder, target / folder, ignore=shutil.ignore_patterns("HMDB*"))
for name in UNUSED:
    (target / f"{name}.obo").write_text("")

users = ("tests/tool/*.py", "share/presets/*.ini", "src/*/*.cpp", "src/*/*/*.cpp")
words = "".join(path.read_text() for pattern in users for path in REPOSITORY.glob(pattern))
unimod = target / "CHEMISTRY/unimod.xml"
unimod.write_text(
    re.sub(
        r'(?s)<umod:mod title="([^"]*)".*?</umod:mod>',
        lambda entry: entry[0] if entry[1].replace("&gt;", ">") in words else "",
        unimod.read_text(encoding="utf-8"),
    ),
    encoding="utf-8",
)
