"""Tensor constants. They stay packed as bytes, and a splat stays one element."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence

from tfx_opt.ir.attributes import Attribute, spell_scalar
from tfx_opt.ir.interning import InternedBytes
from tfx_opt.ir.spelling import Speller, quote, quote_if_needed
from tfx_opt.ir.types import I1, ComplexType, FloatType, IntegerType, ShapedType, Type

ELIDED = "__elided__"
"""The resource name of a constant whose contents were left out when it was printed."""

Scalar = IntegerType | FloatType
_UNSIGNED_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}


class ElementsAttr(Attribute):
    __slots__ = ("type",)

    def __init__(self, type: ShapedType) -> None:
        self.type = type

    @property
    def size(self) -> int:
        return math.prod(self.type.shape or ())

    @property
    def is_splat(self) -> bool:
        """Whether one stored element stands for all."""
        return False

    def spell(self, show: Speller) -> str:
        is_large = show.elide_above is not None and self.size > show.elide_above and not self.is_splat
        body = f"dense_resource<{ELIDED}>" if is_large else self._spell_body(show)
        return f"{body} : {show(self.type)}"

    def _spell_body(self, show: Speller) -> str:
        raise NotImplementedError


class DenseAttr(ElementsAttr):
    """A constant whose every element is known."""

    __slots__ = ()

    def spell_elements(self, show: Speller, allow_hex: bool = True) -> str:
        raise NotImplementedError

    def _spell_body(self, show: Speller) -> str:
        return f"dense<{self.spell_elements(show)}>"

    def _nest(self, texts: list[str]) -> str:
        if self.is_splat or not texts:
            return "".join(texts)
        for size in reversed(self.type.shape or ()):
            texts = [f"[{', '.join(texts[start : start + size])}]" for start in range(0, len(texts), size)]
        return texts[0]


class DenseElementsAttr(DenseAttr, metaclass=InternedBytes, weak=True):
    """Numbers, little-endian and row-major, each in whole bytes (`i1` takes one)."""

    __slots__ = ("data",)

    def __init__(self, type: ShapedType, data: bytes) -> None:
        super().__init__(type)
        first = data[: element_bytes(type.element)]
        repeats = data.endswith(first) and data.count(first) * len(first) == len(data)
        self.data = first if repeats else data

    @staticmethod
    def of(type: ShapedType, values: Sequence[complex]) -> DenseElementsAttr:
        """From Python numbers: all the elements, or one for a splat."""
        scalar = scalar_type(type.element)
        parts = [value.real for value in values]
        if isinstance(type.element, ComplexType):
            parts = [part for value in values for part in (value.real, value.imag)]
        if isinstance(scalar, FloatType):
            return DenseElementsAttr(type, pack([scalar.format.encode(float(x)) for x in parts], scalar))
        return DenseElementsAttr(type, pack([int(part) for part in parts], scalar))

    @property
    def is_splat(self) -> bool:
        return len(self.data) == element_bytes(self.type.element)

    def stored_values(self) -> list[int] | list[float] | list[complex]:
        """The stored elements as Python numbers: just one for a splat."""
        scalar = scalar_type(self.type.element)
        raw = unpack(self.data, scalar)
        parts = [scalar.format.decode(bits) for bits in raw] if isinstance(scalar, FloatType) else raw
        if isinstance(self.type.element, ComplexType):
            return [complex(real, imaginary) for real, imaginary in zip(parts[::2], parts[1::2])]
        return parts

    def ints(self) -> list[int]:
        """Every element of an integer constant, flat. This expands a splat: check `size` first."""
        values = unpack(self.data, scalar_type(self.type.element))
        return values * self.size if self.is_splat else values

    def spell_elements(self, show: Speller, allow_hex: bool = True) -> str:
        allow_hex = allow_hex and (show.hex_booleans or self.type.element is not I1)
        if allow_hex and show.hex_above is not None and self.size > show.hex_above and not self.is_splat:
            data = pack_bits(self.data) if self.type.element is I1 else self.data
            return f'"0x{show.hex(data)}"'
        scalar = scalar_type(self.type.element)
        texts = [spell_scalar(value, scalar) for value in unpack(self.data, scalar)]
        if isinstance(self.type.element, ComplexType):
            texts = [f"({real},{imaginary})" for real, imaginary in zip(texts[::2], texts[1::2])]
        return self._nest(texts)


class DenseStringsAttr(DenseAttr, weak=True):
    """Byte strings: all the elements, or one for a splat."""

    __slots__ = ("values",)

    def __init__(self, type: ShapedType, values: tuple[bytes, ...]) -> None:
        super().__init__(type)
        self.values = values[:1] if len(set(values)) == 1 else values

    @property
    def is_splat(self) -> bool:
        return len(self.values) == 1

    def spell_elements(self, show: Speller, allow_hex: bool = True) -> str:
        return self._nest([quote(value) for value in self.values])


class SparseElementsAttr(ElementsAttr, weak=True):
    __slots__ = ("indices", "values")

    def __init__(self, type: ShapedType, indices: DenseElementsAttr, values: DenseAttr) -> None:
        super().__init__(type)
        self.indices = indices
        self.values = values

    def _spell_body(self, show: Speller) -> str:
        if not self.indices.size:
            return "sparse<>"
        indices = self.indices.spell_elements(show, allow_hex=False)
        return f"sparse<{indices}, {self.values.spell_elements(show)}>"


class DenseResourceAttr(ElementsAttr):
    """A constant whose bytes are in the file's metadata, or nowhere if it was elided."""

    __slots__ = ("name",)

    def __init__(self, type: ShapedType, name: str) -> None:
        super().__init__(type)
        self.name = name

    @property
    def is_elided(self) -> bool:
        return self.name == ELIDED

    def _spell_body(self, show: Speller) -> str:
        show.resources_used[self.name] = None
        return f"dense_resource<{quote_if_needed(self.name)}>"


