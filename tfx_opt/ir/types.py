"""MLIR's builtin types. Types are interned: compare them with `is`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tfx_opt.ir.floats import FLOAT_FORMATS
from tfx_opt.ir.interning import Interned
from tfx_opt.ir.spelling import Spelled, Speller

if TYPE_CHECKING:
    from tfx_opt.ir.storage import Storage

DYNAMIC = -1
"""The size of a dimension that is not known."""

Shape = tuple[int, ...]


class Type(Spelled, metaclass=Interned):
    """The type of a value. Equal types are one object, so compare them with `is`."""

    __slots__ = ()

    @property
    def element(self) -> Type:
        """The element type of a shaped type; any other type is its own element."""
        return self

    @property
    def shape(self) -> Shape | None:
        """The dimensions of a ranked type; None for any other type."""
        return None

    @property
    def rank(self) -> int | None:
        """The number of dimensions, or None if there is no shape."""
        return None if self.shape is None else len(self.shape)

    @property
    def has_static_shape(self) -> bool:
        """Whether the rank and every size are known."""
        return self.shape is not None and DYNAMIC not in self.shape

    @property
    def size(self) -> int | None:
        """The number of elements, if the shape is static."""
        return None if self.shape is None or DYNAMIC in self.shape else math.prod(self.shape)

    @property
    def stored_as(self) -> Storage:
        """What its values are at run time. A dialect's type answers with a builtin type, or a `Quantized`."""
        return self


class IntegerType(Type):
    """`prefix` is "i" (signless), "si" or "ui"."""

    __slots__ = ("width", "prefix")

    def __init__(self, width: int, prefix: str = "i") -> None:
        self.width = width
        self.prefix = prefix

    @property
    def is_unsigned(self) -> bool:
        return self.prefix == "ui"

    def wrap(self, value: int) -> int:
        """`value` modulo 2**width, read with this type's sign. `i1` is 0 or 1."""
        value &= (1 << self.width) - 1
        is_negative = self.width and value >> (self.width - 1) and not self.is_unsigned and self is not I1
        return value - (1 << self.width) if is_negative else value

    def spell(self, show: Speller) -> str:
        return f"{self.prefix}{self.width}"


class IndexType(IntegerType):
    __slots__ = ()

    def __init__(self) -> None:
        super().__init__(64)

    def spell(self, show: Speller) -> str:
        return "index"


class FloatType(Type):
    __slots__ = ("name", "format", "width")

    def __init__(self, name: str) -> None:
        self.name = name
        self.format = FLOAT_FORMATS[name]
        self.width = self.format.width

    def spell(self, show: Speller) -> str:
        return self.name


class ComplexType(Type):
    __slots__ = ("part",)

    def __init__(self, part: IntegerType | FloatType) -> None:
        self.part = part

    def spell(self, show: Speller) -> str:
        return f"complex<{show(self.part)}>"


class NoneType(Type):
    __slots__ = ()

    def spell(self, show: Speller) -> str:
        return "none"


class TupleType(Type):
    __slots__ = ("members",)

    def __init__(self, members: tuple[Type, ...]) -> None:
        self.members = members

    def spell(self, show: Speller) -> str:
        return f"tuple<{show.join(self.members)}>"


class FunctionType(Type):
    __slots__ = ("inputs", "results")

    def __init__(self, inputs: tuple[Type, ...], results: tuple[Type, ...]) -> None:
        self.inputs = inputs
        self.results = results

    def spell(self, show: Speller) -> str:
        return spell_signature(self.inputs, self.results, show)


class ShapedType(Type):
    __slots__ = ("shape", "element")
    shape: Shape | None
    element: Type

    def __init__(self, shape: Shape | None, element: Type) -> None:
        self.shape = shape
        self.element = element

    def _spell_body(self, show: Speller) -> str:
        return f"{spell_shape(self.shape)}{'' if self.shape == () else 'x'}{show(self.element)}"


