"""How `tfx-opt` behaves as a process: encodings, pipes, caches, signals and what it loads."""

import codecs
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

PROGRAM = "from tfx_opt.cli.opt import main; main()"
COMMAND = [sys.executable, "-c", PROGRAM]
TEXT = 'func.func @f() {\n  "tf.Op"() {s = "é"} : () -> () // why\n  return\n}\n'
PRINTED = b'module {\n  func.func @f() {\n    "tf.Op"() {s = "\\C3\\A9"} : () -> ()\n    return\n  }\n}\n\n'
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX devices and signals")


def run(*arguments, data=None, command=COMMAND, **environment):
    data = TEXT.encode() if data is None else data
    return subprocess.run(
        [*command, *arguments], input=data, capture_output=True, env=os.environ | environment, check=False
    )


@pytest.mark.parametrize(
    "data",
    [
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.rstrip().encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    ],
)
def test_files_from_any_editor_read_alike(data):
    assert run(data=data, LC_ALL="C", PYTHONUTF8="0").stdout == PRINTED


@posix_only
def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.mlir").open("wb") as file:
        file.truncate(5 << 30)
    cap = "import resource; resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)); "
    done = run(file.name, command=[sys.executable, "-c", cap + PROGRAM])
    assert (done.returncode, b"larger than the limit of 4 GB" in done.stderr) == (1, True)


def test_a_closed_pipe_ends_the_run_quietly():
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        process.stdin.write(TEXT.encode())
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_an_error():
    done = run("-o", "/dev/full")
    assert done.returncode == 1
    assert b"No space left on device" in done.stderr
    assert b"Traceback" not in done.stderr


@posix_only
def test_a_write_that_fails_halfway_leaves_the_old_file(tmp_path):
    (output := tmp_path / "out.mlir").write_text("precious")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)); "
    done = run("-o", str(output), command=[sys.executable, "-B", "-c", limit + PROGRAM])
    assert (done.returncode, output.read_text(), os.listdir(tmp_path)) == (1, "precious", ["out.mlir"])


@posix_only
def test_output_keeps_links_and_permissions(tmp_path):
    (target := tmp_path / "target").write_text("old")
    target.chmod(0o600)
    (link := tmp_path / "link").symlink_to(target)
    run("-o", str(link))
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (True, PRINTED, 0o600)


@posix_only
def test_an_interrupt_prints_no_traceback(tmp_path):
    (plugin := tmp_path / "plugin.py").write_text(
        "import signal\nfrom tfx_opt.pipeline import module_pass\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "module_pass('interrupt')(lambda module: signal.raise_signal(signal.SIGINT))\n"
    )
    done = run(f"--load-pass-plugin={plugin}", "-interrupt", "-o", str(tmp_path / "out"))
    assert (done.returncode, done.stderr, (tmp_path / "out").exists()) == (128 + signal.SIGINT, b"", False)


def test_the_grammar_cache_survives_a_race_and_damage(tmp_path):
    with ThreadPoolExecutor() as pool:
        first_runs = list(pool.map(lambda _: run(XDG_CACHE_HOME=str(tmp_path)).stdout, range(3)))
    assert first_runs == [PRINTED] * 3
    (cache,) = (tmp_path / "tfx-opt").iterdir()
    size = cache.stat().st_size
    cache.write_bytes(cache.read_bytes()[:-100])
    assert run(XDG_CACHE_HOME=str(tmp_path)).stdout == PRINTED
    assert cache.stat().st_size > size - 100


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    done = run(XDG_CACHE_HOME=str(tmp_path / "file"))
    assert (done.stdout, done.stderr) == (PRINTED, b"")


def test_a_small_run_loads_no_heavy_library():
    run()
    imports = run("-symbol-dce", command=[sys.executable, "-X", "importtime", "-c", PROGRAM]).stderr.decode()
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "click" in loaded
    assert not loaded & {"lark", "numpy", "rich", "google.protobuf", "importlib.metadata"}
