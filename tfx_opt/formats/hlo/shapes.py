"""HLO's shapes, which are its types: arrays with a layout, tuples and tokens."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from tfx_opt.dialects.hlo.ops.types import bounds_of
from tfx_opt.ir import DYNAMIC, TensorType, Type
from tfx_opt.ir.storage import quantization_of
from tfx_opt.ir.types import COMPLEX64, COMPLEX128, I1, INDEX, FloatType, IntegerType, TokenType, TupleType

_FLOATS = "f16 bf16 f32 f64 f8E5M2 f8E4M3 f8E3M4 f8E4M3FN f8E8M0FNU f8E5M2FNUZ f8E4M3FNUZ f8E4M3B11FNUZ f4E2M1FN"
_ELEMENTS: dict[Type, str] = {
    I1: "pred",
    INDEX: "s64",
    COMPLEX64: "c64",
    COMPLEX128: "c128",
    **{FloatType(name): name.lower() for name in _FLOATS.split()},
    **{
        IntegerType(width, prefix): f"{letter}{width}"
        for width in (2, 4, 8, 16, 32, 64)
        for prefix, letter in (("i", "s"), ("si", "s"), ("ui", "u"))
    },
}
_MEMBERS_PER_COMMENT = 5


class NotHloError(Exception):
    """HLO cannot hold something. The exporter adds the op that it belongs to."""

    def __init__(self, reason: str, remedy: str = "") -> None:
        super().__init__(reason)
        self.remedy = remedy


class Shape(NamedTuple):
    element: str
    """Such as "f32" or "pred"; or "tuple" or "token"."""
    sizes: tuple[int, ...] = ()
    members: tuple[Shape, ...] = ()
    bounded: tuple[int, ...] = ()
    """The axes whose size is only the greatest that it may be."""
    layout: tuple[int, ...] | None = None
    """The axes from minor to major. None is row-major."""

    @property
    def rank(self) -> int:
        return len(self.sizes)

    @property
    def is_tuple(self) -> bool:
        return self.element == "tuple"

    @property
    def minor_to_major(self) -> Sequence[int]:
        return range(self.rank)[::-1] if self.layout is None else self.layout

    def leaves(self) -> list[Shape]:
        return [leaf for member in self.members for leaf in member.leaves()] if self.is_tuple else [self]

    def with_sizes(self, sizes: Iterable[int]) -> Shape:
        return Shape(self.element, tuple(sizes))

    def with_element(self, element: str) -> Shape:
        return self._replace(element=element)

    def with_layout(self, layout: Sequence[int]) -> Shape:
        if self.is_tuple or sorted(layout) != list(range(self.rank)):
            raise NotHloError(f"has the layout {list(layout)}, which is no order of the axes of {spell(self, False)}")
        return self._replace(layout=tuple(layout))


TOKEN = Shape("token")


def tuple_of(members: Iterable[Shape]) -> Shape:
    return Shape("tuple", members=tuple(members))


def packed(shapes: Sequence[Shape]) -> Shape:
    """An instruction has one result: none or several are a tuple."""
    return shapes[0] if len(shapes) == 1 else tuple_of(shapes)


@cache
def shape_of(type: Type) -> Shape:
    if isinstance(type, TokenType):
        return TOKEN
    if isinstance(type, TupleType):
        return tuple_of(map(shape_of, type.members))
    if quantization_of(type):
        raise NotHloError(
            f"has the type '{type}', but HLO has no quantized types",
            "write StableHLO; or run hlo-expand-fake-quantization, if values are only quantized and dequantized",
        )
    if not isinstance(type, TensorType) or type.element not in _ELEMENTS:
        raise NotHloError(f"has the type '{type}', but HLO has only tensors of numbers, tuples and tokens")
    bounds = bounds_of(type) or type.shape or ()
    sizes = tuple([bound if size == DYNAMIC else size for size, bound in zip(type.shape or (), bounds)])
    if type.shape is None or DYNAMIC in sizes:
        raise NotHloError(
            f"has the type '{type}', but HLO needs every size",
            "give the sizes of the inputs with --tf-input-shapes, or write StableHLO, which can leave them open",
        )
    bounded = tuple([axis for axis, size in enumerate(type.shape) if size == DYNAMIC])
    return Shape(_ELEMENTS[type.element], sizes, bounded=bounded)


@cache
def spell(shape: Shape, with_layout: bool = True) -> str:
    if shape.is_tuple:
        return f"({spell_list([spell(member, with_layout) for member in shape.members])})"
    sizes = [f"<={size}" if axis in shape.bounded else str(size) for axis, size in enumerate(shape.sizes)]
    layout = f"{{{','.join(map(str, shape.minor_to_major))}}}" if with_layout and shape.sizes else ""
    return f"{shape.element}[{','.join(sizes)}]{layout}"


def spell_list(items: Sequence[str]) -> str:
    """As XLA does, with comments that help to count."""
    marked = [
        f"/*index={index}*/{item}" if index and index % _MEMBERS_PER_COMMENT == 0 else item
        for index, item in enumerate(items)
    ]
    return ", ".join(marked)


@cache
def message_of(shape: Shape) -> dict[str, Any]:
    """The fields of an `xla.ShapeProto`."""
    if shape.is_tuple or shape == TOKEN:
        return {"element_type": shape.element.upper(), "tuple_shapes": list(map(message_of, shape.members))}
    return {
        "element_type": shape.element.upper(),
        "dimensions": shape.sizes,
        "is_dynamic_dimension": [axis in shape.bounded for axis in range(shape.rank)],
        "layout": {"minor_to_major": shape.minor_to_major, "tail_padding_alignment_in_elements": 1},
    }
