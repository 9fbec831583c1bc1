"""MLIR's builtin attributes, other than tensors. Attributes are interned: compare them with `is`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from tfx_opt.ir.interning import Interned
from tfx_opt.ir.spelling import Spelled, Speller, from_bytes, quote, quote_if_needed, to_bytes
from tfx_opt.ir.types import F32, F64, I1, I64, FloatType, IntegerType, Type

if TYPE_CHECKING:
    import numpy as np


class Attribute(Spelled, metaclass=Interned):
    """A constant in the IR. Equal attributes are one object, so compare them with `is`."""

    __slots__ = ()

    def spell_in_array(self, show: Speller) -> str:
        """Inside an array, numbers leave out a default type."""
        return show(self)

    def for_kernels(self) -> object:
        """What a kernel is given for an attribute of a dialect's own."""
        return self


class UnitAttr(Attribute):
    """An attribute that says something only by being there."""

    __slots__ = ()

    def spell(self, show: Speller) -> str:
        return "unit"


class IntegerAttr(Attribute):
    """An integer, or with type `i1` a boolean."""

    __slots__ = ("value", "type")

    def __init__(self, value: int, type: IntegerType = I64) -> None:
        self.value = type.wrap(int(value))
        self.type = type

    def spell(self, show: Speller) -> str:
        if self.type is I1:
            return "true" if self.value else "false"
        return f"{self.value} : {show(self.type)}"

    def spell_in_array(self, show: Speller) -> str:
        return str(self.value) if self.type is I64 else show(self)


class FloatAttr(Attribute):
    """Held as bits, so that NaN payloads and the sign of zero survive. See `FloatAttr.of`."""

    __slots__ = ("bits", "type")

    def __init__(self, bits: int, type: FloatType) -> None:
        self.bits = bits
        self.type = type

    @staticmethod
    def of(value: float, type: FloatType = F32) -> FloatAttr:
        return FloatAttr(type.format.encode(value), type)

    @property
    def value(self) -> float:
        return self.type.format.decode(self.bits)

    def spell(self, show: Speller) -> str:
        return f"{self.type.format.spell(self.bits)} : {show(self.type)}"

    def spell_in_array(self, show: Speller) -> str:
        text = show(self)
        return text.removesuffix(" : f64") if self.type is F64 and not text.startswith("0x") else text


class StringAttr(Attribute):
    """Any bytes. Those that are not UTF-8 appear in `value` as surrogate escapes."""

    __slots__ = ("value", "type")

    def __init__(self, value: str, type: Type | None = None) -> None:
        self.value = value
        self.type = type

    @property
    def data(self) -> bytes:
        return to_bytes(self.value)

    def spell(self, show: Speller) -> str:
        return quote(self.value) + _type_suffix(self.type, show)


class TypeAttr(Attribute):
    __slots__ = ("value",)

    def __init__(self, value: Type) -> None:
        self.value = value

    def spell(self, show: Speller) -> str:
        return show(self.value)


class SymbolRefAttr(Attribute):
    """`@name`, or `@name::@nested::...` for a symbol inside another symbol table."""

    __slots__ = ("name", "nested")

    def __init__(self, name: str, nested: tuple[str, ...] = ()) -> None:
        self.name = name
        self.nested = nested

    def spell(self, show: Speller) -> str:
        return "::".join([f"@{quote_if_needed(name)}" for name in (self.name, *self.nested)])


class ContainerAttr(Attribute):
    """An attribute that holds others. Symbol references are found and renamed through these two."""

    __slots__ = ()

    def children(self) -> Sequence[Attribute]:
        raise NotImplementedError

    def with_children(self, children: Sequence[Attribute]) -> Attribute:
        raise NotImplementedError


class ArrayAttr(ContainerAttr):
    __slots__ = ("elements",)

    def __init__(self, elements: tuple[Attribute, ...]) -> None:
        self.elements = elements

    def __iter__(self) -> Iterator[Attribute]:
        return iter(self.elements)

    def children(self) -> Sequence[Attribute]:
        return self.elements

    def with_children(self, children: Sequence[Attribute]) -> Attribute:
        return ArrayAttr(tuple(children))

    def spell(self, show: Speller) -> str:
        return f"[{', '.join([element.spell_in_array(show) for element in self.elements])}]"


class DictAttr(ContainerAttr):
    """Entries sorted by name. See `DictAttr.of`."""

    __slots__ = ("entries",)

    def __init__(self, entries: tuple[tuple[str, Attribute], ...] = ()) -> None:
        self.entries = tuple(sorted_entries(entries))

    @staticmethod
    def of(entries: Mapping[str, AttributeLike]) -> DictAttr:
        return DictAttr(tuple([(name, to_attribute(value)) for name, value in entries.items()]))

    def get(self, name: str) -> Attribute | None:
        return next((value for key, value in self.entries if key == name), None)

    def to_dict(self) -> dict[str, Attribute]:
        return dict(self.entries)

    def children(self) -> Sequence[Attribute]:
        return [value for _, value in self.entries]

    def with_children(self, children: Sequence[Attribute]) -> Attribute:
        return DictAttr(tuple(zip([name for name, _ in self.entries], children)))

    def spell(self, show: Speller) -> str:
        return spell_entries(self.entries, show)


