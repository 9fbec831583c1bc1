"""The attributes and types of `vhlo`, which exist only while an artifact is written. Each wraps its StableHLO twin."""

from __future__ import annotations

from typing import Any

from tfx_opt.dialects.hlo.bytecode.fields import write_fields
from tfx_opt.dialects.hlo.bytecode.spreading import tensor_of
from tfx_opt.dialects.hlo.bytecode.versions import OLDEST, WITH_OTHER_DIALECTS, Release
from tfx_opt.dialects.hlo.bytecode.vhlo import SIMPLE_TYPES, STRUCTURE_CODES
from tfx_opt.dialects.hlo.ops.attributes import Bounds, ResultAccuracy, ResultAccuracyMode
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.formats.bytecode.builtin_writer import raw_data
from tfx_opt.formats.bytecode.encodings import Encoded
from tfx_opt.formats.bytecode.output import Output
from tfx_opt.ir import (
    I1,
    I64,
    ArrayAttr,
    Attribute,
    ComplexType,
    DenseArrayAttr,
    DenseElementsAttr,
    DictAttr,
    FloatAttr,
    FunctionType,
    IntegerAttr,
    IntegerType,
    StringAttr,
    SymbolRefAttr,
    TensorType,
    Type,
    TypeAttr,
)
from tfx_opt.ir.attributes import OpaqueAttr
from tfx_opt.ir.types import MemRefType, TupleType

_PER_AXIS: Release = (0, 18, 0)
_ACCURACIES: Release = (1, 9, 0)

_BUFFERS: Release = (1, 13, 0)


class ApiVersion(Attribute, Encoded):
    """An integer in StableHLO, and an enum here."""

    __slots__ = ("number",)
    dialect = "vhlo"

    def __init__(self, number: int) -> None:
        self.number = number

    def encode(self, output: Output) -> None:
        output.number(5)
        output.number(self.number)


class VersionedAttr(Attribute, Encoded, weak=True):
    __slots__ = ("twin",)
    dialect = "vhlo"

    def __init__(self, twin: Attribute) -> None:
        self.twin = twin

    def encode(self, output: Output) -> None:
        def write(attribute: Attribute) -> None:
            output.attribute(_wrapped(attribute))

        match twin := self.twin:
            case ArrayAttr():
                output.number(1)
                output.many(write, twin.elements)
            case IntegerAttr() if twin.type is I1:
                output.number(2)
                output.number(twin.value)
            case DictAttr():
                output.number(6)
                output.number(len(twin.entries))
                for name, value in twin.entries:
                    write(StringAttr(name))
                    write(value)
            case FloatAttr():
                _start(output, 8, twin.type)
                output.bits(twin.bits, twin.type.width)
            case IntegerAttr():
                _start(output, 9, twin.type)
                output.bits(twin.value, twin.type.width)
            case StringAttr():
                output.number(14)
                output.string(twin.value)
            case DenseElementsAttr():
                _start(output, 15, twin.type)
                output.blob(raw_data(twin))
            case TypeAttr():
                _start(output, 17, twin.value)
            case _:
                output.number(STRUCTURE_CODES[_structure_name(twin)])
                write_fields(output, twin, write)


class VersionedType(Type, Encoded):
    __slots__ = ("twin",)
    dialect = "vhlo"

    def __init__(self, twin: Type) -> None:
        self.twin = twin

    def encode(self, output: Output) -> None:
        def write(type: Type) -> None:
            output.type(VersionedType(type))

        match twin := self.twin:
            case ComplexType():
                _start(output, 1, twin.part)
            case FunctionType():
                output.number(8)
                output.many(write, twin.inputs)
                output.many(write, twin.results)
            case TupleType():
                output.number(23)
                output.many(write, twin.members)
            case TensorType(shape=None):
                _start(output, 25, twin.element)
            case TensorType() | MemRefType():
                encoding = getattr(twin, "encoding", None)
                output.number(41 if isinstance(twin, MemRefType) else 20 if encoding is None else 21)
                if encoding is not None:
                    output.attribute(VersionedAttr(encoding))
                output.shape(twin.shape or ())
                write(twin.element)
            case UniformType():
                _encode_quantized(output, twin)
            case _:
                output.number(SIMPLE_TYPES[twin][0])


