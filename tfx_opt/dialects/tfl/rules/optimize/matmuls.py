"""Reshapes and transposes around `tfl.batch_matmul`, as `tensordot` and `einsum` leave them."""

from __future__ import annotations

import math

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tfl.rules.adjoints import (
    ADJOINTS,
    absorb_transpose_of_groups,
    can_flip_adjoint,
    is_weights,
    with_adjoint_of,
)
from tfx_opt.dialects.tfl.rules.optimize.layers import DENSE
from tfx_opt.dialects.tfl.rules.optimize.operands import (
    ACTIVATION,
    has_rank_at_most,
    is_float,
    is_plain,
    permutation_of,
    sole_producer,
    static_shape,
)
from tfx_opt.dialects.tfl.rules.optimize.replacements import rebuild, reshape, shaped
from tfx_opt.dialects.tfl.rules.transposes import last_two_swapped, transpose_of, transposed
from tfx_opt.ir import F32, UNIT, Builder, Operation, Value
from tfx_opt.ir.attributes import AttributeLike
from tfx_opt.ir.types import NoneType, Shape
from tfx_opt.rewrite.rule_set import RuleSet

early = RuleSet()
rules = RuleSet()
late = RuleSet()
canonical_forms = RuleSet()

MATMUL = "tfl.batch_matmul"
_MOST_RANK = 5


def _flattened_product(value: Value) -> tuple[Operation, Value, Shape] | None:
    """A product of reshaped rows with one matrix: the op, what was reshaped, and the matrix's shape."""
    product = sole_producer(value, MATMUL)
    source = product and product.operands[0].defined_by("tfl.reshape")
    if not product or not source or product.get_flag("adj_x") or not static_shape(value):
        return None
    matrix = static_shape(product.operands[1])
    if not matrix or math.prod(matrix[:-2]) != 1 or not static_shape(source.operands[0]):
        return None
    return product, source.operands[0], (*matrix[:-2], *matrix[-2:][:: -1 if product.get_flag("adj_y") else 1])


@early("tfl.reshape")
@late("tfl.reshape")
def reshapes_around_matmul(op: Operation, build: Builder) -> Value | None:
    """Rows that are flattened for a product and then arranged again can be arranged first."""
    found, shape = _flattened_product(op.operands[0]), static_shape(op.result)
    if not found or not shape:
        return None
    product, x, matrix = found
    depth, width = matrix[-2:]
    given = x.type.shape or ()
    if shape[-1] == width:
        rows = shape[:-1]
    elif given[-1:] == (depth,) and shape[: len(given) - 1] == given[:-1]:
        rows = given[:-1]
    else:
        return None
    if not len(matrix) <= len(rows) + 1 <= _MOST_RANK:
        return None
    operands = [reshape(build, x, (*rows, depth)), product.operands[1]]
    result = rebuild(build, product, operands, shaped(op.result, (*rows, width)))
    return result if result.type is op.result.type else rebuild(build, op, [result, op.operands[1]], op.result.type)


def _swaps_last_axes(op: Operation | None) -> bool:
    order = permutation_of(op)
    return order is not None and order == last_two_swapped(len(order))


def _is_dense_layer(op: Operation) -> bool:
    """Whether the product is of rows with a transposed matrix."""
    weights = op.operands[1].defined_by("tfl.transpose")
    return not any(map(op.get_flag, ADJOINTS)) and permutation_of(weights) == [1, 0]


def _as_dense_layer(op: Operation, weights: Value, build: Builder) -> Value:
    bias = build("tfl.no_value", type=NoneType(), value=UNIT)
    attributes = {name: value for name, value in op.attributes.items() if name not in ADJOINTS}
    options: dict[str, AttributeLike] = {ACTIVATION: "NONE", "keep_num_dims": True, "weights_format": "DEFAULT"}
    return build.op(DENSE, [op.operands[0], weights, bias], op.result_types, {**attributes, **options}).result


@rules(MATMUL)
def matmul_with_quantized_weights(op: Operation, build: Builder) -> Value | None:
    """Only a dense layer takes weights with a scale for each channel."""
    source = transpose_of(op.operands[1])
    if not source or not _is_dense_layer(op) or not source.source.defined_by("tfl.pseudo_qconst"):
        return None
    grid = source.source.type.element
    is_symmetric = isinstance(grid, UniformType) and grid.axis in (None, 0) and not any(grid.zero_points)
    return _as_dense_layer(op, source.source, build) if is_symmetric else None


@canonical_forms(MATMUL)
def matmul_as_dense(op: Operation, build: Builder) -> Value | None:
    source = transpose_of(op.operands[1])
    is_of_floats = all(type.element is F32 for type in op.operand_types)
    return _as_dense_layer(op, source.source, build) if source and is_of_floats and _is_dense_layer(op) else None


@rules(MATMUL)
def transpose_as_adjoint(op: Operation, build: Builder) -> Value | None:
    """A product that is a dense layer is left to become one."""
    for side, operand in enumerate(op.operands):
        source = operand.defined_by("tfl.transpose") if can_flip_adjoint(op, side) else None
        if source and _swaps_last_axes(source) and is_plain(operand) and not (side == 1 and _is_dense_layer(op)):
            return with_adjoint_of(build, op, side, source.operands[0])
    return None


late.add(MATMUL, absorb_transpose_of_groups)


def _rotation_of(op: Operation | None) -> int | None:
    """How many axes a transpose takes from the front to the back, if that is all it does."""
    order = permutation_of(op)
    return order[0] if order and order == [*range(order[0], len(order)), *range(order[0])] else None


def _as_matrix(shape: Shape, split: int) -> Shape:
    return math.prod(shape[:split]), math.prod(shape[split:])


def _can_swap(product: Operation) -> bool:
    """Weights stay on the right."""
    return all(map(is_float, product.operands)) and not is_weights(product.operands[1])


def _swapped(build: Builder, product: Operation) -> Value:
    """The transpose of a ranked product."""
    *batch, height, width = product.result.type.shape or ()
    type = shaped(product.result, (*batch, width, height))
    adj_x, adj_y = map(product.get_flag, ADJOINTS)
    return rebuild(build, product, product.operands[::-1], type, adj_x=not adj_y, adj_y=not adj_x)


@rules("tfl.transpose")
def transpose_of_matmul(op: Operation, build: Builder) -> Value | None:
    product = sole_producer(op.operands[0], MATMUL)
    if not product or not _swaps_last_axes(op) or not has_rank_at_most(_MOST_RANK, product.result):
        return None
    return _swapped(build, product) if _can_swap(product) else None


@late("tfl.transpose")
def rotation_of_matmul(op: Operation, build: Builder) -> Value | None:
    """Splitting the axes of a matrix and rotating them is transposing it and then splitting them."""
    unflatten = sole_producer(op.operands[0], "tfl.reshape")
    product = unflatten and sole_producer(unflatten.operands[0], MATMUL)
    shape, wanted = static_shape(op.operands[0]), static_shape(op.result)
    if not product or not shape or not wanted or not (split := _rotation_of(op)) or not _can_swap(product):
        return None
    if product.result.type.shape != _as_matrix(shape, split):
        return None
    return reshape(build, _swapped(build, product), wanted)


@rules(MATMUL)
def constant_to_the_right(op: Operation, build: Builder) -> Value | None:
    """Only there is it packed ahead of time, or quantized."""
    if not constant_of(op.operands[0]) or not _can_swap(op) or op.result.type.rank != 2:
        return None
    return transposed(build, _swapped(build, op), [1, 0])
