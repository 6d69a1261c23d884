"""Installs the build, and runs programs where they cannot see it."""

import fcntl
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import BIN, REPOSITORY, run

BUILD = BIN.parent
OPENMS_DATA = Path("/usr/share/openms")
# In a mount namespace of its own, this covers each path before "--" and runs what follows.
HIDE = """
while [ "$1" != -- ]; do
  if [ -d "$1" ]; then mount -t tmpfs empty "$1"; else mount --bind /dev/null "$1"; fi
  shift
done
shift
exec "$@"
"""
UNSHARE = ("unshare", "--map-root-user", "--mount")

needs_build_tree = pytest.mark.skipif(
    not (BUILD / "CPackConfig.cmake").exists(), reason="needs a build tree with the packages"
)


def run_apart(*command, cwd, hide=(), env=None):
    """Runs a command with the source and build trees, and `hide`, out of its reach."""
    if subprocess.run([*UNSHARE, "true"], capture_output=True, check=False).returncode:
        pytest.skip("needs mount namespaces")
    hiding = (*UNSHARE, "sh", "-ec", HIDE, "sh", BUILD, REPOSITORY, *hide, "--")
    return run(*hiding, *command, cwd=cwd, env={"HOME": str(cwd), **(env or {})})


def without_openms():
    """What to hide for a machine that has no OpenMS."""
    return (OPENMS_DATA, *{path.resolve() for path in Path("/usr/lib").glob("*/libOpenMS.so")})


def run_in_build_tree(*command):
    """One at a time, since two runs of make would write the same files."""
    with (BUILD / "CMakeCache.txt").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run(*command, cwd=BUILD)


def install(folder):
    """Returns the prefix, which was moved after installing."""
    run("cmake", "--install", BUILD, "--component", "tool", "--prefix", folder / "staged")
    return (folder / "staged").rename(folder / "my prefix")


def hits_in(idxml):
    return list(ElementTree.parse(idxml).iter("PeptideHit"))
