"""Reshapes, transposes and pads that merge, cancel, or become attributes of another op."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.rules.building import successor
from tfx_opt.dialects.tf.transforms.reshaping import (
    RESHAPES,
    build_shape,
    is_decided_by_size,
    only_user,
    paddings_of,
    permutation_of,
)
from tfx_opt.dialects.tf.transforms.substitution import can_take_type
from tfx_opt.ir import DYNAMIC, ComplexType, Operation, Value
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

rule = RuleSet()

_TRANSPOSE = "tf.Transpose"
_REDUCTIONS = ("tf.Mean", "tf.Sum", "tf.Max", "tf.Min", "tf.Prod", "tf.All", "tf.Any")
_FLAGS = {"tf.MatMul": ("transpose_a", "transpose_b"), "tf.BatchMatMulV2": ("adj_x", "adj_y")}


def _as_reshape(op: Operation | None) -> Operation | None:
    """The op, if it keeps the order of its operand's elements. So does a transpose that moves only axes of size 1."""
    if op is None or op.name not in (*RESHAPES, _TRANSPOSE) or not is_effect_free(op):
        return None
    if op.name in RESHAPES:
        return op
    shape, order = op.operands[0].type.shape, permutation_of(op)
    if shape is None or order is None or len(order) != len(shape):
        return None
    moved = [axis for axis in order if shape[axis] != 1]
    return op if moved == sorted(moved) else None


@rule(*RESHAPES, _TRANSPOSE)
def merge_reshapes(op: Operation, build: Rewriter) -> Value | Sequence[Value] | None:
    if not _as_reshape(op):
        return None
    inner, shape = _as_reshape(op.operands[0].op), op.result.type.shape
    source = (inner or op).operands[0]
    if source.type is op.result.type and (is_decided_by_size(shape) or (inner and _undoes(op, inner))):
        return source
    if inner is None:
        return None
    if op.name == "tf.Reshape":
        return successor(build, op, op.name, [source, op.operands[1]])
    if shape is not None and is_decided_by_size(shape):
        return successor(build, op, "tf.Reshape", [source, build_shape(build, shape)])
    return None


def _undoes(op: Operation, inner: Operation) -> bool:
    """Whether one adds the very axis that the other removes."""
    by_name = {each.name: each for each in (op, inner)}
    squeeze, expand = by_name.get("tf.Squeeze"), by_name.get("tf.ExpandDims")
    if squeeze is None or expand is None or not (rank := expand.result.type.rank):
        return False
    removed, added = squeeze.get_ints("squeeze_dims") or [], constant_ints(expand.operands[1]) or []
    return len(added) == 1 and [axis % rank for axis in removed] == [added[0] % rank]


@rule("tf.Reshape", "tf.ExpandDims")
def keep_reduced_axes(op: Operation, build: Rewriter) -> Sequence[Value] | None:
    reduction, shape = op.operands[0].defined_by(*_REDUCTIONS), op.result.type.shape
    if reduction is None or not only_user(reduction.result) or reduction.get_flag("keep_dims"):
        return None
    source, axes = reduction.operands[0].type.shape, constant_ints(reduction.operands[1])
    if not source or axes is None or not is_decided_by_size(shape) or not is_effect_free(reduction):
        return None
    kept = tuple([1 if axis in axes or axis - len(source) in axes else size for axis, size in enumerate(source)])
    return successor(build, op, reduction.name, reduction.operands, keep_dims=True) if kept == shape else None


@rule(_TRANSPOSE)
def merge_transposes(op: Operation, build: Rewriter) -> Value | Sequence[Value] | None:
    inner, second = op.operands[0].defined_by(_TRANSPOSE), permutation_of(op)
    first = permutation_of(inner) if inner and is_effect_free(inner) else None
    if inner is None or first is None or second is None or len(first) != len(second):
        return None
    source, order = inner.operands[0], [first[axis] for axis in second]
    if order == sorted(order) and can_take_type(op.result, source.type):
        return source
    return successor(build, op, op.name, [source, build_constant(build, order)])


@rule(*_FLAGS)
def transpose_by_flag(op: Operation, build: Rewriter) -> bool:
    """The adjoint of a complex matrix is more than its transpose."""
    if isinstance(op.result.type.element, ComplexType):
        return False
    for index, (operand, flag) in enumerate(zip(op.operands, _FLAGS[op.name])):
        transpose = operand.defined_by(_TRANSPOSE)
        order = permutation_of(transpose) if transpose and is_effect_free(transpose) else None
        if transpose and order and order == [*range(len(order) - 2), len(order) - 1, len(order) - 2]:
            op.set_operand(index, transpose.operands[0])
            op.set_attr(flag, not op.get_flag(flag))
            build.released(op.parent, [operand])
            build.changed(op)
            return True
    return False


@rule("tf.Conv2D", "tf.DepthwiseConv2dNative")
def pad_as_same(op: Operation, build: Rewriter) -> bool:
    """Other amounts stay in their `tf.Pad`, as not every reader of graphs knows explicit padding."""
    pad, window = op.operands[0].defined_by("tf.Pad"), op.operands[1].type.shape
    if pad is None or op.get_str("padding") != "VALID" or not is_effect_free(pad):
        return False
    shape = pad.operands[0].type.shape
    if shape is None or window is None or len(shape) != 4 or DYNAMIC in window[:2]:
        return False
    strides, dilations = op.get_ints("strides") or [], op.get_ints("dilations") or [1] * 4
    if op.name != "tf.Conv2D" and set(dilations) != {1}:  # Not every depthwise kernel heeds its dilations.
        return False
    expected: list[tuple[int, int] | None] = [(0, 0)] * 4
    for axis, taps in zip((2, 3) if op.get_str("data_format") == "NCHW" else (1, 2), window):
        expected[axis] = _same_padding(shape[axis], (taps - 1) * dilations[axis] + 1, strides[axis])
    if paddings_of(pad) != expected:
        return False
    op.set_operand(0, pad.operands[0])
    op.set_attr("padding", "SAME")
    build.released(op.parent, [pad.result])
    build.changed(op)
    return True


def _same_padding(size: int, span: int, stride: int) -> tuple[int, int] | None:
    if stride < 1 or size == 0 or (size == DYNAMIC and stride != 1):
        return None
    total = max(span - (size % stride or stride), 0)
    return total // 2, total - total // 2
