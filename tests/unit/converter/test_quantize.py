"""`convert(quantize=...)`: what it writes, and that the report tells the truth about it."""

import numpy as np
import pytest
from commands import shell
from quantizable import (
    ROW,
    WIDTH,
    binary,
    chain,
    chain_in_numpy,
    constant,
    dense,
    matrix,
    model,
    samples,
    signature,
    unary,
)

import tfx_opt
from tfx_opt import DiagnosticError, PipelineError, SemanticsError, convert, load, run
from tfx_opt.converter import conversion_job
from tfx_opt.dialects.tfl.passes.quantize import tfl_prepare_quantize_dynamic_range
from tfx_opt.interpreter.conversion import meant

WEIGHTS = [matrix(seed) for seed in range(3)]
NET = chain(WEIGHTS)
X = samples()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.tflite"


def outputs(path, x=X):
    module = load(path)
    outcomes = [run(module, [sample]) for sample in x]
    return np.array([meant(each.results[0], each.result_types[0]) for each in outcomes])


def error_of(actual, expected):
    return np.sqrt(np.square(actual - expected).sum() / np.square(expected - expected.mean(0)).sum())


def elements(path, op, operand):
    return [str(each.operands[operand].type.element) for each in load(path).walk(op)]


def messages(converted):
    return " ".join(warning.message for warning in converted.warnings)


@pytest.mark.parametrize(
    ("mode", "most", "size"),
    [("float16", 2e-3, 0.65), ("dynamic", 0.04, 0.5), ("weight-only", 0.03, 0.55), ("int8", 0.08, 0.55)],
)
def test_the_reported_error_is_that_of_the_file(path, mode, most, size):
    unquantized = convert(NET, path).after.bytes
    converted = convert(NET, path, quantize=mode, calibration={"x": X}, check=True)
    measured = error_of(outputs(path), chain_in_numpy(WEIGHTS, X))
    assert 0 < measured < most
    assert converted.quantized.errors == {"serving_default": {"y": pytest.approx(measured, rel=1e-2)}}
    assert converted.after.bytes < size * unquantized
    assert converted.checked == {"serving_default": 3} and not converted.warnings


def test_without_data_nothing_is_measured(path):
    report = convert(NET, path, quantize="dynamic").quantized
    assert (report.quantized_layers, report.layers, report.error, report.costs) == (3, 6, None, [])


@pytest.mark.parametrize("mode", ["dynamic", "int8"])
@pytest.mark.parametrize("per_tensor", [False, True])
def test_weights_have_a_scale_for_each_channel_unless_told(path, mode, per_tensor):
    convert(NET, path, quantize=mode, calibration={"x": X}, per_tensor=per_tensor)
    assert [":0, {" not in each for each in elements(path, "tfl.fully_connected", 1)] == [per_tensor] * 3


@pytest.mark.parametrize("mode", ["dynamic", "float16", "int8"])
def test_a_kept_layer_has_its_own_weights(path, mode):
    report = convert(NET, path, quantize=mode, calibration={"x": X}, keep_float="d1").quantized
    assert [layer.name for layer in report.kept_float] == ["net/d1/MatMul"]
    sources = [op.operands[1].op for op in load(path).walk("tfl.fully_connected")]
    assert [source.name == "tfl.pseudo_const" for source in sources] == [False, True, False]
    assert np.array_equal(tfx_opt.to_numpy(sources[1].attributes["value"]), WEIGHTS[1].T)


def test_an_unknown_layer_is_refused_with_the_nearest(path):
    with pytest.raises(DiagnosticError, match=r"is named 'net/d1/Matmul'; did you mean 'net/d1/MatMul'"):
        convert(NET, path, quantize="dynamic", keep_float=["net/d1/Matmul"])
    assert not path.exists()


@pytest.mark.parametrize(("given", "taken"), [("int8", "uint8"), ("uint8", "float32"), ("float32", "int8")])
@pytest.mark.parametrize("kept", [(), ("d0", "a2")])
def test_inputs_and_outputs_can_be_integers(path, given, taken, kept):
    options = {"input_type": given, "output_type": taken, "keep_float": kept}
    converted = convert(NET, path, quantize="int8", calibration={"x": X}, check=True, **options)
    function = next(load(path).walk(tfx_opt.Func))
    spelled = {"int8": "<i8:", "uint8": "<u8:", "float32": "xf32>"}
    assert spelled[given] in str(function.type.inputs[0]) and spelled[taken] in str(function.type.results[0])
    assert spelled[given] in str(converted.after.signatures["serving_default"].inputs["x"])
    assert error_of(outputs(path), chain_in_numpy(WEIGHTS, X)) < 0.08


