"""`tfx-convert` as a user types it."""

import shutil
from pathlib import Path

import pytest
from commands import posix_only, shell

pytestmark = posix_only
WRONG = """import tfx_opt

@tfx_opt.function_pass("no-relu")
def no_relu(function):
    for relu in function.walk("tf.Relu"):
        relu.replace_with(relu.operands)
"""


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(Path(__file__).parents[3] / "examples/tiny_cnn", tmp_path / "model")
    return tmp_path


def test_it_says_what_it_wrote(folder):
    done = shell("tfx-convert model -o m.pb --batch-size 4 --new-output features=pool --keep-output scores", folder)
    read, wrote, signature = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (0, "")
    assert read.startswith("read  model: 1 signature, ") and wrote.startswith("wrote m.pb: 1 signature, ")
    assert wrote.endswith(f" {(folder / 'm.pb').stat().st_size / 1000:.1f} kB")
    assert signature == "  serving_default(pixels: 4x8x8x1xf32) -> (scores: 4x3xf32, features: 4x4xf32)"


def test_tfx_opt_replays_the_pipeline(folder):
    flags = (
        "--input-shape pixels=2,8,8,1 --new-output pool --dump-pass-pipeline --mlir-print-ir-after=tf-cut-signatures"
    )
    done = shell(f"tfx-convert model -o m.pb -q --mlir-timing {flags}", folder)
    assert (done.returncode, done.stdout) == (0, "")
    assert "IR Dump After CutSignatures" in done.stderr and "Writing" in done.stderr
    (folder / "pipeline").write_text(done.stderr.partition("\n")[2].partition("\n\n")[0])
    assert shell('tfx-opt model --safe -p "$(cat pipeline)" -o again.pb', folder).returncode == 0
    assert (folder / "again.pb").read_bytes() == (folder / "m.pb").read_bytes()


def test_a_wrong_plugin_pass_fails_the_check(folder):
    (folder / "wrong.py").write_text(WRONG)
    line = "tfx-convert model -o out/ --load-pass-plugin wrong.py --extra-passes no-relu"
    done = shell(f"{line} --check --check-save-inputs in.npz", folder)
    assert done.returncode == 1 and "model:0:0: error: the pass 'no-relu' changed" in done.stderr
    assert "the first node that differs is 'pool/Mean'" in done.stderr
    assert sorted(path.name for path in folder.iterdir() if path.name[0] != "_") == ["in.npz", "model", "wrong.py"]
    assert shell(f"{line} --check --check-tolerance 1", folder).returncode == 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-o model", "is or holds the input"),
        ("-o model/saved_model.pb", "no target"),
        ("-o model/saved_model.pb --target frozen-graph", "would overwrite the input"),
        ("-o m.onnx", "ONNX model, which is no target"),
        ("-o missing/m.pb", "No such file"),
        ("-o m.pb --check-tolerance 1", "without --check"),
        ("-o m.pb --bind pixels", "expected a key, '=' and a value"),
        ("-o m.pb --extra-passes nonesuch", "'nonesuch' does not refer"),
        ("", "Missing option '-o'"),
    ],
)
def test_a_bad_request_changes_nothing(flags, message, folder):
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    done = shell(f"tfx-convert model {flags}", folder)
    assert done.returncode == 1 and message in done.stderr and "internal error" not in done.stderr
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("*")} == before
