"""A stopped command leaves no process and no temporary file."""

import os
import signal

import pytest
from commands import MODEL, posix_only, start

pytestmark = posix_only
PATIENCE = 60
PLUGIN = r"""
import os, signal, time
from tfx_opt import module_pass
from tfx_opt.support.files import replacing

signal.signal(signal.SIGINT, signal.default_int_handler)  # A test run in the background inherits "ignore".

@module_pass("stall")
def stall(module):
    with replacing("results/a.mlir"):
        os.write(2, b"%d\n" % os.getpid())
        time.sleep(100)
"""


def stalled(folder, workers):
    """A run, and the ids of its processes, each of which is in the middle of writing a file."""
    for name, text in {"a.mlir": MODEL, "b.mlir": MODEL, "plugin.py": PLUGIN}.items():
        (folder / name).write_text(text)
    process = start(
        f"tfx-opt a.mlir b.mlir --load-pass-plugin plugin.py -stall --output-dir results -j{workers}", folder
    )
    ids = [int(process.stderr.readline()) for _ in range(workers)]
    assert len(list((folder / "results").iterdir())) == workers
    return process, ids


def ending(process, folder):
    """Stderr ends only when every process that shares it has gone."""
    messages = process.communicate(timeout=PATIENCE)[1]
    return process.returncode, messages, list((folder / "results").iterdir())


@pytest.mark.parametrize(
    ("name", "workers"), [("SIGTERM", 1), ("SIGHUP", 1), ("SIGTERM", 2), ("SIGHUP", 2), ("SIGINT", 2), ("SIGKILL", 2)]
)
def test_a_signal_leaves_nothing_behind(tmp_path, name, workers):
    if name == "SIGHUP" and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        pytest.skip("the tests run under nohup")
    process, _ = stalled(tmp_path, workers)
    process.send_signal(number := signal.Signals[name])
    assert ending(process, tmp_path) == (130 if name == "SIGINT" else -number, "", [])


def test_a_killed_worker_fails_the_run(tmp_path):
    process, ids = stalled(tmp_path, 2)
    os.kill(ids[0], signal.SIGTERM)
    status, messages, left = ending(process, tmp_path)
    assert (status, "a worker process was killed" in messages, left) == (1, True, [])


def test_a_stopped_reduction_removes_its_folder(tmp_path):
    (tmp_path / "m.mlir").write_text(MODEL)
    (tmp_path / "results").mkdir()
    test = "ls results > listing; kill $PPID; sleep 100; : {}"
    process = start(f"env TMPDIR=results tfx-reduce m.mlir --test '{test}'", tmp_path)
    assert ending(process, tmp_path) == (-signal.SIGTERM, "", [])
    assert (tmp_path / "listing").read_text().startswith("tfx-reduce-")