PORTS = {
    "an input that is also an output": signature(dense("y", "x", matrix(0)), {"y": "y", "same": "x"}),
    "an output that is given twice": signature(dense("y", "x", matrix(0)), {"y": "y", "again": "y"}),
    "an output that is also used": signature(
        dense("y", "x", matrix(0)) + unary("z", "Tanh", "y"), {"y": "y", "z": "z"}
    ),
    "a float op at each end": signature(unary("y", "Floor", "x")),
    "a float op beside a quantized one": signature(
        unary("f", "Floor", "x") + dense("d", "x", matrix(0)) + binary("y", "AddV2", "f", "d")
    ),
    "a float output that is also used": signature(
        unary("y", "Sin", "x") + unary("z", "Floor", "y"), {"y": "y", "z": "z"}
    ),
    "an input that is not used": signature(dense("y", "x", matrix(0)), inputs={"x": ROW, "idle": ROW}),
    "an input that shares a scale": signature(
        dense("d", "x", 9 * matrix(0)) + binary("y", "Maximum", "x", "d") + unary("z", "Tanh", "x"),
        {"y": "y", "z": "z"},
    ),
    "a constant output": signature(dense("y", "x", matrix(0)) + constant("c", X[0]), {"y": "y", "c": "c"}),
}


@pytest.mark.parametrize("case", PORTS)
@pytest.mark.parametrize("type", ["int8", "uint8"])
def test_every_float_port_becomes_an_integer(path, case, type):
    data = {"x": X, "idle": X}
    converted = convert(model(PORTS[case]), path, quantize="int8", calibration=data, input_type=type, output_type=type)
    function = next(load(path).walk(tfx_opt.Func))
    assert all(f"<{type[0]}8:" in str(each) for each in (*function.type.inputs, *function.type.results))
    assert converted.quantized.error < 0.2


def with_outlier(layer):
    """One channel is 1,000 times as large between two layers, so one scale for that tensor wipes out the others."""
    weights = [matrix(seed) * 1.3 for seed in range(8)]
    weights[layer][:, 0] *= 1000
    weights[layer + 1][0] /= 1000
    return weights


def test_the_report_names_the_layer_at_fault(path):
    report = convert(chain(with_outlier(4)), path, quantize="int8", calibration={"x": X}).quantized
    (worst, cost), (_, next_cost) = report.costs[:2]
    assert report.error > 0.5 and worst.name == "net/d5/MatMul" and cost > 5 * next_cost


def test_max_error_keeps_only_the_layers_round_the_fault(path):
    weights = with_outlier(4)
    report = convert(chain(weights), path, quantize="int8", calibration={"x": X}, max_error=0.15).quantized
    assert {"net/d4/MatMul", "net/a4/LeakyRelu", "net/d5/MatMul"} <= {layer.name for layer in report.kept_float}
    assert len(report.kept_float) <= 4 and report.trials <= 6
    assert error_of(outputs(path), chain_in_numpy(weights, X)) <= 0.15


def test_max_error_that_is_met_keeps_nothing(path):
    report = convert(NET, path, quantize="int8", calibration={"x": X}, max_error=0.5).quantized
    assert (report.kept_float, report.trials, report.measured_samples) == ([], 1, len(X))


@pytest.mark.parametrize(
    ("options", "hint"), [({}, "the best that quantized anything"), ({"output_type": "int8"}, "outputs alone make")]
)
def test_max_error_that_cannot_be_met_writes_nothing(path, options, hint):
    with pytest.raises(DiagnosticError, match=rf"cannot quantize within --max-error 1e-05\n.*{hint}"):
        convert(NET, path, quantize="int8", calibration={"x": X}, max_error=1e-5, **options)
    assert not path.exists()


def test_a_mask_of_infinities_stays_float(path):
    mask = np.where(np.arange(WIDTH) % 2, -np.inf, 0)[None]
    body = dense("d", "x", matrix(0)) + unary("t", "Tanh", "d") + constant("mask", mask)
    body += binary("masked", "AddV2", "t", "mask") + unary("y", "Softmax", "masked")
    converted = convert(model(signature(body)), path, quantize="int8", calibration={"x": X})
    assert "an infinity or a NaN" in messages(converted)
    assert not outputs(path)[..., 1::2].any() and converted.quantized.error < 0.05


@pytest.mark.parametrize("factor", [1e-9, 1e9])
def test_float16_leaves_what_it_cannot_hold(path, factor):
    convert(chain([matrix(0) * factor]), path, quantize="float16")
    assert error_of(outputs(path), chain_in_numpy([matrix(0) * factor], X)) < 1e-5


BRANCHES = model(
    signature(
        f"""%y = "tf.If"(%flag, %x) {{then_branch = @yes, else_branch = @no, is_stateless = true}}
            : (tensor<i1>, {ROW}) -> {ROW}""",
        inputs={"x": ROW, "flag": "tensor<i1>"},
    ),
    *[
        f"func.func private @{name}(%x: {ROW}) -> {ROW} {{ {dense(name, 'x', matrix(seed))} return %{name} : {ROW} }}"
        for seed, name in enumerate(["yes", "no"])
    ],
)


