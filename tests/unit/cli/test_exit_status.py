"""The exit status tells whether the job was done, whatever became of stdout and stderr."""

import os

import pytest
from commands import MODEL, posix_only, shell

pytestmark = posix_only
needs_full_disk = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
PRINTERS = [
    ("tfx-opt m.mlir", 1),
    ("tfx-opt chunks.mlir --split-input-file -j2", 1),
    ("tfx-opt --help", 1),
    ("tfx-opt --list-passes", 1),
    ("tfx-run m.mlir", 1),
    ("tfx-convert m.mlir -o m.pb", 1),
    ("tfx-translate -graphdef-to-mlir g.pbtxt", 1),
    ("tfx-inspect summary m.mlir", 2),
    ("tfx-reduce m.mlir --test true", 1),
    ("tfx-checks --version", 1),
]


@pytest.fixture
def folder(tmp_path):
    files = {"m.mlir": MODEL, "other.mlir": MODEL.replace("Neg", "Abs"), "bad.mlir": "oops", "out": "old"}
    files |= {"chunks.mlir": f"{MODEL}// -----\n{MODEL}", "half.mlir": f"{MODEL}// -----\noops\n"}
    files |= {
        "g.pbtxt": 'node { name: "n" op: "NoOp" }',
        "typo.mlir": "// RUN: true | FileCheck %s\n// CHECK-NXET: a\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("input", ["m.mlir", "chunks.mlir --split-input-file -j2"])
def test_the_output_is_written_after_the_reader_of_messages_has_left(folder, closed_pipe, input):
    line = f"tfx-opt {input} -cse --mlir-print-ir-after-all --mlir-timing -o out"
    assert shell(line, folder, stdout=closed_pipe, stderr=closed_pipe).returncode == 0
    assert "tf.Neg" in (folder / "out").read_text()


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("tfx-inspect diff m.mlir other.mlir", 1),
        ("tfx-inspect diff m.mlir m.mlir --json", 0),
        ("tfx-inspect diff m.mlir bad.mlir", 2),
        ("tfx-opt bad.mlir", 1),
        ("tfx-opt half.mlir --split-input-file -j2", 1),
        ("tfx-opt m.mlir bad.mlir --output-dir results -j2", 1),
        ("tfx-opt --no-such-flag", 1),
        ("tfx-run bad.mlir", 1),
        ("tfx-translate -mlir-to-graphdef bad.mlir", 1),
        ("tfx-reduce bad.mlir --test true", 1),
        ("tfx-checks lint typo.mlir", 1),
    ],
)
def test_a_closed_pipe_does_not_change_the_status(folder, closed_pipe, line, status):
    assert shell(line, folder, stdout=closed_pipe, stderr=closed_pipe).returncode == status


def test_an_output_that_nobody_reads_is_an_error(folder, closed_pipe):
    done = shell("tfx-opt m.mlir -o /dev/fd/3 3>&1 >/dev/null", folder, stdout=closed_pipe)
    assert (done.returncode, "/dev/fd/3: Broken pipe" in done.stderr) == (1, True)


@pytest.mark.parametrize(("line", "status"), PRINTERS)
@pytest.mark.parametrize(
    ("redirect", "cause"),
    [(">&-", "Bad file descriptor"), pytest.param(">/dev/full", "No space", marks=needs_full_disk)],
)
def test_a_result_that_cannot_be_printed_is_an_error(folder, line, status, redirect, cause):
    done = shell(f"{line} {redirect}", folder)
    assert (done.returncode, done.stderr.count(cause)) == (status, 1)


def test_a_closed_stdin_is_not_an_empty_module(folder):
    done = shell("tfx-opt -o out <&-", folder)
    assert (done.returncode, "Bad file descriptor" in done.stderr, (folder / "out").read_text()) == (1, True, "old")


def test_a_job_needs_no_stream_that_it_does_not_use(folder):
    assert shell("tfx-opt bad.mlir -o out <&- >&- 2>&-", folder).returncode == 1
    assert shell("tfx-opt m.mlir -cse --mlir-print-ir-after-all -o out <&- >&- 2>&-", folder).returncode == 0
    assert (folder / "out").read_text().startswith("module {")


@needs_full_disk
@pytest.mark.parametrize("line", ["tfx-opt bad.mlir", "tfx-opt m.mlir -view-op-graph"])
def test_a_full_stderr_is_an_error(folder, line):
    assert shell(f"{line} -o out 2>/dev/full", folder).returncode == 1
    assert (folder / "out").read_text() == "old"


@pytest.mark.parametrize("input", ["m.mlir", "chunks.mlir --split-input-file -j2"])
@pytest.mark.parametrize("source", ["sys.exit(0)", "module_pass('leave')(lambda module: sys.exit(0))"])
def test_a_plugin_that_exits_has_not_done_the_job(folder, input, source):
    (folder / "plugin.py").write_text(f"import sys\nfrom tfx_opt import module_pass\n{source}\n")
    done = shell(f"tfx-opt {input} --load-pass-plugin plugin.py -leave -o out", folder)
    assert (done.returncode, done.stderr.startswith("plugin.py:3:"), (folder / "out").read_text()) == (1, True, "old")
