"""What the page is given. These need no browser."""

import gc
import html
import random
import re
import subprocess
import sys
import weakref
from itertools import count, pairwise

import numpy as np
import pygraphviz
import pytest
from viewed import EXECUTOR, QUANTIZED, STABLEHLO, V1_LOOP

import tfx_opt
from tfx_opt.analysis.appearance import kind_of
from tfx_opt.ir.dialect import spec_for
from tfx_opt.numerics.constants import to_constant
from tfx_opt.tools.view.changes import NO_CHANGES, follow
from tfx_opt.tools.view.constants import spread_of
from tfx_opt.tools.view.forms import Forms
from tfx_opt.tools.view.hierarchy import MOST_MEMBERS, Hierarchy
from tfx_opt.tools.view.layout import OUTSIDE, Sketch, lay_out
from tfx_opt.tools.view.recording import Recorder
from tfx_opt.tools.view.snapshot import take_snapshot


def boxes_of(text):
    nodes = take_snapshot(tfx_opt.parse(text), Forms(weights=True))
    return list(Hierarchy(nodes, hash).root.walk())


def test_nodes_are_grouped_by_device_then_scope():
    ops = [("cpu", f"a/b/{name}") for name in "xyz"] + [("cpu", "c/alone"), ("gpu", "a/b/w")]
    boxes = boxes_of("\n".join(f'"tf.NoOp"() {{device = "{on}"}} : () -> () loc("{name}")' for on, name in ops))
    assert [(box.kind, box.title, len(box.members)) for box in boxes if not box.node] == [
        ("device", "cpu", 2),
        ("scope", "a/b", 3),
        ("device", "gpu", 1),
    ]


def test_no_group_is_too_large_to_lay_out():
    boxes = boxes_of('"tf.Op"() : () -> ()\n' * 2000)
    assert max(len(box.members) for box in boxes) <= MOST_MEMBERS
    assert sum(not box.members for box in boxes) == 2000


@pytest.mark.parametrize(
    ("kind", "ops"),
    [
        ("layer", "tf.Conv2D tfl.conv_2d stablehlo.convolution mhlo.dot_general"),
        ("constant", "tf.Const tfl.pseudo_qconst stablehlo.constant arith.constant"),
        ("control", "tf.While tf.If tf_executor.Switch tfl.while stablehlo.case func.call cf.br"),
        ("quantizing", "tf.FakeQuantWithMinMaxVars tfl.dequantize stablehlo.uniform_quantize quant.qcast"),
        ("state", "tf.ReadVariableOp tf.RandomUniform tfl.assign_variable"),
        ("other", "unknown.op"),
    ],
)
def test_ops_of_every_dialect_have_their_kind(kind, ops):
    assert {op: kind_of(spec_for(op)) for op in ops.split()} == dict.fromkeys(ops.split(), kind)


@pytest.mark.parametrize("seed", range(20))
def test_a_route_has_a_lane_in_each_row_that_it_passes(seed):
    rng = random.Random(seed)
    members = rng.randint(2, 30)
    links = list({tuple(rng.sample(range(OUTSIDE, members), 2)): None for _ in range(rng.randint(0, 2 * members))})
    back = frozenset(ends for ends in links[:3] if OUTSIDE not in ends)
    slots, routes = lay_out(Sketch(members, tuple(links), back))
    assert len(set(slots)) == len(slots)
    assert [tuple(route[:2]) for route in routes] == links
    for tail, head, *lanes in routes:
        first = -1 if tail == OUTSIDE else slots[tail][0]
        last = max(slots)[0] + 1 if head == OUTSIDE else slots[head][0]
        passed = range(first + 1, last) if first < last else range(first, last - 1, -1)
        assert [slots[lane][0] for lane in lanes] == list(passed)


def test_long_edges_share_lanes_when_there_are_too_many():
    links = [*pairwise(range(100)), *[(index, 99 - index) for index in range(45)]]
    assert len(lay_out(Sketch(100, tuple(links), frozenset())).slots) < 300


def changes_from(before, after):
    forms, ids = Forms(weights=True), count()
    old = take_snapshot(before, forms)
    follow([], old, ids)
    return follow(old, take_snapshot(after, forms), ids)


@pytest.mark.parametrize("text", [EXECUTOR, V1_LOOP, QUANTIZED, STABLEHLO], ids=range(4))
def test_a_copy_of_a_module_has_the_same_nodes(text):
    module = tfx_opt.parse(text)
    assert changes_from(module, module.clone()) == NO_CHANGES


def test_a_change_to_weights_that_are_not_shown_counts():
    modules = [
        tfx_opt.parse('"tf.Const"() {value = dense<0.0> : tensor<999xf32>} : () -> tensor<999xf32> loc("w")')
        for _ in "ab"
    ]
    for module, step in zip(modules, (1, -1)):
        module.body.first.set_attr("value", to_constant(np.arange(999, dtype=np.float32)[::step]))
    assert list(changes_from(*modules).changed.values()) == [["value: other values"]]


def test_a_recorder_keeps_no_weights_alive():
    module = tfx_opt.parse('"tf.Const"() {value = dense<[1.5, 2.5, 77.0]> : tensor<3xf32>} : () -> tensor<3xf32>')
    recorder, weights = Recorder(), weakref.ref(module.body.first.attributes["value"])
    recorder.record("input", module)
    module.body.first.erase()
    gc.collect()
    assert weights() is None


def test_the_spread_of_extreme_numbers():
    spread = spread_of(to_constant(np.array([-1.7e308, np.nan, np.inf, 1.7e308])))
    assert (spread.least, spread.greatest, spread.not_finite) == ("-1.7e+308", "1.7e+308", 2)
    assert spread.bins == (1, *[0] * 30, 1)
    assert spread_of(to_constant(np.array([np.nan, np.inf]))) is None


def test_the_command_needs_no_other_program(tmp_path):
    (tmp_path / "loop.mlir").write_text(V1_LOOP)
    command = [sys.executable, "-c", "from tfx_opt.cli.launch import inspect; inspect()", "view", "loop.mlir"]
    subprocess.run(command, cwd=tmp_path, env={"PATH": "", "PYTHONPATH": tfx_opt.__path__[0] + "/.."}, check=True)
    assert "NextIteration.Sink" in (tmp_path / "graph.html").read_text(encoding="utf-8")


def test_dot_output_shows_names_as_text_and_dashes_control_edges(capsys):
    module = tfx_opt.parse(EXECUTOR.replace('"last"', r'"</script><b>\"x &amp; \\N"'))
    tfx_opt.run_pipeline(module, "view-op-graph")
    svg = pygraphviz.AGraph(string=capsys.readouterr().err).draw(format="svg", prog="dot").decode()
    assert '</script><b>"x &amp; \\N' in map(html.unescape, re.findall(r"<text[^>]*>([^<]*)<", svg))
    assert svg.count("stroke-dasharray") == 1
