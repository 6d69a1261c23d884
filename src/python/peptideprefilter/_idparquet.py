"""OpenMS's idparquet, a folder of tables that pyOpenMS makes from the library's idXML."""

import os
from collections.abc import Callable

import pyopenms

from ._files import Path, scratch_folder
from ._libraries import silently


def write(path: Path, write_idxml: Callable[[str], None]) -> None:
    """Whatever is at `path` stays until the new folder is whole."""
    destination = os.path.realpath(path)
    with scratch_folder(os.path.dirname(destination)) as folder:
        idxml, draft = f"{folder}/hits.idXML", f"{folder}/hits.idparquet"
        write_idxml(idxml)
        with silently():
            files = pyopenms.FileHandler()
            files.storeIdentifications(draft, *files.loadIdentifications(idxml))
        if os.path.exists(destination):
            os.rename(destination, f"{folder}/earlier")
        os.rename(draft, destination)
