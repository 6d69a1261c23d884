"""However a run fails, it leaves no half-written file and takes no earlier one."""

import os
import re
import resource
import shutil
import signal
import subprocess

import pytest

from harness import IS_SANITIZED, TOOL, run
from samples import PEPTIDES, mzml, scan_of

UNREADABLE, CORRUPT, CANNOT_WRITE, BAD_OPTION = 2, 3, 5, 6
OUTPUTS = {
    "-out": "hits.idXML",
    "-out_tsv": "hits.tsv",
    "-out_pin": "hits.pin",
    "-out_fasta": "kept.fasta",
    "-out_report": "run.html",
}
EARLIER = b"an earlier output"
SEARCH_BEGAN = "Plan:"


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def search(work, option, path):
    """A command with that one output, which comes to more than 4 KiB."""
    inputs = ("-in", work.spectra, "-database", work.database)
    return (TOOL, *inputs, "-precursor:mode", "off", "-selection:keep_all", option, path)


class EarlierOutput:
    """A folder that holds one output of an earlier run, and a command that would replace it."""

    def __init__(self, work, option):
        self.folder = work.folder / "results"
        self.path = self.folder / OUTPUTS[option]
        self.command = search(work, option, self.path)
        self.folder.mkdir()
        self.path.write_bytes(EARLIER)

    def is_all_there_is(self):
        return files_in(self.folder) == {self.path.name: EARLIER}


@pytest.fixture(params=OUTPUTS)
def earlier(request, work):
    return EarlierOutput(work, request.param)


def require(*wrapper):
    """A command that runs another in some changed setting, which not every container allows."""
    if not shutil.which(wrapper[0]) or subprocess.run([*wrapper, "true"], check=False).returncode:
        pytest.skip(f"needs to be allowed to run {wrapper[0]}")
    return wrapper


