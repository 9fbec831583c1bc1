"""Limits of TFLite's kernels that the op table does not state. Past them, a kernel fails or crashes."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tfl.verifiers.conditions import RULES
from tfx_opt.ir import Operation
from tfx_opt.ir.types import UI8
from tfx_opt.support.registry import Registry

Limit = Callable[[Operation], str | None]
"""Gives what the kernel needs and does not get."""

LIMITS = Registry[Limit]()


@LIMITS("tfl.atan2")
def equal_shapes(op: Operation) -> str | None:
    return None if RULES["broadcasts"](op, [0, 1], 0) else "operands of one shape"


@LIMITS("tfl.bitwise_xor", "tfl.logical_and", "tfl.logical_or", "tfl.right_shift")
def narrow_broadcast(op: Operation) -> str | None:
    return None if RULES["broadcasts"](op, [0, 1], 4) else "operands of one shape, above rank 4"


@LIMITS("tfl.equal", "tfl.mean")
def scaled_bytes(op: Operation) -> str | None:
    return "its ui8 to be quantized" if op.operands[0].type.element is UI8 else None


@LIMITS("tfl.batch_to_space_nd", "tfl.space_to_batch_nd")
def block_for_each_axis(op: Operation) -> str | None:
    rank, count = op.operands[0].type.rank, op.operands[1].type.size
    return None if rank is None or count in (None, rank - 2) else "blocks along all axes but the first and the last"


@LIMITS("tfl.transpose")
def few_axes(op: Operation) -> str | None:
    return "a rank of at most 6" if (op.operands[0].type.rank or 0) > 6 else None


@LIMITS("tfl.rfft2d")
def powers_of_two(op: Operation) -> str | None:
    fits = all(length.bit_count() == 1 for length in constant_ints(op.operands[1]) or ())
    return None if fits else "lengths that are powers of two"