@pytest.mark.parametrize(("flags", "floats"), [(np.arange(len(X)) % 2 == 0, 0), (np.ones(len(X), bool), 1)])
def test_a_branch_is_quantized_if_a_sample_takes_it(path, flags, floats):
    converted = convert(BRANCHES, path, quantize="int8", calibration={"x": X, "flag": flags})
    assert elements(path, "tfl.fully_connected", 0).count("f32") == floats
    assert ("'net/no/MatMul' meets no numbers" in messages(converted)) == bool(floats)


LOOP = model(
    signature(
        f"""%zero = "tf.Const"() {{value = dense<0> : tensor<i32>}} : () -> tensor<i32>
        %count, %y = "tf.While"(%zero, %x) {{cond = @more, body = @step, is_stateless = true}}
            : (tensor<i32>, {ROW}) -> (tensor<i32>, {ROW})"""
    ),
    f"""func.func private @more(%i: tensor<i32>, %h: {ROW}) -> tensor<i1> {{
        %end = "tf.Const"() {{value = dense<4> : tensor<i32>}} : () -> tensor<i32>
        %more = "tf.Less"(%i, %end) : (tensor<i32>, tensor<i32>) -> tensor<i1>
        return %more : tensor<i1>
    }}
    func.func private @step(%i: tensor<i32>, %h: {ROW}) -> (tensor<i32>, {ROW}) {{
        %one = "tf.Const"() {{value = dense<1> : tensor<i32>}} : () -> tensor<i32>
        %next = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
        {dense("grown", "h", 2 * matrix(0))}
        return %next, %grown : tensor<i32>, {ROW}
    }}""",
)


def test_ranges_cover_every_turn_of_a_loop(path):
    report = convert(LOOP, path, quantize="int8", calibration={"x": X}, check=True).quantized
    assert "f32" not in elements(path, "tfl.fully_connected", 0)
    assert error_of(outputs(path), X @ np.linalg.matrix_power(2 * matrix(0), 4)) < 0.15
    assert report.costs[0][0].name == "net/grown/MatMul"


def test_ranges_cover_what_a_variable_gathers_over_the_samples(path):
    handle = f"tensor<!tf_type.resource<{ROW}>>"
    body = f'%old = "tf.ReadVariableOp"(%v) : ({handle}) -> {ROW}\n' + binary("y", "AddV2", "old", "x")
    body += f'"tf.AssignVariableOp"(%v, %y) : ({handle}, {ROW}) -> ()'
    function = signature(body).replace(") -> (", f", %v: {handle} {{tf_saved_model.bound_input = @sum}}) -> (", 1)
    variable = f'"tf_saved_model.global_tensor"() {{is_mutable, sym_name = "sum", type = {ROW}, value = dense<0.0> : {ROW}}} : () -> ()'  # noqa: E501
    convert(model(variable, function), path, quantize="int8", calibration={"x": np.ones_like(X)})
    assert next(load(path).walk("tfl.add")).result.type.element.scales == pytest.approx([len(X) / 255])


def test_each_signature_has_its_own_samples(path):
    both = model(*[signature(dense("y", "x", matrix(0)), name=name) for name in ("small", "large")])
    report = convert(both, path, quantize="int8", calibration={"small/x": X[:5], "large/x": 100 * X}).quantized
    assert report.samples == 5 + len(X) and set(report.errors) == {"small", "large"} and report.error < 0.05


def test_a_model_with_nothing_to_quantize_says_so(path):
    converted = convert(model(signature(unary("y", "Tanh", "x"))), path, quantize="dynamic")
    assert "nothing was quantized: the model has no float32 weights" in messages(converted)


def test_a_tflite_file_can_be_the_source(path, tmp_path):
    convert(NET, source := tmp_path / "float.tflite")
    report = convert(source, path, quantize="int8", calibration={"x": X}, keep_float="d1").quantized
    assert len(report.kept_float) == 1 and error_of(outputs(path), chain_in_numpy(WEIGHTS, X)) < 0.08


def test_the_check_finds_a_file_that_is_not_what_was_measured(path, monkeypatch):
    write = conversion_job.Converter._write

    def write_wrongly(self, module, check):
        next(module.walk("tfl.leaky_relu")).set_attr("alpha", 0.9)
        write(self, module, check)

    monkeypatch.setattr(conversion_job.Converter, "_write", write_wrongly)
    with pytest.raises(SemanticsError, match="the output 'y'"):
        convert(NET, path, quantize="int8", calibration={"x": X}, check=True)
    assert not path.exists()


