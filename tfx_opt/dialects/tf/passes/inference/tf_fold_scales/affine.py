"""Runs of ops that together compute `x * scale + shift`, for constants that broadcast against `x`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.rules.building import cannot_widen
from tfx_opt.dialects.tf.transforms.linear import channel_axis, is_rewritable
from tfx_opt.dialects.tf.transforms.reshaping import only_user
from tfx_opt.dialects.tf.transforms.weights import SMALL_BYTES
from tfx_opt.ir import F32, F64, DenseElementsAttr, Operation, TensorType, Type, Value
from tfx_opt.numerics.arrays import Array, compact
from tfx_opt.numerics.constants import to_array
from tfx_opt.numerics.dtypes import dtype_of

ONE, ZERO = np.ones(()), np.zeros(())
BATCH_NORMS = ("tf.FusedBatchNorm", "tf.FusedBatchNormV2", "tf.FusedBatchNormV3")
_BINARY = ("tf.Mul", "tf.RealDiv", "tf.Add", "tf.AddV2", "tf.Sub")
_STEPS = frozenset({*_BINARY, *BATCH_NORMS, "tf.BiasAdd", "tf.Neg"})
_LARGEST_ERROR = 2.0**-13
"""What rounding may cost where a shift is put off, on values near 1. In `f32` that allows shifts up to 1024."""


class Affine(NamedTuple):
    """The arrays are `float64`, and line up with the last axes of the tensor."""

    scale: Array = ONE
    shift: Array = ZERO

    @property
    def scales(self) -> bool:
        return bool((self.scale != 1).any())

    @property
    def shifts(self) -> bool:
        return bool(self.shift.any())

    def fits(self, type: Type) -> bool:
        """Whether the tensor's elements can hold these numbers, with no scale rounded to zero."""
        limits, sizes = np.finfo(dtype_of(type)), np.abs(self.scale)
        is_normal = (sizes == 0) | ((limits.tiny <= sizes) & (sizes <= limits.max))
        return bool(is_normal.all() and (np.abs(self.shift) <= limits.max).all())

    def then(self, after: Affine, type: Type) -> Affine | None:
        """Both in one, unless that loses precision or makes a larger constant than either."""
        largest = max(array.size for array in (*self, *after))
        if np.broadcast(*self, *after).size > max(largest, SMALL_BYTES // dtype_of(type).itemsize):
            return None
        moved = self.shift * after.scale
        both = Affine(self.scale * after.scale, moved + after.shift)
        return both if can_put_off(moved, type) and both.fits(type) else None


def can_put_off(shift: Array, type: Type) -> bool:
    """A large shift may be there to cancel most of `x`, which it can do exactly only before `x` is rounded again."""
    return bool((np.abs(shift) * np.finfo(dtype_of(type)).eps <= _LARGEST_ERROR).all())


class Run(NamedTuple):
    """Each op is the only user of the one before it. The first takes `source` as its operand at `position`."""

    ops: list[Operation]
    position: int
    affine: Affine

    @property
    def source(self) -> Value:
        return self.ops[0].operands[self.position]

    @property
    def result(self) -> Value:
        return self.ops[-1].results[0]


def runs_in(function: Func) -> Iterator[Run]:
    """The longest runs, in order. No op is in two."""
    taken: set[Operation] = set()
    for op in function.walk():
        if op.name not in _STEPS or op in taken or (run := _step(op)) is None:
            continue
        while (user := only_user(run.result)) and (step := _step(user)) and step.source is run.result:
            if (both := run.affine.then(step.affine, run.result.type)) is None:
                break
            run.ops.append(user)
            run = run._replace(affine=both)
        taken.update(run.ops)
        yield run


def along(vector: Array, axis: int) -> Array:
    """A vector as a constant for the axis that is `axis` from the end, which is -1."""
    return vector.reshape(-1, *[1] * (-1 - axis))


def _step(op: Operation) -> Run | None:
    if op.name not in _STEPS or not is_rewritable(op):
        return None
    index = int(op.name in _BINARY and constant_of(op.operands[0]) is not None)
    source = op.operands[index]
    constants = [array for operand in op.operands if operand is not source if (array := _numbers(operand)) is not None]
    if len(constants) != len(op.operands) - 1 or source.type.element is not op.results[0].type.element:
        return None
    affine = _binary(op.name, index, *constants) if op.name in _BINARY else _by_channel(op, constants)
    if affine is None or not affine.fits(source.type):
        return None
    # A splat's array has lost its sizes, which its type still has.
    types = [op.operands[1 - index].type] if op.name in _BINARY else [TensorType(x.shape, F32) for x in affine]
    is_same_shape = all(cannot_widen(type, source.type) for type in types)
    return Run([op], index, affine) if is_same_shape else None


def _numbers(value: Value) -> Array | None:
    constant = constant_of(value)
    if not isinstance(constant, DenseElementsAttr) or not constant.size or constant.type.element not in (F32, F64):
        return None
    array = compact(to_array(constant)).astype(np.float64)
    return array if np.isfinite(array).all() else None


def _binary(name: str, index: int, constant: Array) -> Affine | None:
    """`index` is that of the operand that is not the constant."""
    if name == "tf.Mul":
        return Affine(scale=constant)
    if name == "tf.RealDiv":
        return Affine(scale=1 / constant) if index == 0 else None
    if name == "tf.Sub":
        return Affine(-ONE, constant) if index else Affine(shift=-constant)
    return Affine(shift=constant)


def _by_channel(op: Operation, constants: list[Array]) -> Affine | None:
    if op.name == "tf.Neg":
        return Affine(scale=-ONE)
    axis = channel_axis(op, op.operands[0].type.rank)
    if axis is None or len({operand.type.shape for operand in op.operands[1:]}) != 1 or constants[0].ndim != 1:
        return None
    vectors = [along(constant, axis) for constant in constants]
    if op.name == "tf.BiasAdd":
        return Affine(shift=vectors[0])
    if op.get_flag("is_training") or any(result.is_used for result in op.results[1:]):
        return None
    gamma, beta, mean, variance = vectors
    normalize = Affine(gamma / np.sqrt(variance + (op.get_float("epsilon") or 0)), beta)
    return Affine(shift=-mean).then(normalize, op.results[0].type)
