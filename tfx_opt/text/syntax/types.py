"""Reads builtin types, type aliases and the types of other dialects."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.ir import (
    DYNAMIC,
    Attribute,
    ComplexType,
    FloatType,
    FunctionType,
    IntegerAttr,
    IntegerType,
    Shape,
    TensorType,
    Type,
)
from tfx_opt.ir.floats import FLOAT_FORMATS
from tfx_opt.ir.types import INDEX, MemRefType, NoneType, OpaqueType, TupleType, VectorType
from tfx_opt.text.opaque import opaque_text, read_dialect_item
from tfx_opt.text.reader import Reader

MAX_INTEGER_WIDTH = 8192


def read_shape(text: str | None) -> Shape | None:
    """From dimensions such as `2x?x`; None for `*`."""
    sizes = "".join((text or "").split()).split("x")
    return None if "*" in sizes else tuple([DYNAMIC if size == "?" else int(size) for size in sizes if size])


def function(reader: Reader, inputs: Sequence[Type], results: Sequence[Type]) -> Type:
    return FunctionType(tuple(inputs), tuple(results))


def integer(reader: Reader, name: str) -> Type:
    sign, _, width = name.partition("i")
    if int(width) > MAX_INTEGER_WIDTH:
        raise reader.error(f"integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits")
    return IntegerType(int(width), f"{sign}i")


def floating(reader: Reader, name: str) -> Type:
    if name not in FLOAT_FORMATS:
        raise reader.error(f"unknown floating-point type '{name}'")
    return FloatType(name)


def index(reader: Reader) -> Type:
    return INDEX


def none(reader: Reader) -> Type:
    return NoneType()


def complex_number(reader: Reader, part: Type) -> Type:
    if not isinstance(part, IntegerType | FloatType) or part is INDEX:
        raise reader.error("invalid element type for complex")
    return ComplexType(part)


def tuple_of(reader: Reader, *members: Type) -> Type:
    return TupleType(members)


def tensor(reader: Reader, dimensions: str | None, element: Type, encoding: Attribute | None) -> Type:
    shape = read_shape(dimensions)
    if isinstance(element, TensorType | MemRefType | FunctionType | TupleType | NoneType):
        raise reader.error("invalid tensor element type")
    if shape is None and encoding is not None:
        raise reader.error("cannot apply encoding to unranked tensor")
    return TensorType(shape, element, encoding)


def memref(reader: Reader, dimensions: str | None, element: Type, *parameters: Attribute) -> Type:
    if isinstance(element, TensorType | FunctionType | TupleType | NoneType):
        raise reader.error("invalid memref element type")
    return MemRefType(read_shape(dimensions), element, tuple([p for p in parameters if not _is_default(p)]))


def _is_default(parameter: Attribute) -> bool:
    from tfx_opt.ir.affine import AffineMapAttr  # Only a memref needs it.

    if isinstance(parameter, AffineMapAttr):
        return parameter.is_identity
    return isinstance(parameter, IntegerAttr) and parameter.value == 0


def vector(reader: Reader, dimensions: str | None, element: Type) -> Type:
    sizes = "".join((dimensions or "").split()).split("x")[:-1]
    shape = tuple([int(size.strip("[]")) for size in sizes])
    if 0 in shape:
        raise reader.error("vector types must have positive constant sizes")
    return VectorType(shape, element, tuple([axis for axis, size in enumerate(sizes) if size[0] == "["]))


def named(reader: Reader, name: str, body: str | None) -> Type:
    if "." not in name and body is None:
        if name not in reader.type_aliases:
            raise reader.error(f"undefined symbol alias id '{name[1:]}'")
        return reader.type_aliases[name]
    type: Type | None = read_dialect_item(reader, name, body)
    return type or OpaqueType(opaque_text(reader, name, body))


def runs_and_rest(reader: Reader, *items: Type | tuple[Type, ...]) -> tuple[Type, ...]:
    return tuple([type for item in items for type in (item if isinstance(item, tuple) else (item,))])
