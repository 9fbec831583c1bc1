"""Ops on each element, or on each pair of elements."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import Term, is_float, ranked_shape, require, shape_type, vector
from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE, PLAIN, tfl
from tfx_opt.ir import DYNAMIC, I64, FloatType, Operation, TensorType, Type, Value
from tfx_opt.rewrite.drafting import Draft
from tfx_opt.rewrite.expressions import Decline, OpExpression
from tfx_opt.shapes.dims import ShapeError, broadcast

LEGALIZE.rename({
    "tf.Abs": "tfl.abs", "tf.AddN": "tfl.add_n", "tf.Bitcast": "tfl.bitcast", "tf.Bucketize": "tfl.bucketize",
    "tf.Ceil": "tfl.ceil", "tf.ComplexAbs": "tfl.complex_abs", "tf.Cos": "tfl.cos", "tf.Elu": "tfl.elu",
    "tf.Exp": "tfl.exp", "tf.Floor": "tfl.floor", "tf.Imag": "tfl.imag", "tf.LeakyRelu": "tfl.leaky_relu",
    "tf.Log": "tfl.log", "tf.LogSoftmax": "tfl.log_softmax", "tf.LogicalNot": "tfl.logical_not", "tf.Neg": "tfl.neg",
    "tf.Real": "tfl.real", "tf.Relu": "tfl.relu", "tf.Relu6": "tfl.relu6", "tf.Rint": "tfl.round",
    "tf.Round": "tfl.round", "tf.Rsqrt": "tfl.rsqrt", "tf.Select": "tfl.select", "tf.Sigmoid": "tfl.logistic",
    "tf.Sign": "tfl.sign", "tf.Sin": "tfl.sin", "tf.Softmax": tfl.softmax(beta=1.0), "tf.Sqrt": "tfl.sqrt",
    "tf.Square": "tfl.square", "tf.Tanh": "tfl.tanh", "tf.ZerosLike": "tfl.zeros_like",
})  # fmt: skip

_ARITHMETIC = {
    "tf.Add": "add", "tf.AddV2": "add", "tf.Div": "div", "tf.Mul": "mul", "tf.RealDiv": "div", "tf.Sub": "sub",
}  # fmt: skip
_BROADCASTING = _ARITHMETIC | {
    "tf.Atan2": "atan2", "tf.BitwiseXor": "bitwise_xor", "tf.Equal": "equal", "tf.FloorDiv": "floor_div",
    "tf.FloorMod": "floor_mod", "tf.Greater": "greater", "tf.GreaterEqual": "greater_equal", "tf.Less": "less",
    "tf.LessEqual": "less_equal", "tf.LogicalAnd": "logical_and", "tf.LogicalOr": "logical_or",
    "tf.Maximum": "maximum", "tf.Minimum": "minimum", "tf.NotEqual": "not_equal", "tf.Pow": "pow",
    "tf.RightShift": "right_shift", "tf.SelectV2": "select_v2", "tf.SquaredDifference": "squared_difference",
}  # fmt: skip


def _have_one_shape(operands: Sequence[Value]) -> bool:
    return operands[0].type.has_static_shape and len({operand.type.shape for operand in operands}) == 1


def _builtin(node: Operation, operands: Sequence[Term], *, one_shape: bool) -> OpExpression:
    if "incompatible_shape_error" in node.spec.attributes and not node.get_flag("incompatible_shape_error"):
        require(_surely_broadcast(*node.operands), "TFLite cannot compare tensors whose shapes may not fit")
    if node.name == "tf.SelectV2" and one_shape:
        return tfl.select(*operands)
    return tfl[_BROADCASTING[node.name]](*operands, **(PLAIN if node.name in _ARITHMETIC else {}))


def _surely_broadcast(x: Value, y: Value) -> bool:
    if x.type.shape is None or y.type.shape is None:
        return () in (x.type.shape, y.type.shape)
    return all(1 in (a, b) or a == b != DYNAMIC for a, b in zip(reversed(x.type.shape), reversed(y.type.shape)))


@LEGALIZE.op(*_BROADCASTING)
def broadcast_in_kernel(*operands: Value, node: Operation) -> Term:
    return _builtin(node, operands, one_shape=_have_one_shape(operands))


@LEGALIZE.op("tf.SquaredDifference")
def square_of_difference(x: Value, y: Value) -> Term:
    """A subtraction broadcasts at higher ranks."""
    require(is_float(x), "TFLite squares only floats")
    return tfl.square(tfl.sub(x, y, **PLAIN))


@LEGALIZE.op(*_BROADCASTING)
def broadcast_first(*operands: Value, node: Operation, draft: Draft) -> Term:
    """Each kernel broadcasts only up to some rank."""
    try:
        shape = reduce(broadcast, [operand.type.shape for operand in operands])
    except ShapeError:
        raise Decline("the shapes of its operands do not fit") from None
    if shape is not None and all(operand.type.has_static_shape for operand in operands):
        wide = [x if x.type.shape == shape else _broadcast_to(x, vector(shape), shape) for x in operands]
    else:
        sizes = draft(tfl.shape(operands[0]).typed(shape_type(operands[0], I64)))
        common = TensorType((DYNAMIC if shape is None else len(shape),), I64)
        for x in operands[1:]:
            sizes = draft(tfl.broadcast_args(sizes, tfl.shape(x).typed(shape_type(x, I64))).typed(common))
        wide = [_broadcast_to(x, sizes, shape) for x in operands]
    return _builtin(node, wide, one_shape=True)


def _broadcast_to(x: Value, sizes: object, shape: tuple[int, ...] | None) -> Term:
    return tfl.broadcast_to(x, sizes).typed(TensorType(shape, x.type.element))


@LEGALIZE.op("tf.BiasAdd", "tf.BiasAddV1")
def add_bias(x: Value, bias: Value, *, data_format: str = "NHWC") -> Term:
    require(is_float(x), "only a bias of floats is converted: add one of integers with `+`")
    if data_format == "NHWC" or len(ranked_shape(x)) == 2:
        return tf.AddV2(x, bias)
    return tf.AddV2(x, tf.Reshape(bias, [-1, *[1] * (len(ranked_shape(x)) - 2)]))


@LEGALIZE.op("tf.Cast")
def cast(x: Value, *, result_types: Sequence[Type], Truncate: bool = False) -> Term:
    source, target = x.type.element, result_types[0].element
    if Truncate and isinstance(source, FloatType) and isinstance(target, FloatType):
        require(target.width > source.width or target is source, "TFLite's CAST rounds, and this one truncates")
    return tfl.cast(x)
