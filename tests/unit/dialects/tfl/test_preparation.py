"""`tfl-prepare-tf` keeps the results of seeded programs, and a fused LSTM computes Keras's formula."""

import random

import numpy as np
import pytest

from tfx_opt import check_pipeline, parse, run, run_pipeline, to_text


def tensor(shape, element="f32"):
    return f"tensor<{'x'.join([*map(str, shape), element])}>"


class Chain:
    """A function in which each op takes the result of the one before."""

    def __init__(self, shape):
        self.signature, self.lines, self.last = f"%x: {tensor(shape)}", [], ("%x", tensor(shape))

    def constant(self, values, element="i32"):
        type = tensor(np.shape(values), element)
        self.lines.append(f"%{len(self.lines)} = arith.constant dense<{np.asarray(values).tolist()}> : {type}")
        return f"%{len(self.lines) - 1}", type

    def then(self, name, *others, attributes="", type="tensor<*xf32>"):
        names, types = map(", ".join, zip(self.last, *others))
        self.lines.append(f'%{len(self.lines)} = "{name}"({names}) {{{attributes}}} : ({types}) -> {type}')
        self.last = f"%{len(self.lines) - 1}", type

    def prepared(self):
        name, type = self.last
        body = "\n".join(self.lines)
        function = f"func.func @main({self.signature}) -> {type} {{\n{body}\nreturn {name} : {type}\n}}"
        module = parse(f"module attributes {{tf.versions = {{producer = 2000 : i32}}}} {{\n{function}\n}}")
        run_pipeline(module, "tf-shape-inference")
        assert check_pipeline(module, "tfl-prepare-tf", safe=True, strict=True)["main"].is_complete
        return to_text(module)


@pytest.mark.parametrize("seed", range(40))
def test_any_padding_of_a_dilated_convolution_is_recovered(seed):
    rng = random.Random(seed)
    blocks, window = [rng.randint(1, 3), rng.randint(2, 3)], [rng.randint(1, 4), rng.randint(1, 4)]
    paddings = [[rng.randint(0, 3), rng.randint(0, 3)] for _ in blocks]
    sizes = [block * 9 - sum(padding) for block, padding in zip(blocks, paddings)]
    crops = [[rng.randint(0, min(amount, 2)) for amount in padding] for padding in paddings]
    weights = np.random.default_rng(seed).integers(-4, 5, (*window, 2, 2)).astype(float)
    geometry = f'padding = "{rng.choice(["SAME", "VALID"])}", strides = [1, 1, 1, 1]'

    chain = Chain([2, *sizes, 2])
    chain.then("tf.SpaceToBatchND", chain.constant(blocks), chain.constant(paddings))
    name = rng.choice(["tf.Conv2D", "tf.DepthwiseConv2dNative"])
    chain.then(name, chain.constant(weights, "f32"), attributes=geometry)
    chain.then("tf.BatchToSpaceND", chain.constant(blocks), chain.constant(crops))
    text = chain.prepared()
    assert "Batch" not in text and f"dilation_w_factor = {blocks[1]}" in text


@pytest.mark.parametrize("seed", range(60))
def test_a_subscript_loses_its_ellipsis_and_new_axes(seed):
    rng = random.Random(seed)
    kinds = rng.choices(["range", "shrink_axis"], k=rng.randint(1, 3)) + ["new_axis"] * rng.randint(0, 2)
    kinds += ["ellipsis"] * rng.randint(0, 1)
    rng.shuffle(kinds)
    masks = {
        name: sum(1 << index for index, kind in enumerate(kinds) if kind == name)
        for name in ("shrink_axis", "new_axis", "ellipsis")
    }
    for name in ("begin", "end"):
        masks[name] = rng.getrandbits(len(kinds)) & ~masks["shrink_axis"]
    masks["shrink_axis"] |= rng.getrandbits(len(kinds)) & masks["new_axis"]  # These bits mean nothing.
    begin = [rng.randint(-3, 2) for _ in kinds]
    end = [start + 1 if kind == "shrink_axis" else rng.randint(-4, 4) for start, kind in zip(begin, kinds)]
    steps = [1 if kind == "shrink_axis" else rng.choice([1, 1, 2, -1]) for kind in kinds]

    chain = Chain([rng.randint(3, 4) for _ in range(rng.randint(3, 4))])
    attributes = ", ".join(f"{name}_mask = {mask}" for name, mask in masks.items())
    chain.then("tf.StridedSlice", *map(chain.constant, (begin, end, steps)), attributes=attributes)
    text = chain.prepared()
    assert ("ellipsis_mask = 0" in text and "new_axis_mask = 0" in text) or "StridedSlice" not in text


