"""A quantized layer errs by no more than the rounding of its input and of its weights allows."""

import numpy as np
import pytest

from tfx_opt import parse, run, run_pipeline, to_text

STRIDED = '{strides = [1, 2, 2, 1], padding = "SAME"}'
LAYERS = {
    "dense": ('"tf.MatMul"(%x, %w)', "?x48", "48x24", "?x24"),
    "transposed": ('"tf.MatMul"(%x, %w) {transpose_b = true}', "?x48", "24x48", "?x24"),
    "left": ('"tf.MatMul"(%w, %x)', "48x?", "24x48", "24x?"),
    "batched": ('"tf.BatchMatMulV2"(%x, %w)', "2x?x32", "2x32x16", "2x?x16"),
    "einsum": ('"tf.Einsum"(%x, %w) {equation = "bd,hdk->bhk"}', "?x32", "2x32x16", "?x2x16"),
    "convolution": (f'"tf.Conv2D"(%x, %w) {STRIDED}', "?x?x6x8", "3x3x8x16", "?x?x3x16"),
    "depthwise": (f'"tf.DepthwiseConv2dNative"(%x, %w) {STRIDED}', "?x6x6x64", "3x3x64x2", "?x3x3x128"),
}


def layer(name, weights):
    op, input, shape, result = LAYERS[name]
    x, w = f"tensor<{input}xf32>", f"tensor<{shape}xf32>"
    return parse(f"""func.func @main(%input: {x}) -> tensor<{result}xf32> {{
      %w = "tf.Const"() {{value = dense<{weights.tolist()}> : {w}}} : () -> {w}
      %x = "quantfork.stats"(%input) {{layerStats = dense<[-1.0, 3.0]> : tensor<2xf32>}} : ({x}) -> {x}
      %y = {op} : ({f"{w}, {x}" if name == "left" else f"{x}, {w}"}) -> tensor<{result}xf32>
      return %y : tensor<{result}xf32>
    }}""")


@pytest.mark.parametrize("options", ["", "per-tensor=true", "quantize=weight-only"])
@pytest.mark.parametrize("name", LAYERS)
def test_the_error_is_within_the_rounding(name, options):
    random = np.random.default_rng(0)
    input_shape, shape = [[int(size) for size in text.replace("?", "5").split("x")] for text in LAYERS[name][1:3]]
    weights = random.uniform(-1, 1, shape).round(4)
    x = random.uniform(-1, 3, input_shape).astype(np.float32)
    module = layer(name, weights)
    [exact] = run(module, [x]).results
    run_pipeline(module, f"hlo-quantize-tf-pipeline{{{options}}}", safe=True)
    [got] = run(module, [x]).results

    assert [op.name for op in module.walk() if op.operands] == ["tf.XlaCallModule", "func.return"]
    [stored] = [op.result.type for op in module.walk("tf.Const") if op.result.type.size == weights.size]
    assert str(stored.element) == "i8"
    sums_integers = "weight-only" not in options and name != "left"
    run_pipeline(module, "tf-xla-call-module-deserialization")
    assert ("stablehlo.round_nearest_even" in to_text(module)) == sums_integers
    # Each rounding is even over one step, so its variance is a twelfth of the step's square.
    terms = run(layer(name, np.ones(shape)), [np.ones_like(x)]).results[0].max()
    variance = np.mean(x**2) / 127**2 + np.mean(weights**2) * (4 / 255) ** 2 * sums_integers
    assert 0 < np.sqrt(np.mean((got - exact) ** 2)) < 1.2 * np.sqrt(terms * variance / 12)


def test_a_sum_that_could_overflow_stays_in_floats():
    x, w = "tensor<1x70000xf32>", "tensor<70000x1xf32>"
    module = parse(f"""func.func @main(%input: {x}) -> tensor<1x1xf32> {{
      %w = stablehlo.constant dense<1.0> : {w}
      %x = "quantfork.stats"(%input) {{layerStats = dense<[0.0, 1.0]> : tensor<2xf32>}} : ({x}) -> {x}
      %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : ({x}, {w}) -> tensor<1x1xf32>
      return %y : tensor<1x1xf32>
    }}""")
    run_pipeline(module, "hlo-quantize-pipeline")
    assert run(module, [np.ones((1, 70000), np.float32)]).results[0] == pytest.approx(70000, rel=1e-3)


def test_a_transposed_convolution_works_out_its_own_shape():
    """The fake quantization is the last op of the first call, and only copies of its users are left."""
    x, y, w = "tensor<?x2x2x4xf32>", "tensor<?x4x4x4xf32>", "tensor<2x2x4x4xf32>"
    one, size = "tensor<1xi32>", "tensor<i32>"
    weights = np.random.default_rng(0).choice([-127.0, 127.0], (2, 2, 4, 4))
    module = parse(f"""func.func @main(%input: {x}) -> {y} {{
      %w = "tf.Const"() {{value = dense<{weights.tolist()}> : {w}}} : () -> {w}
      %zero = "tf.Const"() {{value = dense<0> : {one}}} : () -> {one}
      %one = "tf.Const"() {{value = dense<1> : {one}}} : () -> {one}
      %four = "tf.Const"() {{value = dense<4> : {size}}} : () -> {size}
      %0 = "tf.FakeQuantWithMinMaxArgs"(%input) : ({x}) -> {x}
      %1 = "tf.Conv2D"(%0, %w) {{strides = [1, 1, 1, 1], padding = "SAME"}} : ({x}, {w}) -> {x}
      %2 = "tf.FakeQuantWithMinMaxArgs"(%1) {{min = -999.0 : f32, max = 999.0 : f32}} : ({x}) -> {x}
      %3 = "tf.Shape"(%2) : ({x}) -> tensor<4xi32>
      %4 = "tf.StridedSlice"(%3, %zero, %one, %one) {{shrink_axis_mask = 1}}
        : (tensor<4xi32>, {one}, {one}, {one}) -> {size}
      %5 = "tf.Pack"(%4, %four, %four, %four) : ({size}, {size}, {size}, {size}) -> tensor<4xi32>
      %6 = "tf.Conv2DBackpropInput"(%5, %w, %2) {STRIDED} : (tensor<4xi32>, {w}, {x}) -> {y}
      return %6 : {y}
    }}""")
    images = np.random.default_rng(1).normal(size=(3, 2, 2, 4)).astype(np.float32)
    [exact] = run(module, [images]).results
    run_pipeline(module, "hlo-quantize-tf-pipeline{quantize=trained}", safe=True)
    assert [op.name for op in module.walk() if op.operands] == ["tf.XlaCallModule"] * 2 + ["func.return"]
    np.testing.assert_allclose(run(module, [images]).results[0], exact, atol=0.01)
