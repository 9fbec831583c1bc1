from __future__ import annotations

from string import ascii_lowercase

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Steps,
    Term,
    cast,
    lowers,
    ranked_shape,
    require,
    shape_of,
    vector,
)
from tfx_opt.dialects.tf.rules.lowering.xla_axes import dimension_numbers
from tfx_opt.ir import DYNAMIC, I64, DenseElementsAttr, Operation, TensorType
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet

_RULES = RuleSet()


@function_pass("quant-convert-tf-xla-op-to-tf-op")
def xla_ops_to_tf(function: Func) -> None:
    """Write `tf.XlaDotV2` as `tf.Einsum`, and a `tf.XlaGather` of one slice as `tf.Slice`, which run without XLA.

    Ranks must be known. A product stays if its operands and its result differ in type.
    """
    apply_rules(function, _RULES)


@lowers(_RULES, "tf.XlaDotV2")
def dot_to_einsum(op: Operation, steps: Steps) -> Term:
    x, y = op.operands
    require(x.type.element is y.type.element is op.result.type.element, "it mixes types")
    axes, left_rank, right_rank = dimension_numbers(op, "Dot"), len(ranked_shape(x)), len(ranked_shape(y))
    require(left_rank + right_rank <= len(ascii_lowercase), "it has too many axes")
    ours = [*axes.lhs_batch_dimensions, *axes.lhs_contracting_dimensions]
    theirs = [*axes.rhs_batch_dimensions, *axes.rhs_contracting_dimensions]
    are_paired = len(ours) == len(theirs) and len(axes.lhs_batch_dimensions) == len(axes.rhs_batch_dimensions)
    require(are_paired and _are_axes(ours, left_rank) and _are_axes(theirs, right_rank), "its axes do not fit")

    left, fresh = ascii_lowercase[:left_rank], iter(ascii_lowercase[left_rank:])
    shared = {their: left[our] for our, their in zip(ours, theirs)}
    right = "".join(shared.get(axis) or next(fresh) for axis in range(right_rank))
    batch = [left[axis] for axis in axes.lhs_batch_dimensions]
    free = [label for label in left + right if label not in shared.values()]
    return tf.Einsum(x, y, equation=f"{left},{right}->{''.join(batch + free)}").typed(op.result.type)


def _are_axes(axes: list[int], rank: int) -> bool:
    return len(set(axes) & set(range(rank))) == len(axes)


@lowers(_RULES, "tf.XlaGather")
def gather_to_slice(op: Operation, steps: Steps) -> Term:
    x, starts, sizes = op.operands
    axes, rank = dimension_numbers(op, "Gather"), len(ranked_shape(x))
    indexed, collapsed = list(axes.start_index_map), list(axes.collapsed_slice_dims)
    require(starts.type.shape == (len(indexed),) and axes.index_vector_dim == 0, "it takes several slices")
    require(sizes.type.shape == (rank,) and not axes.operand_batching_dims, "its operands do not fit")
    require(_are_axes(indexed, rank) and _are_axes(collapsed, rank), "its axes do not fit")
    kept = [axis for axis in range(rank) if axis not in collapsed]
    require(op.result.type.rank in (None, len(kept)), "its result does not fit")

    places = DenseElementsAttr.of(TensorType((len(indexed), 1), I64), indexed)
    begin = steps(tf.TensorScatterUpdate(vector([0] * rank), places, cast(starts, I64), bad_indices_policy=""))
    extent = steps(cast(sizes, I64))
    change = "this gather will fail, and no longer move its slice, where that reaches outside"
    if constant_ints(starts) is not None or not take_hazard(op, change):
        begin = steps(tf.Maximum(tf.Minimum(begin, tf.Sub(shape_of(x, I64), extent)), vector([0] * rank)))

    known = constant_ints(sizes)
    shape = [known[axis] for axis in kept] if known else list(op.result.type.shape or [DYNAMIC] * len(kept))
    whole = tuple(shape[kept.index(axis)] if axis in kept else 1 for axis in range(rank))
    piece = tf.Slice(x, begin, extent).typed(TensorType(None if op.result.type.rank is None else whole, x.type.element))
    if shape.count(DYNAMIC) > 1 or 0 in shape:
        return tf.Squeeze(piece, squeeze_dims=collapsed).typed(op.result.type) if collapsed else piece
    return tf.Reshape(piece, vector(shape)).typed(op.result.type)