class DenseArrayAttr(Attribute):
    """`array<i32: 1, 2>`. The values of a float array are bits."""

    __slots__ = ("element", "values")

    def __init__(self, element: IntegerType | FloatType, values: tuple[int, ...]) -> None:
        self.element = element
        self.values = values

    def spell(self, show: Speller) -> str:
        values = ", ".join([spell_scalar(value, self.element) for value in self.values])
        return f"array<{show(self.element)}{': ' if values else ''}{values}>"


class StridedLayoutAttr(Attribute):
    """A memref layout. None stands for `?`."""

    __slots__ = ("strides", "offset")

    def __init__(self, strides: tuple[int | None, ...], offset: int | None) -> None:
        self.strides = strides
        self.offset = offset

    def spell(self, show: Speller) -> str:
        *strides, offset = ["?" if n is None else str(n) for n in (*self.strides, self.offset)]
        return f"strided<[{', '.join(strides)}]{'' if self.offset == 0 else f', offset: {offset}'}>"


class DistinctAttr(Attribute):
    """Differs from every attribute with another `identity`, whatever it wraps."""

    __slots__ = ("identity", "value")

    def __init__(self, identity: object, value: Attribute) -> None:
        self.identity = identity
        self.value = value

    @property
    def alias_stem(self) -> str | None:  # type: ignore[override]
        return None if self.value is UNIT else "distinct"

    def spell(self, show: Speller) -> str:
        number = show.distinct_numbers.setdefault(self, len(show.distinct_numbers))
        return f"distinct[{number}]<{'' if self.value is UNIT else show(self.value)}>"


class OpaqueAttr(Attribute):
    """An attribute of a dialect that we pass through, kept as it was written."""

    __slots__ = ("text", "type")

    def __init__(self, text: str, type: Type | None = None) -> None:
        self.text = text
        self.type = type

    def spell(self, show: Speller) -> str:
        return self.text + _type_suffix(self.type, show)


UNIT = UnitAttr()
TRUE, FALSE = IntegerAttr(1, I1), IntegerAttr(0, I1)

_Plain = Attribute | Type | bool | int | float | str | bytes
AttributeLike: TypeAlias = "_Plain | np.generic | Sequence[AttributeLike] | Mapping[str, AttributeLike]"


def to_attribute(value: AttributeLike) -> Attribute:
    """Wrap a Python value as TensorFlow would: integers are `i64` and floats `f32`."""
    match value:
        case Attribute():
            return value
        case str():
            return StringAttr(value)
        case bool():
            return TRUE if value else FALSE
        case int():
            return IntegerAttr(value)
        case float():
            return FloatAttr.of(value)
        case bytes():
            return StringAttr(from_bytes(value))
        case Type():
            return TypeAttr(value)
        case Mapping():
            return DictAttr.of(value)
        case list() | tuple():
            return ArrayAttr(tuple([to_attribute(element) for element in value]))
    return _unusual_attribute(value)


def _unusual_attribute(value: Any) -> Attribute:
    """numpy's values are known by their methods, so that it need not be loaded."""
    if hasattr(value, "dtype") and not isinstance(value, type):
        if value.shape == () and not isinstance(value, Iterable) and not hasattr(value.item(), "dtype"):
            return to_attribute(value.item())
        raise TypeError("an array is not an attribute; give from_numpy(array) for a tensor, or array.tolist()")
    if not isinstance(value, Iterable):
        kinds = "a number, a string, a type, an Attribute, or a list or dict of those"
        raise TypeError(f"an attribute must be {kinds}, not {type(value).__name__}")
    return to_attribute(list(value))


def spell_scalar(value: int, type: IntegerType | FloatType) -> str:
    """An integer, or the bits of a float, with no type after it."""
    if isinstance(type, FloatType):
        return type.format.spell(value)
    return ("true" if value else "false") if type is I1 else str(value)


def sorted_entries(entries: Iterable[tuple[str, Attribute]]) -> list[tuple[str, Attribute]]:
    return sorted(entries, key=lambda entry: to_bytes(entry[0]))


def spell_entries(entries: Iterable[tuple[str, Attribute]], show: Speller) -> str:
    texts = [
        quote_if_needed(name) if value is UNIT else f"{quote_if_needed(name)} = {show(value)}"
        for name, value in entries
    ]
    return f"{{{', '.join(texts)}}}"


def _type_suffix(type: Type | None, show: Speller) -> str:
    return "" if type is None else f" : {show(type)}"
