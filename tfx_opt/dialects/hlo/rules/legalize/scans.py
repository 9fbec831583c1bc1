"""Running sums and products."""

from __future__ import annotations

from tfx_opt.dialects.hlo.rules.building import (
    axis_of,
    broadcast,
    compare,
    convert,
    identity_of,
    iota,
    lowers,
    rank_of,
    reduce,
    reduce_window,
    select,
    size_of,
    sizes_of,
    slice_along,
    widened,
)
from tfx_opt.ir import Operation, Value


@lowers("tf.Cumsum", "tf.Cumprod")
def scan(x: Value, axis: Value, *, node: Operation, exclusive: bool = False, reverse: bool = False) -> Value:
    name, along = "add" if node.name == "tf.Cumsum" else "multiply", axis_of(axis, rank_of(x))
    size = size_of(x, along)
    if size == 0:
        return x
    if not isinstance(size, int):
        return convert(_by_masking(name, widened(x), along, exclusive, reverse), x.type.element)
    # XLA knows windows of this form, and computes them in less than quadratic time.
    margin = size if exclusive else size - 1
    sizes, padding = [1] * rank_of(x), [(0, 0)] * rank_of(x)
    sizes[along], padding[along] = size, (0, margin) if reverse else (margin, 0)
    totals = reduce_window(name, widened(x), sizes, window_strides=[1] * rank_of(x), padding=padding)
    start = 1 if exclusive and reverse else 0
    return convert(slice_along(totals, along, start, start + size), x.type.element)


def _by_masking(name: str, x: Value, axis: int, exclusive: bool, reverse: bool) -> Value:
    """A window cannot have a size that is not known, so each result reduces a masked copy along a new last axis."""
    last = rank_of(x)
    sizes = [*sizes_of(x), size_of(x, axis)]
    copies = broadcast(x, sizes, [last if each == axis else each for each in range(last)])
    direction = ("G" if reverse else "L") + ("T" if exclusive else "E")
    counts = compare(direction, iota(sizes, last), iota(sizes, axis))
    return reduce(name, select(counts, copies, identity_of(name, x.type.element)), [last])
