"""The conditions that the op table states. A row is what the error says, a rule's name, and the rule's arguments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

from tfx_opt.dialects.quant.types import QuantizedType, UniformType
from tfx_opt.dialects.tf.verifiers.common import differ, size_of
from tfx_opt.dialects.tfl.ops.constraints import NONE, QUINT8, is_quantized
from tfx_opt.ir import DYNAMIC, I32, Operation, Type, Value
from tfx_opt.ir.types import I8, UI8, shapes_are_compatible
from tfx_opt.shapes.dims import SCALAR, ShapeError, broadcast

_WIDEST_ARITHMETIC = 6
"""The highest rank at which `add`, `sub` and `mul` broadcast."""


def check_conditions(rows: Sequence[Sequence[Any]], op: Operation) -> None:
    for says, rule, *arguments in rows:
        if not RULES[rule](op, *arguments):
            raise op.error(f"failed to verify that {says}")


def are_stored_alike(left: Type, right: Type) -> bool:
    """Whether two element types are the same, but perhaps for how they are quantized."""
    if isinstance(left, QuantizedType) and isinstance(right, QuantizedType):
        return left.storage.width == right.storage.width
    return left is right or {left, right} == {UI8, QUINT8}


def check_same_scale(op: Operation, *, but_for_uint8: bool = False) -> None:
    """The op only moves stored values about. It may move the quantized axis too."""
    elements = [value.type.element for value in (*op.operands, *op.results)]
    quantized = [element for element in elements if isinstance(element, UniformType)]
    for first, other in pairwise(quantized):
        is_same = (first.scales, first.zero_points) == (other.scales, other.zero_points)
        if first.storage is not other.storage or not (is_same or (but_for_uint8 and first.storage is UI8)):
            raise op.error(f"quantization parameters violate the same scale constraint: {first} vs. {other}")


def _values(op: Operation, operands: list[int], results: Sequence[int] = ()) -> list[Value]:
    """Those that the op has, and that are not left out."""
    values = [op.operands[index] for index in operands if index < len(op.operands)]
    return [value for value in (*values, *[op.results[index] for index in results]) if value.type is not NONE]


def _is_given(op: Operation, index: int) -> bool:
    return op.operands[index].type is not NONE


def _rank(op: Operation, index: int, least: int, most: int | None) -> bool:
    rank = op.operands[index].type.rank
    return rank is None or (least <= rank and (most is None or rank <= most))


def _effective_rank(op: Operation, index: int, most: int) -> bool:
    return sum([size != 1 for size in op.operands[index].type.shape or ()]) <= most


def _rank_with_new_axes(op: Operation, most: int) -> bool:
    return _rank(op, 0, 0, most - (op.get_int("new_axis_mask") or 0).bit_count())


def _size(op: Operation, index: int, axis: int, least: int, most: int) -> bool:
    size = size_of(op.operands[index], axis)
    return size == DYNAMIC or least <= size <= most


def _same_size(op: Operation, left: int, left_axis: int, right: int, right_axis: int) -> bool:
    return not differ(size_of(op.operands[left], left_axis), size_of(op.operands[right], right_axis))


def _count(op: Operation, index: int, count: int) -> bool:
    return op.operands[index].type.size in (None, count)


def _one_element(op: Operation, index: int) -> bool:
    return op.operands[index].type.shape in ((), (1,))


def _bias_for_each(op: Operation, filter: int, bias: int, axis: int) -> bool:
    channels = size_of(op.operands[filter], axis)
    return channels == DYNAMIC or _count(op, bias, channels)


def _row_for_each_axis(op: Operation, tensor: int, table: int) -> bool:
    rank = op.operands[tensor].type.rank
    return rank is None or not differ(rank, size_of(op.operands[table], 0))


def _stored_alike(op: Operation, operands: list[int], results: list[int]) -> bool:
    elements = [value.type.element for value in _values(op, operands, results)]
    return all(are_stored_alike(elements[0], element) for element in elements)


def _same_element(op: Operation, operands: list[int], results: list[int]) -> bool:
    return len({value.type.element for value in _values(op, operands, results)}) <= 1


def _product_element(op: Operation) -> bool:
    elements = [value.type.element for value in (*op.operands, op.result)]
    return elements == [I8, I8, I32] or are_stored_alike(elements[0], elements[2])


def _broadcasts(op: Operation, operands: list[int], most: int) -> bool:
    """Up to a rank, shapes need only broadcast. Above it they must be known to be equal."""
    values = _values(op, operands)
    try:
        reduce(broadcast, [SCALAR, *[value.type.shape for value in values if value.type.has_static_shape]])
    except ShapeError:
        return False
    if max([value.type.rank or 0 for value in values]) <= most:
        return True
    if all(value.type.has_static_shape for value in values):
        return len({value.type.shape for value in values}) == 1
    sources = [value.defined_by("tfl.broadcast_to") for value in values]
    shapes = {None if source is None else source.operands[1] for source in sources}
    return len(shapes) == 1 and (shape := shapes.pop()) is not None and bool(shape.defined_by("tfl.broadcast_args"))


def _arithmetic_shapes(op: Operation, can_broadcast: bool) -> bool:
    if can_broadcast:
        return _broadcasts(op, [0, 1], _WIDEST_ARITHMETIC)
    return shapes_are_compatible(*[type.shape for type in op.operand_types])


def _add_shapes(op: Operation) -> bool:
    return _stored_alike(op, [0, 1], []) and _arithmetic_shapes(op, not is_quantized(op.result.type.element, 16))


def _mul_shapes(op: Operation) -> bool:
    result = op.result.type.element
    narrows = is_quantized(op.operands[0].type.element, 16) and isinstance(result, QuantizedType)
    return _arithmetic_shapes(op, not narrows or is_quantized(result, 16))


def _all_or_none(op: Operation, operands: list[int]) -> bool:
    return len({_is_given(op, index) for index in operands}) == 1


def _peepholes(op: Operation, *cells: list[int]) -> bool:
    """Each cell is the positions of its input gate's weights, and of the first of its three peepholes."""
    for input_gate, first in cells:
        may_lack_first = not _is_given(op, input_gate) and not _is_given(op, first)
        if not _all_or_none(op, [*range(first + may_lack_first, first + 3)]):
            return False
    return True


def _projections(op: Operation, *weights: int) -> bool:
    """Each bias follows its weights."""
    return all(_is_given(op, index) or not _is_given(op, index + 1) for index in weights)


RULES: dict[str, Callable[..., bool]] = {
    "rank": _rank,
    "effective-rank": _effective_rank,
    "rank-with-new-axes": _rank_with_new_axes,
    "size": _size,
    "same-size": _same_size,
    "count": _count,
    "one-element": _one_element,
    "bias-for-each": _bias_for_each,
    "row-for-each-axis": _row_for_each_axis,
    "stored-alike": _stored_alike,
    "same-element": _same_element,
    "product-element": _product_element,
    "broadcasts": _broadcasts,
    "add-shapes": _add_shapes,
    "mul-shapes": _mul_shapes,
    "all-or-none": _all_or_none,
    "peepholes": _peepholes,
    "projections": _projections,
}