@pytest.mark.parametrize(
    ("axis", "shape", "moves"),
    [
        (0, [6, 4], True),
        (1, [6, 4], True),
        (1, [2, 12], True),
        (2, [24], True),
        (2, [12, 2], False),
        (1, [4, 6], False),
    ],
)
def test_scales_follow_a_reshape_only_if_one_axis_can_hold_them(axis, shape, moves):
    old = [2, 3, 4]
    scales = ",".join(f"{0.1 * (index + 1)}:{index}" for index in range(old[axis]))
    quantized = tensor(old, f"!quant.uniform<i8:f32:{axis}, {{{scales}}}>")
    chain = Chain(old)
    chain.then("tfl.quantize", attributes=f"qtype = {quantized}", type=quantized)
    chain.then("tfl.dequantize", type=tensor(old))
    chain.then("tf.Reshape", chain.constant(shape))
    text = chain.prepared()
    assert (text.index("tf.Reshape") < text.index("tfl.quantize")) == moves


@pytest.mark.parametrize("seed", range(30))
def test_fake_quantization_keeps_its_levels(seed):
    rng = random.Random(seed)
    lows = [rng.choice([-1.0, 0.0, rng.uniform(-2, 1)]) for _ in range(3)]
    highs = [low + rng.choice([2.0, rng.uniform(0.1, 3)]) for low in lows]
    attributes = f"num_bits = {rng.randint(2, 8)}, narrow_range = {rng.choice(['true', 'false'])}"
    chain = Chain([4, 3])
    ends = chain.constant(lows, "f32"), chain.constant(highs, "f32")
    chain.then("tf.FakeQuantWithMinMaxVarsPerChannel", *ends, attributes=attributes)
    text = chain.prepared()
    assert "tfl.quantize" in text and "FakeQuant" not in text


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("time_major", [False, True])
def test_a_fused_keras_lstm_computes_its_formula(time_major, backwards):
    steps, batch, inputs, cells = 4, 2, 3, 5
    outer = (steps, batch) if time_major else (batch, steps)
    shapes = [(*outer, inputs), (batch, cells), (batch, cells), (inputs, 4 * cells), (cells, 4 * cells), (4 * cells,)]
    arguments = ", ".join(f"%{index}: {tensor(shape)}" for index, shape in enumerate(shapes))
    results = ", ".join(map(tensor, [(batch, cells), (*outer, cells), (1,), (1,), (1,)]))
    flags = f"tf.time_major = {time_major}, tf.go_backwards = {backwards}".lower()
    module = parse(
        f'func.func private @f({arguments}) -> ({results}) attributes {{tf.api_implements = "lstm_0", {flags}}}'
    )
    run_pipeline(module, "tfl-prepare-composite-funcs-tf")

    rng = np.random.default_rng(0)
    x, hidden, memory, kernel, recurrent, bias = (rng.normal(size=shape).astype(np.float32) for shape in shapes)
    hidden[:], memory[:] = 0, 0
    last, sequence, *_ = run(module, [x, hidden, memory, kernel, recurrent, bias], entry="f").results

    expected = []
    for step in (x if time_major else x.swapaxes(0, 1))[:: -1 if backwards else 1]:
        sums = np.split(step @ kernel + hidden @ recurrent + bias, 4, axis=1)
        input_gate, forget_gate, _, output_gate = (1 / (1 + np.exp(-each)) for each in sums)
        memory = forget_gate * memory + input_gate * np.tanh(sums[2])
        hidden = output_gate * np.tanh(memory)
        expected.append(hidden)
    np.testing.assert_allclose(sequence, np.stack(expected, 0 if time_major else 1), atol=1e-5)
    np.testing.assert_allclose(last, hidden, atol=1e-5)
