"""Each op on quantized types gives what its integer form does, to within one step where a half may round either way."""

import numpy as np
import pytest

from tfx_opt import parse, run, run_pipeline, to_text

X = "!quant.uniform<i8:f32, 0.05:-7>"
Y = "!quant.uniform<i8:f32, 0.11:9>"
U = "!quant.uniform<u8:f32, 0.05:120>"
W = "!quant.uniform<i8<-127:127>:f32, 0.02>"
SHIFTED = "!quant.uniform<i8:f32, 0.02:5>"
WIDE = "!quant.uniform<i16:f32, 0.001>"
SUM = "!quant.uniform<i32:f32, 0.001>"
OUT = "!quant.uniform<i8:f32, 0.4:3>"


def channels(axis, storage="i8", factor=1.0):
    return f"!quant.uniform<{storage}:f32:{axis}, {{{0.02 * factor},{0.03 * factor}}}>"


def convolution(window, groups=1):
    return (
        f"stablehlo.convolution(%0, %1) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {{{window}}} "
        f"{{batch_group_count = 1 : i64, feature_group_count = {groups} : i64}}"
    )


DOT = "stablehlo.dot_general %0, %1, contracting_dims = [1] x [0]"
BATCHED = "stablehlo.dot_general %0, %1, batching_dims = [0] x [2], contracting_dims = [2] x [1]"
PADDED = convolution("stride = [2, 1], pad = [[1, 1], [2, -1]], lhs_dilate = [1, 2]")
POOL = f"""
    "stablehlo.reduce_window"(%0, %1) <{{window_dimensions = array<i64: 1, 2>}}> ({{
    ^bb0(%a: tensor<{X}>, %b: tensor<{X}>):
      %c = stablehlo.maximum %a, %b : tensor<{X}>
      stablehlo.return %c : tensor<{X}>
    }})"""

CASES = {
    "requantize": ("stablehlo.uniform_quantize %0", [("?x2", X)], ("?x2", Y)),
    "requantize unsigned": ("stablehlo.uniform_quantize %0", [("?x2", X)], ("?x2", U)),
    "requantize channels": ("stablehlo.uniform_quantize %0", [("?x2", channels(1, "i32"))], ("?x2", X)),
    "requantize across axes": (
        "stablehlo.uniform_quantize %0",
        [("2x2", channels(1))],
        ("2x2", channels(0, factor=1.37)),
    ),
    "add alike": ("stablehlo.add %0, %1", [("?x5", X)] * 2, ("?x5", X)),
    "add unlike": ("stablehlo.add %0, %1", [("?x5", X), ("?x5", Y)], ("?x5", OUT)),
    "add a bias": ("chlo.broadcast_add %0, %1", [("?x2", channels(1)), ("2", channels(0))], ("?x2", channels(1))),
    "maximum unlike": ("stablehlo.maximum %0, %1", [("?x5", X), ("?x5", Y)], ("?x5", X)),
    "multiply": ("stablehlo.multiply %0, %1", [("?x5", X)] * 2, ("?x5", Y)),
    "transpose": ("stablehlo.transpose %0, dims = [1, 0]", [("?x2", channels(1))], ("2x?", channels(0))),
    "pool": (POOL, [("?x5", X), ("", X)], ("?x4", X)),
    "dot": ("stablehlo.dot %0, %1", [("?x6", X), ("6x2", W)], ("?x2", SUM)),
    "dot rescaled": (DOT, [("?x6", X), ("6x2", W)], ("?x2", OUT)),
    "dot channels": (DOT, [("?x6", X), ("6x2", channels(1))], ("?x2", channels(1, "i32", 0.05))),
    "dot shifted": (DOT, [("?x6", X), ("6x2", SHIFTED)], ("?x2", SUM)),
    "dot wide": (DOT, [("?x6", WIDE), ("6x2", WIDE)], ("?x2", WIDE)),
    "dot hybrid": (DOT, [("?x6", "f32"), ("6x2", channels(1))], ("?x2", "f32")),
    "dot batched": (BATCHED, [("3x4x6", X), ("2x6x3", channels(0))], ("3x4x2", OUT)),
    "convolution": (PADDED, [("?x4x4x3", X), ("2x3x3x2", channels(3))], ("?x3x6x2", OUT)),
    "convolution shifted": (PADDED, [("?x4x4x3", X), ("2x3x3x2", SHIFTED)], ("?x3x6x2", SUM)),
    "convolution hybrid": (PADDED, [("?x4x4x3", "f32"), ("2x3x3x2", W)], ("?x3x6x2", "f32")),
    "depthwise": (convolution("pad = [[1, 1], [1, 1]]", 2), [("?x4x4x2", X), ("3x3x1x2", W)], ("?x4x4x2", SUM)),
}


def tensor(shape, element):
    return f"tensor<{shape}{'x' if shape else ''}{element}>"


def program(op, operands, result):
    """From floats to floats. Also an input for it, with a batch of 3."""
    lines, random = [], np.random.default_rng(0)
    for index, (shape, element) in enumerate(operands):
        name = "convert" if element == "f32" else "uniform_quantize"
        lines.append(f"%{index} = stablehlo.{name} %x{index} : ({tensor(shape, 'f32')}) -> {tensor(shape, element)}")
    lines.append(f"%y = {op} : ({', '.join(tensor(*each) for each in operands)}) -> {tensor(*result)}")
    name, real = "convert" if result[1] == "f32" else "uniform_dequantize", tensor(result[0], "f32")
    lines += [f"%z = stablehlo.{name} %y : ({tensor(*result)}) -> {real}", f"return %z : {real}"]
    arguments = ", ".join(f"%x{index}: {tensor(shape, 'f32')}" for index, (shape, _) in enumerate(operands))
    shapes = [[int(size) for size in shape.replace("?", "3").split("x") if size] for shape, _ in operands]
    body = "\n".join(lines)
    inputs = [np.asarray(random.normal(0, 2, shape), "f4") for shape in shapes]
    return f"func.func @main({arguments}) -> {real} {{\n{body}\n}}", inputs


@pytest.mark.parametrize("name", CASES)
def test_integers_give_what_quantized_types_do(name):
    text, inputs = program(*CASES[name])
    module = parse(text)
    step = max(getattr(module.body.first.body.terminator.operands[0].op.operands[0].type.element, "scales", [0]))
    [expected] = run(module, inputs).results
    run_pipeline(module, "stablehlo-legalize-quant-to-math")
    [got] = run(module, inputs).results
    assert "quant." not in to_text(module)
    np.testing.assert_allclose(got, expected, atol=step * 1.001 + 1e-5)
    assert np.mean(np.isclose(got, expected, atol=1e-4)) > 0.9
