"""The attributes of `tfl`, and its one type."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from tfx_opt.dialects.tfl.dialect import TFL
from tfx_opt.ir import Attribute
from tfx_opt.ir.spelling import Speller
from tfx_opt.ir.types import TokenType

CONTROL = TokenType("!tfl.control")


class _Declared(Attribute):
    """Tells type checkers what `Dialect.attribute` makes of a class: an attribute that takes its fields."""

    if TYPE_CHECKING:

        def __init__(self, *fields: Any) -> None: ...


@TFL.attribute("lstm_kernel_type_attr", positional="value", brackets=False)
class LstmKernelAttr(_Declared):
    value: Literal["FULL", "BASIC"]

    def for_kernels(self) -> object:
        return self.value


@TFL.attribute("mirror_pad_attr", positional="value", brackets=False)
class MirrorPadAttr(_Declared):
    value: Literal["REFLECT", "SYMMETRIC"]

    def for_kernels(self) -> object:
        return self.value


@TFL.attribute("dimension_type_attr", positional="value", brackets=False)
class DimensionTypeAttr(_Declared):
    value: Literal["DENSE", "SPARSE_CSR"]


@TFL.attribute("dimension_metadata")
class DimensionAttr(_Declared):
    """How one level of a sparse tensor is stored: all `dense_size` of its indices, or those listed."""

    format: Literal["DENSE", "SPARSE_CSR"]
    dense_size: int
    segments: tuple[int, ...]
    indices: tuple[int, ...]


class SparsityAttr(Attribute):
    """The layout of a sparse tensor. `block_map` has the axis that each of its block dimensions divides."""

    __slots__ = ("traversal_order", "block_map", "dim_metadata")

    def __init__(
        self, traversal_order: tuple[int, ...], block_map: tuple[int, ...], dim_metadata: tuple[DimensionAttr, ...]
    ) -> None:
        self.traversal_order = traversal_order
        self.block_map = block_map
        self.dim_metadata = dim_metadata

    def spell(self, show: Speller) -> str:
        levels = ", ".join([show(level).removeprefix("#tfl.dimension_metadata") for level in self.dim_metadata])
        orders = f"traversal_order = {list(self.traversal_order)}, block_map = {list(self.block_map)}"
        return f"#tfl.sparsity_parameter<{orders}, dim_metadata = {levels}>"


class ConstBytesAttr(Attribute, weak=True):
    """The options of a custom op."""

    __slots__ = ("data",)

    def __init__(self, data: bytes) -> None:
        self.data = data

    def for_kernels(self) -> object:
        return self.data

    def spell(self, show: Speller) -> str:
        return f'#tfl<const_bytes : "0x{show.hex(self.data)}">'
