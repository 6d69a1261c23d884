"""Asks a TOPP tool for its options."""

import os
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree


def default_ini(program: Path) -> ElementTree.Element:
    """The tool's node of its INI file, which holds its version and then the node of its options."""
    with tempfile.TemporaryDirectory() as folder:
        ini = Path(folder) / "defaults.ini"
        environment = {**os.environ, "OPENMS_DISABLE_UPDATE_CHECK": "ON"}
        subprocess.run([program.absolute(), "-write_ini", ini], env=environment, check=True)
        return ElementTree.parse(ini).getroot()[0]
