"""What a shape function may ask about its op."""

from __future__ import annotations

from typing import TypeVar

from tfx_opt.analysis.constants import small_ints
from tfx_opt.dialects.tf.ops.table import derived_attributes
from tfx_opt.dialects.tf.ops.tf_type import HandleType, ShapeAttr, subtypes_of
from tfx_opt.dialects.tf.shapes.known_values import KnownValues
from tfx_opt.ir import (
    DYNAMIC,
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    ElementsAttr,
    IntegerAttr,
    Operation,
    Shape,
    StringAttr,
    TensorType,
    Type,
    TypeAttr,
)
from tfx_opt.shapes.dims import Dims, ShapeError, require, unknown, with_rank

A = TypeVar("A", bound=Attribute)


class Query:
    """One op, seen as shapes. Operands are named by position, and may count from the end."""

    __slots__ = ("op", "_values", "is_thorough", "has_read_values")

    def __init__(self, op: Operation, values: KnownValues) -> None:
        self.op = op
        self._values = values
        self.is_thorough = values.is_thorough
        self.has_read_values = False
        """Whether the answer may differ for another op with the same attributes and types."""

    # The types of operands and results

    @property
    def name(self) -> str:
        return self.op.name.removeprefix("tf.")

    @property
    def shapes(self) -> list[Dims]:
        return [operand.type.shape for operand in self.op.operands]

    @property
    def result_count(self) -> int:
        return len(self.op.results)

    def operand_type(self, index: int) -> Type:
        return self.op.operands[index].type

    def result_element(self, index: int = 0) -> Type:
        return self.op.results[index].type.element

    def shape(self, index: int) -> Dims:
        return self.op.operands[index].type.shape

    def ranked(self, index: int, rank: int) -> Shape:
        """The shape of an operand that must have this rank."""
        return with_rank(self.shape(index), rank)

    def require_scalars(self, *indices: int) -> None:
        for index in indices:
            self.ranked(index, 0)

    def held(self, index: int) -> TensorType | None:
        """The type of what a resource or variant operand holds."""
        subtypes = subtypes_of(self.operand_type(index))
        return subtypes[0] if subtypes else None

    def held_shape(self, index: int) -> Dims:
        held = self.held(index)
        return None if held is None else held.shape

    def handle(self, *held: TensorType, result: int = 0) -> TensorType:
        """The type of a scalar resource or variant result that holds `held`."""
        element = self.result_element(result)
        if not isinstance(element, HandleType):
            raise ShapeError(f"result #{result} must be a resource or a variant")
        return TensorType((), element.with_subtypes(held))

    # The values of operands

    def constant(self, index: int) -> ElementsAttr | None:
        self.has_read_values = True
        return self._values.constant(self.op.operands[index])

    def ints(self, index: int) -> list[int] | None:
        """The flat elements of an integer operand, if they are known."""
        return small_ints(self.constant(index))

    def integer(self, index: int) -> int | None:
        values = self.ints(index)
        require(values is None or len(values) == 1, f"operand #{index} must have one element")
        return None if values is None else values[0]

    def number(self, index: int) -> float | None:
        constant = self.constant(index)
        if isinstance(constant, DenseElementsAttr) and constant.size == 1:
            return constant.stored_values()[0].real
        return None

    def size_in(self, index: int) -> int:
        """The dimension that a scalar operand holds."""
        size = self.integer(index)
        require(size is None or size >= 0, f"operand #{index} must not be negative")
        return DYNAMIC if size is None else size

    def shape_in(self, index: int, *, scalar_is_unknown: bool = False) -> Dims:
        """The shape that a vector operand holds, as far as it is known."""
        if scalar_is_unknown and self.shape(index) == ():
            return None
        (rank,) = self.ranked(index, 1)
        sizes = self.ints(index)
        if sizes is None:
            sizes = self._values.partial_sizes(self.op.operands[index])
        if sizes is None:
            return unknown(rank)
        require(min(sizes, default=0) >= DYNAMIC, f"operand #{index} holds a negative size")
        return tuple(sizes)

    # Attributes. Each getter's `default` is for an attribute that TensorFlow's shape function can do without.

    def attribute(self, name: str, kind: type[A]) -> A:
        attribute = self.op.get_attr(name, kind) if self.has(name) else None
        if attribute is None:
            raise ShapeError(f"requires attribute '{name}'")
        return attribute

    def has(self, name: str) -> bool:
        """TensorFlow's pass hands a shape function only the attributes that are written out and not derived."""
        if self.is_thorough or "InferTypeOpInterface" in self.op.spec.traits:
            return self.op.get_attr(name, Attribute) is not None
        return name in self.op.attributes and name not in derived_attributes(self.op.name)

    def int_attr(self, name: str, default: int | None = None) -> int:
        return default if default is not None and not self.has(name) else self.attribute(name, IntegerAttr).value

    def flag(self, name: str, default: bool | None = None) -> bool:
        return bool(self.int_attr(name, default))

    def str_attr(self, name: str, default: str | None = None) -> str:
        return default if default is not None and not self.has(name) else self.attribute(name, StringAttr).value

    def ints_attr(self, name: str, default: list[int] | None = None) -> list[int]:
        if default is not None and not self.has(name):
            return default
        return [element.value for element in self._elements(name, IntegerAttr)]

    def shape_attr(self, name: str) -> Dims:
        return self.attribute(name, ShapeAttr).shape

    def shapes_attr(self, name: str) -> list[Dims]:
        return [element.shape for element in self._elements(name, ShapeAttr)]

    def type_attr(self, name: str) -> Type | None:
        attribute = self.op.get_attr(name, TypeAttr)
        return None if attribute is None else attribute.value

    def _elements(self, name: str, kind: type[A]) -> list[A]:
        self.attribute(name, ArrayAttr)
        elements = self.op.get_list(name, kind)
        if elements is None:
            raise ShapeError(f"attribute '{name}' has elements of the wrong kind")
        return elements
