"""Einstein sums, which HLO writes as a `dot` with what it cannot do before it, and a `transpose` after it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.hlo.ops.attributes import DotDimensions
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.formats.hlo import fields
from tfx_opt.formats.hlo.builder import Builder, exports
from tfx_opt.formats.hlo.instructions.products import dot_numbers
from tfx_opt.formats.hlo.instructions.reductions import sum_of
from tfx_opt.formats.hlo.program import Instruction
from tfx_opt.formats.hlo.shapes import NotHloError
from tfx_opt.ir import DenseElementsAttr, Operation, TensorType

_TERM = r"[A-Za-z]*(?:\.\.\.[A-Za-z]*)?"
_UNFIT = "has an einsum_config that does not fit its types"


class _Factor(NamedTuple):
    array: Instruction
    labels: Sequence[str]

    def size(self, label: str) -> int:
        return self.array.shape.sizes[self.labels.index(label)]


@exports("einsum unary_einsum")
def _einsum(hlo: Builder, op: Operation) -> Instruction:
    shape = hlo.result_shape(op)
    operands = [hlo.convert(operand, shape.element) for operand in hlo.operands(op)]
    factors, output = _parse(value_of(op, "einsum_config"), operands, shape.rank)
    zero = DenseElementsAttr.of(TensorType((), op.result.type.element), [0])
    factors = [_diagonal(hlo, factor, zero) for factor in factors]
    if len(factors) == 2:
        left, right = factors
        # An axis of size 1 that is to be stretched is as good as none.
        left, right = (
            _summed(hlo, left, _stretched(left, right), zero),
            _summed(hlo, right, _stretched(right, left), zero),
        )
        left = _summed(hlo, left, set(left.labels) - {*output, *right.labels}, zero)
        right = _summed(hlo, right, set(right.labels) - {*output, *left.labels}, zero)
        result = _product(hlo, left, right, output)
    else:
        result = _summed(hlo, factors[0], set(factors[0].labels) - set(output), zero)
    if sorted(result.labels) != sorted(output) or tuple(map(result.size, output)) != shape.sizes:
        raise NotHloError(_UNFIT)
    return (
        result.array if result.labels == output else hlo.transpose(result.array, list(map(result.labels.index, output)))
    )


def _parse(equation: str, operands: Sequence[Instruction], rank: int) -> tuple[list[_Factor], list[str]]:
    inputs, arrow, output = equation.replace(" ", "").partition("->")
    terms = (inputs.removeprefix(",") if len(operands) == 1 else inputs).split(",")
    if not arrow:
        output = "..." + "".join(sorted([label for label in inputs if label.isalpha() and inputs.count(label) == 1]))
    if len(terms) != len(operands):
        raise NotHloError(_UNFIT)
    return [_Factor(each, _labels(term, each.shape.rank)) for term, each in zip(terms, operands)], _labels(output, rank)


def _labels(term: str, rank: int) -> list[str]:
    """The axes of an ellipsis are numbered from its end, since they broadcast."""
    before, ellipsis, after = term.partition("...")
    unnamed = rank - len(before) - len(after)
    if not re.fullmatch(_TERM, term) or unnamed < 0 or (unnamed and not ellipsis):
        raise NotHloError(_UNFIT)
    return [*before, *map(str, reversed(range(unnamed))), *after]


def _stretched(factor: _Factor, other: _Factor) -> set[str]:
    return {label for label in factor.labels if label in other.labels and factor.size(label) == 1 != other.size(label)}


def _sum_axes(hlo: Builder, factor: _Factor, axes: Sequence[int], zero: DenseElementsAttr) -> _Factor:
    if not axes:
        return factor
    shape, kept = factor.array.shape, [axis for axis in range(len(factor.labels)) if axis not in axes]
    operands, given = [factor.array, hlo.constant(zero)], [fields.dimensions(axes), sum_of(hlo, shape.element)]
    total = hlo.add("reduce", shape.with_sizes([shape.sizes[axis] for axis in kept]), operands, *given)
    return _Factor(total, [factor.labels[axis] for axis in kept])


def _summed(hlo: Builder, factor: _Factor, labels: set[str], zero: DenseElementsAttr) -> _Factor:
    return _sum_axes(hlo, factor, [axis for axis, label in enumerate(factor.labels) if label in labels], zero)


def _diagonal(hlo: Builder, factor: _Factor, zero: DenseElementsAttr) -> _Factor:
    """Where a label repeats, all but the diagonal becomes zero, and the repeats are summed away."""
    array, shape = factor.array, factor.array.shape
    repeats = [axis for axis, label in enumerate(factor.labels) if factor.labels.index(label) != axis]
    for axis in repeats:
        pair = (axis, factor.labels.index(factor.labels[axis]))
        positions = [hlo.add("iota", shape.with_element("s32"), (), fields.iota_axis(each)) for each in pair]
        equality = fields.plain("direction", "EQ", "comparison_direction")
        is_kept = hlo.add("compare", shape.with_element("pred"), positions, equality)
        array = hlo.add("select", shape, [is_kept, array, hlo.spread(hlo.constant(zero), shape)])
    return _sum_axes(hlo, _Factor(array, factor.labels), repeats, zero)


def _product(hlo: Builder, left: _Factor, right: _Factor, output: Sequence[str]) -> _Factor:
    shared = [label for label in left.labels if label in right.labels]
    if any(left.size(label) != right.size(label) for label in shared):
        raise NotHloError(_UNFIT)
    batch, summed = [label for label in shared if label in output], [label for label in shared if label not in output]
    axes = [tuple(map(factor.labels.index, labels)) for labels in (batch, summed) for factor in (left, right)]
    sizes = {label: left.size(label) for label in batch}
    sizes |= {label: each.size(label) for each in (left, right) for label in each.labels if label not in shared}
    shape = left.array.shape.with_sizes(sizes.values())
    return _Factor(hlo.add("dot", shape, [left.array, right.array], dot_numbers(DotDimensions(*axes))), list(sizes))
