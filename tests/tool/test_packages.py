"""Each way to install the tool gives one that searches without the build tree."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import REPOSITORY, TOOL, needs, read_table, run
from installation import (
    BUILD,
    install,
    needs_build_tree,
    run_apart,
    run_in_build_tree,
    without_openms,
)
from reference import describe

pytestmark = needs_build_tree

VERSION = re.search(r"Prefilter VERSION (\S+)", (REPOSITORY / "CMakeLists.txt").read_text())[1]


def assert_searches_alike(work, program, **more):
    expected = work.search().rows
    work.table.unlink()
    run_apart(program, *work.command()[1:], cwd=work.folder, **more)
    assert read_table(work.table) == expected != []


def test_the_tool_and_its_idxml_report_the_version(work):
    assert run(TOOL, "--version") == f"PeptidePrefilter {VERSION}\n"
    assert f"Version: {VERSION}, with OpenMS" in run(TOOL, "--help")
    search = ElementTree.parse(work.search().idxml).find("IdentificationRun")
    assert search.get("search_engine_version") == VERSION


def test_the_build_tree_and_openms_are_out_of_reach_in_these_tests(tmp_path):
    hidden = without_openms()
    assert len(hidden) == 2
    for path in (TOOL, hidden[0] / "CHEMISTRY", hidden[1]):
        assert path.stat().st_size > 0
        run_apart("test", "!", "-s", path, cwd=tmp_path, hide=hidden)


def test_an_installation_can_be_moved(work):
    prefix = install(work.folder)
    assert_searches_alike(work, prefix / "bin/PeptidePrefilter")
    presets = {path.stem for path in (prefix / "share/peptideprefilter/presets").iterdir()}
    assert presets >= {"tryptic", "open", "hla", "tmt", "phospho", "ion_trap"}


@needs("man")
def test_the_man_page_has_every_option(work):
    folder = install(work.folder) / "share/man"
    page = run("man", "--warnings", "-M", folder, "PeptidePrefilter", env={"MANWIDTH": "2000"})
    assert page.startswith("PEPTIDEPREFILTER(1)")
    assert f"PeptidePrefilter {VERSION}" in page
    for option in describe(TOOL).options:
        assert f"-{option.name} (" in page
        assert option.description in " ".join(page.split())


@needs("dpkg-shlibdeps", "file")
def test_the_debian_package(work):
    run_in_build_tree("cpack", "-B", work.folder / "packed")
    (package,) = (work.folder / "packed").glob(f"peptideprefilter_{VERSION}_*.deb")
    assert run("dpkg-deb", "--field", package, "Version").strip() == VERSION
    depends = set(re.findall(r"lib[\w.+-]+", run("dpkg-deb", "--field", package, "Depends")))
    assert depends >= {"libopenms2.6.0", "libqt5core5a", "libxerces-c3.2", "libc6"}
    assert not any("cuda" in name or name.endswith("-dev") for name in depends)

    root = work.folder / "root"
    run("dpkg-deb", "--extract", package, root)
    files = {Path("/", path.relative_to(root)) for path in root.rglob("*") if path.is_file()}
    assert files >= {
        Path("/usr/bin/PeptidePrefilter"),
        Path("/usr/share/openms/TOOLS/INTERNAL/PeptidePrefilter.ttd"),
        Path("/usr/share/peptideprefilter/workflows/identify.toppas"),
        Path("/usr/share/man/man1/PeptidePrefilter.1.gz"),
        Path("/usr/share/doc/peptideprefilter/copyright"),
    }
    of_openms = run("dpkg-query", "--listfiles", "topp", "openms-common").splitlines()
    assert files.isdisjoint(map(Path, of_openms))
    assert_searches_alike(work, root / "usr/bin/PeptidePrefilter")


@needs("dpkg-query")
def test_the_bundle_needs_no_openms_and_has_the_licences(work):
    assert "Warning" not in run(REPOSITORY / "share/bundle.sh", BUILD, work.folder / "bundle")
    bundle = (work.folder / "bundle").rename(work.folder / "moved bundle")
    assert_searches_alike(work, bundle / "bin/PeptidePrefilter", hide=without_openms())

    sources = read_table(bundle / "licenses/sources.tsv")
    assert len(sources) > len(list((bundle / "lib").iterdir()))
    for row in sources:
        assert "copyright" in (bundle / f"licenses/{row['package']}.txt").read_text().lower()
    assert {"openms-common", "libqt5core5a"} <= {row["package"] for row in sources}
    for name in ("LICENSE", "NOTICE.md", "licenses/common-licenses/LGPL-3"):
        assert (bundle / name).stat().st_size > 0


@needs("git")
def test_a_cmake_project_fetches_the_engine_from_a_git_url(tmp_path):
    if not (REPOSITORY / ".git").exists():
        pytest.skip("needs a git checkout")
    commit = run("git", "rev-parse", "HEAD", cwd=REPOSITORY).strip()
    source = (f"-DPREFILTER_URL={REPOSITORY.as_uri()}", f"-DPREFILTER_REVISION={commit}")
    example = REPOSITORY / "share/examples/fetch_content"
    quick = ("-DPREFILTER_CUDA=OFF", "-DCMAKE_UNITY_BUILD=ON")
    run("cmake", "-S", example, "-B", tmp_path, *quick, *source)
    run("cmake", "--build", tmp_path, "--target", "top_candidates")
    assert "row 0 scores 7; row 1 scores 5" in run_apart(tmp_path / "top_candidates", cwd=tmp_path)
