"""Finds the int8 tensor and the zero point behind an operand of a product."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.tf.rules.building import cannot_widen, splat_value, tf
from tfx_opt.dialects.tf.rules.lowering.steps import Steps, cast, ranked_shape, require, scalar, vector
from tfx_opt.ir import F32, I32, DenseElementsAttr, TensorType, Type, Value
from tfx_opt.ir.types import I8
from tfx_opt.numerics.constants import to_array, to_constant


class Factor(NamedTuple):
    stored: Value
    zero_point: int | Value
    """A value is a scalar of int8."""

    @property
    def is_centred(self) -> bool:
        return isinstance(self.zero_point, int) and self.zero_point == 0

    def zero_point_as(self, steps: Steps, element: Type) -> Value:
        if isinstance(self.zero_point, Value):
            return steps(cast(self.zero_point, element))
        return steps(tf.Const(value=scalar(self.zero_point, element)))

    def sums(self, steps: Steps, axes: Sequence[int]) -> Value:
        """In int32, with size 1 along the axes. Those of a constant need no wider copy of it."""
        shape = tuple([1 if axis in axes else size for axis, size in enumerate(ranked_shape(self.stored))])
        constant = constant_of(self.stored)
        if not isinstance(constant, DenseElementsAttr):
            return steps(tf.Sum(cast(self.stored, I32), vector(axes), keep_dims=True).typed(TensorType(shape, I32)))
        values = to_array(constant)
        if constant.is_splat and values.size:
            total = int(values.flat[0]) * prod(values.shape[axis] for axis in axes)
            return steps(tf.Const(value=to_constant(np.broadcast_to(np.int32(I32.wrap(total)), shape))))
        return steps(tf.Const(value=to_constant(np.asarray(values.sum(tuple(axes), np.int32, keepdims=True)))))


def factor_of(operand: Value, *, keeps_identity: bool = False) -> Factor:
    """An identity of a constant is always looked through, as nothing will fold the product."""
    value = _before_cast(operand, F32)
    zero_point: int | Value = 0
    if difference := value.defined_by("tf.Sub"):
        value, subtracted = difference.operands
        require(cannot_widen(subtracted.type, value.type), "the zero point may broadcast the tensor")
        zero_point = _zero_point(subtracted)
    stored = _before_cast(value, I32)
    require(stored.type.element is I8, "an operand was not int8")
    source = stored
    while identity := source.defined_by("tf.Identity"):
        source = identity.operands[0]
    is_usable = source.type is stored.type and (not keeps_identity or constant_of(source) is not None)
    ranked_shape(stored)
    return Factor(source if is_usable else stored, zero_point)


def _zero_point(value: Value) -> int | Value:
    number = splat_value(constant_of(value))
    if isinstance(number, int) and I8.wrap(number) == number:
        return number
    narrow = _before_cast(value, I32)
    require(narrow.type is TensorType((), I8), "the zero point is not one number that fits int8")
    return narrow


def _before_cast(value: Value, element: Type) -> Value:
    conversion = value.defined_by("tf.Cast")
    is_exact = conversion and value.type.element is element and conversion.operands[0].type.element in (I8, I32)
    return conversion.operands[0] if conversion and is_exact else value
