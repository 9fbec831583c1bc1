"""Reductions that reduce nothing, or whose axes are put back; and `topk_v2` that finds more than is used."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tfl.rules.optimize.operands import sole_producer
from tfx_opt.dialects.tfl.rules.optimize.replacements import PSEUDO_CONSTANT, rebuild, scalar
from tfx_opt.ir import DYNAMIC, I32, Builder, Operation, TensorType, Value
from tfx_opt.ir.types import Shape
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

rules = RuleSet()
late = RuleSet()

_REDUCTIONS = (
    *("tfl.sum", "tfl.mean", "tfl.reduce_prod", "tfl.reduce_max", "tfl.reduce_min"),
    *("tfl.reduce_any", "tfl.reduce_all"),
)


def _kept_shape(op: Operation) -> Shape | None:
    """The shape of the op's operand, with 1 for each of the axes that it works along."""
    shape, axes = op.operands[0].type.shape, constant_ints(op.operands[1])
    if shape is None or axes is None or (shape and not all(-len(shape) <= axis < len(shape) for axis in axes)):
        return None
    return tuple([1 if axis in axes or axis - len(shape) in axes else size for axis, size in enumerate(shape)])


@rules(*_REDUCTIONS, "tfl.cumsum")
def along_axes_of_one(op: Operation, build: Builder) -> Value | None:
    x = op.operands[0]
    is_idle = x.type is op.result.type and x.type.shape is not None and _kept_shape(op) == x.type.shape
    return x if is_idle and not op.get_flag("exclusive") else None


@rules("tfl.reshape")
def reshape_as_keep_dims(op: Operation, build: Builder) -> Value | None:
    reduction, shape = sole_producer(op.operands[0], *_REDUCTIONS), op.result.type.shape
    if not reduction or not shape or shape.count(DYNAMIC) > 1 or 0 in shape or _kept_shape(reduction) != shape:
        return None
    return rebuild(build, reduction, reduction.operands, op.result.type, keep_dims=True)


def _leading_count(user: Operation, value: Value) -> int | None:
    """How many elements a slice takes from the start of each row of `value`, if it takes from every row."""
    shape = value.type.shape
    if user.name != "tfl.slice" or user.operands[0] is not value or not shape:
        return None
    begin, sizes = map(constant_ints, user.operands[1:])
    if begin != [0] * len(shape) or not sizes or len(sizes) != len(shape) or sizes[-1] < 1:
        return None
    return sizes[-1] if all(size in (-1, whole) for size, whole in zip(sizes[:-1], shape)) else None


@late("tfl.topk_v2")
def top_k_of_slices(op: Operation, rewriter: Rewriter) -> bool:
    if any(result.use_count > 1 for result in op.results):
        return False
    slices = {user: result for result in op.results for user in result.users}
    counts = {_leading_count(user, result) for user, result in slices.items()}
    given = constant_ints(op.operands[1])
    if len(counts) != 1 or not (count := counts.pop()) or not given or count > given[0]:
        return False
    shape = next(iter(slices)).result.type.shape
    operands = [op.operands[0], scalar(rewriter, count, I32, PSEUDO_CONSTANT)]
    types = [TensorType(shape, type.element) for type in op.result_types]
    fewer = rewriter.op(op.name, operands, types, op.attributes)
    for user, result in slices.items():
        rewriter.replace(user, [fewer.results[result.index]])
    rewriter.erase(op)
    return True
