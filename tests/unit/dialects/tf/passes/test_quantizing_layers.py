"""Each kind of layer is quantized by each method, for each op set. Its result must be near the float one."""

import numpy as np
import pytest
from quantized_layers import METHODS, MODELS, OP_SETS, TRAINED, Model, build, measure, quantize

import tfx_opt
from tfx_opt.dialects.quant.marks import KEEP_FLOAT
from tfx_opt.dialects.tf.transforms.quantization.spots import KINDS
from tfx_opt.ir import F32, UNIT

FLOAT_ARITHMETIC = {
    "TF": {"transposed", "ellipsis", "depthwise", "volume"},
    "XLA": {"transposed", "ellipsis", "depthwise", "grouped"},
    "UNIFORM_QUANTIZED": {
        *("transposed", "ellipsis", "flipped", "weights first", "broadcast", "attention", "einsum", "einsum of two")
    },
}
"""The models in which static range leaves a product of floats, if only of whole numbers."""


def assert_near(module, x, expected, share):
    (result,) = tfx_opt.run(module, [x]).results
    np.testing.assert_allclose(result, expected, atol=share * np.abs(expected).max(), rtol=0, strict=True)


def float_weights(module):
    types = [op.result.type for op in module.walk("tf.Const") if op.result.type.element is F32]
    return [type for type in types if sum(size > 1 for size in type.shape) > 1]


def float_products(module):
    return [
        op for op in module.walk() if op.name in (*KINDS, "tf.Conv2DBackpropInput") and op.result.type.element is F32
    ]


@pytest.mark.parametrize("op_set", OP_SETS)
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", MODELS)
def test_weights_become_int8_and_the_result_stays_near(name, method, op_set):
    module, x = build(MODELS[name])
    expected = measure(module, x)
    quantize(module, method, op_set, per_channel=len(name) % 3 > 0)
    assert not float_weights(module)
    assert {op.spec.dialect for op in module.walk()} == {"builtin", "func", "tf"} and len(module.body.ops) == 1
    if method == "ptq":
        assert bool(float_products(module)) == (name in FLOAT_ARITHMETIC[op_set])
    assert_near(module, x, expected, 0.025)


@pytest.mark.parametrize("op_set", OP_SETS)
@pytest.mark.parametrize("name", TRAINED)
def test_a_trained_model_keeps_its_levels(name, op_set):
    module, x = build(TRAINED[name])
    (expected,) = tfx_opt.run(module, [x]).results
    quantize(module, "ptq", op_set)
    assert not float_weights(module)
    assert_near(module, x, expected, 0.02 if name == "clipped" else 1e-4)  # Only its weights have no range.


@pytest.mark.parametrize("op_set", OP_SETS)
@pytest.mark.parametrize("name", ["convolution", "depthwise", "flipped", "reshaped", "sequence", "joined", "table"])
def test_tensorflows_own_passes_give_functions_that_run(name, op_set):
    module, x = build(MODELS[name])
    expected = measure(module, x)
    options = f"target-opset={op_set} enable-per-channel-quantization"
    tfx_opt.run_pipeline(
        module, f"quant-lift-quantizable-spots-as-functions,quant-quantize-composite-functions{{{options}}}"
    )
    is_quantized = any(op.get_symbol("f").startswith("quantized_") for op in module.walk("tf.PartitionedCall"))
    assert is_quantized == ((name, op_set) != ("flipped", "UNIFORM_QUANTIZED"))
    assert_near(module, x, expected, 0.025)


@pytest.mark.parametrize("method", METHODS)
def test_a_layer_that_is_kept_float_is_exact(method):
    module, x = build(MODELS["convolution"])
    expected = measure(module, x)
    for op in module.walk("tf.Conv2D"):
        op.set_attr(KEEP_FLOAT, UNIT)
    quantize(module, method, "TF")
    assert_near(module, x, expected, 0)


def test_a_sum_that_could_overflow_is_taken_in_floats():
    module, x = build(Model("1x70000", "MatMul(x, w70000x2)"))
    (weights,) = module.walk("tf.Const")
    weights.set_attr("value", tfx_opt.from_numpy(np.ones((70000, 2), np.float32)))
    expected = measure(module, x := np.ones_like(x))
    quantize(module, "ptq", "TF")
    assert not float_weights(module)
    assert_near(module, x, expected, 1e-3)


@pytest.mark.parametrize("op_set", OP_SETS)
def test_dynamic_range_takes_an_input_of_zeros(op_set):
    module, x = build(MODELS["residual"])
    quantize(module, "drq", op_set)
    assert not tfx_opt.run(module, [np.zeros_like(x)]).results[0].any()


@pytest.mark.parametrize("op_set", OP_SETS)
@pytest.mark.parametrize("method", METHODS)
def test_a_table_that_is_also_weights_is_stored_once(method, op_set):
    module, x = build(
        Model(
            "5?x8", "ArgMax(x, i1); GatherV2(w8x6, 0, i0)", "MatMul(1, w8x6) {transpose_a = false, transpose_b = true}"
        )
    )
    (gather,), (product,) = module.walk("tf.GatherV2"), module.walk("tf.MatMul")
    product.set_operand(1, gather.operands[0])
    expected = measure(module, x)
    quantize(module, method, op_set)
    assert [str(op.result.type) for op in module.walk("tf.Const") if op.result.type.size == 48] == ["tensor<8x6xi8>"]
    assert_near(module, x, expected, 0.025)


SHARED = """
!x = tensor<2x4xf32>
!w = tensor<4x4xf32>
func.func @main(%x: !x) -> !x {
  %w = "tf.Const"() {value = dense<WEIGHTS> : !w} : () -> !w
  %first = "tf.MatMul"(%x, %w) : (!x, !w) -> !x
  %yes = "tf.Const"() {value = dense<true> : tensor<i1>} : () -> tensor<i1>
  %r:3 = "tf.While"(%yes, %first, %w) {cond = @test, body = @turn, is_stateless = true}
    : (tensor<i1>, !x, !w) -> (tensor<i1>, !x, !w)
  return %r#1 : !x
}
func.func private @test(%go: tensor<i1>, %x: !x, %w: !w) -> tensor<i1> {
  return %go : tensor<i1>
}
func.func private @turn(%go: tensor<i1>, %x: !x, %w: !w) -> (tensor<i1>, !x, !w) {
  %stop = "tf.LogicalNot"(%go) : (tensor<i1>) -> tensor<i1>
  %y = "tf.If"(%go, %x, %w) {then_branch = @layer, else_branch = @layer, is_stateless = true}
    : (tensor<i1>, !x, !w) -> !x
  return %stop, %y, %w : tensor<i1>, !x, !w
}
func.func private @layer(%x: !x, %w: !w) -> !x {
  %y = "tf.MatMul"(%x, %w) : (!x, !w) -> !x
  return %y : !x
}
"""


@pytest.mark.parametrize("op_set", OP_SETS)
@pytest.mark.parametrize("method", METHODS)
def test_weights_that_are_passed_into_a_loop_and_a_branch_become_int8(method, op_set):
    weights, x = np.split(np.random.default_rng(0).uniform(-1, 1, (6, 4)).astype(np.float32), [4])
    module = tfx_opt.parse(SHARED.replace("WEIGHTS", str(weights.tolist())))
    expected = measure(module, x)
    quantize(module, method, op_set)
    assert not float_weights(module)
    assert len(float_products(module)) == 2
    assert_near(module, x, expected, 0.01)
