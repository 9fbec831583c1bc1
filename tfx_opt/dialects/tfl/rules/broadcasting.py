"""The element-wise ops that broadcast by themselves, and how far TFLite's kernels do so."""

from __future__ import annotations

_BY_RANK = {
    6: "add mul sub",
    5: "div maximum minimum select_v2",
    4: """
        bitwise_xor equal floor_div floor_mod greater greater_equal less less_equal logical_and logical_or
        not_equal pow squared_difference
    """,
}

WIDEST_BROADCAST = {f"tfl.{name}": rank for rank, names in _BY_RANK.items() for name in names.split()}
"""By op, the highest rank at which its operands may differ in shape. Quantized kernels may allow less."""

BINARY_OPS = [name for name in WIDEST_BROADCAST if name != "tfl.select_v2"]
