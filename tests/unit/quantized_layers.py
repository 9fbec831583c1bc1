"""Small float models with one kind of layer each, and quantizing them as `tfx-convert` does."""

import re

import numpy as np

import tfx_opt
from tfx_opt.dialects.quant.marks import note_range
from tfx_opt.dialects.quant.target import is_real
from tfx_opt.numerics.constants import to_constant

OP_SETS = "TF", "XLA", "UNIFORM_QUANTIZED"
METHODS = "ptq", "drq", "weight_only"


class Model:
    """Each step is `Op(operands) {attributes}`. An operand is `x`, a step's number, or a constant.

    A constant is `w3x4` for random floats, `f0.5` for a float, `i1_2` for integers, or `p0_1_2_0` for paddings.
    A size of `x` that ends in `?` is unknown to the module.
    """

    def __init__(self, shape, *steps):
        self.sizes = shape.split("x")
        self.steps = [step for several in steps for step in several.split("; ")]


def window(padding, strides, **more):
    return (
        "{" + ", ".join([f'padding = "{padding}", strides = {strides}', *[f"{k} = {v}" for k, v in more.items()]]) + "}"
    )


def fake(operand, low, high, more=""):
    return f"FakeQuantWithMinMaxArgs({operand}) {{min = {low} : f32, max = {high} : f32{more}}}"


ONES, TWOS = [1, 1, 1, 1], [1, 2, 2, 1]
SAME, VALID, POOL = window("SAME", TWOS), window("VALID", ONES), window("SAME", TWOS, ksize=TWOS)
USUAL = {"MatMul": "{transpose_a = false, transpose_b = false}", "BatchMatMulV2": "{adj_x = false, adj_y = false}"}
ADJOINT = "{adj_x = false, adj_y = true}"

MODELS = {
    "convolution": Model(
        "2?x7x6x3", f"Conv2D(x, w3x3x3x4) {SAME}; BiasAdd(0, w4); Relu6(1)", f"Conv2D(2, w1x1x4x5) {VALID}"
    ),
    "any size": Model(
        "2?x7?x6?x3", f"Conv2D(x, w3x2x3x4) {SAME}; Relu(0); MaxPool(1) {POOL}", f"Conv2D(2, w3x3x4x2) {SAME}"
    ),
    "dilated": Model("1x9x9x3", f"Conv2D(x, w3x3x3x4) {window('SAME', ONES, dilations=[1, 2, 3, 1])}"),
    "padded": Model(
        "1x5x5x3", f"Conv2D(x, w3x3x3x4) {window('EXPLICIT', ONES, explicit_paddings=[0, 0, 2, 1, 0, 3, 0, 0])}"
    ),
    "grouped": Model("2x5x5x4", f"Conv2D(x, w3x3x2x6) {SAME}; BiasAdd(0, w6)"),
    "depthwise": Model(
        "2?x5x5x3",
        f"DepthwiseConv2dNative(x, w3x3x3x2) {SAME}; BiasAdd(0, w6); Relu(1)",
        f"DepthwiseConv2dNative(2, w2x2x6x1) {VALID}",
    ),
    "volume": Model("2?x4x5x5x2", f"Conv3D(x, w2x3x3x2x3) {window('SAME', [1, 1, 2, 1, 1])}; BiasAdd(0, w3)"),
    "transposed": Model("1x3x3x4", f"Conv2DBackpropInput(i1_6_6_2, w3x3x2x4, x) {SAME}"),
    "dense": Model("3?x8", "MatMul(x, w8x6); BiasAdd(0, w6); Relu(1); MatMul(2, w6x1); BiasAdd(3, w1)"),
    "flipped": Model("8x3?", "MatMul(x, w6x8) {transpose_a = true, transpose_b = true}; BiasAdd(0, w6)"),
    "weights first": Model("8x3?", "MatMul(w5x8, x)"),
    "reshaped": Model("6x8", "MatMul(x, w8x4); Reshape(0, i2_3_4); BiasAdd(1, w4)"),
    "regrouped": Model("6x8", "MatMul(x, w8x4); Reshape(0, i12_2); BiasAdd(1, w2)"),
    "sequence": Model("2?x3?x8", "BatchMatMulV2(x, w8x6); BiasAdd(0, w6); Relu(1); BatchMatMulV2(2, w6x4)"),
    "broadcast": Model("2?x1x3x8", f"BatchMatMulV2(x, w4x6x8) {ADJOINT}"),
    "attention": Model(
        "2?x5?x8", f"BatchMatMulV2(x, x) {ADJOINT}; Softmax(0); BatchMatMulV2(1, x); BatchMatMulV2(2, w8x4)"
    ),
    "einsum": Model(
        "2?x5x8", 'Einsum(x, w8x2x3) {equation = "abc,cde->adbe"}', 'Einsum(0, w2x3x4) {equation = "adbe,def->fba"}'
    ),
    "einsum of two": Model("2?x5x8", 'Einsum(x, x) {equation = "abc,adc->bad"}; BatchMatMulV2(0, w5x3)'),
    "ellipsis": Model("2?x5x8", 'Einsum(x, w8x3) {equation = "...c,cd->...d"}'),
    "table": Model("5?x8", "ArgMax(x, i1); GatherV2(w8x6, 0, i0); MatMul(1, w6x4)"),
    "residual": Model("3?x6", "MatMul(x, w6x6); Relu(0); MatMul(1, w6x6); AddV2(1, 2)"),
    "joined": Model("3?x6", "MatMul(x, w6x2); MatMul(x, w6x3); Relu6(1); ConcatV2(0, 2, i1); MatMul(3, w5x4)"),
    "filled": Model("3x6", "MatMul(x, w6x2); PadV2(0, p0_1_2_0, f4.0); Transpose(1, i1_0); MatMul(2, w4x3)"),
    "varying bias": Model("3?x6", "Max(x, i0); MatMul(x, w6x6); BiasAdd(1, 0); Relu(2)"),
}

