"""Lingvo's LSTM cells and Keras's LSTM layers. TFLite takes each gate's weights apart, with a row for each cell."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.dialects.tfl.ops.attributes import LstmKernelAttr
from tfx_opt.dialects.tfl.passes.lowering.tfl_prepare_composite_funcs_tf.composite import (
    Body,
    Fusion,
    Options,
    absent,
    constant,
    require,
)
from tfx_opt.ir import F32, I32, I64, Builder, DenseElementsAttr, FloatAttr, Region, TensorType, Type, Value
from tfx_opt.ir.attributes import AttributeLike
from tfx_opt.ir.types import shapes_are_compatible

COUPLED = "CoupleInputForgetGates"
_KERAS_ARGUMENTS, _KERAS_RESULTS = 6, 5
_CANNOT = "we cannot fuse this lstm func because"
_HAZARD = "this LSTM becomes TFLite's, which keeps its state between calls, clips its cells at 10 and returns no state"


def _common_attributes() -> dict[str, AttributeLike]:
    clips = {"cell_clip": 10.0, "proj_clip": 0.0}
    return {"fused_activation_function": "TANH"} | {name: FloatAttr.of(clip, F32) for name, clip in clips.items()}


def _require_ranked(types: Sequence[Type]) -> None:
    require(all(type.rank is not None for type in types), f"{_CANNOT} all the inputs have not ranked tensor type.")


def _transposed(build: Builder, matrix: Value) -> Value:
    type = TensorType((matrix.type.shape or ())[::-1], matrix.type.element)
    return build("tf.Transpose", matrix, constant(build, [1, 0], I32), type=type)


def _block(build: Builder, x: Value, begin: Sequence[int], size: Sequence[int]) -> Value:
    """A slice; or zeros, if `x` ends before it."""
    if any(start + length > whole for start, length, whole in zip(begin, size, x.type.shape or ())):
        return constant(build, [0], F32, size)
    bounds = [constant(build, numbers, I64) for numbers in (begin, size)]
    return build("tf.Slice", x, *bounds, type=TensorType(tuple(size), F32))


def cell(*, layer_norm: bool) -> Fusion:
    """Its arguments are the input, weights for the input and the state together, a bias, a projection, and scales."""

    def plan(function: Func, options: Options) -> Body:
        ranks, types = [2, 2, 1, 2, 1][: 4 + layer_norm], function.type.inputs[: 4 + layer_norm]
        _require_ranked(function.type.inputs)
        fits = [type.rank for type in types] == ranks and all(type.element is F32 for type in types)
        require(fits and len(function.type.results) == 1, f"{_CANNOT} its signature is not that of a cell")
        require(all(type.has_static_shape for type in types[1:]), f"{_CANNOT} the shapes of its weights are not fixed")
        gates = ["cell", "forget", "output"] if COUPLED in options else ["cell", "input", "forget", "output"]
        (rows, columns), (cells, outputs) = types[1].shape or (), types[3].shape or ()
        require(columns == cells * len(gates) and rows >= outputs, f"{_CANNOT} its weights do not fit each other")
        result = function.type.results[0]
        is_one_row = result.element is F32 and shapes_are_compatible(result.shape, (1, outputs))
        require(is_one_row, f"{_CANNOT} its result is not one row of outputs")
        return lambda build, arguments: [_build_cell(build, arguments[: len(types)], gates, result)]

    return Fusion(plan, _HAZARD)


def _build_cell(build: Builder, arguments: Sequence[Value], gates: list[str], result: Type) -> Value:
    x, weights, bias, projection, *scales = arguments
    cells, outputs = projection.type.shape or ()
    inputs = (weights.type.shape or ())[0] - outputs
    weights, projection, none = _transposed(build, weights), _transposed(build, projection), absent(build)

    def by_gate(whole: Value, begin: Sequence[int] = (), size: Sequence[int] = ()) -> list[Value]:
        parts = {gate: _block(build, whole, [at * cells, *begin], [cells, *size]) for at, gate in enumerate(gates)}
        return [parts.get(gate, none) for gate in ("input", "forget", "cell", "output")]

    operands = [x, *by_gate(weights, [0], [inputs]), *by_gate(weights, [inputs], [outputs]), none, none, none]
    operands += [*by_gate(bias), _block(build, projection, [0, 0], [outputs, cells])]
    operands += [constant(build, [0], F32, shape) for shape in ([outputs], [1, outputs], [1, cells])]
    operands += by_gate(scales[0]) if scales else [none] * 4
    attributes = _common_attributes() | {"kernel_type": LstmKernelAttr("FULL")}
    lstm = build.op("tfl.lstm", operands, [TensorType((1, outputs), F32)], attributes, regions=[Region()])
    return lstm.result if lstm.result.type is result else build("tensor.cast", lstm.result, type=result)


def keras_layer(*, diagonal: bool) -> Fusion:
    """Its arguments are the input, two states, a kernel, a recurrent kernel and a bias; a seventh would be a mask."""

    def plan(function: Func, options: Options) -> Body:
        types, results = function.type.inputs, function.type.results
        require(len(types) == _KERAS_ARGUMENTS and len(results) == _KERAS_RESULTS)
        _require_ranked(types)
        advice = "please consider setting fixed batch size"
        require(all(type.has_static_shape for type in types[1:]), f"{_CANNOT} the batch size is not fixed, {advice}")
        require([type.rank for type in types] == [3, 2, 2, 2, 2, 1], f"{_CANNOT} its signature is not that of Keras's")
        cells = (types[4].shape or ())[0]
        widths = [(type.shape or ())[-1] for type in types[3:]]
        fits = widths == [4 * cells, 4 if diagonal else 4 * cells, 4 * cells]
        require(fits and all(type.element is F32 for type in (*types, *results)), f"{_CANNOT} its weights do not fit")
        return lambda build, arguments: _build_layer(build, arguments, function, diagonal)

    return Fusion(plan, _HAZARD)


def _quarters(build: Builder, x: Value) -> Sequence[Value]:
    rows, *rest = x.type.shape or ()
    operands = [x, build_constant(build, [rows // 4] * 4), build_constant(build, 0)]
    return build.op("tf.SplitV", operands, [TensorType((rows // 4, *rest), F32)] * 4).results


def _build_layer(build: Builder, arguments: Sequence[Value], function: Func, diagonal: bool) -> list[Value]:
    x, hidden, memory, kernel, recurrent, bias = arguments
    cells = (recurrent.type.shape or ())[0]
    time_major = function.get_flag("tf.time_major")
    time = 0 if time_major else 1
    if function.get_flag("tf.go_backwards"):
        x = build("tf.ReverseV2", x, constant(build, [time], I32))
    kernel, recurrent = _transposed(build, kernel), _transposed(build, recurrent)
    kernels, recurrents = _quarters(build, kernel), _quarters(build, recurrent)
    if diagonal:
        flat = TensorType((cells,), F32)
        recurrents = [build("tf.Reshape", each, build_constant(build, [-1]), type=flat) for each in recurrents]
    biases, none = _quarters(build, bias), absent(build)

    operands = [x, *kernels, *recurrents, *[none] * 3, *biases, none, none, hidden, memory, *[none] * 4]
    attributes = _common_attributes() | {"time_major": time_major, "diagonal_recurrent_tensors": diagonal}
    type = TensorType((*(x.type.shape or ())[:2], cells), F32)
    sequence = build.op("tfl.unidirectional_sequence_lstm", operands, [type], attributes).result

    last_type, sequence_type, *unused_types = function.type.results
    last = _last_step(build, sequence, time, last_type)
    zero = DenseElementsAttr.of(TensorType((1,), F32), [0])
    placeholders = [build("tf.Const", type=each, value=zero) for each in unused_types]
    return [last, cast_to(build, sequence, sequence_type), *placeholders]


def _last_step(build: Builder, sequence: Value, time: int, type: Type) -> Value:
    begin = [-1 if axis == time else 0 for axis in range(3)]
    bounds = [constant(build, numbers, I32) for numbers in (begin, [0] * 3, [1] * 3)]
    others = 0b111 ^ (1 << time)
    masks = {"begin_mask": others, "end_mask": others, "ellipsis_mask": 0, "new_axis_mask": 0}
    return build.op("tf.StridedSlice", [sequence, *bounds], [type], masks | {"shrink_axis_mask": 1 << time}).result
