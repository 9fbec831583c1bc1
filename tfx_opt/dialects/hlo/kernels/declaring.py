"""Registers one function as the kernel of an op in `stablehlo` and `mhlo`, and of its broadcasting form in `chlo`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np

from tfx_opt.dialects.hlo.dialect import in_both
from tfx_opt.ir import Type
from tfx_opt.kernels.operands import Real
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array, Ints, check_size, compact, convert, widen
from tfx_opt.numerics.dtypes import DType, Kind, finite_range, kind_of
from tfx_opt.numerics.errors import UnsupportedError, require
from tfx_opt.numerics.quantization import quantize_to_even

Function = TypeVar("Function", bound=Callable[..., Any])


def _full_names(names: str) -> list[str]:
    return [full for name in names.split() for full in ([name] if "." in name else in_both(name))]


def op(names: str, **options: Any) -> Callable[[Function], Function]:
    """The kernel of these ops. A name without a dialect is that of both twins."""
    return kernel(*_full_names(names), quantizes=quantize_to_even, **options)


def arithmetic(names: str, **options: Any) -> Callable[[Function], Function]:
    """The same, for a function of numbers that numpy computes with: quantized and narrow operands are made so."""

    def register(function: Function) -> Function:
        def run(*operands: Real, **attributes: Any) -> Any:
            return function(*map(computable, operands), **attributes)

        op(names, passes_to=None if isinstance(function, np.ufunc) else function, **options)(run)
        return function

    return register


def elementwise(names: str) -> Callable[[Function], Function]:
    return arithmetic(names, elementwise=True)


def binary(name: str) -> Callable[[Function], Function]:
    """The kernel of an elementwise op, and of the `chlo` op that broadcasts its operands first."""

    def register(function: Function) -> Function:
        def run(lhs: Real, rhs: Real, *, broadcast_dimensions: Ints = (), **attributes: Any) -> Array:
            if broadcast_dimensions and lhs.ndim != rhs.ndim:
                rank = max(lhs.ndim, rhs.ndim)
                lhs, rhs = [x if x.ndim == rank else aligned(x, broadcast_dimensions, rank) for x in (lhs, rhs)]
            stored = [computable(compact(x)) for x in (lhs, rhs)]
            check_size(np.broadcast_shapes(*[x.shape for x in stored]))
            return np.broadcast_to(function(*stored, **attributes), np.broadcast_shapes(lhs.shape, rhs.shape))

        passes_to = None if isinstance(function, np.ufunc) else function
        op(f"chlo.broadcast_{name.removeprefix('chlo.')}", keeps_splats=True, passes_to=passes_to)(run)
        return elementwise(name)(function)

    return register


def aligned(x: Array, dimensions: Ints, rank: int) -> Array:
    """A view of the given rank, in which axis i of `x` is at `dimensions[i]` and the others have size one."""
    require(len(dimensions) == x.ndim, f"has {len(dimensions)} broadcast dimensions for an operand of rank {x.ndim}")
    ordered = x.transpose(sorted(range(x.ndim), key=dimensions.__getitem__))
    return np.expand_dims(ordered, [axis for axis in range(rank) if axis not in dimensions])


def computable(x: Array) -> Array:
    return convert(x, computing_dtype(x.dtype))


@cache
def computing_dtype(dtype: DType) -> DType:
    """Narrow floats are computed as float32, and integers of 2 or 4 bits as bytes."""
    if kind_of(dtype) is Kind.INTEGER and dtype.kind not in "iu":
        return np.dtype(np.int8 if finite_range(dtype)[0] else np.uint8)
    return widen(np.empty(0, dtype)).dtype


def part_of(x: Array, index: Iterable[slice | Array]) -> Array:
    """`x[index]`, which stays an array even if it has rank zero."""
    whole: Any = (*index, ...)
    return np.asarray(x[whole])


def static_shape(result_types: Sequence[Type], index: int = 0) -> Ints:
    shape = result_types[index].shape
    if shape is None or min(shape, default=0) < 0:
        raise UnsupportedError(f"cannot tell the shape of its result, of type '{result_types[index]}'")
    return shape


def other_axes(rank: int, *taken: int) -> Ints:
    return tuple([axis for axis in range(rank) if axis not in taken])