def skip_without_unnamed_files(folder):
    try:
        os.close(os.open(folder, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        pytest.skip("needs a file system with unnamed files")


def with_fault(fault):
    """Has the system call that waits for the disk end as `fault` says."""
    calls = "fsync,fdatasync"
    tracer = require("strace", "-f", "-o", os.devnull, "-e", f"trace={calls}")
    # A process that is traced cannot look for leaks.
    return (*tracer, "-E", "LSAN_OPTIONS=detect_leaks=0", "-e", f"inject={calls}:{fault}")


def test_a_limit_on_file_size(earlier):
    def stop_at_4_kib():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    output = run(*earlier.command, expect=CANNOT_WRITE, preexec_fn=stop_at_4_kib)
    assert SEARCH_BEGAN in output
    assert "File too large" in output
    assert earlier.is_all_there_is()


def test_small_hit_files_stay_if_a_later_one_fails(work):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    inputs = [work.folder / f"run{i}.mzML" for i in range(131)]
    for path in inputs:
        path.write_text(mzml([scan_of(PEPTIDES[0])] * (200 if path is inputs[-1] else 1)))
    outputs = [path.with_suffix(".idXML") for path in inputs]
    files = ("-in", *inputs, "-database", work.database, "-out", *outputs)
    options = ("-threads", 2, "-learn", "off", "-engine", "cpu")
    assert "File too large" in run(TOOL, *files, *options, expect=CANNOT_WRITE, preexec_fn=limit)
    assert [path.exists() for path in outputs] == [True] * 130 + [False]


@pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer reserves terabytes")
@pytest.mark.parametrize("limit", [resource.RLIMIT_AS, resource.RLIMIT_DATA])
def test_the_plan_is_within_a_limit_on_memory(work, limit):
    result = work.search(
        "-threads", 4, preexec_fn=lambda: resource.setrlimit(limit, (1000 << 20,) * 2)
    )
    assert int(re.search(r"within (\d+) MiB", result.output)[1]) < 1000


def test_a_kill_at_the_last_moment(work):
    earlier = EarlierOutput(work, "-out")
    skip_without_unnamed_files(earlier.folder)
    run(*with_fault("signal=KILL"), *earlier.command, expect=-signal.SIGKILL)
    assert earlier.is_all_there_is()


def test_a_full_disk(earlier, tmp_path):
    # A disk of two pages that only this command sees. What is left on it is copied off.
    script = """
        cp -a "$0" before && mount -t tmpfs -o size=8k small "$0" && cp before/* "$0" || exit 99
        "$@"; status=$?
        cp -a "$0" after; exit $status"""
    private = require("unshare", "--map-root-user", "--mount")
    command = (*private, "sh", "-c", script, earlier.folder, *earlier.command)
    output = run(*command, expect=CANNOT_WRITE, cwd=tmp_path)
    assert f"'{earlier.path}': No space left" in output
    assert files_in(tmp_path / "after") == {earlier.path.name: EARLIER}


def test_a_full_quota_that_a_file_server_reports_late(work):
    earlier = EarlierOutput(work, "-out")
    output = run(*with_fault("error=EDQUOT"), *earlier.command, expect=CANNOT_WRITE)
    assert f"'{earlier.path}': Disk quota exceeded" in output
    assert earlier.is_all_there_is()


def without_privilege():
    """Root could write anywhere."""
    drop = ("setpriv", "--inh-caps=-dac_override", "--bounding-set=-dac_override")
    return require(*drop) if os.geteuid() == 0 else ()


@pytest.mark.parametrize("locked", ["folder", "path"])
def test_what_may_not_be_written_is_found_before_the_search(earlier, locked):
    getattr(earlier, locked).chmod(0o555)
    output = run(*without_privilege(), *earlier.command, expect=CANNOT_WRITE)
    assert earlier.path.name in output
    assert SEARCH_BEGAN not in output
    assert earlier.is_all_there_is()


def test_a_name_that_is_too_long_is_found_before_the_search(work):
    work.idxml = work.folder / ("x" * 300 + ".idXML")
    assert SEARCH_BEGAN not in work.refusal(CANNOT_WRITE)


def test_an_output_is_written_through_its_link(work):
    earlier, links = EarlierOutput(work, "-out"), work.folder / "links"
    links.mkdir()
    (links / "hits.idXML").symlink_to(earlier.path)
    links.chmod(0o555)
    run(*without_privilege(), *search(work, "-out", links / "hits.idXML"))
    assert (links / "hits.idXML").is_symlink()
    assert earlier.path.read_text().endswith("</IdXML>\n")


@pytest.mark.parametrize("road", ["name", "dots", "folder_link", "symbolic_link", "hard_link"])
def test_an_output_that_is_an_input_is_refused(work, road):
    (work.folder / "here").symlink_to(".")
    path = {
        "name": work.database,
        "dots": f"../{work.folder.name}/{work.database.name}",
        "folder_link": f"here/{work.database.name}",
    }.get(road, work.folder / "link.fasta")
    if road == "symbolic_link":
        path.symlink_to(work.database)
    if road == "hard_link":
        path.hardlink_to(work.database)
    message = work.refusal(BAD_OPTION, "-out_fasta", path, cwd=work.folder)
    assert f"-out_fasta would replace '{path}', a file of -database" in message


def test_an_output_that_is_a_spectra_file_or_another_output_is_refused(work):
    work.search()
    link = work.folder / "hits.pin"
    for target, option in [(work.spectra, "-in"), (work.table, "-out_tsv")]:
        link.unlink(missing_ok=True)
        link.symlink_to(target)
        assert f"a file of {option}." in work.refusal(BAD_OPTION, "-out_pin", link)


def test_the_log_and_the_ini_file_are_checked_too(work):
    for path, option in [
        (work.database, "-database"),
        (work.spectra, "-in"),
        (work.table, "-out_tsv"),
    ]:
        assert f"a file of {option}." in work.refusal(BAD_OPTION, "-log", path)
    ini = work.folder / "cfg"
    run(TOOL, "-write_ini", ini)
    assert "a file of -ini." in work.refusal(BAD_OPTION, "-ini", ini, "-out_pin", ini)
    assert "a file of -ini." in work.refusal(BAD_OPTION, "-ini", ini, "-log", ini)
    assert "a file of -database." in work.refusal(BAD_OPTION, "-write_ini", work.database)
    ini.write_text(ini.read_text().replace('"log" value=""', f'"log" value="{work.database}"'))
    assert "a file of -database." in work.refusal(BAD_OPTION, "-ini", ini)


def test_an_output_that_is_a_dangling_link_to_another_is_refused(work):
    (work.folder / "hits.pin").symlink_to("step")
    (work.folder / "step").symlink_to(work.table.name)
    assert "a file of -out_tsv." in work.refusal(BAD_OPTION, "-out_pin", work.folder / "hits.pin")


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/3", "kept"])
def test_a_file_that_the_shell_appends_to_keeps_its_content(work, name):
    kept = work.folder / "kept"
    kept.write_bytes(EARLIER)
    command = ("sh", "-c", '"$@" >>kept 3>>kept', "sh", *search(work, "-out_tsv", name))
    assert "open stream" in run(*command, expect=CANNOT_WRITE, cwd=work.folder)
    assert kept.read_bytes().startswith(EARLIER)


@pytest.mark.parametrize(
    ("option", "name"),
    [("-out_fasta", "r.fasta.gz"), ("-out", "x.mzML"), ("-out_tsv", "x.parquet")],
)
def test_a_name_that_promises_another_format_is_refused(work, option, name):
    assert f"{option} cannot be" in run(
        *search(work, option, name), expect=BAD_OPTION, cwd=work.folder
    )
    assert not (work.folder / name).exists()


def test_a_pipe_is_named_as_the_cause(work):
    work.spectra.unlink()
    os.mkfifo(work.spectra)
    assert "it is a pipe" in work.refusal(UNREADABLE)


def test_a_replaced_output_keeps_its_permissions(work):
    work.search()
    work.table.chmod(0o660)
    work.search()
    assert work.table.stat().st_mode & 0o777 == 0o660


@pytest.mark.parametrize("threads", [1, 3])
def test_a_bad_input_among_several(work, threads):
    inputs = [work.folder / f"{name}.mzML" for name in ("first", "second", "bad", "last")]
    for path in inputs:
        path.write_text(mzml([scan_of(PEPTIDES[0])])[: -20 if path.stem == "bad" else None])
    results = work.folder / "results"
    results.mkdir()
    idxmls = [results / f"{path.stem}.idXML" for path in inputs]
    shared = {option: results / name for option, name in OUTPUTS.items() if option != "-out"}
    for path in (*idxmls, *shared.values()):
        path.write_bytes(EARLIER)

    options = ("-out", *idxmls, *sum(shared.items(), ()), "-threads", threads)
    output = run(TOOL, "-in", *inputs, "-database", work.database, *options, expect=CORRUPT)
    assert f"cannot read '{inputs[2]}'" in output
    written = {name: text for name, text in files_in(results).items() if text != EARLIER}
    assert written.keys() == {"first.idXML", "second.idXML"}
    for text in written.values():
        assert PEPTIDES[0].encode() in text
        assert text.endswith(b"</IdXML>\n")
