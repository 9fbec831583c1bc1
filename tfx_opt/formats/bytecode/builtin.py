"""Decodes the attributes, locations and types of `builtin`, and lists the properties of `func`."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.formats.bytecode.encodings import Decoders, Encoding
from tfx_opt.formats.bytecode.entries import Entry
from tfx_opt.ir import (
    I64,
    UNIT,
    UNKNOWN_LOC,
    ArrayAttr,
    Attribute,
    ComplexType,
    DenseArrayAttr,
    DenseElementsAttr,
    DenseResourceAttr,
    DenseStringsAttr,
    DictAttr,
    FloatAttr,
    FloatType,
    FunctionType,
    IntegerAttr,
    IntegerType,
    Location,
    Shape,
    StringAttr,
    SymbolRefAttr,
    TensorType,
    Type,
    TypeAttr,
)
from tfx_opt.ir.affine import AffineMapAttr
from tfx_opt.ir.attributes import DistinctAttr
from tfx_opt.ir.elements import DenseAttr, SparseElementsAttr, element_bytes, from_raw, is_numeric, unpack
from tfx_opt.ir.locations import CallSiteLoc, FileLoc, LocationAttr, NameLoc, fuse
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.ir.types import INDEX, MemRefType, NoneType, ShapedType, TupleType, VectorType
from tfx_opt.text.syntax.types import MAX_INTEGER_WIDTH

SIGNS = ("i", "si", "ui")
FLOAT_CODES = {"bf16": 3, "f16": 4, "f32": 5, "f64": 6, "f80": 7, "f128": 8}
_NEWER_FLOATS = """
    tf32 f8E5M2 f8E4M3 f8E4M3FN f8E5M2FNUZ f8E4M3FNUZ f8E4M3B11FNUZ f8E3M4 f4E2M1FN f6E2M3FN f6E3M2FN f8E8M0FNU