def is_numeric(element: Type) -> bool:
    return isinstance(element, IntegerType | FloatType | ComplexType)


def scalar_type(element: Type) -> Scalar:
    """A numeric type itself, or the type of a complex number's parts."""
    scalar = element.part if isinstance(element, ComplexType) else element
    if not isinstance(scalar, Scalar):
        raise TypeError(f"'{element}' is not a numeric type")
    return scalar


def element_bytes(element: Type) -> int:
    return max((scalar_type(element).width + 7) // 8, 1) * (2 if isinstance(element, ComplexType) else 1)


def pack(values: Sequence[int], scalar: Scalar) -> bytes:
    """Store integers, or the bits of floats, wrapping them to the type's width."""
    size, mask = element_bytes(scalar), (1 << scalar.width) - 1
    if code := _UNSIGNED_CODES.get(size):
        return struct.pack(f"<{len(values)}{code}", *[value & mask for value in values])
    return b"".join([(value & mask).to_bytes(size, "little") for value in values])


def unpack(data: bytes, scalar: Scalar) -> list[int]:
    """The inverse of `pack`."""
    size = element_bytes(scalar)
    if code := _UNSIGNED_CODES.get(size):
        if isinstance(scalar, IntegerType) and scalar.width == 8 * size:
            return list(struct.unpack(f"<{len(data) // size}{code if scalar.is_unsigned else code.lower()}", data))
        values = list(struct.unpack(f"<{len(data) // size}{code}", data))
    else:
        values = [int.from_bytes(data[start : start + size], "little") for start in range(0, len(data), size)]
    return [scalar.wrap(value) for value in values] if isinstance(scalar, IntegerType) else values


def from_raw(data: bytes, type: ShapedType) -> bytes | None:
    """The data of a `DenseElementsAttr`, from the bytes that MLIR holds for it. None if their number is wrong."""
    count = type.size or 0
    if type.element is not I1:
        return data if len(data) in (element_bytes(type.element), element_bytes(type.element) * count) else None
    if data in (b"\0", b"\xff"):
        return bytes([bool(data[0])])
    if len(data) == (count + 7) // 8:
        return unpack_bits(data, count)
    return data if len(data) == count and max(data) <= 1 else None  # Newer MLIR gives each a byte.


def pack_bits(flags: bytes) -> bytes:
    """Eight booleans to a byte, as MLIR writes them in hex."""
    number = int(flags[::-1].translate(bytes.maketrans(b"\0\1", b"01")) or b"0", 2)
    return number.to_bytes((len(flags) + 7) // 8, "little")


def unpack_bits(data: bytes, count: int) -> bytes:
    digits = format(int.from_bytes(data, "little"), f"0{count}b").encode()
    return digits[::-1][:count].translate(bytes.maketrans(b"01", b"\0\1"))
