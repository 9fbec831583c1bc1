"""The `arith` ops in numpy. A scalar is an array of rank zero."""

import numpy as np

from tfx_opt.dialects.arith import PREDICATES
from tfx_opt.kernels.operands import Mask
from tfx_opt.kernels.registry import elementwise, kernel
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.dtypes import DType, Kind

_RELATIONS = {
    "eq": np.equal, "ne": np.not_equal, "lt": np.less, "le": np.less_equal, "gt": np.greater, "ge": np.greater_equal,
}  # fmt: skip
_BITS = Kind.INTEGER | Kind.BOOL


def _signed(x: Array) -> Array:
    """As a signed number, the `i1` true is -1."""
    return -x.astype(np.int8) if x.dtype == bool else x


def _unsigned(x: Array) -> Array:
    return x.view(f"u{x.itemsize}")


def _wrapped(x: Array, dtype: DType) -> Array:
    return np.asarray(x & 1 if dtype.kind == "b" else x).astype(dtype)


def _define_float(name: str, function: np.ufunc) -> None:
    @elementwise(f"arith.{name}", takes=Kind.FLOAT)
    def apply(x: Array, y: Array) -> Array:
        return function(x, y)


def _define_integer(name: str, function: np.ufunc) -> None:
    @elementwise(f"arith.{name}", takes=_BITS)
    def apply(x: Array, y: Array) -> Array:
        return _wrapped(function(_signed(x), _signed(y)), x.dtype)


_define_float("addf", np.add)
_define_float("subf", np.subtract)
_define_float("mulf", np.multiply)
_define_float("divf", np.divide)
_define_float("remf", np.fmod)
_define_float("maximumf", np.maximum)
_define_float("minimumf", np.minimum)
_define_integer("addi", np.add)
_define_integer("subi", np.subtract)
_define_integer("muli", np.multiply)
_define_integer("andi", np.bitwise_and)
_define_integer("ori", np.bitwise_or)
_define_integer("xori", np.bitwise_xor)
_define_integer("maxsi", np.maximum)
_define_integer("minsi", np.minimum)


@elementwise("arith.negf", takes=Kind.FLOAT)
def negate(x: Array) -> Array:
    return -x


@elementwise("arith.cmpi", takes=_BITS)
def compare_integers(x: Array, y: Array, *, predicate: int) -> Array:
    name = PREDICATES["arith.cmpi"][predicate]
    read = _unsigned if name[0] == "u" else _signed
    return _RELATIONS[name[-2:]](read(x), read(y))


@elementwise("arith.cmpf", takes=Kind.FLOAT)
def compare_floats(x: Array, y: Array, *, predicate: int) -> Array:
    """If either is NaN, the ordered predicates are false and the unordered ones true."""
    name = PREDICATES["arith.cmpf"][predicate]
    otherwise = _RELATIONS[name[1:]](x, y) if name[1:] in _RELATIONS else name in ("ord", "true")
    return np.where(np.isnan(x) | np.isnan(y), name[0] == "u" or name == "true", otherwise)


@kernel("arith.select")
def select(condition: Mask, x: Array, y: Array) -> Array:
    return np.where(condition, x, y)


@elementwise("arith.index_cast", "arith.extsi", "arith.sitofp", takes=_BITS)
def convert_signed(x: Array, *, result_dtype: DType) -> Array:
    return _wrapped(_signed(x), result_dtype)


@elementwise("arith.extui", "arith.uitofp", takes=_BITS)
def convert_unsigned(x: Array, *, result_dtype: DType) -> Array:
    return _wrapped(_unsigned(x), result_dtype)


@elementwise("arith.fptosi", "arith.fptoui", takes=Kind.FLOAT)
def truncate(x: Array, *, result_dtype: DType) -> Array:
    return _wrapped(np.where(x < 0, x.astype(np.int64), x.astype(np.uint64).view(np.int64)), result_dtype)