class TensorType(ShapedType):
    """`shape` is None for an unranked tensor."""

    __slots__ = ("encoding",)

    def __init__(self, shape: Shape | None, element: Type, encoding: Spelled | None = None) -> None:
        super().__init__(shape, element)
        self.encoding = encoding

    def with_shape(self, shape: Sequence[int] | None) -> TensorType:
        return TensorType(None if shape is None else tuple(shape), self.element)

    def with_element(self, element: Type) -> TensorType:
        return TensorType(self.shape, element, self.encoding)

    def spell(self, show: Speller) -> str:
        encoding = "" if self.encoding is None else f", {show(self.encoding)}"
        return f"tensor<{self._spell_body(show)}{encoding}>"


class MemRefType(ShapedType):
    """`parameters` are the layout and the memory space, where they are not the defaults."""

    __slots__ = ("parameters",)

    def __init__(self, shape: Shape | None, element: Type, parameters: tuple[Spelled, ...] = ()) -> None:
        super().__init__(shape, element)
        self.parameters = parameters

    def spell(self, show: Speller) -> str:
        parameters = [f", {show(parameter).removesuffix(' : i64')}" for parameter in self.parameters]
        return f"memref<{self._spell_body(show)}{''.join(parameters)}>"


class VectorType(ShapedType):
    __slots__ = ("scalable_axes",)

    def __init__(self, shape: Shape, element: Type, scalable_axes: tuple[int, ...] = ()) -> None:
        super().__init__(shape, element)
        self.scalable_axes = scalable_axes

    def spell(self, show: Speller) -> str:
        sizes = [f"[{n}]x" if axis in self.scalable_axes else f"{n}x" for axis, n in enumerate(self.shape or ())]
        return f"vector<{''.join(sizes)}{show(self.element)}>"


class OpaqueType(Type):
    """A type of a dialect that we pass through, kept as it was written."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def spell(self, show: Speller) -> str:
        return self.text


class TokenType(OpaqueType):
    """The type of a value that holds nothing, and only orders its user after its producer."""

    __slots__ = ()


def spell_shape(shape: Shape | None) -> str:
    return "*" if shape is None else "x".join(["?" if size == DYNAMIC else str(size) for size in shape])


def spell_signature(inputs: Sequence[Type], results: Sequence[Type], show: Speller) -> str:
    if len(results) == 1 and not isinstance(results[0], FunctionType):
        return f"({show.join(inputs)}) -> {show(results[0])}"
    return f"({show.join(inputs)}) -> ({show.join(results)})"


def shapes_are_compatible(left: Shape | None, right: Shape | None) -> bool:
    """Whether some tensor could have both shapes."""
    if left is None or right is None:
        return True
    return len(left) == len(right) and all(a == b or DYNAMIC in (a, b) for a, b in zip(left, right))


def common_shape(shapes: Sequence[Shape | None]) -> Shape | None:
    """The most exact shape of which each of these is a case."""
    ranked = [shape for shape in shapes if shape is not None]
    if len(ranked) != len(shapes) or len(set(map(len, ranked))) != 1:
        return None
    return tuple([sizes[0] if len(set(sizes)) == 1 else DYNAMIC for sizes in zip(*ranked)])


def broadcast_shapes(left: Shape, right: Shape) -> Shape | None:
    """The shape of an elementwise result, or None if the shapes cannot broadcast."""
    rank = max(len(left), len(right))
    result = []
    for a, b in zip((1,) * (rank - len(left)) + left, (1,) * (rank - len(right)) + right):
        if DYNAMIC in (a, b):
            result.append(max(a, b) if max(a, b) > 1 else DYNAMIC)
        elif a == b or 1 in (a, b):
            result.append(b if a == 1 else a)
        else:
            return None
    return tuple(result)


I1, I8, I16, I32, I64 = (IntegerType(width) for width in (1, 8, 16, 32, 64))
UI8, UI16, UI32, UI64 = (IntegerType(width, "ui") for width in (8, 16, 32, 64))
BF16, F16, F32, F64 = (FloatType(name) for name in ("bf16", "f16", "f32", "f64"))
COMPLEX64, COMPLEX128 = ComplexType(F32), ComplexType(F64)
INDEX = IndexType()
UNINFERRED = OpaqueType("!builtin.uninferred")
"""The type of a result of an op that a pattern is building, until `Dialect.infer_types` gives it one."""
