"""Which of an op's operands, attributes and regions each parameter of its kernel gets."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise

from tfx_opt.ir import (
    Operation,
    Region,
)
from tfx_opt.ir.spec import OPERAND_SEGMENTS
from tfx_opt.kernels.registry import Kernel, Operand
from tfx_opt.numerics.errors import KernelError

signature_of = cache(Kernel.signature)


def assign_operands(kernel: Kernel, op: Operation) -> Sequence[tuple[Operand, slice]]:
    """By the op's segments if it has some. Else optional ones are filled in order, and lists share the rest equally."""
    segments = op.get_ints(OPERAND_SEGMENTS) if OPERAND_SEGMENTS in op.attributes else None
    return _assign(kernel, len(op.operands), None if segments is None else tuple(segments))


@cache
def _assign(kernel: Kernel, count: int, sizes: Sequence[int] | None) -> Sequence[tuple[Operand, slice]]:
    operands, _ = signature_of(kernel)
    if sizes is None or len(sizes) != len(operands):
        sizes = _sizes(operands, count)
    fits = [each.is_list or size == 1 or (each.is_optional and not size) for each, size in zip(operands, sizes)]
    if sum(sizes) != count or not all(fits):
        raise KernelError(f"cannot run with {count} operands")
    return [(each, slice(*span)) for each, span in zip(operands, pairwise(accumulate(sizes, initial=0)))]


def _sizes(operands: list[Operand], count: int) -> list[int]:
    sizes = [0 if operand.is_list or operand.is_optional else 1 for operand in operands]
    for index, operand in enumerate(operands):
        if operand.is_optional and sum(sizes) < count:
            sizes[index] = 1
    lists = sum([operand.is_list for operand in operands])
    share = max(count - sum(sizes), 0) // max(lists, 1)
    return [share if operand.is_list else size for operand, size in zip(operands, sizes)]


def regions_named(op: Operation, name: str) -> Region | list[Region] | None:
    for index, spec in enumerate(op.spec.regions):
        if spec.name == name:
            return list(op.regions[index:]) if spec.variadic else op.regions[index]
    return None
