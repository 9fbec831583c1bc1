from __future__ import annotations

import math
from collections.abc import Callable

from tfx_opt.dialects.func import Func
from tfx_opt.ir import Operation, TensorType, Value
from tfx_opt.pipeline import function_pass

_UNKNOWN = -1
_TRANSCENDENTAL = 64
"""What an exponential or its like counts as."""


@function_pass("tfl-get-arithmetic-count")
def count_arithmetic(function: Func) -> None:
    """Give convolutions, products, pools, activations and elementwise arithmetic an `_arithmetic_count`.

    It estimates the op's additions and multiplications, and is -1 where that depends on an unknown size.
    """
    for op in function.walk():
        if count := _COUNTS.get(op.name):
            try:
                op.set_attr("_arithmetic_count", min(count(op), (1 << 63) - 1))
            except _UnknownSize:
                op.set_attr("_arithmetic_count", _UNKNOWN)


class _UnknownSize(Exception):
    pass


def _size(value: Value, axes: slice = slice(None)) -> int:
    if not value.type.has_static_shape:
        raise _UnknownSize
    return math.prod((value.type.shape or ())[axes])


def _for_each_result(count: int) -> Callable[[Operation], int]:
    return lambda op: count * _size(op.results[0])


def _weighted_sums(axes: slice) -> Callable[[Operation], int]:
    """Each result is a sum over these axes of the weights, and perhaps a bias."""

    def count(op: Operation) -> int:
        has_bias = isinstance(op.operands[2].type, TensorType)
        return _size(op.results[0]) * (2 * _size(op.operands[1], axes) + has_bias)

    return count


def _transposed_convolution(op: Operation) -> int:
    """Each input element is spread over a window of each output channel."""
    _, weights, input, *_ = op.operands
    return 2 * _size(input) * _size(weights, slice(3))


def _pool(op: Operation) -> int:
    return _size(op.result) * (op.get_int("filter_height") or 0) * (op.get_int("filter_width") or 0)


def _sum(op: Operation) -> int:
    return _size(op.result) * (len(op.operands) - 1)


_COUNTS: dict[str, Callable[[Operation], int]] = {
    **dict.fromkeys(["tfl.add", "tfl.sub", "tfl.mul", "tfl.div"], _for_each_result(1)),
    **dict.fromkeys(["tfl.logistic", "tfl.tanh", "tfl.softmax", "tfl.log_softmax"], _for_each_result(_TRANSCENDENTAL)),
    **dict.fromkeys(["tfl.conv_2d", "tfl.fully_connected"], _weighted_sums(slice(1, None))),
    **dict.fromkeys(["tfl.max_pool_2d", "tfl.average_pool_2d"], _pool),
    "tfl.depthwise_conv_2d": _weighted_sums(slice(1, 3)),
    "tfl.transpose_conv": _transposed_convolution,
    "tfl.l2_normalization": _for_each_result(3),
    "tfl.add_n": _sum,
}
