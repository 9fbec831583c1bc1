"""Quantized SavedModels, frozen graphs and StableHLO: what is written, and that the report tells the truth about it."""

from pathlib import Path

import numpy as np
import pytest
from quantizable import ROW, WIDTH, binary, chain, chain_in_numpy, dense, matrix, model, samples, signature, unary

from tfx_opt import DiagnosticError, convert, load, run

WEIGHTS = [matrix(seed) for seed in range(3)]
NET = chain(WEIGHTS)
X = samples()
HLO = "model.stablehlo.mlir"
OP_SETS = ("tf", "xla", "uniform_quantized", "stablehlo")
WAYS = [*[("served", op_set) for op_set in OP_SETS], ("model.pb", None), (HLO, None)]
CASES = [
    (name, op_set, mode)
    for name, op_set in WAYS
    for mode in ("int8", "dynamic", "weight-only")
    if mode != "dynamic" or (name != HLO and op_set != "stablehlo")
]


def error_of(path, weights=WEIGHTS):
    module = load(path, inputs=["x"], input_shapes=[(1, WIDTH)], outputs=["y"]) if path.suffix == ".pb" else load(path)
    actual, expected = np.array([run(module, [x]).results[0] for x in X]), chain_in_numpy(weights, X)
    return np.sqrt(np.square(actual - expected).sum() / np.square(expected - expected.mean(0)).sum())


def messages(converted):
    return " ".join(warning.message for warning in converted.warnings)


@pytest.mark.parametrize(("name", "op_set", "mode"), CASES)
def test_the_reported_error_is_that_of_the_file(tmp_path, name, op_set, mode):
    converted = convert(NET, tmp_path / name, quantize=mode, op_set=op_set, calibration={"x": X}, check=True)
    report = converted.quantized
    assert 1e-3 < report.error < 0.05 and report.error == pytest.approx(error_of(tmp_path / name), rel=1e-3)
    assert (report.quantized_layers, report.layers) == (3, 3) and converted.checked == {"serving_default": 3}
    assert sorted(layer.name for layer, _ in report.costs) == [f"net/d{index}/MatMul" for index in range(3)]
    assert not converted.warnings


@pytest.mark.parametrize(("name", "op_set", "mode"), CASES)
def test_layers_are_kept_in_float_by_name(tmp_path, name, op_set, mode):
    options = {"quantize": mode, "op_set": op_set, "calibration": {"x": X}}
    report = convert(NET, tmp_path / name, keep_float=["d0", "d2"], **options).quantized
    assert report.quantized_layers == 1 and [layer.name for layer, _ in report.costs] == ["net/d1/MatMul"]
    converted = convert(NET, tmp_path / name, keep_float="MatMul", **options)
    assert error_of(tmp_path / name) < 1e-5 and "--keep-float names every layer" in messages(converted)


@pytest.mark.parametrize(("name", "op_set"), WAYS)
def test_max_error_keeps_the_layer_at_fault(tmp_path, name, op_set):
    weights = [matrix(0), matrix(1), matrix(2)]
    weights[0][:, 0], weights[1][0] = 0, weights[1][0] * 1000  # These meet only zeros, but set the scales.
    options = {"quantize": "int8", "op_set": op_set, "calibration": {"x": X}}
    assert convert(chain(weights), tmp_path / name, **options).quantized.costs[0][0].name == "net/d1/MatMul"
    report = convert(chain(weights), tmp_path / name, max_error=0.05, **options).quantized
    assert [layer.name for layer in report.kept_float] == ["net/d1/MatMul"]
    assert error_of(tmp_path / name, weights) <= 0.05
    with pytest.raises(DiagnosticError, match="cannot quantize within --max-error"):
        convert(chain(weights), tmp_path / name, max_error=1e-9, **options)


@pytest.mark.parametrize("name", ["served", "model.pb", HLO])
def test_a_model_with_no_layer_says_so(tmp_path, name):
    converted = convert(model(signature(unary("y", "Tanh", "x"))), tmp_path / name, quantize="weight-only")
    assert "nothing was quantized: the model has no float32 convolution, matrix product or gather" in messages(
        converted
    )