"""
"""MLIR 22 has no codes for these."""


def always(item: object) -> Callable[[Entry], object]:
    return lambda _: item


# Attributes


def array(entry: Entry) -> Attribute:
    return ArrayAttr(entry.many(entry.attribute))


def dictionary(entry: Entry) -> Attribute:
    entries = entry.many(lambda: (entry.name(), entry.attribute()))
    if len({name for name, _ in entries if name}) != len(entries):
        raise ValueError("a name in the dictionary is empty, or comes twice")
    return DictAttr(entries)


def integer(entry: Entry) -> Attribute:
    type = entry.type_of(IntegerType)
    return IntegerAttr(entry.bits(type.width), type)


def floating(entry: Entry) -> Attribute:
    type = entry.type_of(FloatType)
    return FloatAttr(entry.bits(type.width), type)


def _static_type(entry: Entry) -> ShapedType:
    type = entry.type_of(ShapedType)
    if not type.has_static_shape:
        raise ValueError(f"a constant cannot have the type '{type}'")
    return type


def dense(entry: Entry) -> Attribute:
    type = _static_type(entry)
    data = from_raw(entry.blob(), type) if is_numeric(type.element) else None
    if data is None:
        raise ValueError(f"the bytes of the constant do not fit its type '{type}'")
    return DenseElementsAttr(type, data)


def _dense_strings(entry: Entry) -> Attribute:
    type, is_splat = _static_type(entry), entry.number()
    if is_numeric(type.element):
        raise ValueError(f"a constant of strings cannot have the type '{type}'")
    return DenseStringsAttr(type, tuple([to_bytes(entry.string()) for _ in range(1 if is_splat else type.size or 0)]))


def _dense_array(entry: Entry) -> Attribute:
    element, count, data = entry.type(), entry.number(), entry.blob()
    if not isinstance(element, IntegerType | FloatType) or len(data) != count * element_bytes(element):
        raise ValueError(f"the bytes of the array are not {count} of the type '{element}'")
    return DenseArrayAttr(element, tuple(unpack(data, element)))


def _sparse(entry: Entry) -> Attribute:
    type, indices, values = _static_type(entry), entry.attribute_of(DenseElementsAttr), entry.attribute_of(DenseAttr)
    shape, rows = type.shape or (), values.type.shape or ()
    is_table = indices.type.shape == (*rows, len(shape)) or (indices.type.shape == rows and len(shape) == 1)
    if len(rows) != 1 or not is_table or indices.type.element is not I64 or values.type.element is not type.element:
        raise ValueError("the indices and the values of the sparse constant do not fit its type")
    stored = unpack(indices.data, I64) * (len(shape) if indices.is_splat else 1)
    if any(not 0 <= index < shape[position % len(shape)] for position, index in enumerate(stored)):
        raise ValueError(f"sparse index is not contained within the value shape, with type '{type}'")
    return SparseElementsAttr(type, indices, values)


def _file_range(entry: Entry) -> Location:
    file = entry.name()
    match entry.many(entry.number):
        case (line, column, end_line, end_column):
            return FileLoc(file, line, column, (end_line, end_column))
        case (line, column, end_column):
            return FileLoc(file, line, column, (line, end_column))
        case numbers if len(numbers) < 3:
            line, column, *_ = (*numbers, 0, 0)
            return FileLoc(file, line, column)
    raise ValueError("a range in a file has at most four numbers")


def _located(read: Callable[[Entry], Location]) -> Callable[[Entry], Attribute]:
    return lambda entry: LocationAttr(read(entry))


_ATTRIBUTES: Decoders = {
    0: array,
    1: dictionary,
    2: lambda entry: StringAttr(entry.string()),
    3: lambda entry: StringAttr(entry.string(), entry.type()),
    4: lambda entry: SymbolRefAttr(entry.name()),
    5: lambda entry: SymbolRefAttr(entry.name(), entry.many(lambda: entry.attribute_of(SymbolRefAttr).name)),
    6: lambda entry: TypeAttr(entry.type()),
    7: always(UNIT),
    8: integer,
    9: floating,
    10: _located(lambda entry: CallSiteLoc(entry.location(), entry.location())),
    11: _located(lambda entry: FileLoc(entry.name(), entry.number(), entry.number())),
    12: _located(lambda entry: fuse(entry.many(entry.location))),
    13: _located(lambda entry: fuse(entry.many(entry.location), entry.attribute())),
    14: _located(lambda entry: NameLoc(entry.name(), entry.location())),
    15: always(LocationAttr(UNKNOWN_LOC)),
    16: lambda entry: DenseResourceAttr(entry.type_of(ShapedType), entry.pick(entry.tables.resources, "resource")),
    17: _dense_array,
    18: dense,
    19: _dense_strings,
    20: _sparse,
    21: lambda entry: DistinctAttr(object(), entry.attribute()),
    22: _located(_file_range),
}

# Types


def _integer_type(entry: Entry) -> Type:
    width, sign = divmod(entry.number(), 4)
    if width > MAX_INTEGER_WIDTH:
        raise ValueError(f"integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits")
    return IntegerType(width, entry.pick(SIGNS, "kind of integer", sign))


def function_type(entry: Entry) -> Type:
    return FunctionType(entry.many(entry.type), entry.many(entry.type))


def tuple_type(entry: Entry) -> Type:
    return TupleType(entry.many(entry.type))


def complex_type(entry: Entry) -> Type:
    part = entry.type()
    if not isinstance(part, IntegerType | FloatType) or part is INDEX:
        raise ValueError("invalid element type for complex")
    return ComplexType(part)


def element_type(entry: Entry, *others: type[Type]) -> Type:
    """Neither what no shaped type may hold, nor one of the `others`."""
    element = entry.type()
    if isinstance(element, (TensorType, FunctionType, TupleType, NoneType, *others)):
        raise ValueError("invalid element type")
    return element


def tensor_type(entry: Entry, encoding: Attribute | None = None) -> Type:
    return TensorType(entry.shape(), element_type(entry, MemRefType), encoding)


def unranked_tensor_type(entry: Entry) -> Type:
    return TensorType(None, element_type(entry, MemRefType))


def _memref(entry: Entry, *space: Attribute) -> Type:
    shape, element, layout = entry.shape(), element_type(entry), entry.attribute()
    is_plain = isinstance(layout, AffineMapAttr) and layout.is_identity
    return MemRefType(shape, element, space if is_plain else (layout, *space))


def _unranked_memref(entry: Entry, *space: Attribute) -> Type:
    return MemRefType(None, element_type(entry), space)


def _vector(entry: Entry, scalable: tuple[bool, ...] = ()) -> Type:
    shape: Shape = entry.shape()
    if min(shape, default=1) < 1 or len(scalable) > len(shape):
        raise ValueError("vector types must have positive constant sizes")
    return VectorType(shape, element_type(entry), tuple([axis for axis, flag in enumerate(scalable) if flag]))


_TYPES: Decoders = {
    0: _integer_type,
    1: always(INDEX),
    2: function_type,
    9: complex_type,
    10: _memref,
    11: lambda entry: _memref(entry, entry.attribute()),
    12: always(NoneType()),
    13: tensor_type,
    14: lambda entry: tensor_type(entry, entry.attribute()),
    15: tuple_type,
    16: _unranked_memref,
    17: lambda entry: _unranked_memref(entry, entry.attribute()),
    18: unranked_tensor_type,
    19: _vector,
    20: lambda entry: _vector(entry, entry.many(entry.boolean)),
    **{code: always(FloatType(name)) for name, code in FLOAT_CODES.items()},
    **{code: always(FloatType(name)) for code, name in enumerate(_NEWER_FLOATS.split(), 21)},
}

Encoding("builtin", attributes=_ATTRIBUTES, types=_TYPES)
Encoding(
    "func",
    properties={
        "func": """
            arg_attrs? function_type no_inline? res_attrs? sym_name sym_visibility?
            | arg_attrs? function_type res_attrs? sym_name sym_visibility?
        """,
        "call": "arg_attrs? callee no_inline? res_attrs? | arg_attrs? callee res_attrs? | callee no_inline? | callee",
    },
)
