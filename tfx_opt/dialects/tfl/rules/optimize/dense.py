"""Dense layers: the reshapes around them, and the cases in which a cheaper op will do."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.tfl.rules.optimize.layers import DENSE, Layer
from tfx_opt.dialects.tfl.rules.optimize.operands import (
    MOST_BROADCAST_RANK,
    activation_of,
    broadcasts_into,
    float_array,
    has_rank_at_most,
    is_absent,
    is_float,
    sole_producer,
    splat_of,
    static_shape,
)
from tfx_opt.dialects.tfl.rules.optimize.reordering import UNARY
from tfx_opt.dialects.tfl.rules.optimize.replacements import (
    array_constant,
    rebuild,
    reshape,
    shaped,
)
from tfx_opt.dialects.tfl.rules.transposes import transposed
from tfx_opt.ir import DYNAMIC, Builder, Operation, Value
from tfx_opt.rewrite.rule_set import RuleSet

early = RuleSet()
rules = RuleSet()
late = RuleSet()
canonical_forms = RuleSet()


def _dense_before(value: Value) -> Operation | None:
    """The dense layer that gives only `value`, to one user, with a row for each row of its input."""
    op = value.defined_by(DENSE)
    return op if op and len(op.results) == 1 and value.use_count == 1 and _is_by_rows(op, op.operands[0]) else None


def _is_by_rows(dense: Operation, x: Value) -> bool:
    """Whether the last axis of `x` is as long as the weights take. If not, the layer cuts other rows from it."""
    shape, weights = x.type.shape, dense.operands[1].type.shape
    return bool(shape and weights and shape[-1] == weights[-1] != DYNAMIC)


@early(DENSE)
@late(DENSE)
def reshape_before_dense(op: Operation, build: Builder) -> Value | None:
    """A layer that does not keep the dimensions flattens its input anyway."""
    source = op.operands[0].defined_by("tfl.reshape")
    if not source or len(op.results) != 1 or op.get_flag("keep_num_dims") or not _is_by_rows(op, source.operands[0]):
        return None
    return rebuild(build, op, [source.operands[0], *op.operands[1:]], op.result.type)


@canonical_forms(DENSE)
def squeeze_before_dense(op: Operation, build: Builder) -> Value | None:
    """The layer itself can drop axes of size 1 in front of a matrix."""
    source = op.operands[0].defined_by("tfl.reshape")
    before, after = source and static_shape(source.operands[0]), static_shape(op.operands[0])
    if not source or not before or not after or len(after) != 2 or before[-2:] != after or len(op.results) != 1:
        return None
    return rebuild(build, op, [source.operands[0], *op.operands[1:]], op.result.type, keep_num_dims=False)


@early("tfl.reshape")
@late("tfl.reshape")
def reshape_after_dense(op: Operation, build: Builder) -> Value | None:
    """One that brings back the dimensions of the input, perhaps after an activation that the layer cannot take in."""
    activation = sole_producer(op.operands[0], *UNARY)
    dense = _dense_before((activation or op).operands[0])
    shape = op.result.type.shape
    if not dense or not shape or shape.count(DYNAMIC) > 1 or 0 in shape:
        return None
    x, weights = [operand.type.shape or () for operand in dense.operands[:2]]
    if shape != (*x[:-1], weights[0]):
        return None
    kept = rebuild(build, dense, dense.operands, shaped(dense.result, shape), keep_num_dims=True)
    return rebuild(build, activation, [kept], op.result.type) if activation else kept


@late("tfl.reshape")
def join_reshapes_around_dense(op: Operation, build: Builder) -> Value | None:
    """A reshape of the rows moves in front of the layer, where there is one already."""
    dense = _dense_before(op.operands[0])
    shape, before = static_shape(op.result), static_shape(op.operands[0])
    if not dense or not dense.operands[0].defined_by("tfl.reshape") or not shape or not before:
        return None
    x = static_shape(dense.operands[0])
    if not x or shape[-1] != before[-1] or not dense.get_flag("keep_num_dims"):
        return None
    rows = reshape(build, dense.operands[0], (*shape[:-1], x[-1]))
    return rebuild(build, dense, [rows, *dense.operands[1:]], op.result.type)


@late("tfl.reshape")
def keep_dimensions_before_reshape(op: Operation, build: Builder) -> Value | None:
    """Accelerators prefer a layer that keeps the dimensions, and before a reshape it costs nothing."""
    dense = _dense_before(op.operands[0])
    if not dense or dense.get_flag("keep_num_dims"):
        return None
    x, flat = static_shape(dense.operands[0]), static_shape(dense.result)
    if not x or not flat or len(x) <= 2:
        return None
    kept = rebuild(build, dense, dense.operands, shaped(dense.result, (*x[:-1], flat[-1])), keep_num_dims=True)
    return rebuild(build, op, [kept, op.operands[1]], op.result.type)


@late(DENSE)
def dense_of_one_input(op: Operation, build: Builder) -> Value | None:
    """With one input and no bias, a layer only multiplies."""
    layer = Layer.of(op)
    if not layer or not is_absent(layer.bias) or not _is_by_rows(op, layer.input):
        return None
    weights = float_array(layer.weights)
    if weights is None or weights.shape[1] != 1 or not has_rank_at_most(MOST_BROADCAST_RANK, layer.input):
        return None
    if not op.get_flag("keep_num_dims") and layer.input.type.rank != 2:
        return None
    factors = array_constant(build, weights.reshape(-1))
    return build("tfl.mul", layer.input, factors, like=op, fused_activation_function=activation_of(op))


@late(DENSE)
def constant_input_as_weights(op: Operation, build: Builder) -> Value | None:
    """Only constant weights are packed ahead of time, or quantized."""
    layer = Layer.of(op)
    if not layer or not is_absent(layer.bias) or op.get_flag("keep_num_dims") or activation_of(op) != "NONE":
        return None
    x, weights, shape = layer.input, layer.weights, op.result.type.shape
    if not constant_of(x) or constant_of(weights) or weights.defined_by("tfl.dequantize") or not is_float(weights):
        return None
    if not shape or not len(shape) == x.type.rank == 2 or not _is_by_rows(op, x):
        return None
    swapped = rebuild(build, op, [weights, x, layer.bias], shaped(op.result, shape[::-1]))
    return transposed(build, swapped, [1, 0])


@rules("tfl.select_v2")
def mask_rows_once(op: Operation, build: Builder) -> Value | None:
    """Rows that are masked after a layer need no mask before it."""
    mask = op.operands[0]
    for side in (1, 2):
        dense = op.operands[side].defined_by(DENSE)
        inner = dense and dense.operands[0].defined_by("tfl.select_v2")
        if not dense or not inner or inner.operands[0] is not mask or (mask.type.shape or ())[-1:] != (1,):
            continue
        x, filler = inner.operands[side], inner.operands[3 - side]
        if len(dense.results) != 1 or dense.result.use_count != 1 or not dense.get_flag("keep_num_dims"):
            continue
        if splat_of(filler) is not None and all(broadcasts_into(v.type.shape, x.type.shape) for v in (mask, filler)):
            operands = list(op.operands)
            operands[side] = rebuild(build, dense, [x, *dense.operands[1:]], dense.result.type)
            return rebuild(build, op, operands, op.result.type)
    return None
