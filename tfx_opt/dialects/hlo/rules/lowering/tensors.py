"""Tensors whose operators build StableHLO, so that a long lowering reads as the formula that it is.

A size is an `int`, or a scalar `Tensor` if it is known only as the program runs. The same lines serve both.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias, overload

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.hlo.rules import building
from tfx_opt.dialects.hlo.rules.building import RunTimeSize, hlo
from tfx_opt.dialects.hlo.rules.building.operators import Operators, binary_operator
from tfx_opt.dialects.hlo.rules.building.origins import Axis
from tfx_opt.dialects.tf.shapes.known_values import KnownValues
from tfx_opt.ir import DYNAMIC, I32, Region, TensorType, Type, Value
from tfx_opt.rewrite.expressions import Decline

if TYPE_CHECKING:
    from tfx_opt.numerics.arrays import Array

Size: TypeAlias = "int | Tensor"
Sizes: TypeAlias = "Sequence[Size]"
Operand: TypeAlias = "Tensor | complex"

_NEUTRAL = {"add": 0, "subtract": 0, "multiply": 1, "divide": 1}
_COMMUTATIVE = ("add", "multiply")


class Tensor(Operators):
    """Operators broadcast, and a number takes the other side's type. Integer division truncates.

    `role` is the name of the operand that it is, for messages. A size has the `origin` of a `RunTimeSize`.
    """

    def __init__(self, value: Value, role: str = "", origin: Axis | None = None) -> None:
        self.value = value
        self.origin = origin
        self.element = value.type.element
        self._subject = f"its operand '{role}'" if role else "an operand"

    __floordiv__ = binary_operator("divide")
    __rfloordiv__ = binary_operator("divide", is_reflected=True)

    def __bool__(self) -> bool:
        raise Decline("it needs a size or a number that is known only as the program runs")

    def apply(self, name: str) -> Tensor:
        return emit(name, self)

    def combine(self, name: str, other: Operand, is_reflected: bool, **attributes: Any) -> Tensor:
        is_neutral = isinstance(other, int) and other == _NEUTRAL.get(name)
        if is_neutral and self.element is I32 and (name in _COMMUTATIVE or not is_reflected):
            return self  # Sums and products of sizes start so.
        return emit(name, *(aligned(other, self) if is_reflected else aligned(self, other)), **attributes)

    def astype(self, element: Type) -> Tensor:
        return self if element is self.element else Tensor(building.convert(self.value, element))

    # Shapes

    @property
    def dims(self) -> tuple[int, ...]:
        """As in its type."""
        if self.value.type.shape is None:
            raise Decline(f"the rank of {self._subject} is unknown")
        return self.value.type.shape

    @property
    def rank(self) -> int:
        return len(self.dims)

    @cached_property
    def shape(self) -> tuple[Size, ...]:
        return tuple(map(_size, building.sizes_of(self.value)))

    def static_size(self, axis: int) -> int:
        if self.dims[self.axis(axis)] == DYNAMIC:
            raise Decline(f"the size of axis {self.axis(axis)} of {self._subject} is unknown")
        return self.dims[axis]

    def axis(self, axis: int) -> int:
        """Counted from the start."""
        if not -self.rank <= axis < self.rank:
            raise Decline(f"{self._subject} has no axis {axis}")
        return axis % self.rank

    def reshape(self, shape: Sizes) -> Tensor:
        return Tensor(building.reshape(self.value, plain(shape)))

    def broadcast(self, shape: Sizes, axes: Sequence[int] | None = None) -> Tensor:
        """Its own axes become `axes`, by default the last."""
        return Tensor(building.broadcast(self.value, plain(shape), axes))

    def transpose(self, order: Sequence[int]) -> Tensor:
        return Tensor(building.transpose(self.value, order))

    # What it holds

    def ints(self) -> list[int]:
        if (numbers := constant_ints(self.value)) is not None:
            return numbers
        entries = KnownValues().entries(self.value)
        if entries is None or None in entries:
            raise Decline(f"{self._subject} is not a constant")
        return [entry or 0 for entry in entries]

    def as_int(self) -> int:
        if len(numbers := self.ints()) != 1:
            raise Decline(f"{self._subject} is not one number")
        return numbers[0]

    def as_array(self) -> Array:
        from tfx_opt.numerics.constants import to_array

        if (constant := KnownValues().constant(self.value)) is None:
            raise Decline(f"{self._subject} is not a constant")
        return to_array(constant)

    def sizes(self) -> list[Size]:
        """Its elements in a row, with those that are known as numbers."""
        entries = constant_ints(self.value)
        if entries is not None:
            return list(entries)
        known = KnownValues().entries(self.value)
        flat = self.reshape([product(self.shape)]) if self.rank > 1 else self
        sizes = list(map(_size, building.sizes_in(flat.value)))
        return [size if entry is None else entry for size, entry in zip(sizes, known)] if known else sizes


def _size(size: building.Size) -> Size:
    return size if isinstance(size, int) else Tensor(size.value, origin=size.origin)


def plain(sizes: Sizes) -> list[building.Size]:
    return [RunTimeSize(size.value, size.origin) if isinstance(size, Tensor) else size for size in sizes]


def is_static(sizes: Sizes) -> bool:
    return not any(isinstance(size, Tensor) for size in sizes)


def tensor_type(shape: Sizes, element: Type) -> TensorType:
    return building.type_of(plain(shape), element)


def emit_all(name: str, *operands: Tensor, types: Sequence[Type] | None = None, **named: Any) -> list[Tensor]:
    """An op of `stablehlo`, whose types are inferred unless they are given."""
    return list(map(Tensor, hlo.results(name, *[operand.value for operand in operands], types=types, **named)))


def emit(name: str, *operands: Tensor, type: Type | None = None, **named: Any) -> Tensor:
    return emit_all(name, *operands, types=[type] if type else None, **named)[0]


def region(types: Sequence[Type], compute: Callable[..., Tensor | Sequence[Tensor]]) -> Region:
    def on_values(*arguments: Value) -> list[Value]:
        computed = compute(*map(Tensor, arguments))
        return [each.value for each in ([computed] if isinstance(computed, Tensor) else computed)]

    return building.body(types, on_values)


def constant(array: Array, element: Type) -> Tensor:
    from tfx_opt.numerics.constants import to_constant
    from tfx_opt.numerics.dtypes import dtype_of

    value = to_constant(array.astype(dtype_of(element)))
    return emit("constant", value=value, type=value.type)


def full(shape: Sizes, number: Operand, element: Type) -> Tensor:
    if isinstance(number, Tensor):
        return number.astype(element).broadcast(shape)
    return Tensor(building.full(plain(shape), number, element))


def iota(shape: Sizes, axis: int, element: Type = I32) -> Tensor:
    return Tensor(building.iota(plain(shape), axis, element))


def vector(sizes: Sizes) -> Tensor:
    return Tensor(building.size_vector(plain(sizes)))


def aligned(*operands: Operand) -> list[Tensor]:
    return list(map(Tensor, building.aligned(*[each.value if isinstance(each, Tensor) else each for each in operands])))


@overload
def where(condition: Tensor, chosen: Operand, otherwise: Operand) -> Tensor: ...
@overload
def where(condition: Tensor | bool, chosen: Size, otherwise: Size) -> Size: ...
def where(condition: Tensor | bool, chosen: Any, otherwise: Any) -> Any:
    """For tensors, sizes and numbers alike."""
    if not isinstance(condition, Tensor):
        return chosen if condition else otherwise
    if not isinstance(chosen, Tensor) and not isinstance(otherwise, Tensor):
        chosen = full((), chosen, I32)
    return emit("select", *aligned(condition, chosen, otherwise))


def larger(a: Size, b: Size) -> Size:
    return a.at_least(b) if isinstance(a, Tensor) else b.at_least(a) if isinstance(b, Tensor) else max(a, b)


def smaller(a: Size, b: Size) -> Size:
    return a.at_most(b) if isinstance(a, Tensor) else b.at_most(a) if isinstance(b, Tensor) else min(a, b)


def product(sizes: Sizes) -> Size:
    total: Size = 1
    for size in sizes:
        total = total * size
    return total