INPUT = fake("x", -1.0, 2.0)
BY_CHANNEL = "FakeQuantWithMinMaxVarsPerChannel(w3x3x3x2, f-1.0_-0.5, f0.8_1.0)"
TRAINED = {
    "dense": Model("3?x8", INPUT, fake("w8x6", -0.7, 1.0), "MatMul(0, 1); BiasAdd(2, w6); Relu(3)", fake(4, -1.0, 3.0)),
    "clipped": Model(
        "3?x8", INPUT, "MatMul(0, w8x60); Relu6(1)", fake(2, -2.0, 9.0, ", narrow_range = true"), "MatMul(3, w60x2)"
    ),
    "convolution": Model(
        "2?x5x5x3", INPUT, fake("w3x3x3x4", -0.7, 1.0), f"Conv2D(0, 1) {SAME}", fake(2, -4.0, 4.0), f"AvgPool(3) {POOL}"
    ),
    "depthwise": Model(
        "2?x5x5x3", INPUT, fake("w3x3x3x2", -1.0, 1.0), f"DepthwiseConv2dNative(0, 1) {SAME}; BiasAdd(2, w6)"
    ),
    "by channel": Model("2?x5x5x3", INPUT, BY_CHANNEL, f"Conv2D(0, 1) {SAME}; BiasAdd(2, w2)"),
    "by multiplier": Model("2?x5x5x3", INPUT, BY_CHANNEL, f"DepthwiseConv2dNative(0, 1) {SAME}; BiasAdd(2, w6)"),
}


def build(model, seed=0):
    """The module, and an input for it."""
    random, lines = np.random.default_rng(seed), []
    sizes = model.sizes
    types = {"x": f"tensor<{'x'.join('?' if '?' in size else size for size in sizes)}xf32>"}

    def value(word):
        if word not in types:
            constant = to_constant(_numbers(word, random))
            word = f"c{len(lines)}"
            types[word] = str(constant.type)
            lines.append(f'%{word} = "tf.Const"() {{value = {_spelled(constant)}}} : () -> {types[word]}')
        return word

    for index, step in enumerate(model.steps):
        op, words, attributes = re.fullmatch(r"(\w+)\((.*?)\)(.*)", step).groups()
        attributes = attributes or USUAL.get(op, "")
        operands = list(map(value, words.split(", ")))
        types[str(index)] = f"tensor<*x{'i64' if op == 'ArgMax' else 'f32'}>"
        signature = f"({', '.join(types[each] for each in operands)}) -> {types[str(index)]}"
        lines.append(f'%{index} = "tf.{op}"({", ".join(f"%{each}" for each in operands)}){attributes} : {signature}')
    body = "\n".join([*lines, f"return %{index} : tensor<*xf32>"])
    module = tfx_opt.parse(
        "module attributes {tf.versions = {producer = 2474 : i32}} {\n"
        f"func.func @main(%x: {types['x']}) -> tensor<*xf32> {{\n{body}\n}}\n}}"
    )
    tfx_opt.run_pipeline(module, "tf-shape-inference")
    return module, random.uniform(-1, 2, [int(size.rstrip("?")) for size in sizes]).astype(np.float32)


def _numbers(word, random):
    if word[0] == "w":
        return random.uniform(-1, 1, list(map(int, word[1:].split("x")))).astype(np.float32)
    numbers = np.array(word[1:].split("_"), np.float32).astype(np.float32 if word[0] == "f" else np.int32)
    return numbers.reshape((-1, 2) if word[0] == "p" else -1 if "_" in word else ())


def _spelled(constant):
    return f'dense<"0x{bytes(constant.data).hex()}"> : {constant.type}'


def measure(module, x):
    """Note the range of each value that is no constant, and return the result."""
    seen = {}
    (result,) = tfx_opt.run(module, [x], observe=seen.__setitem__).results
    for value, array in seen.items():
        if is_real(value) and not (value.op and not value.op.operands):
            note_range(value, array.min(), array.max())
    return result


def quantize(module, method, op_set, per_channel=True):
    passes = [
        "func.func(quant-convert-fake-quant-to-qdq)",
        f"tf-quantize-layers{{method={method} op-set={op_set} per-channel={str(per_channel).lower()} min-elements=0}}",
        *["func.func(quant-replace-cast-hacks-with-tf-xla-ops)"] * (op_set == "XLA"),
    ]
    tfx_opt.run_pipeline(module, ",".join(passes), safe=True)
