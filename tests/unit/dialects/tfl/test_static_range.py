"""Models are measured, quantized and run. Each result must be near the float one."""

import numpy as np
import pytest
from lite_cases import CASES

import tfx_opt
from tfx_opt.dialects.quant.marks import note_range
from tfx_opt.dialects.quant.target import is_real, uniform_type_of
from tfx_opt.dialects.quant.types import CalibratedType
from tfx_opt.dialects.tfl.ops.table import stateful_operands
from tfx_opt.ir import F32, TensorType

QUANTIZE = (
    "tfl-prepare-quantize{quantize-signed post-training-quantize}, tfl-quantize,"
    "tfl-post-quantize{emit-quant-adaptor-ops}, tfl-post-quantize-remove-qdq, tfl-runtime-verify"
)
T, TWICE = "tensor<4x4xf32>", "tensor<8x4xf32>"
PLAIN = 'fused_activation_function = "NONE"'
STEPS = [
    '%N = "tfl.add"(%A, %B) {PLAIN} : (T, T) -> T',
    '%N = "tfl.sub"(%A, %C) {PLAIN} : (T, T) -> T',
    '%N = "tfl.maximum"(%A, %B) : (T, T) -> T',
    '%N = "tfl.minimum"(%A, %C) : (T, T) -> T',
    '%N = "tfl.tanh"(%A) : (T) -> T',
    '%N = "tfl.sin"(%A) : (T) -> T',
    '%N = "tfl.transpose"(%A, %swap) : (T, tensor<2xi32>) -> T',
    '%N = "tfl.reverse_v2"(%A, %first) : (T, tensor<1xi32>) -> T',
    '%N = "tfl.fully_connected"(%A, %C, %bias) {PLAIN, keep_num_dims = false, weights_format = "DEFAULT"}'
    " : (T, T, tensor<4xf32>) -> T",
    '%N_both = "tfl.concatenation"(%A, %B) {axis = 0 : i32, PLAIN} : (T, T) -> TWICE\n'
    '%N_unused, %N = "tfl.split"(%axis, %N_both) {num_splits = 2 : i32} : (tensor<i32>, TWICE) -> (T, T)',
]


def random_model(random):
    """Values and constants are shared among ops of all kinds, and three values are returned."""
    lines = [
        f"%C = arith.constant dense<{random.uniform(-0.5, 0.5, (4, 4)).round(3).tolist()}> : T",
        "%bias = arith.constant dense<[0.5, -0.25, 0.0, 1.0]> : tensor<4xf32>",
        "%swap = arith.constant dense<[1, 0]> : tensor<2xi32>",
        "%first = arith.constant dense<0> : tensor<1xi32>",
        "%axis = arith.constant dense<0> : tensor<i32>",
    ]
    values = ["%x", "%y"]
    for index in range(8):
        left, right = random.choice(values[-4:], 2, replace=False)
        step = STEPS[random.integers(len(STEPS))]
        lines.append(step.replace("%N", f"%v{index}").replace("%A", left).replace("%B", right))
        values.append(f"%v{index}")
    body = "\n".join([*lines, f"return {', '.join(values[-3:])} : T, T, T"]).replace("PLAIN", PLAIN)
    text = "func.func @main(%x: T, %y: T) -> (T, T, T) {\n" + body + "\n}"
    return tfx_opt.parse(f"!T = {T}\n!TWICE = {TWICE}\n" + text.replace(" T", " !T").replace("(T", "(!T"))


def measure(module, inputs):
    """Note the range of each value that is no constant, and return the results."""
    seen = {}
    results = tfx_opt.run(module, inputs, observe=seen.__setitem__).results
    for value, array in seen.items():
        if is_real(value) and not (value.op and not value.op.operands):
            note_range(value, array.min(), array.max())
    return results


def is_quantized(op):
    return any(map(uniform_type_of, op.results))


@pytest.mark.parametrize("seed", range(60))
def test_a_random_model_is_wholly_quantized_and_nothing_is_clipped(seed):
    random = np.random.default_rng(seed)
    module = random_model(random)
    inputs = [random.uniform(*ends, (4, 4)).astype(np.float32) for ends in ((-1, 1), (0, 2))]
    expected = measure(module, inputs)
    widest = max(np.ptp(tfx_opt.to_numpy(op.attributes["layerStats"])) for op in module.walk("quantfork.stats"))
    tfx_opt.run_pipeline(module, QUANTIZE, safe=True)
    in_float = {op.name for op in module.walk() if any(map(is_real, op.results))}
    assert in_float <= {"tfl.sin", "tfl.dequantize"}
    np.testing.assert_allclose(tfx_opt.run(module, inputs).results, expected, atol=0.025 * widest)


def with_measured_state(name):
    module = tfx_opt.parse(CASES[name])
    (op,) = module.walk(f"tfl.{name[:-2]}")
    measure(module, [np.random.default_rng(0).uniform(-1, 1, op.operands[0].type.shape).astype(np.float32)])
    for index in stateful_operands(op.name):
        note_range(op.operands[index], -3.0, 1.0)
    return module, op


def storage_of_operands(module, name):
    (op,) = module.walk(name)
    return [type and type.storage.width for type in map(uniform_type_of, op.operands)]


def test_an_svdf_has_a_wide_memory():
    module, _ = with_measured_state("svdf-1")
    tfx_opt.run_pipeline(module, QUANTIZE, safe=True)
    assert storage_of_operands(module, "tfl.svdf") == [8, 8, 16, 32, 16]


@pytest.mark.parametrize("activation", ["TANH", "RELU"])
def test_only_an_lstm_with_a_tanh_runs_in_integers(activation):
    module, op = with_measured_state("lstm-1")
    op.set_attr("fused_activation_function", activation)
    op.set_attr("effective_hidden_scale_intermediate", TensorType((0,), CalibratedType(F32, -1.0, 1.0)))
    tfx_opt.run_pipeline(module, QUANTIZE, safe=True)
    integers = [*[8] * 9, *[16] * 3, *[32] * 4, None, None, 8, *[16] * 5]
    assert storage_of_operands(module, "tfl.lstm") == (integers if activation == "TANH" else [None] * 24)


def test_a_recurrent_op_whose_state_was_not_measured_keeps_its_floats():
    module = tfx_opt.parse(CASES["lstm-1"])
    (op,) = module.walk("tfl.lstm")
    inputs = [np.ones(op.operands[0].type.shape, np.float32)]
    expected = measure(module, inputs)
    tfx_opt.run_pipeline(module, QUANTIZE, safe=True)
    assert not any(map(is_quantized, module.walk()))
    np.testing.assert_array_equal(tfx_opt.run(module, inputs).results, expected)
