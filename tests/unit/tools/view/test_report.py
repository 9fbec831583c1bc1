"""`tfx-convert --report`."""

import re
from pathlib import Path

import numpy as np
import pytest
from commands import posix_only, shell

pytestmark = posix_only

MODEL = Path(__file__).parents[4] / "examples" / "tiny_cnn"
DENSE = """
func.func @main(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = "tf.Const"() {value = dense<[[-9.0, 1.234375], [0.765625, 9.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %b = "tf.Const"() {value = dense<[-9.0, 9.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.MatMul"(%x, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %1 = "tf.BiasAdd"(%0, %b) : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32> loc("<b>dense")
  %2 = "tf.Tanh"(%1) : (tensor<1x2xf32>) -> tensor<1x2xf32> loc("tanh")
  return %2 : tensor<1x2xf32>
}
"""


def rows(viewer, table):
    return viewer.page.locator(f"{table} li .figures").evaluate_all(
        "(rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent))"
    )


def test_the_tables_say_what_the_command_does(open_page, tmp_path):
    done = shell(
        f"tfx-convert {MODEL} -o m.tflite --report out.html && tfx-convert {MODEL} -o plain.tflite -q", tmp_path
    )
    assert (tmp_path / "m.tflite").read_bytes() == (tmp_path / "plain.tflite").read_bytes()
    ops, sizes = zip(*re.findall(r"(\d+) ops, (.*)", done.stdout))
    viewer = open_page(tmp_path / "out.html")
    assert rows(viewer, ".totals")[::2] == [["Ops", *ops], ["On disk", *sizes]]
    assert {("tfl.conv_2d", "\u2013", "1"), ("tf.Conv2D", "1", "\u2013")} <= set(map(tuple, rows(viewer, ".ops")))
    viewer.go_to("tfl.conv_2d")
    viewer.page.select_option("#steps", "input")
    assert viewer.texts(".notice b")[0].startswith("Added by tfl-")


def test_each_layer_has_its_error_and_leads_to_its_node(open_page, tmp_path):
    (tmp_path / "m.mlir").write_text(DENSE)
    np.savez(tmp_path / "data.npz", input_0=np.random.default_rng(0).normal(size=(8, 1, 2)).astype(np.float32))
    done = shell("tfx-convert m.mlir -o m.tflite --quantize int8 --calibration data.npz --report out.html", tmp_path)
    said = [[f"{name} {op}", error] for error, name, op in re.findall(r"(\S+) +(\S+) \((tfl.*)\)", done.stdout)]
    viewer = open_page(tmp_path / "out.html")
    assert len(said) == 2, done.stderr
    assert rows(viewer, ".layers") == said
    viewer.click(".layers .link", "<b>dense")
    assert viewer.texts(".card.selected .title") == ["fully_connected"]
    assert dict(said)["<b>dense tfl.fully_connected"] in viewer.texts(".notice")[0]


def test_a_report_holds_no_weights(tmp_path):
    (tmp_path / "m.mlir").write_text(DENSE)
    shell("tfx-convert m.mlir -o m.pb --report report.html; tfx-inspect view m.mlir -o view.html", tmp_path)
    assert "1.234" in (tmp_path / "view.html").read_text(encoding="utf-8")
    assert "1.234" not in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-o m.pb --report missing/out.html", "No such file"),
        ("-o m.pb --report m.mlir", "only a web page"),
        ("-o out.html --target mlir --report ./out.html", "out.html"),
        ("-o m.pb --report out.html --keep-output nothing", "nothing"),
    ],
)
def test_a_run_that_fails_writes_nothing(flags, message, tmp_path):
    (tmp_path / "m.mlir").write_text(DENSE)
    done = shell(f"tfx-convert m.mlir {flags}", tmp_path)
    assert (done.returncode, [path.name for path in tmp_path.iterdir()]) == (1, ["m.mlir"])
    assert message in done.stderr
