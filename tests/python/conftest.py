import os
from pathlib import Path

import pytest

from harness import Workspace

os.environ.update(MPLBACKEND="Agg", OPENBLAS_NUM_THREADS="1")


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def data():
    if "PREFILTER_DATA" not in os.environ:
        pytest.skip("needs the sample data in PREFILTER_DATA")
    return Path(os.environ["PREFILTER_DATA"])
