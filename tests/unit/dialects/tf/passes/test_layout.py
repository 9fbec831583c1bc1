"""The layout passes on random networks. All axes have one size, so that only the values show a wrong permutation."""

import random

import pytest

from tfx_opt import check_pipeline, parse, run_pipeline, to_text
from tfx_opt.ir.diagnostics import handling_diagnostics

IMAGE, VECTOR, AXES = "tensor<3x3x3x3xf32>", "tensor<3xf32>", "tensor<4xi32>"
ORDERS = [[0, 3, 1, 2], [0, 2, 3, 1], [1, 0, 2, 3]]


def layer(rng, name, x, y):
    format = rng.choice(["NHWC", "NCHW"])
    window = f'data_format = "{format}", padding = "SAME", strides = [1, 1, 1, 1]'
    size = [2 if axis == "H" else 1 for axis in format]
    return rng.choice([
        f'{name} = "tf.Tanh"({x}) : ({IMAGE}) -> {IMAGE}',
        f'{name} = "tf.AddV2"({x}, {y}) : ({IMAGE}, {IMAGE}) -> {IMAGE}',
        f'{name} = "tf.AddV2"({x}, %bias) : ({IMAGE}, {VECTOR}) -> {IMAGE}',
        f'{name} = "tf.Transpose"({x}, %order{rng.randrange(len(ORDERS))}) : ({IMAGE}, {AXES}) -> {IMAGE}',
        f'{name} = "tf.BiasAdd"({x}, %bias) {{data_format = "{format}"}} : ({IMAGE}, {VECTOR}) -> {IMAGE}',
        f'{name} = "tf.Conv2D"({x}, {y}) {{{window}}} : ({IMAGE}, {IMAGE}) -> {IMAGE}',
        f'{name} = "tf.MaxPool"({x}) {{ksize = {size}, {window}}} : ({IMAGE}) -> {IMAGE}',
    ])  # fmt: skip


def network(seed, size=14):
    rng, values = random.Random(seed), ["%x"]
    lines = [
        f'%order{index} = "tf.Const"() {{value = dense<{order}> : {AXES}}} : () -> {AXES}'
        for index, order in enumerate(ORDERS)
    ]
    for index in range(size):
        lines.append(layer(rng, f"%v{index}", values[-1], rng.choice(values)))
        values.append(f"%v{index}")
    lines.append(f"return {values[-1]}, {rng.choice(values)} : {IMAGE}, {IMAGE}")
    return f"func.func @main(%x: {IMAGE}, %bias: {VECTOR}) -> ({IMAGE}, {IMAGE}) {{\n" + "\n".join(lines) + "\n}"


@pytest.mark.parametrize("format", ["NHWC", "NCHW"])
@pytest.mark.parametrize("seed", range(10))
def test_random_networks_keep_their_results(seed, format):
    module = parse(network(seed))
    before = to_text(module)
    check_pipeline(module, f"tf-layout-optimization{{force-data-format={format}}}", strict=True)
    assert to_text(module) != before


def test_permuting_the_sizes_of_a_filter_is_a_hazard():
    module, said = parse(f"""
    func.func @main(%x: {IMAGE}, %sizes: {AXES}) -> {IMAGE} {{
      %y = "tf.Conv2DBackpropFilter"(%x, %sizes, %x) {{padding = "SAME", strides = [1, 1, 1, 1]}}
        : ({IMAGE}, {AXES}, {IMAGE}) -> {IMAGE}
      return %y : {IMAGE}
    }}"""), []  # fmt: skip
    with handling_diagnostics(said.append):
        run_pipeline(module, "tf-layout-assignment{force-data-format=NCHW}")
    assert "tf.DataFormatVecPermute" in to_text(module)
    assert ["--safe prevents this" in diagnostic.message for diagnostic in said] == [True]
