"""A folder appears whole or not at all, and replaces nothing that might be missed."""

import errno
import subprocess
import sys

import pytest
from commands import MODEL, posix_only, shell

from tfx_opt import load, parse, save
from tfx_opt.formats import output_folder
from tfx_opt.support import folders

OTHER = MODEL.replace("Neg", "Abs")


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def folder(tmp_path):
    save(parse(MODEL), f"{tmp_path}/old/")
    (tmp_path / "m.mlir").write_text(OTHER)
    return tmp_path


@posix_only
@pytest.mark.parametrize("can_exchange", [True, False])
def test_a_model_is_replaced_whole_through_a_link_and_keeps_its_permissions(folder, monkeypatch, can_exchange):
    if not can_exchange:
        monkeypatch.setattr(folders, "_EXCHANGE", 1 << 30)
    (folder / "old/fingerprint.pb").write_text("stale")
    (folder / "old").chmod(0o750)
    (folder / "link").symlink_to("old")
    save(parse(OTHER), folder / "link")
    assert b"Abs" in contents(folder / "old")["saved_model.pb"]
    assert sorted(contents(folder)) == ["link", "m.mlir", "old", "old/saved_model.pb", "old/variables"]
    assert (folder / "old").stat().st_mode & 0o777 == 0o750


@posix_only
@pytest.mark.parametrize(
    ("before", "line", "problem"),
    [
        ("touch old/notes.txt", "tfx-opt m.mlir -o old/", "it holds notes.txt"),
        ("touch old/variables/mine", "tfx-opt m.mlir -o old", "it holds variables/mine"),
        ("mkdir old/assets.extra; touch old/assets.extra/warm", "tfx-opt m.mlir -o old/", "it holds assets.extra/warm"),
        ("mkdir -p site/assets; touch site/assets/logo", "tfx-opt m.mlir -o site/", "it holds assets/logo"),
        ("", "tfx-opt old -o old/", "is or holds the input"),
        ("ln -s old link", "tfx-translate link -o old/ --output-format saved-model", "is or holds the input"),
        ("mkdir old/assets; cp m.mlir old/assets", "tfx-opt old/assets/m.mlir -o old/", "is or holds the input"),
        ("mkdir new; ln -s ../old/saved_model.pb new", "tfx-opt new -o old/", "is or holds the input"),
        ("", "tfx-opt m.mlir -o m.mlir/", "Not a directory"),
        ("", "tfx-opt m.mlir -o no/such/", "No such file"),
        ("chmod a-w old", "tfx-opt m.mlir -o old/", "read-only"),
        ("mkdir empty", "cd empty; tfx-opt ../m.mlir -o ./", "the current one"),
        ("echo 'module {}' > m.mlir", "tfx-opt m.mlir -o old/", "needs a signature"),
    ],
)
def test_a_refusal_changes_nothing(folder, before, line, problem):
    shell(before, folder)
    was, done = contents(folder), shell(line, folder)
    assert (done.returncode, problem in done.stderr) == (1, True), done.stderr
    assert contents(folder) == was


def test_a_module_is_not_saved_over_its_source(folder):
    with pytest.raises(ValueError, match="is or holds the input"):
        save(load(folder / "old"), folder / "old")


def test_a_full_disk_leaves_the_earlier_model_and_no_draft(folder, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    was = contents(folder)
    monkeypatch.setattr(output_folder, "open", fail, raising=False)
    with pytest.raises(OSError, match=r"No space left on device: .*old"):
        save(parse(OTHER), folder / "old")
    assert contents(folder) == was


@posix_only
def test_a_killed_run_leaves_the_earlier_model(folder):
    was = contents(folder / "old")
    script = (
        "import os, tfx_opt, tfx_opt.support.folders as folders\n"
        "folders._exchange = lambda *_: os.kill(os.getpid(), 9)\n"
        "tfx_opt.save(tfx_opt.load('m.mlir'), 'old/')"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=folder, check=False).returncode == -9
    assert contents(folder / "old") == was


def test_tfx_opt_reads_every_signature_for_a_folder(tmp_path):
    save(parse(MODEL + OTHER.replace("@main", "@other")), tmp_path / "two.savedmodel")
    assert shell("tfx-opt two.savedmodel -o out/", tmp_path).returncode == 0
    assert len(list(load(tmp_path / "out", all_signatures=True).walk("func.func"))) == 2
