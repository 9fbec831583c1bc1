"""The ops that broadcast their operands, and `constant_like`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from tfx_opt.dialects.hlo.ops.table import TABLE, short_name
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.hlo.rules.building import (
    body,
    broadcast,
    chlo,
    full_like,
    hlo,
    imitating,
    rank_of,
    scalar,
    shape_of,
    tensor,
)
from tfx_opt.dialects.hlo.rules.building.arithmetic import broadcast_layout
from tfx_opt.dialects.hlo.rules.building.drafts import Eager
from tfx_opt.dialects.hlo.rules.chlo.conversion import lowers_chlo
from tfx_opt.dialects.shape import WITNESS
from tfx_opt.ir import DYNAMIC, Attribute, FloatAttr, IntegerAttr, Operation, Type, Value
from tfx_opt.ir.types import INDEX
from tfx_opt.rewrite.expressions import Decline

_shape = Eager("shape")
_PREFIX = "chlo.broadcast_"
_STAY_IN_CHLO = ("next_after", "polygamma", "zeta")


@lowers_chlo(*[name.removeprefix("chlo.") for name in TABLE.names() if name.startswith(_PREFIX)])
def broadcast_operands(*operands: Value, node: Operation) -> Value:
    name = short_name(node).removeprefix("broadcast_")
    words = {key: value_of(node, key) for key in ("comparison_direction", "compare_type") if key in node.attributes}
    compute = partial((chlo if name in _STAY_IN_CHLO else hlo)[name], **words)
    rank, given = max(map(rank_of, operands)), value_of(node, "broadcast_dimensions")
    last = [list(range(rank - rank_of(x), rank)) for x in operands]
    is_as_numpy = not given or all(len(axes) == rank or axes == list(given) for axes in last)
    if imitating() and is_as_numpy and not all(x.type.has_static_shape for x in operands):
        return _with_shape_ops(compute, operands, last, node.result.type)
    sizes, placed = broadcast_layout(operands, given)
    spread = [broadcast(x, sizes, axes) for x, axes in zip(operands, placed)]
    return compute(*spread, type=tensor(shape_of(spread[-1]), node.result.type.element))


def _extents(x: Value) -> Value:
    return _shape.shape_of(x, type=tensor([rank_of(x)], INDEX))


def _with_shape_ops(
    compute: Callable[..., Value], operands: Sequence[Value], placed: Sequence[list[int]], type: Type
) -> Value:
    rank = max(map(len, placed))
    result = tensor(type.shape or [DYNAMIC] * rank, type.element)

    def assumed() -> Value:
        extents = _shape.broadcast(list(map(_extents, operands)), type=tensor([rank], INDEX))
        spread = [
            hlo.dynamic_broadcast_in_dim(
                x, extents, broadcast_dimensions=axes, type=tensor(result.shape or (), x.type.element)
            )
            for x, axes in zip(operands, placed)
        ]
        return compute(*spread, type=result)

    witness = _shape.cstr_broadcastable(list(map(_extents, operands)), type=WITNESS)
    return _shape.assuming(witness, regions=[body([], assumed, "shape.assuming_yield")], type=result)


@lowers_chlo("constant")
def constant(*, value: Attribute, result_types: Sequence[Type]) -> Value:
    return hlo.constant(value=value, type=result_types[0])


@lowers_chlo("constant_like")
def constant_like(x: Value, *, value: Attribute, result_types: Sequence[Type]) -> Value:
    if not isinstance(value, IntegerAttr | FloatAttr):
        raise Decline(f"its value {value} is no integer or float")
    element = result_types[0].element
    if not imitating() or x.type.has_static_shape:
        return full_like(x, value.value, element)
    number, type = scalar(value.value, element), tensor(shape_of(x), element)
    return hlo.dynamic_broadcast_in_dim(number, _extents(x), broadcast_dimensions=[], type=type)
