"""The greatest element of each window, and its gradient. A window may span channels as well."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from tfx_opt.dialects.hlo.rules.building import (
    Size,
    are_static,
    body,
    combiner,
    hlo,
    imitating,
    ints_of,
    larger,
    lowers,
    lowest,
    pad,
    rank_of,
    reduce_window,
    require,
    scalar,
    size_of,
    sizes_of,
    slice_,
    tensor,
)
from tfx_opt.ir import Operation, Value


class _Windows:
    """On `x`. The window and the strides are the op's attributes, or in V2 its last `operands`."""

    def __init__(self, x: Value, node: Operation, operands: Sequence[Value]) -> None:
        given = [ints_of(operand, "its window and strides") for operand in operands]
        self.sizes, self.strides = given or (node.get_ints("ksize") or [], node.get_ints("strides") or [])
        require(len(self.sizes) == len(self.strides) == rank_of(x), "its window and its input differ in rank")
        require(min([*self.sizes, *self.strides], default=0) > 0, "it needs a positive window and strides")
        self.low, self.high = self._margins(x, node)
        self.has_static_margins = are_static([*self.low, *self.high])
        self.padding = list(zip(self.low, self.high)) if self.has_static_margins and any(self.high + self.low) else None
        self.input = x if self.has_static_margins else pad(x, self.low, self.high, lowest(x.type.element))

    def _margins(self, x: Value, node: Operation) -> tuple[list[Size], list[Size]]:
        if node.get_str("padding") == "EXPLICIT":
            amounts = node.get_ints("explicit_paddings") or []
            require(not imitating() and len(amounts) == 2 * rank_of(x), "it has explicit paddings")
            return list(amounts[::2]), list(amounts[1::2])
        is_same = node.get_str("padding") == "SAME"
        totals = [self._same_total(x, axis) if is_same else 0 for axis in range(rank_of(x))]
        low = [total // 2 for total in totals]
        return low, [total - before for total, before in zip(totals, low)]

    def _same_total(self, x: Value, axis: int) -> Size:
        size, stride = self.sizes[axis], self.strides[axis]
        return size - 1 if 1 in (size, stride) else larger(size - 1 - (size_of(x, axis) - 1) % stride, 0)


@lowers("tf.MaxPool", "tf.MaxPoolV2", "tf.MaxPool3D")
def max_pool(x: Value, *geometry: Value, node: Operation) -> Value:
    windows = _Windows(x, node, geometry)
    return reduce_window(
        "maximum", windows.input, windows.sizes, window_strides=windows.strides, padding=windows.padding
    )


@lowers("tf.MaxPoolGrad", "tf.MaxPoolGradV2", "tf.MaxPool3DGrad")
def max_pool_gradient(x: Value, y: Value, dy: Value, *geometry: Value, node: Operation) -> Value:
    """Each gradient goes to the first of its window's greatest elements."""
    windows, element = _Windows(x, node, geometry), x.type.element
    is_greatest = body([tensor((), element)] * 2, partial(hlo.compare, comparison_direction="GE"))
    dx = hlo.select_and_scatter(
        windows.input,
        dy,
        scalar(0, element),
        window_dimensions=windows.sizes,
        window_strides=windows.strides,
        padding=windows.padding,
        regions=[is_greatest, combiner("add", element)],
        type=windows.input.type,
    )
    if windows.has_static_margins:
        return dx
    return slice_(dx, windows.low, [before + size for before, size in zip(windows.low, sizes_of(x))])
