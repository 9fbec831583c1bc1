"""The IR's element types as numpy dtypes. Strings are object arrays of `bytes`."""

from __future__ import annotations

from enum import Flag, auto
from functools import cache
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np

from tfx_opt.ir.storage import BYTES, SHOWN_AS, array_type
from tfx_opt.ir.types import COMPLEX64, COMPLEX128, I1, INDEX, FloatType, IntegerType, Type
from tfx_opt.numerics.errors import UnsupportedError

DType: TypeAlias = np.dtype[Any]

_WIDTHS = (8, 16, 32, 64)
_NUMPY_NAMES: dict[Type, str] = {
    I1: "bool", BYTES: "object", COMPLEX64: "complex64", COMPLEX128: "complex128",
    **{IntegerType(width): f"int{width}" for width in _WIDTHS},
    **{IntegerType(width, "ui"): f"uint{width}" for width in _WIDTHS},
    **{FloatType(f"f{width}"): f"float{width}" for width in _WIDTHS[1:]},
}  # fmt: skip
_ML_DTYPES_NAMES: dict[Type, str] = {
    FloatType("bf16"): "bfloat16", FloatType("f4E2M1FN"): "float4_e2m1fn",
    **{
        FloatType(f"f8{name}"): f"float8_{name.lower()}"
        for name in ("E5M2", "E4M3FN", "E5M2FNUZ", "E4M3FNUZ", "E4M3B11FNUZ", "E4M3", "E3M4", "E8M0FNU")
    },
    **{FloatType(f"f6{name}"): f"float6_{name.lower()}" for name in ("E2M3FN", "E3M2FN")},
    **{IntegerType(width): f"int{width}" for width in (2, 4)},
    **{IntegerType(width, "ui"): f"uint{width}" for width in (2, 4)},
}  # fmt: skip
_STORED_AS: dict[Type, Type] = {
    INDEX: IntegerType(64),
    **{IntegerType(width, "si"): IntegerType(width) for width in _WIDTHS},
}
_TYPES_BY_NAME = {name: type for type, name in (_NUMPY_NAMES | _ML_DTYPES_NAMES).items()}


class Kind(Flag):
    """A set of dtypes."""

    BOOL = auto()
    INTEGER = auto()
    FLOAT = auto()
    COMPLEX = auto()
    STRING = auto()
    REAL = INTEGER | FLOAT
    INEXACT = FLOAT | COMPLEX
    NUMBER = REAL | COMPLEX
    ANY = BOOL | NUMBER | STRING


@cache
def dtype_of(type: Type) -> DType:
    """The dtype of an element type, or of a tensor type's elements. Handles have none."""
    element = (array_type(type) or type).element
    element = _STORED_AS.get(element, element)
    if name := _NUMPY_NAMES.get(element):
        return np.dtype(name)
    if name := _ML_DTYPES_NAMES.get(element):
        dtype: DType = np.dtype(getattr(import_module("ml_dtypes"), name))
        return dtype
    raise UnsupportedError(f"cannot compute with elements of type '{element}'")


@cache
def element_type_of(dtype: DType) -> Type:
    if dtype.name not in _TYPES_BY_NAME:
        raise UnsupportedError(f"cannot compute with arrays of dtype {dtype}")
    element = _TYPES_BY_NAME[dtype.name]
    return SHOWN_AS.get("bytes") or element if element is BYTES else element


@cache
def kind_of(dtype: DType) -> Kind:
    element = element_type_of(dtype)
    if isinstance(element, IntegerType):
        return Kind.BOOL if element is I1 else Kind.INTEGER
    if isinstance(element, FloatType):
        return Kind.FLOAT
    return Kind.STRING if dtype.hasobject else Kind.COMPLEX


@cache
def is_narrow_float(dtype: DType) -> bool:
    """Whether arithmetic on it is done in float32 and then rounded."""
    return dtype.itemsize < 4 and kind_of(dtype) is Kind.FLOAT


@cache
def finite_range(dtype: DType) -> tuple[float, float]:
    """The lowest and the highest finite value of a real dtype."""
    library = np if dtype.type.__module__ == "numpy" else import_module("ml_dtypes")
    if kind_of(dtype) is Kind.INTEGER:
        return library.iinfo(dtype).min, library.iinfo(dtype).max
    return float(library.finfo(dtype).min), float(library.finfo(dtype).max)
