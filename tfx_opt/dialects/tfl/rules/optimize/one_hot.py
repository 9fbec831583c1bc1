"""One-hot encodings: those that were written as comparisons, and those that only pick a row of weights."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tfl.rules.optimize.layers import DENSE, Layer
from tfx_opt.dialects.tfl.rules.optimize.operands import (
    activation_of,
    float_array,
    is_absent,
    sole_producer,
    splat_of,
    static_shape,
)
from tfx_opt.dialects.tfl.rules.optimize.replacements import (
    PSEUDO_CONSTANT,
    array_constant,
    can_reshape_to,
    rebuild,
    reshape,
    scalar,
    shaped,
)
from tfx_opt.ir import F32, I1, I32, I64, Builder, IntegerAttr, IntegerType, Operation, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.rule_set import RuleSet

rules = RuleSet()

_EXACT_IN_F32 = 1 << 24


@rules("tfl.equal")
def comparison_as_one_hot(op: Operation, build: Builder) -> Value | None:
    """A column of indices, compared with 0, 1, 2 and so on."""
    column, constant = op.operands
    shape = column.type.shape or ()
    if len(shape) < 2 or shape[-1] != 1 or column.type.element is not I32 or not can_reshape_to(shape):
        return None
    classes = constant_ints(constant) if constant.type.rank == 1 else None
    if not classes or len(classes) < 2 or classes != list(range(len(classes))):
        return None
    indices = reshape(build, column, shape[:-1])
    depth, on, off = scalar(build, len(classes), I32), scalar(build, 1, I1), scalar(build, 0, I1)
    return build("tfl.one_hot", indices, depth, on, off, like=op, axis=IntegerAttr(-1, I32))


@rules("tfl.cast")
def cast_of_one_hot(op: Operation, build: Builder) -> Value | None:
    source, element = sole_producer(op.operands[0], "tfl.one_hot"), op.result.type.element
    if not source or element not in (F32, I32, I64) or not isinstance(source.result.type.element, IntegerType):
        return None
    on, off = map(splat_of, source.operands[2:])
    if on is None or off is None or max(abs(on), abs(off)) > _EXACT_IN_F32:
        return None
    operands = [*source.operands[:2], scalar(build, on, element), scalar(build, off, element)]
    return rebuild(build, source, operands, op.result.type)


@rules(DENSE)
def dense_of_one_hot(op: Operation, build: Builder) -> Value | None:
    layer = Layer.of(op)
    source = layer and layer.input.defined_by("tfl.one_hot")
    if not layer or not source or not is_absent(layer.bias) or activation_of(op) != "NONE":
        return None
    indices, depth, on, off = source.operands
    weights = float_array(layer.weights)
    if weights is None or constant_ints(depth) != [weights.shape[1]] or (splat_of(on), splat_of(off)) != (1, 0):
        return None
    if indices.type.element is not I32 or source.get_int("axis") not in (-1, indices.type.rank):
        return None
    count, shape = indices.type.size, static_shape(op.result)
    if indices.type.rank != 1 and not (count and shape):
        return None
    if not take_hazard(op, "becomes a lookup, which fails for an index that is out of range"):
        return None
    if indices.type.rank == 1 or not count or not shape:
        return build("tfl.embedding_lookup", indices, array_constant(build, weights.T), like=op)
    flat = reshape(build, indices, [count], PSEUDO_CONSTANT)
    table = array_constant(build, weights.T)
    rows = build("tfl.embedding_lookup", flat, table, type=shaped(op.result, (count, len(weights))))
    return reshape(build, rows, shape)