def _start(output: Output, code: int, type: Type) -> None:
    output.number(code)
    output.type(VersionedType(type))


def _encode_quantized(output: Output, type: UniformType) -> None:
    output.number(24 if type.axis is None else 30)
    _start(output, not type.storage.is_unsigned, IntegerType(type.storage.width))
    output.type(VersionedType(type.expressed))
    if type.axis is None:
        output.double(type.scales[0])
        output.signed(type.zero_points[0])
    else:
        output.number(type.axis)
    for limit in type.limits:
        output.signed(limit)
    if type.axis is not None:
        output.many(output.double, type.scales)
        output.many(output.signed, type.zero_points)


def _structure_name(attribute: Any) -> str:
    return attribute.layout.name.removeprefix("#stablehlo.") if hasattr(attribute, "layout") else ""


def _is_shardy(attribute: Attribute) -> bool:
    return isinstance(attribute, OpaqueAttr) and attribute.text.startswith(("#sdy.", "#sdy<"))


def _wrapped(attribute: Attribute) -> Attribute:
    if isinstance(attribute, SymbolRefAttr):
        return VersionedAttr(StringAttr(attribute.name))
    if isinstance(attribute, DenseArrayAttr) and isinstance(attribute.element, IntegerType):
        return VersionedAttr(tensor_of(attribute.values, attribute.element))
    return attribute if _is_shardy(attribute) else VersionedAttr(attribute)


class Versioner:
    """Wraps what a release has, and raises a `ValueError` for anything else."""

    def __init__(self, release: Release) -> None:
        self._release = release
        self._checked: set[Attribute | Type] = set()

    def attribute(self, attribute: Attribute) -> Attribute:
        self._check(attribute)
        return _wrapped(attribute)

    def type(self, type: Type) -> Type:
        self._check(type)
        return VersionedType(type)

    def _check(self, item: Attribute | Type) -> None:
        if item not in self._checked:
            since, parts = _needs_of_type(item) if isinstance(item, Type) else _needs_of_attribute(item)
            if since is None or since > self._release:
                raise ValueError(f"it has no {'type' if isinstance(item, Type) else 'attribute'} '{str(item)[:80]}'")
            for part in parts:
                self._check(part)
            self._checked.add(item)


_Needs = tuple[Release | None, tuple[Attribute | Type, ...]]
"""The release that added something, if any has, and its parts."""


def _needs_of_attribute(attribute: Attribute) -> _Needs:
    match attribute:
        case ArrayAttr() | DictAttr():
            return OLDEST, tuple(attribute.children())
        case IntegerAttr() | FloatAttr() | DenseElementsAttr():
            return OLDEST, (attribute.type,)
        case TypeAttr():
            return OLDEST, (attribute.value,)
        case StringAttr(type=None) | SymbolRefAttr(nested=()):
            return OLDEST, ()
        case DenseArrayAttr() if attribute.element in (I1, I64):
            return OLDEST, ()
        case ResultAccuracy():
            return _ACCURACIES, (attribute.mode,)
        case ResultAccuracyMode():
            return _ACCURACIES, ()
    if _is_shardy(attribute):
        return WITH_OTHER_DIALECTS, ()
    return OLDEST if _structure_name(attribute) in STRUCTURE_CODES else None, ()


def _needs_of_type(type: Type) -> _Needs:
    match type:
        case ComplexType():
            return OLDEST, (type.part,)
        case FunctionType():
            return OLDEST, (*type.inputs, *type.results)
        case TupleType():
            return OLDEST, type.members
        case TensorType(encoding=None | Bounds()):
            return OLDEST, (type.element,)
        case MemRefType(shape=tuple(), parameters=()):
            return _BUFFERS, (type.element,)
        case UniformType():
            return OLDEST if type.axis is None else _PER_AXIS, (IntegerType(type.storage.width), type.expressed)
    return SIMPLE_TYPES[type][1] if type in SIMPLE_TYPES else None, ()
