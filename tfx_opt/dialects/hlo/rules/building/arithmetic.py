"""Element-wise ops that broadcast as numpy does. A number takes the element type of the tensor beside it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from tfx_opt.dialects.hlo.rules.building.drafts import hlo
from tfx_opt.dialects.hlo.rules.building.layout import broadcast, full
from tfx_opt.dialects.hlo.rules.building.operands import is_complex, rank_of
from tfx_opt.dialects.hlo.rules.building.sizes import RunTimeSize, Size, size_value, sizes_of
from tfx_opt.ir import Value
from tfx_opt.shapes.dims import same_size

Operand = Value | RunTimeSize | complex


def broadcast_sizes(*shapes: Sequence[Size]) -> list[Size]:
    rank = max(map(len, shapes))
    padded = [(*[1] * (rank - len(shape)), *shape) for shape in shapes]
    return [_broadcast_size(sizes) for sizes in zip(*padded)]


def _broadcast_size(sizes: Sequence[Size]) -> Size:
    if static := [size for size in sizes if isinstance(size, int) and size != 1]:
        return same_size(*static)
    size, *others = list(dict.fromkeys([size for size in sizes if size != 1])) or [1]
    for other in others:  # The larger one would be wrong for 0 and 1.
        is_one = hlo.compare(size_value(size), size_value(1), comparison_direction="EQ")
        size = RunTimeSize(hlo.select(is_one, size_value(other), size_value(size)))
    return size


def broadcast_layout(operands: Sequence[Value], given: Sequence[int] | None) -> tuple[list[Size], list[list[int]]]:
    """The sizes to which `chlo` broadcasts, and the axes of each operand: `given`, or the last, if it has fewer."""
    rank = max(map(rank_of, operands))
    placed = [list(given if given and rank_of(x) < rank else range(rank - rank_of(x), rank)) for x in operands]
    by_axis = [dict(zip(axes, sizes_of(x))) for x, axes in zip(operands, placed)]
    return broadcast_sizes(*[[own.get(axis, 1) for axis in range(rank)] for own in by_axis]), placed


def aligned(*operands: Operand) -> list[Value]:
    """The operands, all with one shape. Numbers and sizes get the element type of the last tensor."""
    tensors = [operand for operand in operands if isinstance(operand, Value)]
    sizes, element = broadcast_sizes(*map(sizes_of, tensors)), tensors[-1].type.element
    given = [size_value(each, element) if isinstance(each, RunTimeSize) else each for each in operands]
    return [broadcast(each, sizes) if isinstance(each, Value) else full(sizes, each, element) for each in given]


def binary(name: str, x: Operand, y: Operand) -> Value:
    """The StableHLO op of this name, such as "and" or "power"."""
    return hlo[name](*aligned(x, y))


add = partial(binary, "add")
subtract = partial(binary, "subtract")
multiply = partial(binary, "multiply")
divide = partial(binary, "divide")
maximum = partial(binary, "maximum")
minimum = partial(binary, "minimum")


def compare(direction: str, x: Operand, y: Operand) -> Value:
    """`direction` is one of EQ, NE, LT, LE, GT and GE."""
    return hlo.compare(*aligned(x, y), comparison_direction=direction)


def select(flags: Value, on_true: Operand, on_false: Operand) -> Value:
    """At least one of the choices must be a tensor."""
    return hlo.select(*aligned(flags, on_true, on_false))


def conjugate(x: Value) -> Value:
    return hlo.complex(hlo.real(x), hlo.negate(hlo.imag(x))) if is_complex(x) else x
