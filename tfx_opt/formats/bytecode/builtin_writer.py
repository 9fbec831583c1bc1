"""Encodes the attributes, locations and types of `builtin`. The rare ones are left to be written as text."""

from __future__ import annotations

from tfx_opt.formats.bytecode.builtin import FLOAT_CODES, SIGNS
from tfx_opt.formats.bytecode.output import Output
from tfx_opt.ir import (
    I1,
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
    StringAttr,
    SymbolRefAttr,
    TensorType,
    Type,
    TypeAttr,
)
from tfx_opt.ir.attributes import DistinctAttr, UnitAttr
from tfx_opt.ir.elements import SparseElementsAttr, pack, pack_bits
from tfx_opt.ir.locations import CallSiteLoc, FileLoc, FusedLoc, NameLoc
from tfx_opt.ir.spelling import from_bytes
from tfx_opt.ir.types import IndexType, TupleType


def raw_data(constant: DenseElementsAttr) -> bytes:
    """The bytes that a file holds for a constant. The inverse of `from_raw`."""
    if constant.type.element is not I1:
        return constant.data
    if constant.is_splat:
        return b"\xff" if constant.data[0] else b"\0"
    return pack_bits(constant.data)


def encode_attribute(output: Output, item: Attribute | Location) -> bool:
    match item:
        case Location():
            _encode_location(output, item)
        case StringAttr():
            output.number(2 if item.type is None else 3)
            output.string(item.value)
            if item.type is not None:
                output.type(item.type)
        case ArrayAttr():
            output.number(0)
            output.many(output.attribute, item.elements)
        case DictAttr():
            output.number(1)
            output.number(len(item.entries))
            for name, value in item.entries:
                output.name(name)
                output.attribute(value)
        case SymbolRefAttr():
            output.number(5 if item.nested else 4)
            output.name(item.name)
            if item.nested:
                output.many(output.attribute, [SymbolRefAttr(name) for name in item.nested])
        case TypeAttr():
            output.number(6)
            output.type(item.value)
        case UnitAttr():
            output.number(7)
        case IntegerAttr():
            _start(output, 8, item.type)
            output.bits(item.value, item.type.width)
        case FloatAttr():
            _start(output, 9, item.type)
            output.bits(item.bits, item.type.width)
        case DenseResourceAttr():
            _start(output, 16, item.type)
            output.number(output.tables.resources[item.name])
        case DenseArrayAttr():
            _start(output, 17, item.element)
            output.number(len(item.values))
            output.blob(pack(item.values, item.element))
        case DenseElementsAttr():
            _start(output, 18, item.type)
            output.blob(raw_data(item))
        case DenseStringsAttr():
            _start(output, 19, item.type)
            output.number(item.is_splat)
            for data in item.values:
                output.string(from_bytes(data))
        case SparseElementsAttr():
            _start(output, 20, item.type)
            output.attribute(item.indices)
            output.attribute(item.values)
        case DistinctAttr():
            output.number(21)
            output.attribute(item.value)
        case _:
            return False
    return True


def _start(output: Output, code: int, type: Type) -> None:
    output.number(code)
    output.type(type)


def _encode_location(output: Output, location: Location) -> None:
    match location:
        case CallSiteLoc():
            output.number(10)
            output.attribute(location.callee)
            output.attribute(location.caller)
        case FileLoc(end=None):
            output.number(11)
            output.name(location.file)
            output.number(location.line)
            output.number(location.column)
        case FileLoc(end=(line, column)):
            output.number(22)
            output.name(location.file)
            end = (column,) if line == location.line else (line, column)
            output.many(output.number, (location.line, location.column, *end))
        case FusedLoc():
            output.number(12 if location.metadata is None else 13)
            output.many(output.attribute, location.parts)
            if location.metadata is not None:
                output.attribute(location.metadata)
        case NameLoc():
            output.number(14)
            output.name(location.name)
            output.attribute(location.child)
        case _:
            output.number(15)


def encode_type(output: Output, type: Type) -> bool:
    match type:
        case IndexType():
            output.number(1)
        case IntegerType():
            output.number(0)
            output.number(type.width * 4 + SIGNS.index(type.prefix))
        case FunctionType():
            output.number(2)
            output.many(output.type, type.inputs)
            output.many(output.type, type.results)
        case FloatType() if type.name in FLOAT_CODES:
            output.number(FLOAT_CODES[type.name])
        case ComplexType():
            _start(output, 9, type.part)
        case TensorType(shape=None):
            _start(output, 18, type.element)
        case TensorType(shape=tuple() as shape, encoding=None | Attribute() as encoding):
            output.number(13 if encoding is None else 14)
            if encoding is not None:
                output.attribute(encoding)
            output.shape(shape)
            output.type(type.element)
        case TupleType():
            output.number(15)
            output.many(output.type, type.members)
        case _:
            return False
    return True
