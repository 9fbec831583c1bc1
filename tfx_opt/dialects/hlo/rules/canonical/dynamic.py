"""Ops that take sizes as operands become their static siblings once those are known."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.hlo.rules.canonical.declaring import make, producer, simplifies
from tfx_opt.ir import DYNAMIC, I32, Builder, DenseElementsAttr, IntegerType, Operation, TensorType, Value
from tfx_opt.ir.types import shapes_are_compatible
from tfx_opt.rewrite.worklist import Rewriter

_WINDOW = ("window_strides", "lhs_dilation", "rhs_dilation", "window_reversal")
_CONVOLUTION = ("dimension_numbers", "feature_group_count", "batch_group_count", "precision_config")


def _exact_type(op: Operation, shape: Sequence[int] | None) -> TensorType | None:
    """None if the shape is unknown, or is one with which the op would fail."""
    type = op.result.type
    if shape is None:
        shape = type.shape if type.has_static_shape else None
    if shape is None or min(shape, default=0) < 0 or not shapes_are_compatible(tuple(shape), type.shape):
        return None
    return TensorType(tuple(shape), type.element)


@simplifies("get_dimension_size")
def known_size(op: Operation, build: Builder) -> Value | None:
    size = (op.operands[0].type.shape or ())[value_of(op, "dimension")]
    if size == DYNAMIC or size >= 1 << 31:
        return None
    return build(f"{op.spec.dialect}.constant", like=op, value=DenseElementsAttr.of(TensorType((), I32), [size]))


@simplifies("set_dimension_size")
def set_size_that_it_has(op: Operation, build: Rewriter) -> Value | None:
    x, size = op.operands
    own = (x.type.shape or ())[value_of(op, "dimension")]
    return x if x.type is op.result.type and own != DYNAMIC and constant_ints(size) == [own] else None


@simplifies("dynamic_reshape")
def static_reshape(op: Operation, build: Rewriter) -> Value | None:
    x, shape = op.operands
    type = _exact_type(op, constant_ints(shape))
    if type and x.type.size == math.prod(type.shape or ()):
        return make(build, op, "reshape", x, type=type)
    inner = producer(x, "dynamic_reshape")
    if inner and inner.operands[0].type.element is x.type.element:
        return make(build, op, "dynamic_reshape", inner.operands[0], shape)
    return None


@simplifies("dynamic_broadcast_in_dim")
def static_broadcast(op: Operation, build: Rewriter) -> Value | None:
    (x, shape), axes = op.operands, value_of(op, "broadcast_dimensions")
    type = _exact_type(op, constant_ints(shape))
    if type and all(size in (1, (type.shape or ())[axis]) for size, axis in zip(x.type.shape or (), axes)):
        return make(build, op, "broadcast_in_dim", x, type=type, broadcast_dimensions=axes)
    return None


@simplifies("dynamic_iota")
def static_iota(op: Operation, build: Rewriter) -> Value | None:
    type = _exact_type(op, constant_ints(op.operands[0]))
    return make(build, op, "iota", type=type, iota_dimension=value_of(op, "iota_dimension")) if type else None


def all_constant(values: Sequence[Value]) -> list[list[int]] | None:
    found = [numbers for numbers in map(constant_ints, values) if numbers is not None]
    return found if len(found) == len(values) else None


def _static_slice(
    op: Operation, build: Rewriter, starts: list[int], limits: list[int], strides: list[int]
) -> Value | None:
    x = op.operands[0]
    axes = list(zip(starts, limits, strides, x.type.shape or ()))
    if not all(0 <= start <= limit <= size and stride > 0 for start, limit, stride, size in axes):
        return None
    type = _exact_type(op, [len(range(*axis[:3])) for axis in axes])
    if type is None:
        return None
    return make(build, op, "slice", x, type=type, start_indices=starts, limit_indices=limits, strides=strides)


@simplifies("real_dynamic_slice")
def slice_with_known_bounds(op: Operation, build: Rewriter) -> Value | None:
    bounds = all_constant(op.operands[1:])
    return _static_slice(op, build, *bounds) if bounds else None


@simplifies("real_dynamic_slice")
def slice_of_known_size(op: Operation, build: Builder) -> Value | None:
    """Its limits are its starts plus a constant."""
    x, starts, limits, strides = op.operands
    addition = producer(limits, "add")
    if addition is None or starts not in addition.operands or set(constant_ints(strides) or ()) != {1}:
        return None
    sizes = constant_ints(addition.operands[1] if addition.operands[0] is starts else addition.operands[0])
    type = _exact_type(op, sizes) if sizes and isinstance(starts.type.element, IntegerType) else None
    if type is None or not all(size <= extent for size, extent in zip(sizes or (), x.type.shape or ())):
        return None
    one, scalar = TensorType((1,), starts.type.element), TensorType((), starts.type.element)
    indices = []
    for axis in range(type.rank or 0):
        start = make(build, op, "slice", starts, type=one, start_indices=[axis], limit_indices=[axis + 1], strides=[1])
        indices.append(make(build, op, "reshape", start, type=scalar))
    return make(build, op, "dynamic_slice", x, *indices, type=type, slice_sizes=sizes)


@simplifies("dynamic_slice")
def slice_with_known_starts(op: Operation, build: Rewriter) -> Value | None:
    (x, *indices), sizes = op.operands, value_of(op, "slice_sizes")
    if not x.type.has_static_shape:
        return None
    starts = []
    for index, size, extent in zip(indices, sizes, x.type.shape or ()):
        if (start := [0] if size == extent else constant_ints(index)) is None:
            return None
        starts.append(min(max(start[0], 0), extent - size))
    return _static_slice(op, build, starts, [start + size for start, size in zip(starts, sizes)], [1] * len(sizes))


@simplifies("dynamic_pad")
def static_pad(op: Operation, build: Rewriter) -> Value | None:
    x, value, *operands = op.operands
    amounts = all_constant(operands)
    if not amounts or not x.type.has_static_shape or min(amounts[2], default=0) < 0:
        return None
    axes = zip(x.type.shape or (), *amounts)
    type = _exact_type(op, [low + size + max(size - 1, 0) * gap + high for size, low, high, gap in axes])
    named = dict(zip(("edge_padding_low", "edge_padding_high", "interior_padding"), amounts))
    return make(build, op, "pad", x, value, type=type, **named) if type else None


@simplifies("dynamic_gather")
def static_gather(op: Operation, build: Rewriter) -> Value | None:
    (x, indices, operand), numbers = op.operands, value_of(op, "dimension_numbers")
    sizes, dropped = constant_ints(operand), (*numbers.collapsed_slice_dims, *numbers.operand_batching_dims)
    if sizes is None or any(sizes[axis] > 1 for axis in dropped):
        return None
    if not all(size >= 0 and (extent == DYNAMIC or size <= extent) for size, extent in zip(sizes, x.type.shape or ())):
        return None
    kept = tuple([size for axis, size in enumerate(sizes) if axis not in dropped])
    if not shapes_are_compatible(kept, tuple([(op.result.type.shape or ())[axis] for axis in numbers.offset_dims])):
        return None
    is_sorted = op.attributes.get("indices_are_sorted")
    return make(
        build, op, "gather", x, indices, dimension_numbers=numbers, slice_sizes=sizes, indices_are_sorted=is_sorted
    )


@simplifies("dynamic_conv")
def static_convolution(op: Operation, build: Rewriter) -> Value | None:
    lhs, rhs, operand = op.operands
    if (amounts := constant_ints(operand)) is None:
        return None
    kept: dict[str, Any] = {name: op.attributes.get(name) for name in (*_WINDOW, *_CONVOLUTION)}
    return make(build, op, "convolution", lhs, rhs, padding=list(zip(amounts[::2], amounts[1::2])) or None, **kept)