@pytest.mark.parametrize("name", ["served", HLO])
def test_calibration_follows_the_state(tmp_path, name):
    """The sum of the inputs so far grows well past any one of them."""
    handle = f"tensor<!tf_type.resource<{ROW}>>"
    variable = f""""tf_saved_model.global_tensor"() {{is_mutable, sym_name = "total", type = {ROW},
        value = dense<1.0> : {ROW}}} : () -> ()"""
    body = f'%old = "tf.ReadVariableOp"(%total) : ({handle}) -> {ROW}\n' + binary("sum", "AddV2", "old", "x")
    body += f'"tf.AssignVariableOp"(%total, %sum) : ({handle}, {ROW}) -> ()\n' + dense("y", "sum", matrix(0))
    bound = f", %total: {handle} {{tf_saved_model.bound_input = @total}}) ->"
    source = model(variable, signature(body).replace(") ->", bound, 1))
    convert(source, tmp_path / name, quantize="int8", calibration={"x": np.ones((20, 1, WIDTH))})
    total = np.full((1, WIDTH), 20, np.float32)
    y = run(load(tmp_path / name), {"x": np.ones_like(total), "total": total}).results[0]
    assert np.abs(y - (total + 1) @ matrix(0)).max() < 0.02 * np.abs(y).max()


def test_signatures_that_call_one_function_share_their_samples(tmp_path):
    attributes = '{config = "", config_proto = "", executor_type = "", f = @net}'
    call = f'%y = "tf.PartitionedCall"(%x) {attributes} : ({ROW}) -> {ROW}'
    net = f"func.func private @net(%x: {ROW}) -> {ROW} {{ {dense('y', 'x', matrix(0))} return %y : {ROW} }}"
    source = model(signature(call, name="serve"), signature(call), net)
    converted = convert(source, tmp_path / "served", quantize="int8", calibration={"x": X}, check=True)
    assert converted.checked == {"serve": 3, "serving_default": 3} and converted.quantized.layers == 1


@pytest.mark.parametrize("key", ["x", "serving_default/x"])
def test_keras_copy_takes_the_same_samples_though_it_is_a_function_of_its_own(tmp_path, key):
    source = model(*[signature(dense("y", "x", matrix(0)), name=name) for name in ("serve", "serving_default")])
    report = convert(source, tmp_path / "served", quantize="int8", calibration={key: X}).quantized
    assert report.errors["serve"] == report.errors["serving_default"] and report.quantized_layers == 2


def test_a_layer_that_stablehlo_cannot_hold_still_has_int8_weights(tmp_path):
    body = dense("y", "x", matrix(0)).replace(f"({ROW}, ", "(tensor<*xf32>, ")
    source = model(signature(body, inputs={"x": "tensor<*xf32>"}))
    converted = convert(source, tmp_path / "served", quantize="int8", op_set="stablehlo", calibration={"x": X})
    assert converted.quantized.quantized_layers == 1 and converted.after.bytes < matrix(0).nbytes * 0.75


def test_a_layer_keeps_its_range_though_its_input_is_made_in_another_call(tmp_path):
    """The first layer's result is needed by an op that StableHLO lacks before the second layer can run."""
    body = dense("a", "x", matrix(0)) + f'%b = "tf.CheckNumerics"(%a) {{message = ""}} : ({ROW}) -> {ROW}\n'
    source = model(signature(body + dense("c", "a", matrix(1)) + binary("y", "AddV2", "b", "c")))
    convert(source, tmp_path / "served", quantize="int8", op_set="stablehlo", calibration={"x": X})
    assert not list(load(tmp_path / "served").walk("tf.MatMul"))


def test_a_model_from_jax_says_which_target_quantizes_it(tmp_path):
    source = Path(__file__).parents[3] / "examples/passes/tf-xla-call-module-deserialization.mlir"
    converted = convert(source, tmp_path / "model.pb", quantize="weight-only")
    assert "what a tf.XlaCallModule carries is quantized only in StableHLO or HLO" in messages(converted)