def test_the_report_shows_a_quantizer_that_goes_wrong(path, monkeypatch):
    choose = tfl_prepare_quantize_dynamic_range.type_for_constant
    monkeypatch.setattr(
        tfl_prepare_quantize_dynamic_range, "type_for_constant", lambda values, axis: choose(values / 4, axis=axis)
    )
    assert convert(NET, path, quantize="dynamic", calibration={"x": X}).quantized.error > 0.3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"calibration": {"x": X}}, "--calibration does nothing without --quantize"),
        ({"keep_float": "d0"}, "--keep-float does nothing without --quantize"),
        ({"quantize": "int4"}, "no mode 'int4'; did you mean 'int8'"),
        ({"quantize": "dynamic", "input_type": "int8"}, "--input-type int8 needs --quantize int8"),
        ({"quantize": "int8", "output_type": "int16"}, "--output-type cannot be 'int16'"),
        ({"quantize": "float16", "per_tensor": True}, "--per-tensor does nothing"),
        ({"quantize": "dynamic", "max_error": 0.1}, "--max-error needs --calibration"),
        ({"quantize": "int8", "max_error": float("nan")}, "--max-error takes a number above 0"),
        ({"quantize": "int8", "target": "mlir"}, "MLIR text cannot be quantized"),
        ({"quantize": "int8", "op_set": "xla"}, "--op-set is for a SavedModel or a frozen graph"),
        ({"quantize": "int8", "op_set": "xl", "target": "frozen-graph"}, "did you mean 'XLA'"),
        ({"quantize": "float16", "target": "frozen-graph"}, "float16 is not for a frozen graph, which takes"),
        ({"quantize": "dynamic", "op_set": "stablehlo", "target": "frozen-graph"}, "not for the op set STABLEHLO"),
        ({"quantize": "int8", "input_type": "int8", "target": "stablehlo"}, "is for a TFLite model"),
        ({"quantize": "int8", "calibration_method": "percentil"}, "did you mean 'percentile'"),
        ({"quantize": "int8", "calibration_method": "percentile"}, "--calibration-method needs --calibration"),
        ({"quantize": "dynamic", "calibration_method": "percentile"}, "'dynamic' uses no ranges"),
        ({"quantize": "int8", "percentiles": (1, 99)}, "--percentiles needs --calibration-method percentile"),
        (
            {"quantize": "int8", "calibration": {"x": X}, "calibration_method": "percentile", "percentiles": (99, 1)},
            "two rising numbers from 0 to 100",
        ),
    ],
)
def test_options_that_make_no_sense_are_refused(path, options, message):
    with pytest.raises(PipelineError, match=message):
        convert(NET, path, **options)


def test_the_command_reports_and_dumps(tmp_path):
    (tmp_path / "net.mlir").write_bytes(NET)
    np.savez(tmp_path / "data.npz", x=X)
    flags = "--keep-float d0,a0 --dump-pass-pipeline --mlir-print-ir-after=tfl-quantize"
    done = shell(f"tfx-convert net.mlir -o net.tflite --quantize int8 --calibration data.npz {flags}", tmp_path)
    assert done.returncode == 0, done.stderr
    assert "quantized (int8): 4 of 6 layers" in done.stdout and "on 16 samples" in done.stdout
    assert "tfl-prepare-quantize{" in done.stderr and "tfl.pseudo_qconst" in done.stderr


def test_a_quantized_source_is_left_as_it_is(path, tmp_path):
    convert(NET, source := tmp_path / "int8.tflite", quantize="int8", calibration={"x": X})
    converted = convert(source, path, quantize="int8", calibration={"x": X})
    assert "is quantized already" in messages(converted) and not converted.quantized.costs
    assert np.array_equal(outputs(path), outputs(source))


def test_a_graph_with_feeds_and_fetches_is_checked_by_position(path, tmp_path):
    convert(NET, graph := tmp_path / "frozen.pb")
    converted = convert(graph, path, inputs=["x"], outputs=["y"], quantize="int8", calibration={"x": X}, check=True)
    assert converted.checked == {"serving_default": 3}
    assert error_of(outputs(path), chain_in_numpy(WEIGHTS, X)) < 0.08


def test_a_layer_that_training_quantized_costs_nothing_more(path):
    def faked(name, operand):
        limits = "{min = -4.0 : f32, max = 4.0 : f32}"
        return f'%{name} = "tf.FakeQuantWithMinMaxArgs"(%{operand}) {limits} : ({ROW}) -> {ROW} loc("{name}")\n'

    body = faked("a", "x") + unary("r", "Relu", "a") + faked("b", "r") + dense("y", "b", matrix(0))
    report = convert(model(signature(body)), path, quantize="int8", calibration={"x": X}).quantized
    assert [(layer.name, cost < 0.05) for layer, cost in report.costs if cost > 1e-6] == [("net/y/MatMul", True)]
