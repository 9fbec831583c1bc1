"""The diagonals of tensors."""

from __future__ import annotations

import math

from tfx_opt.dialects.hlo.ops.attributes import GatherDimensions
from tfx_opt.dialects.hlo.rules.building import (
    combiner,
    hlo,
    imitating,
    ints_of,
    iota,
    lowers,
    require,
    reshape,
    scalar,
    sizes_of,
    static_shape,
    type_of,
)
from tfx_opt.dialects.hlo.rules.legalize.forms import comparing, repeated
from tfx_opt.ir import I1, I32, Value


@lowers("tf.DiagPart")
def diagonal(x: Value) -> Value:
    sizes = sizes_of(x)
    half, element = sizes[: len(sizes) // 2], x.type.element
    require(len(sizes) % 2 == 0, "its input has an odd rank")
    count = math.prod(half)
    square = reshape(x, [count, count])
    is_on_diagonal = hlo.compare(iota([count, count], 0), iota([count, count], 1), comparison_direction="EQ")
    zero = scalar(0, element)
    kept = hlo.select(is_on_diagonal, square, repeated(zero, [count, count]))
    total = hlo.reduce(
        [kept], [zero], dimensions=[0], regions=[combiner("add", element)], type=type_of([count], element)
    )
    return reshape(total, half)


@lowers("tf.MatrixDiagPartV3")
def band_in_tensorflows_form(x: Value, band: Value, padding: Value, *, align: str = "RIGHT_LEFT") -> Value | None:
    """Computes where each element of the result lies in its matrix, and gathers them."""
    if not imitating():
        return None
    offsets = ints_of(band, "its diagonals")
    require(len(static_shape(x)) >= 2 and len(offsets) in (1, 2), "it needs matrices, and one or two diagonals")
    *batch, rows, columns = static_shape(x)
    low, high = offsets[0], offsets[-1]
    count, longest = high - low + 1, min(rows + min(high, 0), columns - max(low, 0))
    require(count > 0 and longest >= 0, "its diagonals lie outside its matrices")
    kept = [*batch, longest] if count == 1 else [*batch, count, longest]
    if 0 in (rows, columns):
        return repeated(padding, kept)
    indices, is_inside = _positions([1, count, longest], high, rows, columns, align)
    matrix_axes = (len(batch), len(batch) + 1)
    numbers = GatherDimensions(tuple(range(len(batch))), matrix_axes, start_index_map=matrix_axes)
    found = hlo.gather(x, indices, dimension_numbers=numbers, slice_sizes=[*batch, 1, 1])
    return reshape(hlo.select(repeated(is_inside, batch), found, repeated(padding, [*batch, count, longest])), kept)


def _positions(grid: list[int], high: int, rows: int, columns: int, align: str) -> tuple[Value, Value]:
    """The row and column of each element, stacked, and whether there is one."""
    nth, place = iota(grid, 1), iota(grid, 2)
    zero = repeated(scalar(0, I32), grid)
    never, always = repeated(scalar(False, I1), grid), repeated(scalar(True, I1), grid)
    top, height, width, longest = [repeated(scalar(number, I32), grid) for number in (high, rows, columns, grid[2])]
    offset = hlo.subtract(top, nth)
    below = hlo.negate(offset)
    length = hlo.minimum(hlo.add(height, hlo.minimum(offset, zero)), hlo.subtract(width, hlo.maximum(offset, zero)))
    if align in ("LEFT_LEFT", "RIGHT_RIGHT"):
        is_right = always if align == "RIGHT_RIGHT" else never
    else:
        is_right = comparing("GE" if align == "RIGHT_LEFT" else "LE", offset, zero)
    indent = hlo.select(is_right, hlo.subtract(longest, length), zero)
    first_column = hlo.subtract(hlo.maximum(offset, zero), indent)
    first_row = hlo.subtract(hlo.maximum(below, zero), indent)
    column, row = hlo.add(place, first_column), hlo.add(place, first_row)
    has_column = hlo.and_(comparing("GE", column, zero), comparing("LT", column, width))
    has_row = hlo.and_(comparing("GE", row, zero), comparing("LT", row, height))
    is_inside = reshape(hlo.and_(has_column, has_row), grid[1:])
    return hlo.concatenate([row, column], dimension=0), is_inside
